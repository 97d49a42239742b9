"""Which games rank, and reading and showing the tables."""
