"""Keeping each series one tournament ahead, stopping it, and the site's own.

Every change holds the series' row, so two workers make one tournament. Lock a player first.
"""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import Player
from accounts.services import lock_player
from core.refusals import Refusal
from games.models import Style
from tournaments import hooks, prompts
from tournaments.access import may_organise
from tournaments.models import Audience, Entrant, Format, Repeat, Series, Tournament
from tournaments.organising import limits
from tournaments.organising.cancelling import cancel_open, upcoming
from tournaments.series import schedule

COPIED = ("name", "audience", "group_id", "format", "style", "easy", "medium", "hard", "time_zone")
IDLE_TOURNAMENTS: dict[str, int] = {Repeat.DAILY: 14, Repeat.WEEKLY: 6}
"""A private or a group's series stops after so many in a row that nobody entered."""


def locked(series_id: int) -> Series:
    return Series.objects.select_for_update(no_key=True).get(pk=series_id)


def latest_of(series: Series) -> Tournament | None:
    """Return the one that was made last, which the next will copy."""
    related = series.tournaments.select_related("organiser__user", "group__owner__user")
    return related.order_by("pk").last()


def wanting_attention() -> QuerySet[Series]:
    """Return those with nothing upcoming, or with nobody left to run it."""
    is_run = (
        Q(audience=Audience.SITE)
        | Q(audience=Audience.GROUP, group__isnull=False)
        | Q(audience=Audience.PRIVATE, organiser__isnull=False)
    )
    in_order = upcoming(Tournament.objects.filter(is_run, series=OuterRef("pk")))
    return Series.objects.filter(~Exists(in_order), stopped=False)


def is_paused(latest: Tournament) -> bool:
    organiser = None if latest.audience == Audience.SITE else latest.run_by
    return bool(organiser and organiser.user and organiser.user.is_suspended)


@transaction.atomic
def keep_going(series_id: int) -> None:
    """Give a series its next tournament, unless it has one, or should pause or stop."""
    series = locked(series_id)
    if series.stopped:
        return
    if (latest := latest_of(series)) is None:
        _begin_afresh(series)
    elif _is_abandoned(latest):
        _stop(series)
    elif is_paused(latest) or upcoming(series.tournaments.all()).exists():
        return
    elif latest.audience != Audience.SITE and _is_idle(series):
        _stop(series)
        _tell_of_idleness(series, latest)
    else:
        _extend(series, latest, after=latest.starts_at)


def _is_abandoned(latest: Tournament) -> bool:
    if latest.audience == Audience.SITE:
        return False
    organiser = latest.run_by
    if latest.audience == Audience.GROUP and latest.group is None:
        return True
    return organiser is None or organiser.user is None or organiser.user.suspended_for_good


def _is_idle(series: Series) -> bool:
    enough = IDLE_TOURNAMENTS[series.repeat]
    held = series.tournaments.filter(cancelled=False, ends_at__lte=timezone.now())
    starts = list(held.order_by("-starts_at").values_list("starts_at", flat=True)[:enough])
    entrants = Entrant.objects.filter(tournament__series=series)
    return len(starts) == enough and not entrants.filter(tournament__starts_at__gte=starts[-1])[:1]


def _tell_of_idleness(series: Series, latest: Tournament) -> None:
    text = (
        f"The series “{latest}” has stopped, since nobody entered its last "
        f"{IDLE_TOURNAMENTS[series.repeat]} tournaments. You can start it again on its page."
    )
    if organiser := latest.run_by:
        texts = {organiser.pk: text}
        transaction.on_commit(lambda: hooks.notify(latest, texts, good=False), robust=True)


