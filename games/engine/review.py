"""What a finished game's moves were worth, judged by what the player could know at the time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from heapq import nlargest, nsmallest
from typing import NamedTuple

from .bits import bit_grid_of
from .board import Board
from .clues import Clue, Position, settle
from .enclosure import forced_guesses
from .game import Change
from .grid import Cell
from .log import CLICKS, Entry, Kind, Playthrough
from .proof import Proof, Study, worded
from .solver import SOLVER_STEPS, Analysis, analyse_position, deduce

REVIEW_STEPS = 30_000_000
"""The budget of a whole review, shared out among the game's moves."""
LEAST_STEPS = 10_000
HESITATIONS = 3
LEAST_HESITATION_MS = 1_000
NEARBY_CELLS = 6


class Verdict(IntEnum):
    """These numbers are stored: add to them, never change them."""

    PROVEN = 0
    FORCED = 1
    """A guess where no cell could be proven safe, or one that no safe move could ever settle."""
    NEEDLESS = 2
    """Any other guess: a safe cell was waiting, and playing on might have settled it."""
    UNKNOWN = 3
    """The solver was cut short."""


class Opened(NamedTuple):
    """A cell that an open or a chord was aimed at. The cells of a cascade are not listed.

    A chord's cells share its number. Each risk assumes that the chord's earlier cells are safe,
    so the product of the survival odds is exact. The risks are None for an unknown verdict.
    `best_risk` is the lowest on the field, or in the enclosure that made a guess forced.
    """

    number: int
    at: int
    cell: Cell
    verdict: Verdict
    risk: float | None
    best_risk: float | None


class Lesson(NamedTuple):
    """The bones of a proof. `spell_out` gives it its words."""

    cell: Cell
    numbers: tuple[Cell, ...]
    uses_mine_count: bool


class Hesitation(NamedTuple):
    number: int
    """The entry that ended the wait."""
    ms: int
    forced: bool
    """Whether there was nothing to find, on the field or in the enclosure that was played."""


@dataclass(frozen=True, slots=True)
class Review:
    """The first open and hints are no decisions of the player's, so `opens` leaves them out."""

    opens: tuple[Opened, ...]
    hesitations: tuple[Hesitation, ...]
    """The longest first."""
    lessons: dict[int, Lesson]
    """The proof on offer just before an entry, for each needless guess and hesitation."""
    enclosed: frozenset[int] = frozenset()
    """The entries that were forced by an enclosure, while safe cells waited elsewhere."""

    def judged(self, verdict: Verdict) -> list[Opened]:
        return [opened for opened in self.opens if opened.verdict is verdict]


class Step(NamedTuple):
    number: int
    entry: Entry
    clock_ms: int
    changes: list[Change]
    chosen: list[Cell]
    """The cells that the player chose to open."""

    @property
    def wasted(self) -> bool:
        return self.entry.kind in CLICKS and not self.changes


def steps_of(play: Playthrough, entries: Iterable[Entry]) -> Iterator[Step]:
    """Fold the entries into `play`, yielding after each."""
    for entry in entries:
        chooses = play.field.opened > 0 and entry.kind in (Kind.OPEN, Kind.CHORD)
        changes = play.apply(entry)
        reach = 1 if entry.kind is Kind.CHORD else 0
        chosen = [
            (x, y)
            for x, y, _ in changes
            if chooses and abs(x - entry.x) <= reach and abs(y - entry.y) <= reach
        ]
        yield Step(play.number, entry, play.time_ms(), changes, sorted(chosen))


