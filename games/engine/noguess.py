"""Boards that logic alone can clear from the first click.

Fair deals are tried until one needs no guess, which makes every such layout equally likely. Where
that would take too long, on a large or dense Custom board, one deal is mended instead.
"""

from collections.abc import Iterator
from contextlib import suppress
from random import Random, SystemRandom

from .bits import BitGrid, bit_grid_of, bits_of
from .board import Board
from .budget import Budget, OutOfSteps
from .grid import Cell, grid_of
from .levels import check_size
from .playout import has_coin_toss, needs_no_guess, play_cheaply

DEALING_STEPS = 150_000
MENDING_STEPS = 800_000

_DENSITY_BITS = 6
_MOST_BURIED = 0.1
_REPLAYS = 200
_SUGGESTED_DENSITY = 0.38
_SUGGESTION_MARGIN = 12


class TooDense(ValueError):
    """No no-guess board was found with that many mines; ``suggested_mines`` is known to work."""

    def __init__(self, width: int, height: int, mines: int, suggested_mines: int) -> None:
        super().__init__(width, height, mines, suggested_mines)
        self.suggested_mines = suggested_mines

    def __str__(self) -> str:
        width, height, mines, suggested = self.args
        return (
            f"{mines} mines are too many for a no-guess board of {width} × {height}."
            f" Try {suggested}, or play the classic style."
        )


class _Dealer:
    """Makes layouts of one size and mine count that leave the first click clear."""

    def __init__(self, grid: BitGrid, mines: int, first: Cell, rng: Random) -> None:
        self.grid = grid
        self.mines = mines
        self.rng = rng
        self.clear = grid.spread(grid.mask([first]))
        self.allowed = grid.everything ^ self.clear

    def deal(self) -> int:
        """Lay the mines uniformly at random.

        Random words, combined by the binary digits of the density, lay about the right number
        at once; single cells then make it exact. No step favours any cell, so no layout is
        favoured either.
        """
        allowed, span = self.allowed, self.allowed.bit_length()
        density = round((self.mines << _DENSITY_BITS) / allowed.bit_count())
        density = min(density, (1 << _DENSITY_BITS) - 1)
        layout = 0
        for digit in range(_DENSITY_BITS):
            word = self.rng.getrandbits(span)
            layout = layout | word if density >> digit & 1 else layout & word
        layout &= allowed
        excess = layout.bit_count() - self.mines
        return layout ^ self._pick(layout if excess > 0 else allowed ^ layout, abs(excess))

    def _pick(self, among: int, count: int = 1) -> int:
        """Choose some of these cells, uniformly."""
        span = among.bit_length()
        if among.bit_count() * 16 < span:
            return sum(1 << bit for bit in self.rng.sample(bits_of(among), count))
        random_bits, digits = self.rng.getrandbits, span.bit_length()
        rest = among
        while count:
            cell = 1 << random_bits(digits)
            if rest & cell:
                rest ^= cell
                count -= 1
        return among ^ rest

    def dealt(self, budget: Budget) -> Iterator[int]:
        """Yield the fair deals that need no guess."""
        with suppress(OutOfSteps):
            while True:
                budget.spend(20 + len(self.grid.bits) // 50)
                layout = self.deal()
                if not has_coin_toss(self.grid, layout) and needs_no_guess(
                    self.grid, layout, self.clear, budget
                ):
                    yield layout

    def mended(self, budget: Budget) -> Iterator[int]:
        """Yield deals that were changed, a mine at a time, wherever logic got stuck.

        A change can undo an earlier deduction, so the layout is played again from the first
        click until it gets through untouched.
        """
        grid, start = self.grid, self.allowed
        with suppress(OutOfSteps):
            while True:
                layout = self.deal()
                for _ in range(_REPLAYS):
                    undecided = play_cheaply(grid, layout, start, budget)
                    if not undecided:
                        if not self._is_packed(layout):
                            yield layout
                        break
                    while undecided:
                        budget.spend(20)
                        layout, undecided = self._mend(layout, undecided)
                        undecided = play_cheaply(grid, layout, undecided, budget)

    def _is_packed(self, layout: int) -> bool:
        """Spot mines heaped where no number sees them: that mends any count, but is no game."""
        buried = layout & ~self.grid.spread(self.grid.everything ^ layout)
        return buried.bit_count() > self.mines * _MOST_BURIED

    def _mend(self, layout: int, undecided: int) -> tuple[int, int]:
        """Swap a cell where play is stuck with one of the other kind, unseen if there is one.

        Mines move both to and from the stuck edge, so they do not pile up in the last corner.
        """
        grid = self.grid
        seen = grid.spread(grid.everything & ~(undecided | layout))
        # With no undecided cell in sight, a wall of mines shuts the rest off: breach it.
        stuck = self._pick(seen & undecided or grid.spread(undecided) & seen or undecided)
        unlike = self.allowed & ~layout if stuck & layout else layout
        other = self._pick(unlike & undecided & ~seen or unlike)
        return layout ^ stuck ^ other, undecided


def no_guess_board(
    width: int,
    height: int,
    mines: int,
    first: Cell,
    rng: Random | None = None,
    least_three_bv: int = 0,
) -> Board:
    """Make a board that has been played through from ``first`` without a guess.

    Raise ``TooDense`` if none is found in bounded work; a guessing board is never returned.
    """
    check_size(width, height, mines)
    grid_of(width, height).index(*first)
    grid, rng = bit_grid_of(width, height), rng or SystemRandom()
    dealer = _Dealer(grid, mines, first, rng)
    too_easy = False
    for make, steps in ((dealer.dealt, DEALING_STEPS), (dealer.mended, MENDING_STEPS)):
        budget = Budget(steps)
        for layout in make(budget):
            board = Board(width, height, grid.cells(layout))
            if least_three_bv <= 0 or board.three_bv >= least_three_bv:
                return board
            too_easy = True
            budget.left -= width * height
    if too_easy:
        raise ValueError(
            f"No no-guess board of {width} × {height} with {mines} mines was found"
            f" with a 3BV of {least_three_bv} or more."
        )
    raise TooDense(width, height, mines, _workable_mines(grid, mines, first, rng))


def _workable_mines(grid: BitGrid, too_many: int, first: Cell, rng: Random) -> int:
    """Find a lower mine count that succeeds with room to spare, from a corner as well."""
    mines = min(too_many - 1, int(len(grid.bits) * _SUGGESTED_DENSITY))
    while mines > 1:
        if all(
            next(
                _Dealer(grid, mines, cell, rng).mended(Budget(MENDING_STEPS // _SUGGESTION_MARGIN)),
                0,
            )
            for cell in (first, (0, 0), first)
        ):
            break
        mines = mines * 9 // 10
    return max(mines, 1)
