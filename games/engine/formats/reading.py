"""Telling one format from another."""

import codecs
import re

from ..board import Board
from .codes import read_code
from .mbf import read_mbf
from .replay_files import replay_format
from .symbols import tidy_lines
from .text import read_drawn_lines

LARGEST_INPUT = 32_768
"""In bytes or characters. The largest board, quoted cell by cell in UTF-16, takes 20 kB."""

# Text holds none of these. MBF always does, in its mine count or its first columns.
_CONTROL_BYTES = re.compile(rb"[\0-\x08]")
# RAWVF's moves follow its board, and can be far longer than any board.
_RAWVF_EVENTS = re.compile(rb"^Events:", re.MULTILINE)

_RETYPE = "Type its rows, with * for a mine and a dot for a safe cell."
_COPY = "Copy the board's rows out of it, and paste them here."
_OTHER_FILES = (
    (rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftyp|BM....\0\0\0\0", "a picture", _RETYPE),
    (rb"%PDF", "a PDF", _COPY),
    (
        rb"PK\x03\x04.{0,2000}(\[Content_Types|xl/|word/|opendocument)|\xd0\xcf\x11\xe0",
        "a workbook or a document",
        "Save it as CSV, or copy its rows and paste them here.",
    ),
    (
        rb"PK\x03\x04|\x1f\x8b|7z\xbc\xaf|Rar!",
        "an archive",
        "Unpack it, and choose the board's file.",
    ),
    (rb"\{\\rtf", "rich text", _COPY),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table|svg)", "a web page", _COPY),
)


def _check_length(data: bytes | str, what: str, unit: str) -> None:
    if len(data) > LARGEST_INPUT:
        raise ValueError(f"The {what} runs past {unit} {LARGEST_INPUT:,}; no board is that long.")


def read_pasted(text: str) -> Board:
    """Read a drawn board, or one that is passed round as a link, a game ID or hexadecimal."""
    if (events := text.find("\nEvents:", 0, LARGEST_INPUT)) > 0:
        text = text[:events]
    _check_length(text, "text", "character")
    lines = tidy_lines(text)
    texts = [line for _, line in lines]
    _check_length("".join(texts), "text", "character")  # Some characters stand for many.
    return read_code(texts) or read_drawn_lines(lines)


def read_file(data: bytes, name: str = "") -> Board:
    """Read MBF or text. The content decides; the name only helps to word an error."""
    if kind := replay_format(data):
        raise ValueError(f"The file is a replay ({kind}), not a board. Import it as a replay.")
    for signature, what, advice in _OTHER_FILES:
        if re.match(signature, data, re.DOTALL):
            raise ValueError(f"The file is {what}, which cannot be read as a board. {advice}")
    if events := _RAWVF_EVENTS.search(data, 0, LARGEST_INPUT):
        data = data[: events.start()]
    _check_length(data, "file", "byte")
    encoding = encoding_of(data)
    is_binary = _CONTROL_BYTES.search(data) or (len(data) < 4 and name.lower().endswith(".mbf"))
    if is_binary and encoding != "utf-16":
        return read_mbf(data)
    return read_pasted(data.decode(encoding, "replace"))


def encoding_of(data: bytes) -> str:
    """Name the codec of a text file, among the three that editors and spreadsheets save."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
