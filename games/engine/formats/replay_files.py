"""Knowing another program's replay by its first bytes."""

import re
import struct

_AVF_LEVELS = {3: (8, 8, 10), 4: (16, 16, 40), 5: (30, 16, 99)}
_AVF_CUSTOM = 6
_AVF_SUMMARY = re.compile(rb"\[[0-3]\|")
_NEWEST_EVF = 4
_EVF_SIZES = struct.Struct(">BBHB")


def replay_format(data: bytes) -> str | None:
    """Say "AVF", "RMV", "MVF" or "EVF", or None for anything else, such as MBF or text.

    Only the start is looked at, so the rest may still be cut off or damaged.
    """
    if data.startswith(b"*rmv\0"):
        return "RMV"
    if data.startswith(b"\x11Minesweeper Clone"):
        return "MVF"
    if _is_avf(data):
        return "AVF"
    return "EVF" if _is_evf(data) else None


def _is_avf(data: bytes) -> bool:
    """AVF has no signature: a level in byte 6, the mines, and soon a summary in brackets."""
    level = data[5] if len(data) >= 10 else None
    if level == _AVF_CUSTOM:
        start, width, height, mines = 10, data[6] + 1, data[7] + 1, int.from_bytes(data[8:10])
    elif level in _AVF_LEVELS:
        start, (width, height, mines) = 6, _AVF_LEVELS[level]
    else:
        return False
    end = start + 2 * mines
    return (
        _AVF_SUMMARY.search(data, end, end + 200) is not None
        and all(1 <= row <= height for row in data[start:end:2])
        and all(1 <= column <= width for column in data[start + 1 : end : 2])
    )


def _is_evf(data: bytes) -> bool:
    """EVF starts with its version, which is less than any width that MBF could start with."""
    if len(data) < 10 or data[0] > _NEWEST_EVF or data[1] & 0b111:
        return False
    height, width, mines, cell_pixels = _EVF_SIZES.unpack_from(data, 3 if data[0] >= 3 else 2)
    return bool(0 < mines < width * height and cell_pixels >= 5)
