"""The files that other Minesweeper programs read and write.

A reader returns a playable board, or raises `ValueError` with a message that names the place.
"""

from .evf import Recording, write_evf
from .mbf import read_mbf, write_mbf
from .reading import LARGEST_INPUT, read_file, read_pasted
from .text import read_text, write_text

__all__ = [
    "LARGEST_INPUT",
    "Recording",
    "read_file",
    "read_mbf",
    "read_pasted",
    "read_text",
    "write_evf",
    "write_mbf",
    "write_text",
]
