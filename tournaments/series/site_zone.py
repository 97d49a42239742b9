"""Moving the site's own series when the site's time zone changes."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from tournaments import prompts
from tournaments.models import Series, State, Tournament
from tournaments.organising import limits
from tournaments.organising.cancelling import still_open
from tournaments.organising.services import tell_of_new_start
from tournaments.series import schedule
from tournaments.series.services import locked


@transaction.atomic
def follow_site_zone(series_id: int) -> None:
    """A tournament that the staff have put in a zone of their own stays there."""
    series = locked(series_id)
    first = series.tournaments.order_by("pk").first()
    if series.stopped or first is None:
        return
    old = series.site_zone or first.time_zone
    if old != settings.TIME_ZONE:
        behind = still_open(series.tournaments.filter(time_zone=old))
        for tournament in behind.select_for_update(no_key=True).order_by("starts_at"):
            _move(series, tournament, ZoneInfo(settings.TIME_ZONE))
    series.site_zone = settings.TIME_ZONE
    series.save(update_fields=["site_zone"])


def _move(series: Series, tournament: Tournament, zone: ZoneInfo) -> None:
    """Keep its day and local time. One that is running moves only if nobody has entered."""
    day = schedule.day_of(series, tournament.starts_at, ZoneInfo(tournament.time_zone))
    window = _window(series, tournament, day, zone)
    if tournament.state is State.RUNNING and (window is None or tournament.entrants.exists()):
        return
    while window is None:
        day += schedule.PERIODS[series.repeat]
        window = _window(series, tournament, day, zone)
    moved = window[0] != tournament.starts_at
    tournament.starts_at, tournament.ends_at = window
    tournament.time_zone, tournament.due_at = zone.key, timezone.now()
    tournament.save(update_fields=["starts_at", "ends_at", "time_zone", "due_at"])
    prompts.redraw(tournament.pk)
    if moved and tournament.state is State.UPCOMING:
        transaction.on_commit(lambda: tell_of_new_start(tournament), robust=True)


def _window(
    series: Series, tournament: Tournament, day: date, zone: ZoneInfo
) -> tuple[datetime, datetime] | None:
    """Return its start and end on that day, starting late if the one before is still running."""
    start = schedule.start_on(series, day, zone)
    end = schedule.end_of(series, start, zone)
    others = series.tournaments.exclude(pk=tournament.pk)
    before = others.filter(cancelled=False, starts_at__lt=tournament.starts_at)
    start = max(start, before.aggregate(end=Max("ends_at"))["end"] or start)
    fits = (
        end - max(start, timezone.now()) >= limits.SHORTEST
        and schedule.day_of(series, start, zone) == day  # The later ones take their day from it.
        and not others.filter(starts_at=start).exists()
    )
    return (start, end) if fits else None
