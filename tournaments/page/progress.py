"""An entrant's own score, and what would improve it."""

from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.contrib.humanize.templatetags.humanize import apnumber
from django.db.models import Q
from django.template.defaultfilters import pluralize

from games.engine import Level
from games.models import Outcome, Standing
from stats.formatting import clock
from tournaments.models import Entrant, State
from tournaments.scoring import Part
from tournaments.standings import own_replay_url


class Try(NamedTuple):
    game: UUID
    level: str
    status: str
    standing: str


class Counted(NamedTuple):
    part: Part
    replay_url: str | None


class LevelScore(NamedTuple):
    level: Level
    games: list[Counted]
    missing: int

    @property
    def goal(self) -> str:
        """For Best times."""
        if not self.missing:
            return f"Beat {clock(self.games[-1].part['time_ms'])} on {self.level.name}"
        number = f"{str(apnumber(self.missing)).capitalize()}{' more' if self.games else ''}"
        return f"{number} {self.level.name} win{pluralize(self.missing)}"


@dataclass(frozen=True)
class Progress:
    entrant: Entrant
    tries: list[Try]
    """Of Best times, only the running game and held wins."""

    @property
    def running(self) -> Try | None:
        return next((each for each in self.tries if each.status == Outcome.PLAYING), None)

    @property
    def held(self) -> list[Try]:
        return [each for each in self.tries if each.standing == Standing.HELD]

    @property
    def has_played(self) -> bool:
        if self.tries or self.entrant.finished_at:
            return True
        tournament = self.entrant.tournament
        # Only Best times has games that neither of those shows: its losses.
        may_have_lost = not tournament.has_same_boards and tournament.state is not State.UPCOMING
        return may_have_lost and self.entrant.attempts.exists()

    @property
    def board(self) -> int:
        """The first of Same boards that has not ended, or one past the last."""
        return 1 + sum(each.status != Outcome.PLAYING for each in self.tries)

    @property
    def levels(self) -> list[LevelScore]:
        entrant, tournament = self.entrant, self.entrant.tournament
        counted = [Counted(part, own_replay_url(tournament, part)) for part in entrant.parts]
        scores = []
        for level, count in tournament.counts.items():
            games = [game for game in counted if game.part["level"] == level.key]
            scores.append(LevelScore(level, games, count - len(games)))
        return scores

    @property
    def by_need(self) -> list[LevelScore]:
        """Another win is worth more than any better time, so levels that lack one come first."""
        return sorted(self.levels, key=lambda score: not score.missing)


def progress_of(entrant: Entrant) -> Progress:
    attempts = entrant.attempts.all()
    if not entrant.tournament.has_same_boards:
        attempts = attempts.filter(
            Q(game__status=Outcome.PLAYING) | Q(game__standing=Standing.HELD)
        )
    columns = attempts.values_list("game", "game__level", "game__status", "game__standing")
    return Progress(entrant, [Try(*values) for values in columns])
