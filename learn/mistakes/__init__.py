"""A player's own mistakes, as private puzzles that come back."""
