"""Players, sign-ups and games a day. A job counts them, so that the page only reads."""

from datetime import date, datetime, timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from games import days
from games.models import Game
from games.modes import MODES, private_modes
from moderation.models import DayTotals
from rooms.models import Entrant

DAYS = 30
# A game that began just before midnight may be committed just after it.
SETTLES_IN = timedelta(minutes=1)
# So few games take a few milliseconds to count, and on a small site each new one is looked for.
MOST_COUNTED_LIVE = 2_000


def count_day(day: date) -> DayTotals:
    """Leave out race bots, and the games that only their player knows of."""
    counted_at, start, end = timezone.now(), days.day_starts(day), days.day_ends(day)
    started = Game.objects.filter(started_at__gte=start, started_at__lt=end)
    owned = started.exclude(mode__in=private_modes()).filter(player__isnull=False)
    shared = started.filter(mode__in=[key for key, mode in MODES.items() if mode.shared])
    partners = Entrant.objects.filter(game__in=shared, player__isnull=False)
    joined = User.objects.filter(date_joined__gte=start, date_joined__lt=end)
    return DayTotals(
        day=day,
        time_zone=settings.TIME_ZONE,
        counted_at=counted_at,
        players=owned.values("player").union(partners.order_by().values("player")).count(),
        sign_ups=joined.count(),
        games=owned.count() + shared.count(),
    )


def _stored() -> dict[date, DayTotals | None]:
    """Return the charts' days, the oldest first, each with its row if it has one."""
    today = days.today()
    shown = [today - timedelta(days=back) for back in reversed(range(DAYS))]
    rows = DayTotals.objects.filter(time_zone=settings.TIME_ZONE).in_bulk(shown)
    return {day: rows.get(day) for day in shown}


def _nothing_before(day: date) -> bool:
    start = days.day_starts(day)
    games = Game.objects.filter(started_at__lt=start)
    return not (User.objects.filter(date_joined__lt=start).exists() or games.exists())


def _store_as_empty(past: set[date], now: datetime) -> None:
    """One query for a new site's month, where counting would take 180."""
    empty = partial(DayTotals, time_zone=settings.TIME_ZONE, players=0, sign_ups=0, games=0)
    rows = [empty(day=day, counted_at=now) for day in past]
    DayTotals.objects.bulk_create(rows, ignore_conflicts=True)


def store_open_days() -> None:
    """Count today, and each day that has not been counted since it ended."""
    now, rows = timezone.now(), _stored()
    if not any(rows.values()) and _nothing_before(today := max(rows)):
        _store_as_empty(rows.keys() - {today}, now)
        rows = _stored()
    for day, row in reversed(rows.items()):
        if row is None or min(row.counted_at, now) < days.day_ends(day) + SETTLES_IN:
            count_day(day).save()


def recent_days() -> dict[date, DayTotals | None]:
    """Return the charts' days. Today always has totals; an earlier day may wait for the job."""
    rows = _stored()
    today = max(rows)
    if (row := rows[today]) is None or row.games <= MOST_COUNTED_LIVE:
        rows[today] = count_day(today)
    return rows
