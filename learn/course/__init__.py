"""The course: its lessons, their boards and a player's progress."""
