"""Deadlines, bots, absences and clean-up. Each worker also keeps its rooms' pages true."""

import logging
from collections.abc import Callable, Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from core.clock import row_now
from core.db.connections import UNAVAILABLE
from core.jobs import periodic
from core.realtime.lifecycle import in_every_worker
from games import services as games
from rooms import services
from rooms.lobby import consumers as lobby
from rooms.locks import announce, lock_room
from rooms.members import presence, seating
from rooms.models import Entrant, Kind, Member, Room, Round
from rooms.page import feeds
from rooms.races import arrivals, results, starting, under_way
from rooms.races.deadlines import FORFEIT_AFTER
from rooms.spectating import viewer_counts

logger = logging.getLogger(__name__)

DEAD_AFTER = timedelta(minutes=30)
CLOSED_ROOMS_KEPT = timedelta(days=7)


def _each_room(room_ids: Iterable[int | None], work: Callable[..., object]) -> None:
    """One room's fault must not hold up the others."""
    for room_id in set(room_ids) - {None}:
        try:
            work(room_id=room_id)
        except UNAVAILABLE:
            raise
        except Exception:
            logger.exception("Could not look after room %s", room_id)


def _no_room_is_open() -> bool:
    """As is usual. This costs a fraction of the jobs' own queries, which run every second."""
    return not Room.objects.filter(closed_at=None).exists()


def _races() -> QuerySet[Round]:
    return Round.objects.filter(ended_at=None, kind=Kind.RACE, starts_at__lte=row_now())


@periodic("rooms.advance_races", seconds=0.4)
def advance_races() -> None:
    if _no_room_is_open():
        return
    racing = Q(entrants__finish="")
    on_the_clock = racing & (Q(entrants__bot_plan__isnull=False) | Q(entrants__game__isnull=True))
    due = _races().filter(Q(deadline__lte=row_now()) | on_the_clock)
    _each_room(due.values_list("room", flat=True), advance_race)


@transaction.atomic
def advance_race(*, room_id: int) -> None:
    """Bring a race up to the clock."""
    room = lock_room(room_id)
    race = _races().filter(room=room).first() if room else None
    if race is None or race.deadline is None:
        return
    now = race.now()
    racing = race.entrants.filter(finish="").select_related("game")
    for entrant in racing.order_by("-bot_pace", "player"):
        if entrant.game and entrant.bot_pace:
            results.play_bot(race, entrant, until_ms=games.ms_since_start(entrant.game, now))
        elif entrant.game and now >= race.deadline:
            games.abandon(game_id=entrant.game.pk, ended_at=race.deadline)
    results.conclude_if_done(race)


def _silent_members() -> QuerySet[Member]:
    # One who was last heard in the future was heard before the clock was stepped back.
    lately = timezone.now() - presence.AWAY_AFTER, timezone.now() + presence.AWAY_AFTER
    return Member.objects.filter(present=True).exclude(seen_at__range=lately)


def _silent_racers() -> QuerySet[Entrant]:
    since = row_now("game__") - FORFEIT_AFTER
    return Entrant.objects.filter(
        round__in=_races(), finish="", bot_pace="", game__seen_at__lt=since
    )


@periodic("rooms.notice_absences", seconds=1)
def notice_absences() -> None:
    uptime = presence.unbroken_uptime()
    if _no_room_is_open():
        return
    if uptime > presence.AWAY_AFTER:
        _each_room(_silent_members().values_list("room", flat=True), _mark_away)
        _each_room(arrivals.rooms_to_call_off(), arrivals.call_off_if_missed)
    if uptime > FORFEIT_AFTER:
        _each_room(_silent_racers().values_list("round__room", flat=True), _forfeit)
    # Those who are ready may have been waiting for someone who has gone, or for a dead worker.
    here = Member.objects.filter(present=True).order_by().values("room")
    tallies = here.annotate(all=Count("pk"), set=Count("pk", filter=Q(ready=True)))
    tallies = tallies.filter(set__gte=seating.LEAST_RACERS)
    ready = (tally["room"] for tally in tallies if tally["set"] == tally["all"])
    _each_room(ready, starting.start_race_if_ready)


@transaction.atomic
def _mark_away(*, room_id: int) -> None:
    silent = _silent_members().filter(room=room_id)
    if lock_room(room_id) and silent.update(present=False, in_view=False):
        announce(room_id)


@transaction.atomic
def _forfeit(*, room_id: int) -> None:
    if lock_room(room_id):
        silent = _silent_racers().filter(round__room=room_id).order_by("player")
        for game_id in list(silent.values_list("game", flat=True)):
            games.abandon(game_id=game_id)


@periodic("rooms.mark_racers", seconds=2)
def mark_racers() -> None:
    if _no_room_is_open():
        return
    under_way.restore_marks()


def _dead_rooms() -> QuerySet[Room]:
    alive = Member.objects.exclude(seat=None).filter(seen_at__gt=timezone.now() - DEAD_AFTER)
    return Room.objects.filter(closed_at=None).exclude(pk__in=alive.values("room"))


@periodic("rooms.clean_up", seconds=60)
def clean_up() -> None:
    if presence.unbroken_uptime() > FORFEIT_AFTER:
        _each_room(_dead_rooms().values_list("pk", flat=True), _close_if_dead)
    Room.objects.filter(closed_at__lt=timezone.now() - CLOSED_ROOMS_KEPT).delete()


@transaction.atomic
def _close_if_dead(*, room_id: int) -> None:
    if (room := lock_room(room_id)) and _dead_rooms().filter(pk=room_id).exists():
        services.close_room(room=room)


in_every_worker(feeds.PROGRESS_SECONDS, feeds.tell_progress)
in_every_worker(feeds.RESYNC_SECONDS, feeds.resync)
in_every_worker(lobby.REFRESH_SECONDS, lobby.refresh)
in_every_worker(viewer_counts.SHARE_SECONDS, viewer_counts.share_counts)
