"""A player's statistics, trends and history."""
