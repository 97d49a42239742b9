"""Puzzles from boards that are dealt and played out until no single number gives a safe cell."""

from collections.abc import Iterator
from itertools import cycle
from random import Random, SystemRandom

from games.engine import Technique
from games.engine.bits import bit_grid_of, bits_of
from games.engine.clues import Position
from games.engine.proof import Study
from games.engine.solver import analyse_position, deduce

from .cropping import Whole
from .playing import Field, by_pairs
from .position import Puzzle

KINDS = tuple(technique for technique in Technique if technique is not Technique.ONE_NUMBER)
MOST_SAFE_SHARE = 0.25
MOST_NUMBERS = 5

_DEALS = 5_000
_PAIRS = {Technique.ONE_ONE, Technique.ONE_TWO, Technique.PAIR}


def make_puzzle(technique: Technique, rng: Random | None = None) -> Puzzle:
    """Make a puzzle whose simplest proof is of this kind."""
    technique = Technique(technique)
    if technique not in KINDS:
        raise ValueError("In a puzzle no single number gives a safe cell.")
    rng = rng or SystemRandom()
    for _ in range(_DEALS):
        for field in _stuck(rng, technique):
            if puzzle := _puzzle(field, technique, rng):
                return puzzle
    raise RuntimeError(f"No {technique} puzzle was found in {_DEALS} boards.")


def puzzles(rng: Random | None = None) -> Iterator[Puzzle]:
    """Yield puzzles without end, of each kind in turn."""
    for technique in cycle(KINDS):
        yield make_puzzle(technique, rng)


def _stuck(rng: Random, technique: Technique) -> Iterator[Field]:
    side, count = (9, 16) if technique is Technique.MINE_COUNT else (16, 50)
    grid = bit_grid_of(side, side)
    first = grid.spread(1 << rng.choice(grid.bits))
    mines = sum(1 << bit for bit in rng.sample(bits_of(grid.everything ^ first), count))
    field = Field(grid, mines, grid.everything).after(first)
    while not field.cleared:
        safe = by_pairs(field) & ~mines
        if bool(safe) == (technique in _PAIRS):
            yield field
        safe = safe or deduce(field.clues().values()).safe
        if not safe:
            return
        field = field.after(safe)


def _puzzle(field: Field, technique: Technique, rng: Random) -> Puzzle | None:
    grid, clues = field.grid, field.clues()
    position = Position(grid, field.undecided, (field.mines & field.undecided).bit_count(), clues)
    analysis = analyse_position(position, deduce(clues.values()))
    if not analysis.safe:
        return None
    whole = Whole(
        grid,
        field.mines,
        field.undecided | field.mines,
        grid.mask(analysis.safe),
        grid.mask(analysis.mines) | field.mines & ~field.undecided,
    )
    view = "\n".join(
        "".join(
            "#"
            if field.undecided >> (b := y * grid.stride + x) & 1
            else "F"
            if field.mines >> b & 1
            else str((grid.rings[b] & field.mines).bit_count())
            for x in range(grid.width)
        )
        for y in range(grid.height)
    )
    proof = Study(view, field.mines.bit_count(), trust_beacons=True).simplest(analysis.safe)
    if not proof or proof.technique is not technique or len(proof.numbers) > MOST_NUMBERS:
        return None
    around = field.undecided if proof.uses_mine_count else grid.spread(grid.mask(proof.numbers))
    windows = [
        window
        for window in whole.windows(around)
        if (whole.safe & window.mask).bit_count()
        <= MOST_SAFE_SHARE * (field.undecided & window.mask).bit_count()
    ]
    rng.shuffle(windows)
    for window in windows[:60]:
        puzzle = whole.crop(window)
        if puzzle and puzzle.technique is technique:
            return puzzle
    return None
