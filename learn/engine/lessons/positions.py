"""Small boards, played out, as a stream of positions for the lessons to choose from."""

from collections.abc import Iterator
from random import Random

from games.engine.bits import bit_grid_of, bits_of
from learn.engine.playing import Field, any_pair
from learn.engine.position import Puzzle

MOST_DEALS = 60_000
"""Ends every stream. The rarest kind of board takes a few hundred deals."""


def dealt(rng: Random, width: int = 8, height: int = 6, mines: int = 9) -> Iterator[Field]:
    """Yield boards as they are after the first click."""
    grid = bit_grid_of(width, height)
    for _ in range(MOST_DEALS):
        first = grid.spread(1 << rng.choice(grid.bits))
        layout = sum(1 << bit for bit in rng.sample(bits_of(grid.everything ^ first), mines))
        yield _open_filled(Field(grid, layout, grid.everything ^ first))


def _open_filled(field: Field) -> Field:
    """Open round every number that has all its mines marked, and mark no more."""
    grid, mines, undecided = field.grid, field.mines, field.undecided
    while True:
        filled = grid.everything & ~(mines | undecided | grid.spread(undecided & mines))
        if not (safe := grid.spread(filled) & undecided):
            return Field(grid, mines, undecided)
        undecided ^= safe


def full_numbers(field: Field) -> dict[int, int]:
    """Map each number whose closed cells must all be mines to those cells."""
    return {bit: cells for bit, (cells, need) in field.clues().items() if cells.bit_count() == need}


def marked(field: Field, mines: int) -> Field:
    return Field(field.grid, field.mines, field.undecided & ~mines)


def filled(field: Field, mines: int) -> dict[int, int]:
    """Map each number that these mines fill to the cells that it then makes safe."""
    return {bit: cells for bit, (cells, need) in marked(field, mines).clues().items() if not need}


def beginners_way(field: Field, rng: Random) -> Iterator[Field]:
    """Yield each position in which the next safe cell waits for one more beacon at least."""
    while not field.cleared and (full := full_numbers(field)):
        yield field
        field = _open_filled(marked(field, rng.choice(list(full.values()))))


def stuck(field: Field, rng: Random) -> Iterator[Field]:
    """Yield each position in which one number gives nothing. Play goes on by a single cell."""
    field = field.after(0)
    while not field.cleared:
        yield field
        safe = field.undecided & ~field.mines
        beside = field.grid.spread(field.grid.everything & ~(field.undecided | field.mines))
        field = field.after(
            1 << rng.choice(bits_of(any_pair(field) & safe or beside & safe or safe))
        )


def beacons_round(field: Field, number: int) -> int:
    return (field.grid.rings[number] & field.mines & ~field.undecided).bit_count()


def as_puzzle(field: Field) -> Puzzle:
    return Puzzle(field.board(), field.view())


def as_field(puzzle: Puzzle) -> Field:
    board = puzzle.board
    grid = bit_grid_of(board.width, board.height)
    symbols = puzzle.view.replace("\n", "")
    closed = sum(1 << bit for bit, symbol in zip(grid.bits, symbols, strict=True) if symbol == "#")
    return Field(grid, grid.mask(board.mines), closed)


def halves(field: Field) -> dict[int, int]:
    """Map each number that has one mine in two cells to those cells."""
    return {bit: cells for bit, (cells, _) in field.clues().items() if cells.bit_count() == 2}


def is_coin_toss(field: Field, half: int) -> bool:
    """Tell whether only marked mines touch one of these two cells without touching the other."""
    one, other = (field.grid.rings[bit] for bit in bits_of(half))
    return not (one ^ other) & ~half & ~(field.mines & ~field.undecided)
