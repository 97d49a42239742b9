"""Boards on which a lesson's idea is needed. Each function yields those of one kind."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from games.engine import Technique, analyse
from games.engine.bits import bits_of
from games.engine.playout import has_coin_toss
from learn.engine.making import ANY_SIZE, make_puzzle
from learn.engine.playing import Field, any_pair
from learn.engine.position import Puzzle

from .par import Way, best_ways
from .positions import (
    as_field,
    as_puzzle,
    beacons_round,
    beginners_way,
    dealt,
    filled,
    full_numbers,
    halves,
    is_coin_toss,
    marked,
    stuck,
)
from .walls import Pair, Shape, safe_pairs

LEAST_CLOSED = 8
MOST_SAFE_SHARE = 0.4
"""Of the closed cells, so that a click at random is usually wrong."""
LEAST_RISK_GAP = 0.08

Dealer = Callable[[Random], Iterator[Puzzle]]


def _if_fair(field: Field) -> Iterator[Puzzle]:
    puzzle, closed = as_puzzle(field), field.undecided.bit_count()
    if closed >= LEAST_CLOSED and len(puzzle.safe) <= MOST_SAFE_SHARE * closed:
        yield puzzle


def lone_ones(rng: Random) -> Iterator[Puzzle]:
    for field in dealt(rng, 7, 6, 7):
        full = set(full_numbers(field).values())
        if full and all(mine.bit_count() == 1 and filled(field, mine) for mine in full):
            yield from _if_fair(field)


def chords(rng: Random, *, ready: bool) -> Iterator[Puzzle]:
    """One beacon, set already if `ready`, lets a chord open three cells or more."""
    for board in dealt(rng, 7, 6, 7):
        for field in beginners_way(board, rng):
            for mine in full_numbers(field).values():
                opened = filled(field, mine).values()
                if mine.bit_count() == 1 and any(cells.bit_count() >= 3 for cells in opened):
                    yield as_puzzle(marked(field, mine) if ready else field)


def known_mines(rng: Random) -> Iterator[Puzzle]:
    """Every number that shows a new mine does so only once its beacons are taken off."""
    for board in dealt(rng):
        for field in beginners_way(board, rng):
            full = full_numbers(field)
            if all(beacons_round(field, bit) for bit in full) and all(
                filled(field, mines) for mines in full.values()
            ):
                yield from _if_fair(field)


def pairs(
    rng: Random, needs: tuple[int, int], shape: Shape | None = None, *, hidden: bool | None = None
) -> Iterator[Puzzle]:
    """Every pair that gives a safe cell is of this kind, so no easier one will do.

    A pair is `hidden` if a beacon must first be taken off one of its numbers.
    """

    def fits(field: Field, pair: Pair) -> bool:
        is_hidden = bool(beacons_round(field, pair.filled) or beacons_round(field, pair.other))
        return pair.needs == needs and shape in (None, pair.shape) and hidden in (None, is_hidden)

    for board in dealt(rng, mines=9 if needs[1] < 3 else 12):
        for field in stuck(board, rng):
            found = list(safe_pairs(field))
            if found and all(fits(field, pair) for pair in found):
                yield from _if_fair(field)


def patterns(rng: Random, technique: Technique, sizes: range = ANY_SIZE) -> Iterator[Puzzle]:
    yield make_puzzle(technique, rng, sizes)


def coin_tosses(rng: Random) -> Iterator[Puzzle]:
    """Two cells that no move can tell apart, where logic goes on to clear all the others."""
    for board in dealt(rng):
        if not has_coin_toss(board.grid, board.mines):
            continue
        fields = [board.after(0)]
        while decided := any_pair(fields[-1]):
            fields.append(fields[-1].after(decided))
        toss = fields[-1].undecided
        for field in fields if toss.bit_count() == 2 else ():
            # The other half looks the same, but can wait.
            pairs_of_cells = set(halves(field).values())
            if (
                {toss} < pairs_of_cells
                and is_coin_toss(field, toss)
                and field.undecided.bit_count() >= LEAST_CLOSED
            ):
                yield as_puzzle(field)


def guesses(rng: Random, *, away: bool) -> Iterator[Puzzle]:
    """No cell is safe, and the least risky ones are clearly so, by sums that a player can do.

    They touch no number if `away`.
    """
    for board in dealt(rng, mines=10):
        for field in stuck(board, rng):
            clues, closed = set(field.clues().values()), field.undecided.bit_count()
            if not (2 <= len(clues) <= 3 and 6 <= closed <= 16) or any_pair(field):
                continue
            puzzle = as_puzzle(field)
            odds = analyse(puzzle.view, puzzle.board.mine_count).probability
            risks = {bit: odds[field.grid.cell_at[bit]] for bit in bits_of(field.undecided)}
            # A player rates a cell by the worst of the numbers that it touches.
            shares = {
                bit: [need / cells.bit_count() for cells, need in clues if cells >> bit & 1]
                for bit in risks
            }
            best = _clearly_least(risks)
            if (
                0 < len(best) <= closed / 2
                and min(risks.values()) > 0
                and max(risks.values()) < 1
                and all(away != bool(shares[bit]) for bit in best)
                and best == _clearly_least({b: max(shares[b], default=risks[b]) for b in risks})
            ):
                yield puzzle


def _clearly_least(risks: dict[int, float]) -> set[int]:
    least = min(risks.values())
    if any(least < risk < least + LEAST_RISK_GAP for risk in risks.values()):
        return set()
    return {bit for bit, risk in risks.items() if risk == least}


def clicks(
    rng: Random, wanted: Callable[[Way], bool], safe_cells: range, *, openings: bool = False
) -> Iterator[Puzzle]:
    """Every shortest way to clear the board is a `wanted` one."""
    for field in dealt(rng, 6, 5, 4):
        grid, safe = field.grid, field.undecided & ~field.mines
        has_opening = bool(safe & ~grid.spread(field.mines))
        if safe.bit_count() in safe_cells and has_opening == openings:
            ways = best_ways(field)
            if ways and all(map(wanted, ways)):
                yield as_puzzle(field)


def _opens(way: Way) -> int:
    return sum(not action.is_chord for action in way.actions)


def _by_chords(way: Way) -> bool:
    return 0 < way.beacons <= 2 and _opens(way) <= 1


def _by_an_opening(way: Way) -> bool:
    return way.digs_an_opening and way.clicks >= 2


def _without_beacons(way: Way) -> bool:
    return not way.beacons


def _mixed(way: Way) -> bool:
    return way.beacons > 0 and _opens(way) > 1


PROOFS: dict[str, Dealer] = {
    "lone one": lone_ones,
    "known mines": known_mines,
    "plain 1-1": partial(pairs, needs=(1, 1), shape=Shape.FLAT, hidden=False),
    "hidden 1-1": partial(pairs, needs=(1, 1), shape=Shape.FLAT, hidden=True),
    "plain 1-2": partial(pairs, needs=(1, 2), shape=Shape.FLAT, hidden=False),
    "hidden 1-2": partial(pairs, needs=(1, 2), shape=Shape.FLAT, hidden=True),
    "2-2": partial(pairs, needs=(2, 2)),
    "1-3": partial(pairs, needs=(1, 3)),
    "2-3": partial(pairs, needs=(2, 3)),
    "corner 1-1": partial(pairs, needs=(1, 1), shape=Shape.CORNER),
    "corner 1-2": partial(pairs, needs=(1, 2), shape=Shape.CORNER),
    "hole 1-1": partial(pairs, needs=(1, 1), shape=Shape.HOLE),
    "hole 1-2": partial(pairs, needs=(1, 2), shape=Shape.HOLE),
    "1-2-1": partial(patterns, technique=Technique.ONE_TWO_ONE),
    "1-2-2-1": partial(patterns, technique=Technique.ONE_TWO_TWO_ONE),
    "short chain": partial(patterns, technique=Technique.CHAIN, sizes=range(3, 4)),
    "long chain": partial(patterns, technique=Technique.CHAIN, sizes=range(4, 5)),
    "mine count": partial(patterns, technique=Technique.MINE_COUNT, sizes=range(2, 5)),
}
CHORDS: dict[str, Dealer] = {
    "ready chord": partial(chords, ready=True),
    "chord": partial(chords, ready=False),
}
COIN_TOSSES: dict[str, Dealer] = {"50/50": coin_tosses}
GUESSES: dict[str, Dealer] = {
    "guess by a number": partial(guesses, away=False),
    "guess away": partial(guesses, away=True),
}
CLICKS: dict[str, Dealer] = {
    "clicks by chord": partial(clicks, wanted=_by_chords, safe_cells=range(5, 9)),
    "clicks by opening": partial(
        clicks, wanted=_by_an_opening, safe_cells=range(6, 11), openings=True
    ),
    "clicks by opens": partial(clicks, wanted=_without_beacons, safe_cells=range(3, 6)),
    "clicks mixed": partial(clicks, wanted=_mixed, safe_cells=range(6, 10)),
}
DEALERS = PROOFS | CHORDS | COIN_TOSSES | GUESSES | CLICKS


def deal(kind: str, seed: bytes) -> tuple[Puzzle, int]:
    """Give the board of this kind that a seed stands for, and its par if it has one."""
    for puzzle in DEALERS[kind](Random(seed)):
        return puzzle, best_ways(as_field(puzzle))[0].clicks if kind in CLICKS else 0
    raise RuntimeError(f"No board of the kind {kind!r} was found.")
