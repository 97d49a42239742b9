"""Tonight is a player's present run of games with no long break, so midnight does not cut it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from django.db.models import Count, Max, Min, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, TruncHour
from django.utils import timezone

from accounts.models import Player
from games.models import Game, Outcome, Standing
from games.modes.classic import Classic
from games.views.play import Choice

BREAK = timedelta(hours=4)
# However long the run, the work stops at these.
LONGEST = timedelta(hours=24)
MOST_GAMES = 10_000
MEANS = (5, 12)


@dataclass(frozen=True)
class Tonight:
    games: int = 0
    """Counted at the first click, as on the profile."""
    wins: int = 0
    best_ms: int | None = None
    latest_ms: list[int] = field(default_factory=list)
    """The last wins' times, the newest first."""

    break_hours = BREAK // timedelta(hours=1)

    @property
    def means(self) -> list[tuple[int, int | None]]:
        """Each number of wins, with their mean once there are that many."""
        times = self.latest_ms
        return [(n, round(sum(times[:n]) / n) if len(times) >= n else None) for n in MEANS]


def tonight_of(player: Player, choice: Choice) -> Tonight:
    """Count free play of one kind. Free play of any kind keeps the run going."""
    now = timezone.now()
    games = _recent(player, now).filter(mode=Classic.key, practice=False)
    chosen = Q(level=choice.level, style=choice.style, **choice.size)
    won = chosen & Q(status=Outcome.WON) & ~Q(standing=Standing.DISQUALIFIED)
    # No break fits inside an hour, so a row for each hour is enough to find the last one.
    hours = games.values(hour=TruncHour("started_at", tzinfo=UTC)).annotate(
        first=Min("started_at"),
        last=Max("started_at"),
        games=Count("mode", filter=chosen),
        wins=Count("mode", filter=won),
        best=Min("time_ms", filter=won & Q(hints=0)),
    )
    since, run = now, []
    for hour in hours.order_by("-hour"):
        if since - hour["last"] >= BREAK:
            break
        since = hour["first"]
        run.append(hour)
    wins = sum(hour["wins"] for hour in run)
    latest = player.games.filter(won, mode=Classic.key, practice=False, started_at__gte=since)
    times = latest.order_by("-started_at").values_list("time_ms", flat=True)
    return Tonight(
        games=sum(hour["games"] for hour in run),
        wins=wins,
        best_ms=min((hour["best"] for hour in run if hour["best"] is not None), default=None),
        latest_ms=[ms or 0 for ms in times[: min(wins, max(MEANS))]],
    )


def _recent(player: Player, now: datetime) -> QuerySet[Game]:
    earliest = now - LONGEST
    starts = player.games.filter(started_at__gte=earliest).order_by("-started_at")
    oldest_counted = starts.values("started_at")[MOST_GAMES - 1 : MOST_GAMES]
    return player.games.filter(started_at__gte=Coalesce(Subquery(oldest_counted), Value(earliest)))
