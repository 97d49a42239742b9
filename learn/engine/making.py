"""Puzzles from boards that are dealt, and played until no single number gives a safe cell."""

from collections.abc import Container, Iterator
from random import Random, SystemRandom

from games.engine import Proof, Technique
from games.engine.bits import bit_grid_of
from games.engine.proof import Study

from . import playing
from .cropping import Whole, Window
from .playing import Field, Step
from .position import TURNS, Puzzle, size_of

KINDS: tuple[Technique, ...] = tuple(kind for kind in Technique if kind != Technique.ONE_NUMBER)
MOST_NUMBERS = 4
MOST_STEPS = 6
"""In the simplest proof, so that a person can follow it."""
ANY_SIZE = range(MOST_NUMBERS + 2)
CLOSED_FOR_EACH_SAFE = 4
TOUCHED_FOR_EACH_SAFE = 3
"""Of the closed cells that touch a number, where a guess is likelier to land."""

_DEALS = 3_000
_WINDOWS_TRIED = 40

_EASIER: dict[Technique, tuple[Step, ...]] = {
    Technique.ONE_ONE: (),
    Technique.ONE_TWO: (playing.one_one,),
    Technique.PAIR: (playing.one_one, playing.one_two),
    Technique.MINE_COUNT: (playing.any_pair, playing.all_numbers),
}
_STEP: dict[Technique, Step] = {
    Technique.ONE_ONE: playing.one_one,
    Technique.ONE_TWO: playing.one_two,
    Technique.PAIR: playing.any_pair,
    Technique.MINE_COUNT: playing.mine_count,
}


def make_puzzle(
    technique: Technique, rng: Random | None = None, sizes: Container[int] = ANY_SIZE
) -> Puzzle:
    """Make a puzzle whose simplest proof is of this kind and size, however it is turned."""
    technique = Technique(technique)
    if technique not in KINDS:
        raise ValueError("In a puzzle no single number gives a safe cell.")
    rng = rng or SystemRandom()
    # The count is of use only where all that is left fits in the window.
    side, mines = (9, 16) if technique is Technique.MINE_COUNT else (16, 50)
    grid = bit_grid_of(side, side)
    for _ in range(_DEALS):
        first = grid.cell_at[rng.choice(grid.bits)]
        fields = list(_stuck_fields(playing.deal(grid, mines, first, rng), technique))
        rng.shuffle(fields)
        for field in fields:
            if puzzle := _puzzle_in(field, technique, sizes, rng):
                return puzzle
    raise RuntimeError(f"None of {_DEALS} boards gave a {technique} puzzle.")


def _stuck_fields(field: Field, technique: Technique) -> Iterator[Field]:
    """Play on, and yield the field wherever this technique may be the simplest that is left.

    Only safe cells are taken from a step, so that every mark is on a plain mine.
    """
    # The three kinds that take more than a pair are told apart only by their proofs.
    easier = _EASIER.get(technique, (playing.any_pair,))
    wanted = _STEP.get(technique, playing.all_numbers)
    while not field.cleared:
        safe = field.first_of(*easier, among=~field.mines)
        if not safe and (safe := wanted(field) & ~field.mines):
            yield field
        safe = safe or playing.all_numbers(field) & ~field.mines
        if not safe:
            return
        field = field.after(safe)


def _puzzle_in(
    field: Field, technique: Technique, sizes: Container[int], rng: Random
) -> Puzzle | None:
    def suits(proof: Proof) -> bool:
        return proof.technique is technique and size_of(proof) in sizes and _is_followable(proof)

    grid = field.grid
    study = Study(field.view(), field.mines.bit_count(), trust_beacons=True)
    proof = study.simplest(study.analysis.safe)
    if not (proof and study.analysis.complete and suits(proof)):
        return None
    whole = Whole.of(study, field.mines)
    around = grid.spread(grid.mask(proof.numbers))
    if proof.uses_mine_count:
        around |= field.undecided
    windows = [window for window in whole.windows(around) if _resists_guessing(whole, window)]
    for window in rng.sample(windows, min(len(windows), _WINDOWS_TRIED)):
        if puzzle := whole.crop(window):
            copies = map(puzzle.turned, range(1, TURNS))
            if not (suits(puzzle.proof()) and whole.is_uncut(window, puzzle.proof())):
                continue
            # Proofs of two kinds can tie. No other window of this position would settle that.
            return puzzle if all(suits(copy.proof()) for copy in copies) else None
    return None


def _is_followable(proof: Proof) -> bool:
    last = proof.steps[-1]
    # Such a step only says that no layout fits, which leaves the player to try them all.
    by_trial = not last.shared and len(last.numbers) + last.uses_mine_count > 1
    is_short = len(proof.numbers) <= MOST_NUMBERS and len(proof.steps) <= MOST_STEPS
    return is_short and not by_trial


def _resists_guessing(whole: Whole, window: Window) -> bool:
    closed = whole.undecided & window.mask
    touched = closed & whole.grid.spread(window.mask & ~whole.closed)
    return all(
        (cells & whole.safe).bit_count() * each <= cells.bit_count()
        for cells, each in ((closed, CLOSED_FOR_EACH_SAFE), (touched, TOUCHED_FOR_EACH_SAFE))
    )
