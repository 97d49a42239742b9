"""The rules of the game and its solver, in plain Python: no Django, no I/O and no clock."""

from .board import Board
from .classic import classic_board
from .game import Change, Game, Mark, Status
from .grid import Cell
from .levels import LEVELS, PLATFORMS, Level, check_size, parse_level

__all__ = [
    "LEVELS",
    "PLATFORMS",
    "Board",
    "Cell",
    "Change",
    "Game",
    "Level",
    "Mark",
    "Status",
    "check_size",
    "classic_board",
    "parse_level",
]
