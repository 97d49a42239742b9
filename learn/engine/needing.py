"""Whole no-guess boards that need a lesson's step: the earlier lessons' steps get stuck on them."""

from dataclasses import dataclass
from random import Random, SystemRandom

from games.engine import Board, Cell, Technique
from games.engine.bits import bit_grid_of
from games.engine.grid import grid_of
from games.engine.playout import has_coin_toss

from . import playing
from .playing import Field, Step

SIDE = 9

_DEALS = 10_000


@dataclass(frozen=True, slots=True)
class Recipe:
    mines: int
    earlier: tuple[Step, ...]
    step: Step
    too_weak: tuple[Step, ...]
    """The earlier steps at their most generous. Even these must get stuck."""
    times: int = 1
    """How often, at least, the earlier steps stick."""


RECIPES = {
    Technique.ONE_ONE: Recipe(13, (), playing.one_one, too_weak=(), times=2),
    Technique.ONE_TWO: Recipe(
        15, (playing.one_one,), playing.one_two, too_weak=(playing.equal_pairs,), times=2
    ),
    Technique.CHAIN: Recipe(
        16, (playing.any_pair,), playing.three_numbers, too_weak=(playing.any_pair,)
    ),
    Technique.MINE_COUNT: Recipe(
        16,
        (playing.any_pair, playing.three_numbers),
        playing.mine_count,
        too_weak=(playing.any_pair, playing.all_numbers),
    ),
}


def board_that_needs(technique: Technique, first: Cell, rng: Random | None = None) -> Board:
    """Deal until a board is cleared from ``first`` with this step, and not without it."""
    if technique not in RECIPES:
        raise ValueError(f"There are no boards for {technique!s}.")
    grid_of(SIDE, SIDE).index(*first)
    recipe, grid, rng = RECIPES[technique], bit_grid_of(SIDE, SIDE), rng or SystemRandom()
    for _ in range(_DEALS):
        field = playing.deal(grid, recipe.mines, first, rng)
        if not has_coin_toss(grid, field.mines) and _needs(field, recipe):
            return field.board()
    raise RuntimeError(f"None of {_DEALS} boards needed {technique!s}.")


def _needs(field: Field, recipe: Recipe) -> bool:
    field = first_stuck = field.played(*recipe.earlier)
    times = 0
    while not field.cleared:
        if not (decided := recipe.step(field)):
            return False
        field, times = field.after(decided).played(*recipe.earlier), times + 1
    if times < recipe.times:
        return False
    stuck = first_stuck.played(*recipe.too_weak)
    # With every mine marked, the counter's 0 gives the rest away and teaches nothing.
    return not stuck.cleared and bool(stuck.undecided & stuck.mines)
