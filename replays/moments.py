"""The moments of a game that are worth a second look, in words for the player."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from math import prod
from typing import NamedTuple

from django.urls import reverse

from games.engine import Cell, Game, Proof
from games.engine.hints import IN_THE_ENCLOSURE, percent
from games.engine.log import Entry, Kind, Playthrough
from games.engine.review import Hesitation, Lesson, Opened, Step, Verdict, spell_out
from games.lesson_links import lesson_url

MOST_NUMBERS = 6
"""In a proof whose steps come with the page. A longer one's are fetched when they are shown."""


class Topic(StrEnum):
    PROVEN = "proven"
    FORCED = "forced"
    NEEDLESS = "needless"
    UNKNOWN = "unknown"
    BEACON = "beacon"
    WASTED = "wasted"
    HESITATION = "hesitation"


TITLES = {
    Topic.PROVEN: "Proven safe",
    Topic.FORCED: "Forced guess",
    Topic.NEEDLESS: "Needless guess",
    Topic.UNKNOWN: "Too tangled to judge",
    Topic.BEACON: "Wrong beacon",
    Topic.WASTED: "Wasted click",
    Topic.HESITATION: "Hesitation",
}
SIGNS = dict(zip(Topic, ("✓", "!?", "??", "~", "×", "–", "…"), strict=True))
_UNPROVEN = "Nothing could be proven."
_ENCLOSED = "Safe cells were waiting, but none of them could ever have settled this."


class LessonLink(NamedTuple):
    name: str
    url: str


@dataclass(frozen=True)
class Moment:
    """Something to say about the field just before entry `number`."""

    topic: Topic
    step: Step
    brief: str
    text: str
    highlight: dict[str, list[Cell]] = field(default_factory=dict)
    odds: list[tuple[int, int, float]] = field(default_factory=list)
    proof: Proof | None = None
    lesson: LessonLink | None = None

    @property
    def title(self) -> str:
        return TITLES[self.topic]

    @property
    def sign(self) -> str:
        return SIGNS[self.topic]


@dataclass(frozen=True)
class Decision:
    """An open or a chord as a whole. It is only as sound as the least sound of its cells."""

    opens: Sequence[Opened]
    enclosed: bool = False
    """Whether it was forced although safe cells waited elsewhere."""

    @property
    def topic(self) -> Topic:
        return Topic[max(opened.verdict for opened in self.opens).name]

    @property
    def guesses(self) -> list[Opened]:
        return [opened for opened in self.opens if opened.verdict is not Verdict.PROVEN]

    @property
    def risk(self) -> float:
        return 1 - prod(1 - (opened.risk or 0) for opened in self.opens)

    @property
    def brief(self) -> str:
        if self.topic in (Topic.PROVEN, Topic.UNKNOWN):
            return ""
        return "a certain mine" if self.risk == 1 else f"{percent(self.risk)} risk"


def _teach(lesson: Lesson, before: Game) -> tuple[Proof, dict[str, list[Cell]]]:
    """Return a proof, and what to highlight of it as a whole."""
    short = not lesson.uses_mine_count and len(lesson.numbers) <= MOST_NUMBERS
    proof = spell_out(lesson, before.view(), before.board.mine_count, with_steps=short)
    cells = {"numbers": sorted(proof.numbers), "mines": sorted(proof.mines), "safe": [proof.cell]}
    return proof, cells


def _lesson_on(proof: Proof) -> LessonLink:
    return LessonLink(proof.technique.label, lesson_url(proof.technique))


def _lesson_on_guessing(*, had_best_odds: bool, enclosed: bool) -> LessonLink | None:
    if not had_best_odds:
        return LessonLink("Choosing a guess", reverse("learn:lesson", args=["guessing"]))
    if enclosed:
        return LessonLink("50/50", reverse("learn:lesson", args=["fifty-fifty"]))
    return None


