"""A series' running table. Nothing of it is stored, so it follows a ruling at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, OuterRef, QuerySet, Subquery

from accounts.models import Player
from stats.groups.points import POINTS
from tournaments.models import Tournament
from tournaments.standings import ORDER, placed_entrants

COUNTED_TOURNAMENTS = 52


@dataclass
class Line:
    player_id: int
    points: int
    played: int
    firsts: int
    rank: int = 0
    player: Player | None = None


def counted(tournaments: QuerySet[Tournament]) -> list[int]:
    finished = tournaments.filter(closed_at__isnull=False, cancelled=False, voided=False)
    return list(finished.order_by("-starts_at").values_list("pk", flat=True)[:COUNTED_TOURNAMENTS])


def running_table(tournament_ids: Sequence[int]) -> list[Line]:
    """Equal points share a rank, and more firsts stand first.

    Any place earns the last of `POINTS`, so only each tournament's top few are put in order.
    """
    in_order = placed_entrants().filter(tournament=OuterRef("pk")).order_by(*ORDER).values("player")
    top = [Subquery(in_order[at : at + 1]) for at in range(len(POINTS) - 1)]
    extra: Counter[int] = Counter()
    firsts: Counter[int] = Counter()
    for players in Tournament.objects.filter(pk__in=tournament_ids).values_list(*top):
        firsts[players[0]] += 1
        for player_id, points in zip(players, POINTS, strict=False):
            extra[player_id] += points - POINTS[-1]
    placed = placed_entrants().filter(tournament__in=tournament_ids)
    lines = [
        Line(player_id, played * POINTS[-1] + extra[player_id], played, firsts[player_id])
        for player_id, played in placed.values_list("player").annotate(played=Count("*"))
    ]
    lines.sort(key=lambda line: (-line.points, -line.firsts, line.player_id))
    ranks: dict[int, int] = {}
    for position, line in enumerate(lines, 1):
        line.rank = ranks.setdefault(line.points, position)
    return lines


def add_players(lines: Sequence[Line]) -> None:
    """For the lines that are shown."""
    players = Player.objects.select_related("user").in_bulk([line.player_id for line in lines])
    for line in lines:
        line.player = players.get(line.player_id)