class _Knowledge:
    """All that has been proven so far. A proof stays true, so most opens need no search at all."""

    def __init__(self, board: Board, steps: int) -> None:
        self.grid = bit_grid_of(board.width, board.height)
        self.steps = steps
        self._total = board.mine_count
        self._closed = self.grid.everything
        self._safe = self._mines = 0
        self._clues: list[Clue] = []

    def see(self, changes: list[Change]) -> None:
        for x, y, symbol in changes:
            if symbol.isdigit():
                bit = y * self.grid.stride + x
                self._closed ^= 1 << bit
                self._safe |= 1 << bit
                self._clues.append((self.grid.rings[bit], int(symbol)))

    def judge(self, cells: list[Cell]) -> Iterator[tuple[Verdict, float | None, float | None]]:
        analysis = self._search(self.grid.mask(cells))
        best = 0.0 if self._safe & self._closed else None
        verdict = Verdict.FORCED if best is None else Verdict.NEEDLESS
        assumed: list[Clue] = []
        for cell in cells:
            bit = self.grid.mask([cell])
            if bit & self._safe:
                yield Verdict.PROVEN, 0.0, 0.0
                continue
            given = self._analyse(assumed) if assumed else analysis
            if not (analysis and analysis.complete and given and given.complete):
                yield Verdict.UNKNOWN, None, None
                continue
            risk = given.probability.get(cell, 1.0)  # Mines that were known before are not listed.
            yield verdict, risk, min(analysis.probability.values()) if best is None else best
            if risk < 1:
                assumed.append((bit, 0))

    def _search(self, wanted: int) -> Analysis | None:
        """Search only as far as it takes to prove these cells safe."""
        if wanted & ~self._safe:
            self._safe, self._mines, self._clues = settle(self._clues, self._safe, self._mines)
        if not wanted & ~self._safe:
            return None
        analysis = self._analyse([])
        self._safe |= self.grid.mask(analysis.safe)
        self._mines |= self.grid.mask(analysis.mines)
        return analysis

    def _analyse(self, assumed: list[Clue]) -> Analysis:
        """Analyse the cells that are still in doubt."""
        self._safe, self._mines, self._clues = settle(self._clues, self._safe, self._mines)
        doubtful = self._closed & ~(self._safe | self._mines)
        clues = [*self._clues, *assumed]
        left = self._total - self._mines.bit_count()
        position = Position(self.grid, doubtful, left, dict(enumerate(clues)))
        analysis = analyse_position(position, deduce(clues, self.steps), self.steps)
        if not analysis.complete:  # A tangle tends to last; do not pay for it in full every move.
            self.steps = max(self.steps // 2, min(self.steps, LEAST_STEPS))
        return analysis


def review_game(board: Board, entries: Sequence[Entry], *, steps: int | None = None) -> Review:
    """Judge every open. `steps` bounds each search; by default the moves share `REVIEW_STEPS`."""
    moves = [step for step in steps_of(Playthrough(board), entries) if step.changes]
    if steps is None:
        share = REVIEW_STEPS // max(1, sum(bool(move.chosen) for move in moves))
        steps = min(SOLVER_STEPS, max(LEAST_STEPS, share))
    waits = _longest_waits(moves)
    known, play = _Knowledge(board, steps), Playthrough(board)
    opens: list[Opened] = []
    lessons: dict[int, Lesson] = {}
    forced: set[int] = set()
    enclosed: set[int] = set()
    for number, entry, _, changes, chosen in moves:
        judged = zip(chosen, known.judge(chosen), strict=True) if chosen else ()
        opened = [Opened(number, entry.at, cell, *judgement) for cell, judgement in judged]
        if number in waits or any(each.verdict is Verdict.NEEDLESS for each in opened):
            study = Study(play.field.view(), board.mine_count, known.steps)
            aimed_at = chosen or [(entry.x, entry.y)]
            safe = study.analysis.safe
            # A mark in an enclosure is the player's pick too. A hint is not.
            picked = aimed_at if safe and entry.kind is not Kind.HINT else []
            best = forced_guesses(study.position, study.analysis, picked, known.steps)
            opened = [_excused(each, best) for each in opened]
            if best and best.keys() == set(picked) - safe:
                enclosed.add(number)
                forced.add(number)
            elif lesson := _lesson_near(study, aimed_at):
                lessons[number] = lesson
            elif study.analysis.complete:
                forced.add(number)
        opens += opened
        play.apply(entry)
        known.see(changes)
    hesitations = (Hesitation(number, ms, number in forced) for number, ms in waits.items())
    return Review(tuple(opens), tuple(hesitations), lessons, frozenset(enclosed))


def _excused(opened: Opened, best_risks: dict[Cell, float]) -> Opened:
    if opened.verdict is Verdict.NEEDLESS and opened.cell in best_risks:
        return opened._replace(verdict=Verdict.FORCED, best_risk=best_risks[opened.cell])
    return opened


def _longest_waits(moves: list[Step]) -> dict[int, int]:
    waits = (
        (moves[i].number, moves[i].clock_ms - moves[i - 1].clock_ms) for i in range(1, len(moves))
    )
    long = (wait for wait in waits if wait[1] >= LEAST_HESITATION_MS)
    return dict(nlargest(HESITATIONS, long, key=lambda wait: wait[1]))


def _lesson_near(study: Study, aimed_at: list[Cell]) -> Lesson | None:
    """Prove the cell that the player found, or else an easy one where they were looking."""
    safe, (x, y) = study.analysis.safe, aimed_at[0]
    nearby = nsmallest(NEARBY_CELLS, safe, key=lambda c: ((c[0] - x) ** 2 + (c[1] - y) ** 2, c))
    proof = study.simplest(aimed_at if safe.issuperset(aimed_at) else nearby)
    if proof is None:
        return None
    return Lesson(proof.cell, tuple(sorted(proof.numbers)), proof.uses_mine_count)


def spell_out(lesson: Lesson, view: str, mines: int, *, with_steps: bool = True) -> Proof:
    """Word a lesson for the view that it was found in. It searches only the lesson's numbers."""
    position = Position.from_view(view, mines)
    target, *numbers = (y * position.grid.stride + x for x, y in (lesson.cell, *lesson.numbers))
    forced = deduce((position.clues[bit] for bit in numbers), LEAST_STEPS).mines
    cells = position.grid.cells(forced)
    count = lesson.uses_mine_count
    return worded(
        position, target, frozenset(numbers), cells, with_count=count, with_steps=with_steps
    )