def _extend(series: Series, model: Tournament, *, after: datetime | None) -> None:
    """Make the next tournament, and the one that should be running, if it is still worth it."""
    now, zone = timezone.now(), ZoneInfo(model.time_zone)
    free_from = series.tournaments.filter(cancelled=False).aggregate(end=Max("ends_at"))["end"]
    first_day = after and schedule.day_of(series, after, zone)
    for start in schedule.starts_around(series, model.starts_at, zone, max(now, after or now)):
        end = schedule.end_of(series, start, zone)
        if start > now + limits.FURTHEST_AHEAD:
            return
        if (
            (first_day and schedule.day_of(series, start, zone) <= first_day)
            or (free_from and start < free_from)
            or end - now < limits.SHORTEST
            or series.tournaments.filter(starts_at=start).exists()
        ):
            continue
        copied = {name: getattr(model, name) for name in COPIED}
        series.tournaments.create(**copied, organiser=model.run_by, starts_at=start, ends_at=end)
        if start > now:
            return


def _stop(series: Series) -> None:
    series.stopped = True
    series.save(update_fields=["stopped"])
    cancel_open(upcoming(series.tournaments.all()))


def _start_again(series: Series) -> None:
    series.stopped = False
    series.save(update_fields=["stopped"])
    if (latest := latest_of(series)) is None:
        _begin_afresh(series)
        return
    now = timezone.now()
    if not series.is_default:
        # The one that stopping cancelled keeps its date, its entrants and those who were removed.
        called_off = series.tournaments.filter(pk=latest.pk, cancelled=True, starts_at__gt=now)
        called_off.update(cancelled=False, closed_at=None, due_at=now)
        prompts.redraw(latest.pk)
    # These leave it: the cancelled to free their dates, the empty so that it is not idle at once.
    series.tournaments.filter(cancelled=True, ends_at__gt=now).update(series=None)
    series.tournaments.filter(ends_at__lte=now, entrants=None).update(series=None)
    if not upcoming(series.tournaments.all()).exists():
        _extend(series, latest, after=None)


def check_may_stop(series: Series) -> None:
    if series.is_default:
        raise Refusal(
            "not_allowed", "An administrator switches the site's own series off and on, in admin."
        )


@transaction.atomic
def set_stopped(*, series: Series, stopped: bool, by: Player) -> None:
    """Stopping cancels the upcoming tournament, and leaves a running one to end."""
    lock_player(by.pk)
    series = locked(series.pk)
    latest = latest_of(series)
    if latest is None or not may_organise(by, latest):
        raise Refusal("forbidden", "Only the organiser can stop or start a series.")
    check_may_stop(series)
    if stopped:
        _stop(series)
    elif series.stopped:
        if latest.audience != Audience.SITE:
            limits.check_may_repeat(by)
            limits.check_may_add(by)
        _start_again(series)


def _begin_afresh(series: Series) -> None:
    """Only the site's own series can go on with nothing to copy."""
    if not series.is_default:
        _stop(series)
        return
    today = timezone.localdate()
    monday = today - timedelta(days=today.weekday())
    model = Tournament(
        name="Weekly tournament",
        audience=Audience.SITE,
        format=Format.BEST_TIMES,
        style=Style.NO_GUESS,
        easy=5,
        medium=3,
        hard=1,
        starts_at=schedule.start_on(series, monday, ZoneInfo(settings.TIME_ZONE)),
        time_zone=settings.TIME_ZONE,
    )
    _extend(series, model, after=None)


def default_series() -> Series:
    """Its row is never deleted, so that off stays off."""
    all_week = {"repeat": Repeat.WEEKLY, "local_time": time(), "minutes": 7 * 24 * 60}
    return Series.objects.get_or_create(all_week, is_default=True)[0]


def default_is_on() -> bool:
    return not Series.objects.filter(is_default=True, stopped=True).exists()


@transaction.atomic
def set_default(*, on: bool) -> bool:
    """Switch the site's weekly tournament on or off. Return False if it already was.

    Off leaves a running one to end only if somebody has entered it.
    """
    series = locked(default_series().pk)
    if series.stopped != on:
        return False
    if on:
        _start_again(series)
    else:
        _stop(series)
        cancel_open(series.tournaments.filter(entrants=None))
    return True
