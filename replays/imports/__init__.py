"""Other programs' replays, on their way into a history. Only `services` needs Django."""
