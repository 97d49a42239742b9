"""The trainer's tables."""

from learn.models.course import LessonProgress
from learn.models.puzzles import PuzzleAttempt, PuzzleRating, StockPuzzle

__all__ = ["LessonProgress", "PuzzleAttempt", "PuzzleRating", "StockPuzzle"]
