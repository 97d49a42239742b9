"""What one player saw and missed in a finished game, and the puzzles that the misses make."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from games.engine import Board, Cell, Technique
from games.engine.bits import bit_grid_of
from games.engine.clues import Clue, settle
from games.engine.log import CLICKS, Entry, Kind, Playthrough
from games.engine.packing import unpack_log
from games.engine.proof import Study
from games.engine.review import LEAST_STEPS, Lesson, Step, Verdict, review_game, spell_out, steps_of
from games.engine.solver import deduce

from .cropping import puzzle_from

GAME_STEPS = 6_000_000
"""Shared out among a game's opens, as the bound of each search."""
MOST_STEPS = 100_000
MOST_ENTRIES = 2_000

PUZZLES_A_FIELD = 3
CROPS_TRIED = 6
SAME_PLACE = 2
"""Two answers this many cells apart, or fewer, make the same puzzle."""

# A wait is long at this many times the player's usual gap between moves, within the two bounds.
USUAL_GAPS = 5
NEVER_LONG_MS = 3_000
ALWAYS_LONG_MS = 10_000
WALKED_AWAY_MS = 300_000


class Miss(NamedTuple):
    number: int
    """The entry that was the guess, or that ended the wait."""
    cell: Cell
    """The safe cell that was there to find."""
    technique: Technique
    fatal: bool
    waited_ms: int
    """0 for a guess."""


@dataclass(frozen=True)
class Findings:
    seen: Counter[Technique]
    """How often each pattern came up, whether it was found or missed."""
    missed: Counter[Technique]
    puzzles: list[tuple[Miss, bytes]]
    """Packed, the worst miss first."""


def is_same_place(cell: Cell, others: Iterable[Cell]) -> bool:
    return any(max(abs(cell[0] - x), abs(cell[1] - y)) <= SAME_PLACE for x, y in others)


