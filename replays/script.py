"""All that the replay player shows of a game: its moves, its moments and their summary."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from games.engine.log import STOPS, Kind, Playthrough
from games.engine.review import Review, Step, steps_of
from games.live.messages import deduction, ending
from games.models import Game
from replays import moments
from replays.moments import SIGNS, TITLES, Decision, Moment, Topic

MOST_MOMENTS = 100
"""Listed for each topic. The counts and the captions cover every move."""

_CAPTIONS = {
    Kind.OPEN: "Open",
    Kind.CHORD: "Chord",
    Kind.BEACON: "Beacon",
    Kind.QUESTION: "Question mark",
    Kind.CLEAR: "Mark lifted",
    Kind.HINT: "Hint",
    Kind.PAUSE: "Paused",
    Kind.HIDDEN: "Left the tab",
    Kind.AWAY: "Disconnected",
    Kind.RESUME: "Resumed",
    Kind.RESIGN: "Ended unfinished",
}
_HEADINGS = {
    Topic.PROVEN: "Proven",
    Topic.FORCED: "Forced guesses",
    Topic.NEEDLESS: "Needless guesses",
    Topic.UNKNOWN: "Not judged",
    Topic.BEACON: "Wrong beacons",
    Topic.WASTED: "Wasted clicks",
    Topic.HESITATION: "Hesitations",
}
_OFF_THE_FIELD = {*STOPS, Kind.RESUME, Kind.RESIGN}


@dataclass(frozen=True)
class Tally:
    topic: Topic
    heading: str
    sign: str
    count: int
    listed: int


def _proof_of(moment: Moment) -> dict[str, Any] | None:
    """What the stepper takes, less the cells that the moment's `highlight` has already."""
    if not moment.proof:
        return None
    whole = deduction(moment.proof)
    words = "steps" if moment.proof.steps else "text"
    return {name: whole[name] for name in ("cell", "pattern", "lesson", words)}


class Script:
    def __init__(self, game: Game, review: Review) -> None:
        self.game = game
        self.names = game.rules.names(game)
        self.moments: list[Moment] = []
        self.counts: Counter[Topic] = Counter()
        self.moves: list[dict[str, Any]] = []
        self._review = review
        self._entries = game.entries()
        self._end = Playthrough(game.board, self._entries)
        self._before = Playthrough(game.board)
        self._waits = {wait.number: wait for wait in review.hesitations}
        self._decisions = {
            number: Decision(list(opens), enclosed=number in review.enclosed)
            for number, opens in groupby(review.opens, key=lambda opened: opened.number)
        }
        for step in steps_of(Playthrough(game.board), self._entries):
            self._add(step)
            self._before.apply(step.entry)

    def _add(self, step: Step) -> None:
        shown = None
        for topic, make_moment in self._topics(step):
            self.counts[topic] += 1
            if make_moment and self.counts[topic] <= MOST_MOMENTS:
                self.moments.append(make_moment())
            if topic is not Topic.HESITATION:
                shown = topic
        entry = step.entry
        pointed = entry.kind not in _OFF_THE_FIELD and step.number > self.game.head_start
        self.moves.append(
            {
                "ms": step.clock_ms,
                "cell": (entry.x, entry.y) if pointed else None,
                "seat": entry.seat,
                "cells": step.changes,
                "topic": shown,
                "caption": self._caption(step, shown),
            }
        )

    def _topics(self, step: Step) -> Iterator[tuple[Topic, Callable[[], Moment] | None]]:
        if step.number <= self.game.head_start:
            return
        before, lesson = self._before.field, self._review.lessons.get(step.number)
        if wait := self._waits.get(step.number):
            waited = partial(moments.hesitation_moment, step, before, wait, lesson)
            yield Topic.HESITATION, partial(waited, enclosed=step.number in self._review.enclosed)
        if decision := self._decisions.get(step.number):
            guess = partial(moments.guess_moment, step, before, decision, lesson)
            yield decision.topic, guess if decision.guesses else None
        elif step.wasted:
            yield Topic.WASTED, partial(moments.wasted_click_moment, step, before)
        elif step.entry.kind is Kind.BEACON and step.entry[1:3] not in self.game.board.mines:
            last = self._entries[-1]
            yield Topic.BEACON, partial(moments.wrong_beacon_moment, step, last, self._end)

    def _caption(self, step: Step, topic: Topic | None) -> str:
        kind = step.entry.kind
        if step.number <= self.game.head_start:
            return "The field as it was dealt"
        if kind is Kind.OPEN and step.changes and not self._before.field.opened:
            return "First click"
        if kind is Kind.RESUME and self._before.stopped:
            return f"Resumed after {(step.entry.at - self._before.at) / 1000:.1f} s"
        if topic is None:
            return _CAPTIONS[kind]
        decision = self._decisions.get(step.number)
        if topic in (Topic.BEACON, Topic.WASTED):
            return TITLES[topic]
        odds = f", {decision.brief}" if decision and decision.brief else ""
        return f"{_CAPTIONS[kind]}: {TITLES[topic].lower()}{odds}"

    @property
    def own_moves(self) -> int:
        return len(self.moves) - self.game.head_start

    @property
    def tallies(self) -> list[Tally]:
        listed = Counter(moment.topic for moment in self.moments)
        return [
            Tally(topic, _HEADINGS[topic], SIGNS[topic], self.counts[topic], listed[topic])
            for topic in Topic
            if self.counts[topic] or topic is not Topic.UNKNOWN
        ]

    @property
    def soundness(self) -> int | None:
        """The percentage of judged moves that were proven or forced. Only all of them make 100."""
        sound = self.counts[Topic.PROVEN] + self.counts[Topic.FORCED]
        judged = sound + self.counts[Topic.NEEDLESS]
        return 100 * sound // judged if judged else None

    @property
    def headline(self) -> str:
        last = self._decisions.get(len(self._entries))
        needless = self.counts[Topic.NEEDLESS]
        if self._end.field.exploded and last:
            if last.topic is Topic.NEEDLESS:
                return "This loss was avoidable: a safe cell was there to be proven."
            if last.enclosed:
                return "Lost on a forced guess: no safe move could ever have settled it."
            if last.topic is Topic.FORCED:
                return "Lost on a forced guess: nothing was left to prove."
        if needless:
            moves = "One move was a guess" if needless == 1 else f"{needless} moves were guesses"
            return f"{moves} while a safe cell could be proven."
        if self.soundness is None:
            return "There was no open to judge."
        if self.counts[Topic.UNKNOWN]:
            return "No needless guess among the moves that could be judged."
        if self.counts[Topic.FORCED]:
            return "Sound play: it guessed only where logic ran out."
        return "Pure logic: every open was provably safe."

    def as_json(self) -> dict[str, Any]:
        game = self.game
        return {
            "size": {"width": game.width, "height": game.height, "mines": game.mines},
            "address": game.get_absolute_url(),
            "names": self.names if game.rules.shared else {},
            "moves": self.moves,
            "dealt": game.head_start,
            "end": ending(self._end, released=True),
            "moments": [
                {
                    "at": moment.step.number - 1,
                    "topic": moment.topic,
                    "title": moment.title,
                    "text": moment.text,
                    "highlight": moment.highlight,
                    "odds": moment.odds,
                    "proof": _proof_of(moment),
                }
                for moment in self.moments
            ],
        }
