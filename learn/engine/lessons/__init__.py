"""The course's boards: dealing one that needs a lesson's idea, and judging the moves on it."""