def guess_moment(step: Step, before: Game, decision: Decision, lesson: Lesson | None) -> Moment:
    if decision.topic is Topic.UNKNOWN:
        text = "The solver could not search this position in full, so the move is not judged."
        return Moment(Topic.UNKNOWN, step, "", text)
    move = "This chord" if step.entry.kind is Kind.CHORD else "This open"
    fatal = not before.board.mines.isdisjoint(step.chosen)
    if decision.risk == 1:
        text = f"{move} hit a mine that could be proven."
    else:
        outcome = "and it lost the game" if fatal else "and it paid off"
        text = f"{move}’s risk was {percent(decision.risk)}, {outcome}."
    brief = decision.brief + (", fatal" if fatal else "")
    first = decision.guesses[0]
    odds = [(*first.cell, decision.risk)] if len(decision.guesses) == 1 else []
    if decision.topic is Topic.FORCED:
        best = percent(first.best_risk or 0)
        why, where = (_ENCLOSED, IN_THE_ENCLOSURE) if decision.enclosed else (_UNPROVEN, "")
        if had_best_odds := best == percent(decision.risk):
            offer, brief = f"No cell{where} had clearly better odds.", f"{brief}, the best on offer"
        else:
            offer, brief = f"The safest cell{where} had a risk of {best}.", f"{brief}; best {best}"
        link = _lesson_on_guessing(had_best_odds=had_best_odds, enclosed=decision.enclosed)
        return Moment(Topic.FORCED, step, brief, f"{why} {text} {offer}", odds=odds, lesson=link)
    text += " No guess was needed."
    if not lesson:
        return Moment(Topic.NEEDLESS, step, brief, text, odds=odds)
    proof, highlight = _teach(lesson, before)
    brief += f"; missed {_named(proof.pattern)}" if proof.pattern else ""
    return Moment(Topic.NEEDLESS, step, brief, text, highlight, odds, proof, _lesson_on(proof))


def _named(pattern: str) -> str:
    return f"a {pattern}" if pattern[0].isdigit() else f"the {pattern}"


def hesitation_moment(
    step: Step, before: Game, wait: Hesitation, lesson: Lesson | None, *, enclosed: bool
) -> Moment:
    length = f"{wait.ms / 1000:.1f} s"
    lead = f"The field stood like this for {length}."
    if lesson:
        proof, highlight = _teach(lesson, before)
        waiting = f"{_named(proof.pattern) if proof.pattern else 'a safe cell'} was waiting"
        brief, text = f"{length}; {waiting}", f"{lead} {waiting.capitalize()}."
        return Moment(Topic.HESITATION, step, brief, text, highlight, [], proof, _lesson_on(proof))
    if enclosed:
        text = f"{lead} Safe cells waited elsewhere, but this part would always take a guess."
        return Moment(Topic.HESITATION, step, f"{length}; nothing to find here", text)
    if wait.forced:
        text = f"{lead} There was nothing to find: it would take a guess."
        return Moment(Topic.HESITATION, step, f"{length}; nothing to find", text)
    return Moment(Topic.HESITATION, step, length, lead)


def wrong_beacon_moment(step: Step, last: Entry, end: Playthrough) -> Moment:
    x, y = cell = step.entry.x, step.entry.y
    if cell not in end.field.beacons:
        brief, fate = "lifted later", "It was lifted later."
    elif (
        end.field.exploded
        and last.kind is Kind.CHORD
        and max(abs(last.x - x), abs(last.y - y)) == 1
    ):
        brief, fate = "fatal", "The last chord trusted it, and opened a mine."
    else:
        brief, fate = "never lifted", "It stood there at the end."
    text = f"A beacon is about to go on a safe cell. {fate}"
    return Moment(Topic.BEACON, step, brief, text, {"wrong": [cell]})


def wasted_click_moment(step: Step, before: Game) -> Moment:
    kind, x, y = step.entry[:3]
    symbol, grid = before.symbol(x, y), before.board.grid
    around = [before.symbol(*grid.cells[index]) for index in grid.around[grid.index(x, y)]]
    if kind is not Kind.CHORD:
        reason = "a cell that was open" if symbol.isdigit() else "a cell that was marked already"
        reason = "a cell with no mark" if symbol == "#" else reason
    elif not symbol.isdigit():
        reason = "a chord on a closed cell"
    elif "#" not in around and "?" not in around:
        reason = "a chord with nothing to open"
    else:
        beacons = around.count("F")
        reason = f"a chord on a {symbol} with {beacons or 'no'} beacon{'' if beacons == 1 else 's'}"
    return Moment(Topic.WASTED, step, reason, f"This click changed nothing: {reason}.")
