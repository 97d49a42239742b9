"""The Daily's page, streaks and sharing. Its board and attempts are in `games.modes.daily`."""
