"""Making puzzles and practice boards, in plain Python, for helpers that have no Django."""
