"""The things that a case or an audit record can be about, described in one way."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.timesince import timesince

from accounts.models import Player, User
from games.models import DailyBoard, Game
from moderation.models import Case, Topic
from rooms.models import Room
from stats.formatting import clock
from stats.models import Group
from tournaments.models import Tournament

HOUR_MS = 3_600_000

Named = User | Group | Room | Tournament
Thing = Game | Named | DailyBoard


@dataclass(frozen=True)
class Subject:
    topic: str
    id: str
    title: str
    player: Player | None = None
    """Who answers for it."""
    game: Game | None = None

    @property
    def key(self) -> str:
        return f"{self.topic}:{self.id}"


THE_SITE = Subject("site", "", "The site")


def seconds(ms: int | None) -> str:
    if ms is None:
        return "–"
    return f"{ms / 1000:,.3f} s" if ms < HOUR_MS else clock(ms)


def waited(since: datetime) -> str:
    return "under a minute" if timezone.now() - since < timedelta(minutes=1) else timesince(since)


def is_result(game: Game) -> bool:
    """Say whether a game can earn anything. A race can be won without clearing its board."""
    return game.won or (game.rules.places_losses and not game.running)


def game_kind(game: Game) -> str:
    if game.daily and game.attempt:
        return f"{game.daily}{f', attempt {game.attempt}' if game.attempt > 1 else ''}"
    if game.platform:
        return f"Expedition platform {game.platform}"
    return f"{game.rules.title(game)} game"


def game_title(game: Game) -> str:
    """Name a game by what a leaderboard shows of it, so that the name gives no board away."""
    return f"{game_kind(game)} in {seconds(game.ranked_ms)}" if game.won else game_kind(game)


def subject_of(thing: Thing | Case) -> Subject:
    if isinstance(thing, Case):  # What it is about may have gone.
        return Subject(thing.topic, thing.subject_id, thing.title, thing.player, thing.game)
    key = str(thing.pk)
    if isinstance(thing, Game):
        return Subject(Topic.RESULT, key, game_title(thing), thing.player, thing)
    if isinstance(thing, User):
        return Subject(Topic.PLAYER, key, thing.username, thing.player)
    if isinstance(thing, Group):
        return Subject(Topic.GROUP, key, thing.name, thing.owner)
    if isinstance(thing, Room):
        return Subject(Topic.ROOM, key, thing.name, thing.creator)
    if isinstance(thing, Tournament):
        return Subject(Topic.TOURNAMENT, key, thing.name, thing.run_by)
    return Subject("daily", key, str(thing))


def thing_of(case: Case) -> Game | Named | None:
    """Return what a case is about, or None if it has gone."""
    if case.topic == Topic.RESULT:
        return case.game
    models: dict[str, type[Named]] = {
        Topic.PLAYER: User,
        Topic.GROUP: Group,
        Topic.ROOM: Room,
        Topic.TOURNAMENT: Tournament,
    }
    return models[case.topic].objects.filter(pk=case.subject_id).first()
