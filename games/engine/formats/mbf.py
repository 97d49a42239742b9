"""MBF: a byte each for width and height, two for the mine count, then x and y for each mine."""

import struct

from ..board import Board
from ..grid import Cell
from ..levels import check_size

_HEADER = struct.Struct(">BBH")
_MINE = struct.Struct("BB")


def write_mbf(board: Board) -> bytes:
    mines = (_MINE.pack(*cell) for cell in board.grid.cells if cell in board.mines)
    return _HEADER.pack(board.width, board.height, board.mine_count) + b"".join(mines)


def read_mbf(data: bytes) -> Board:
    if len(data) < _HEADER.size:
        raise ValueError(
            f"The file ends after byte {len(data)}, inside MBF's {_HEADER.size}-byte header."
        )
    width, height, count = _HEADER.unpack_from(data)
    try:
        check_size(width, height, count)
    except ValueError as error:
        raise ValueError(f"The MBF header, bytes 1 to 4, is out of range. {error}") from None
    end = _HEADER.size + count * _MINE.size
    if len(data) < end:
        held = (len(data) - _HEADER.size) // _MINE.size
        raise ValueError(
            f"The file is cut off after byte {len(data)}, at mine {held + 1} of {count}."
        )
    if len(data) > end:
        raise ValueError(f"The last mine ends at byte {end}, but the file has {len(data)} bytes.")
    mines: dict[Cell, int] = {}
    for place, (x, y) in enumerate(_MINE.iter_unpack(data[_HEADER.size :]), 1):
        byte = _HEADER.size + (place - 1) * _MINE.size + 1
        where = f"Mine {place}, at byte {byte}, is in column {x + 1}, row {y + 1}"
        if x >= width or y >= height:
            raise ValueError(f"{where}, off the {width} × {height} board.")
        if (x, y) in mines:
            raise ValueError(f"{where}, like mine {mines[x, y]}.")
        mines[x, y] = place
    return Board(width, height, mines)
