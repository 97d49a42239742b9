"""A tournament's own page: the board, the score and the live standings."""