def examine(board: Board, packed_log: bytes, dealt: int = 0, seat: int | None = None) -> Findings:
    """Judge the moves after the first `dealt`; in a shared game, only those made from `seat`."""
    entries = unpack_log(packed_log)[:MOST_ENTRIES]
    moves = [step for step in steps_of(Playthrough(board), entries) if step.changes]
    opens = sum(bool(move.chosen) for move in moves)
    steps = min(MOST_STEPS, max(LEAST_STEPS, GAME_STEPS // max(1, opens)))
    review = review_game(board, entries, steps=steps)
    verdicts: dict[int, Verdict] = {}
    for opened in review.opens:
        verdicts[opened.number] = max(opened.verdict, verdicts.get(opened.number, Verdict.PROVEN))
    # Nobody can tell whose wait it was on a shared board.
    long = _long_waits(moves, entries, dealt) if seat is None else set()
    waits = {wait.number: wait.ms for wait in review.hesitations if wait.number in long}

    tally, play = _Tally(board, steps), Playthrough(board)
    for move in moves:
        verdict, lesson = verdicts.get(move.number), review.lessons.get(move.number)
        counts = move.number > dealt and _is_own(move.entry, seat, play)
        used = None
        if verdict is Verdict.PROVEN:
            used = tally.follow(move.chosen, play)
        elif move.entry.kind is Kind.HINT:
            tally.follow([(move.entry.x, move.entry.y)], play)
        if counts and lesson and verdict is Verdict.NEEDLESS:
            tally.miss(move, play.field.view(), lesson, 0)
        elif counts and lesson and move.number in waits:
            tally.miss(move, play.field.view(), lesson, waits[move.number])
        elif counts and used:
            tally.found[used] += 1
        play.apply(move.entry)
        tally.see(move)
    missed = Counter(miss.technique for miss, _ in tally.misses.values())
    return Findings(tally.found + missed, missed, _puzzles(board, tally.misses.values()))


def _is_own(entry: Entry, seat: int | None, before: Playthrough) -> bool:
    """A chord that trusted a partner's wrong beacon is the partner's mistake."""
    if seat is None:
        return True
    mines = before.field.board.mines
    misled = entry.kind is Kind.CHORD and any(
        by != seat and (x, y) not in mines and max(abs(x - entry.x), abs(y - entry.y)) == 1
        for (x, y), by in before.beacon_seats.items()
    )
    return entry.seat == seat and not misled


def _long_waits(moves: list[Step], entries: Sequence[Entry], dealt: int) -> set[int]:
    """Number the moves that ended a long wait, with no hint, stop or dealt field to explain it."""
    gaps = {
        move.number: move.clock_ms - last.clock_ms
        for last, move in pairwise(moves)
        if last.number > dealt
        and all(entry.kind in CLICKS for entry in entries[last.number - 1 : move.number])
    }
    usual = median(gaps.values()) if gaps else 0
    least = min(ALWAYS_LONG_MS, max(NEVER_LONG_MS, USUAL_GAPS * usual))
    return {number for number, ms in gaps.items() if least <= ms <= WALKED_AWAY_MS}


class _Tally:
    """Counts each deduction once, however many cells it opens or guesses it outlasts."""

    def __init__(self, board: Board, steps: int) -> None:
        self.found: Counter[Technique] = Counter()
        self.misses: dict[tuple[Cell, ...], tuple[Miss, str]] = {}
        """With its view, by the numbers that were not read."""
        self._board, self._steps = board, steps
        self._grid = bit_grid_of(board.width, board.height)
        self._clues: list[Clue] = []
        # What single numbers give, and the patterns that have been used so far.
        self._safe = self._mines = 0

    def see(self, move: Step) -> None:
        for x, y, symbol in move.changes:
            if symbol.isdigit():
                bit = y * self._grid.stride + x
                self._safe |= 1 << bit
                self._clues.append((self._grid.rings[bit], int(symbol)))

    def miss(self, move: Step, view: str, lesson: Lesson, waited_ms: int) -> None:
        fatal = not self._board.mines.isdisjoint(move.chosen)
        if fatal or lesson.numbers not in self.misses:
            proof = spell_out(lesson, view, self._board.mine_count, with_steps=False)
            miss = Miss(move.number, lesson.cell, proof.technique, fatal, waited_ms)
            self.misses[lesson.numbers] = miss, view

    def follow(self, cells: list[Cell], before: Playthrough) -> Technique | None:
        """Name what proves these cells, and take all that it shows as known from now on."""
        self._safe, self._mines, self._clues = settle(self._clues, self._safe, self._mines)
        unknown = self._grid.cells(self._grid.mask(cells) & ~self._safe)
        if not unknown:
            return Technique.ONE_NUMBER
        rows = [list(row.replace("F", "#")) for row in before.field.view().splitlines()]
        for x, y in self._grid.cells(self._mines):
            rows[y][x] = "F"
        view = "\n".join(map("".join, rows))
        study = Study(view, self._board.mine_count, self._steps, trust_beacons=True)
        if (proof := study.simplest(unknown)) is None:
            return None
        clues = (study.position.clues[y * self._grid.stride + x] for x, y in proof.numbers)
        shown = deduce(clues, self._steps)
        self._safe |= self._grid.mask(study.analysis.safe) if proof.uses_mine_count else shown.safe
        self._mines |= shown.mines
        return proof.technique


def _worst_first(misses: Iterable[tuple[Miss, str]]) -> list[tuple[Miss, str]]:
    def badness(miss: Miss) -> tuple[bool, bool, bool, int]:
        has_pattern = miss.technique is not Technique.ONE_NUMBER
        return miss.fatal, has_pattern, not miss.waited_ms, miss.waited_ms

    return sorted(misses, key=lambda pair: badness(pair[0]), reverse=True)


def _puzzles(board: Board, misses: Iterable[tuple[Miss, str]]) -> list[tuple[Miss, bytes]]:
    made: list[tuple[Miss, bytes]] = []
    tried = 0
    for miss, view in _worst_first(misses):
        if len(made) == PUZZLES_A_FIELD or tried == CROPS_TRIED:
            break
        if not is_same_place(miss.cell, (other.cell for other, _ in made)):
            tried += 1
            if puzzle := puzzle_from(board, view, miss.cell):
                made.append((miss, puzzle.pack()))
    return made
