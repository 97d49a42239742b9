"""The trainer's tables."""

from learn.models.course import LessonProgress
from learn.models.mistakes import ExaminedGame, Mistake
from learn.models.puzzles import PuzzleAttempt, PuzzleRating, StockPuzzle

__all__ = [
    "ExaminedGame",
    "LessonProgress",
    "Mistake",
    "PuzzleAttempt",
    "PuzzleRating",
    "StockPuzzle",
]
