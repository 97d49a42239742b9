"""Boards that are passed round as one string: a link, a game ID, or MBF in hexadecimal."""

import hashlib
import re
from urllib.parse import unquote

from ..board import Board
from ..levels import LEAST_SIDE, LEVELS, check_size
from .mbf import read_mbf
from .symbols import quoted

_LINK_FIELD = re.compile(r"(?<![^\s?&;])([bm])=([^\s&#)>\]\"']*)", re.IGNORECASE)
_TATHAM_ID = re.compile(
    r"(?<!\d)(\d{1,3})x(\d{1,3})(?:n\d+)?a?(?:[XY]\d+){0,2}:(?:\d+,\d+,)?([um])(\w*)", re.IGNORECASE
)
_TATHAM_SEED = re.compile(r"(?<!\d)\d{1,3}x\d{1,3}(?:n\d+)?a?(?:#\w+|:r\d+,[ua],)", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://|www\.", re.IGNORECASE)
_HEX = re.compile(r"[0-9a-f]+", re.IGNORECASE)
_HEX_FILLER = re.compile(r"\b0x|[\s,:\"'\[\]-]+", re.IGNORECASE)
_SHORTEST_MBF = 6


def read_code(lines: list[str]) -> Board | None:
    """Return None for what is no such string, and so may be a drawing."""
    lines = [line for line in lines if line.strip()]
    if board := _read_hex(lines):
        return board
    if len(lines) >= LEAST_SIDE:
        return None
    text = unquote(" ".join(lines))
    if fields := {name.lower(): value for name, value in _LINK_FIELD.findall(text)}:
        return _read_link(fields.get("b", ""), fields.get("m", "").rstrip(".,!"))
    if game_id := _TATHAM_ID.search(text):
        return _read_tatham_id(int(game_id[1]), int(game_id[2]), game_id[3].lower(), game_id[4])
    if _TATHAM_SEED.search(text):
        raise ValueError(
            "That is a seed for Simon Tatham's Mines, and does not say where the mines are. Open a "
            "cell there, and copy the game ID, which looks like 9x9:4,1,m2720…"
        )
    if _ADDRESS.search(text):
        raise ValueError(
            "That link does not hold a board, and links are never fetched. Export the board from "
            "that site as MBF or as rows of text, or copy a link that ends in ?b=…&m=…"
        )
    return None


def _read_hex(lines: list[str]) -> Board | None:
    pieces = [[piece for piece in _HEX_FILLER.split(line) if piece] for line in lines]
    if len(pieces) > 1 and not all(map(_HEX.fullmatch, pieces[0])):
        pieces = pieces[1:]  # A title.
    groups = [piece for line in pieces for piece in line]
    if any(len(group) == 1 for group in groups[:-1]):  # Cells, not bytes.
        return None
    digits = "".join(groups)
    in_pairs = len(groups) >= 4 and all(len(group) == 2 for group in groups[:-1])
    if not _HEX.fullmatch(digits) or (len(digits) < 2 * _SHORTEST_MBF and not in_pairs):
        return None
    try:
        if len(digits) % 2:
            raise ValueError(
                f"The hexadecimal ends inside byte {len(digits) // 2 + 1}. Copy all of it."
            )
        return read_mbf(bytes.fromhex(digits))
    except ValueError:
        # Several lines of digits are more likely a drawing, with its own faults to name.
        is_a_list_of_rows = len(groups) >= LEAST_SIDE and min(map(len, groups)) >= LEAST_SIDE
        on_one_line = len(pieces) == 1 and not is_a_list_of_rows
        if in_pairs or on_one_line or re.search("[acdeACDE]", digits):
            raise
        return None


def _read_link(size: str, mines: str) -> Board:
    """Read the address of PTT's ZiNi calculator, which LlamaSweeper's editor shares."""
    if size in ("1", "2", "3"):
        level = list(LEVELS.values())[int(size) - 1]
        width, height = level.width, level.height
    elif re.fullmatch(r"[0-9]{2}|[0-9]{4}|[0-9]{6}", size):
        width, height = int(size[: len(size) // 2]), int(size[len(size) // 2 :])
    else:
        raise ValueError(
            "The link's b= must give the size: 1, 2, 3, or the columns and rows, as in 3016."
        )
    return _board_from_bits(width, height, _bits_of(mines, 5, width, height, "The link's m="))


def _read_tatham_id(width: int, height: int, form: str, digits: str) -> Board:
    bits = _bits_of(digits, 4, width, height, "The game ID")
    return _board_from_bits(width, height, _unmasked(bits) if form == "m" else bits)


def _bits_of(digits: str, each: int, width: int, height: int, what: str) -> str:
    """Return a 0 or a 1 for each cell, from digits that hold `each` bits."""
    check_size(width, height, 1)
    alphabet = "0123456789abcdefghijklmnopqrstuv"[: 2**each]
    for place, digit in enumerate(digits, 1):
        if digit.lower() not in set(alphabet):
            raise ValueError(f"{what} has {quoted(digit)} as character {place}. Copy it again.")
    if len(digits) != (needed := -(-width * height // each)):
        raise ValueError(
            f"{what} has {len(digits)} characters of mines, but a {width} × {height} board takes "
            f"{needed}. Copy all of it."
        )
    return "".join(f"{int(digit, 2**each):0{each}b}" for digit in digits)[: width * height]


def _unmasked(bits: str) -> str:
    """Undo the masking that keeps a game ID from spoiling its own game.

    Each half of the bytes was combined with hashes of the other, the first half first.
    """
    spare = -len(bits) % 8
    data = (int(bits, 2) << spare).to_bytes((len(bits) + spare) // 8)
    first, second = data[: len(data) // 2], data[len(data) // 2 :]
    second = _combined(second, seed=first)
    second = second[:-1] + bytes([second[-1] >> spare << spare])
    first = _combined(first, seed=second)
    return "".join(f"{byte:08b}" for byte in first + second)[: len(bits)]


def _combined(data: bytes, *, seed: bytes) -> bytes:
    blocks = range(len(data) // 20 + 1)
    mask = b"".join(hashlib.sha1(seed + b"%d" % n, usedforsecurity=False).digest() for n in blocks)
    return bytes(a ^ b for a, b in zip(data, mask, strict=False))


def _board_from_bits(width: int, height: int, bits: str) -> Board:
    check_size(width, height, bits.count("1"))
    return Board(width, height, ((i % width, i // width) for i, b in enumerate(bits) if b == "1"))
