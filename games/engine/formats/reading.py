"""Telling one format from another."""

import codecs
import re

from ..board import Board
from .mbf import read_mbf
from .text import read_text

LARGEST_INPUT = 32_768
"""In bytes or characters. The largest board, quoted cell by cell in UTF-16, takes 20 kB."""

_HEX_BYTES = re.compile(r"[0-9a-f]{2}(\s+[0-9a-f]{2}){3,}", re.IGNORECASE | re.ASCII)
# Text holds none of these. MBF always does, in its mine count or its first columns.
_CONTROL_BYTES = re.compile(rb"[\0-\x08]")


def _check_length(data: bytes | str, what: str, unit: str) -> None:
    if len(data) > LARGEST_INPUT:
        raise ValueError(f"The {what} runs past {unit} {LARGEST_INPUT:,}; no board is that long.")


def read_pasted(text: str) -> Board:
    """Read a drawn board, or MBF as it is passed round in chat: its bytes in hexadecimal."""
    _check_length(text, "text", "character")
    bare = text.lstrip("\ufeff").strip()
    return read_mbf(bytes.fromhex(bare)) if _HEX_BYTES.fullmatch(bare) else read_text(text)


def read_file(data: bytes, name: str = "") -> Board:
    """Read MBF or text. The content decides; the name only helps to word an error."""
    _check_length(data, "file", "byte")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return read_pasted(data.decode("utf-16", "replace"))
    if _CONTROL_BYTES.search(data) or (len(data) < 4 and name.lower().endswith(".mbf")):
        return read_mbf(data)
    try:
        return read_pasted(data.decode())
    except UnicodeDecodeError:
        return read_pasted(data.decode("cp1252", "replace"))
