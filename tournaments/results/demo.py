"""The demo's tournaments: a finished one and a running one, played by its bots."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from random import Random

from asgiref.sync import async_to_sync
from django.db import transaction
from django.utils import timezone

from games import days
from games.dealing import centre
from games.models import Game, Style
from games.modes import Deal
from stats.demo.site import STONES, Bot, bots_named, play_deal
from tournaments import entering
from tournaments.models import Audience, Format, Tournament
from tournaments.modes import deal_best_times, deal_same_board, slot_of
from tournaments.standings import read_standings

FINISHED, RUNNING = "Quarry Cup", "Lantern Open"
ENTRANTS = STONES[::3]
# Every bot begins within the first of these, and has finished by the end of the second.
ARRIVAL, PLAY = timedelta(minutes=15), timedelta(hours=2)
# A running one with less left than this is joined by a new one.
WORTH_JOINING = timedelta(minutes=10)


def fill(*, names: Sequence[str] = ENTRANTS) -> Iterator[Tournament]:
    """Add whichever of the two is missing. Yield each as it is stored."""
    bots, now = bots_named(names, since=days.today()), timezone.now()
    hour = now.replace(minute=0, second=0, microsecond=0)
    if not Tournament.objects.filter(name=FINISHED).exists():
        yield _finished(bots, starts_at=hour - timedelta(days=1))
    if not Tournament.objects.filter(name=RUNNING, ends_at__gt=now + WORTH_JOINING).exists():
        yield _running(bots, starts_at=hour - PLAY)


@transaction.atomic
def _finished(bots: list[Bot], *, starts_at: datetime) -> Tournament:
    plan = {"format": Format.SAME_BOARDS, "style": Style.NO_GUESS, "easy": 3, "medium": 1}
    # Nobody can join one that has ended, so its end is moved back once they have played.
    tournament = _played(bots, starts_at, name=FINISHED, **plan)
    tournament.ends_at = tournament.closed_at = starts_at + PLAY
    tournament.due_at = None
    tournament.save()
    for row in read_standings(tournament).rows:  # So that no later run tells them old news.
        tournament.entrants.filter(player=row.player_id).update(told=str(row.place))
    return tournament


@transaction.atomic
def _running(bots: list[Bot], *, starts_at: datetime) -> Tournament:
    plan = {"format": Format.BEST_TIMES, "style": Style.CLASSIC, "easy": 3, "medium": 1}
    return _played(bots, starts_at, name=RUNNING, **plan)


def _played(bots: list[Bot], starts_at: datetime, **plan: object) -> Tournament:
    tournament = Tournament.objects.create(
        audience=Audience.SITE,
        starts_at=starts_at,
        ends_at=starts_at + timedelta(days=3),
        time_zone=timezone.get_default_timezone_name(),
        created_at=starts_at,
        **plan,
    )
    for bot in bots:
        rng = Random(f"{bot.player.name} {tournament} {starts_at}")
        entering.join(tournament=tournament, player=bot.player)
        at = starts_at + ARRIVAL * rng.random()
        for deal in _deals(tournament, bot, rng):
            at = play_deal(bot, deal, at, rng)
    _waive_checks(tournament)
    return tournament


def _deals(tournament: Tournament, bot: Bot, rng: Random) -> Iterator[Deal]:
    if tournament.has_same_boards:
        yield from (deal_same_board(tournament, n + 1) for n in range(tournament.most_wins))
        return
    for level, count in tournament.counts.items():
        first = centre(level.width, level.height)
        for _ in range(round(count * bot.keenness * rng.uniform(1, 2))):
            yield async_to_sync(deal_best_times)(tournament, level, first)


def _waive_checks(tournament: Tournament) -> None:
    """They would queue behind a week of the bots' wins, and keep the result provisional."""
    queued = Game.objects.filter(slot=slot_of(tournament.pk), fair_play__isnull=False)
    for game in queued.select_related("fair_play"):
        game.fair_play.delete()
