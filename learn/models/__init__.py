"""The trainer's tables."""

from learn.models.course import LessonProgress

__all__ = ["LessonProgress"]
