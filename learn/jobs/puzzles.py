"""Keeps the stock of puzzles ahead of the players."""

from contextlib import suppress

from core.jobs import periodic
from core.outages import Unavailable
from learn.puzzles import stock


@periodic("learn.stock_puzzles", seconds=10)
def stock_puzzles() -> None:
    with suppress(Unavailable):  # Reviews come first, and the next run goes on from here.
        stock.top_up()
