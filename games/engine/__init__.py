"""The rules of the game and its solver, in plain Python: no Django, no I/O and no clock."""

from .board import Board
from .classic import classic_board
from .game import Change, Game, Mark, Status
from .grid import Cell
from .hints import Hint, LossExplanation, choose_hint, explain_loss
from .levels import LEVELS, PLATFORMS, Level, check_size, parse_level
from .noguess import TooDense, no_guess_board
from .proof import Proof, prove
from .solver import Analysis, analyse
from .steps import ProofStep
from .techniques import Technique

__all__ = [
    "LEVELS",
    "PLATFORMS",
    "Analysis",
    "Board",
    "Cell",
    "Change",
    "Game",
    "Hint",
    "Level",
    "LossExplanation",
    "Mark",
    "Proof",
    "ProofStep",
    "Status",
    "Technique",
    "TooDense",
    "analyse",
    "check_size",
    "choose_hint",
    "classic_board",
    "explain_loss",
    "no_guess_board",
    "parse_level",
    "prove",
]
