"""When a series' tournaments start and end: by the clock on the organiser's wall."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from tournaments.models import Repeat, Series

PERIODS: dict[str, timedelta] = {Repeat.DAILY: timedelta(days=1), Repeat.WEEKLY: timedelta(days=7)}


def start_on(series: Series, day: date, zone: ZoneInfo) -> datetime:
    """A time that the clocks skip moves on by as much, and one that they repeat is the first."""
    return datetime.combine(day, series.local_time, zone).astimezone(UTC)


def day_of(series: Series, starts_at: datetime, zone: ZoneInfo) -> date:
    """Return the day that a start belongs to, even if the clocks have pushed it past midnight."""
    day = starts_at.astimezone(zone).date()
    days = (day, day - timedelta(days=1))
    return min(days, key=lambda each: abs(start_on(series, each, zone) - starts_at))


def end_of(series: Series, starts_at: datetime, zone: ZoneInfo) -> datetime:
    """A day that loses an hour cuts a tournament short, so that no two overlap."""
    following = start_on(series, day_of(series, starts_at, zone) + PERIODS[series.repeat], zone)
    return min(starts_at + timedelta(minutes=series.minutes), following)


def starts_around(
    series: Series, known: datetime, zone: ZoneInfo, moment: datetime
) -> Iterator[datetime]:
    """Yield the starts that are in step with a known one, from the last one before `moment`."""
    period, day = PERIODS[series.repeat], day_of(series, known, zone)
    passed = (moment.astimezone(zone).date() - day) // period
    return (start_on(series, day + number * period, zone) for number in count(passed - 1))
