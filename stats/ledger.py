"""Storing what games earn. Every write happens with the player's row locked."""

from collections import Counter
from copy import copy
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Player, User
from core import broadcast
from core.db.queries import compiled_once
from games.models import Game
from stats import bands
from stats.earnings import Earnings, Row, boards_touched, earns, has_totals
from stats.leaderboards import topic_of
from stats.models import Placing, Platform, StreakDay, Totals

TABLES: tuple[Any, ...] = (Totals, Platform, StreakDay, Placing)
EARNING_MODES = ("classic", "daily", "expedition")


def record(game: Game, *, ending: bool) -> None:
    """Add a game's start or end to its player's rows, reading only those that it can change."""
    if game.player_id is None or game.mode not in EARNING_MODES:
        return
    earnings = _load_for(game, game.player_id, ending=ending)
    stored = [copy(row) for row in earnings.rows()]
    if ending and has_totals(game):
        counted_to = earnings.totals_of(game).counted_to
        if counted_to and counted_to >= game.started_at:
            rebuild(player_id=game.player_id)  # A win streak depends on the order.
            return
    (earnings.add_end if ending else earnings.add_start)(game)
    earnings.settle()
    _store(earnings, stored)


@transaction.atomic
def rebuild(*, player_id: int) -> int:
    """Work a player's rows out again from their games, and return how many were wrong."""
    if not lock(player_id):
        return 0
    earnings = Earnings(player_id)
    games = Game.objects.filter(player=player_id, mode__in=EARNING_MODES).select_related("daily")
    light = games.defer("layout", "packed_log", "daily__layout")
    for game in light.order_by("started_at", "pk").iterator():
        earnings.add_start(game)
        if not game.running:
            earnings.add_end(game)
    earnings.settle()
    return _store(earnings, [r for table in TABLES for r in table.objects.filter(player=player_id)])


def clear_placings(*, player_id: int) -> None:
    _store(Earnings(player_id), list(Placing.objects.filter(player=player_id)))


def lock(player_id: int) -> bool:
    """Wait for the player's games to be recorded. Return False if there is no such player."""
    return Player.objects.filter(pk=player_id).select_for_update(no_key=True).first() is not None


@compiled_once
def _users_in_good_standing(player_id: int) -> QuerySet[User, int]:
    return User.objects.filter(player=player_id, suspended_until=None).values_list("pk", flat=True)


@compiled_once
def _totals(player_id: int, mode: str, level: str, style: str) -> QuerySet[Totals]:
    return Totals.objects.filter(player=player_id, mode=mode, level=level, style=style)


def may_be_listed(player_id: int) -> bool:
    return bool(_users_in_good_standing(player_id))


def _load_for(game: Game, player_id: int, *, ending: bool) -> Earnings:
    earnings = Earnings(player_id)
    if has_totals(game):
        key = (game.mode, game.level, game.style)
        for totals in _totals(player_id, *map(str, key)):
            earnings.totals[key] = totals
    if ending and earns(game) and game.attempt:
        earnings.days = {row.day: row for row in StreakDay.objects.filter(player=player_id)}
    if ending and earns(game) and game.mode == "expedition":
        earnings.platforms = {row.number: row for row in Platform.objects.filter(player=player_id)}
    # The only start that is placed is a Daily's first attempt, which has no row to replace.
    if ending and (keys := [board.key for board in boards_touched(game)]):
        placings = Placing.objects.filter(player=player_id, board__in=keys)
        earnings.placings = {row.board: row for row in placings}
    return earnings


def _values(row: Row) -> list[object]:
    return [getattr(row, column.attname) for column in row._meta.concrete_fields]


def _store(earnings: Earnings, stored: list[Row]) -> int:
    """Write the difference between what was `stored` and what is now earned."""
    if earnings.placings and not may_be_listed(earnings.player_id):
        earnings.placings.clear()
    before = {(type(row), row.pk): row for row in stored}
    after = {(type(row), row.pk): row for row in earnings.rows()}
    gone = [row for key, row in before.items() if key not in after]
    fresh = [
        row
        for key, row in after.items()
        if key not in before or _values(row) != _values(before[key])
    ]
    for table in TABLES:
        _write(table, earnings.player_id, gone, fresh)
    replaced = [before[key] for row in fresh if (key := (type(row), row.pk)) in before]
    changes: bands.Changes = Counter()
    for rows, by in ((gone, -1), (replaced, -1), (fresh, 1)):
        for row in rows:
            if isinstance(row, Placing):
                changes[row.board, bands.floor_of(row.score)] += by
    bands.resize(changes)
    for board in {board for board, _ in changes}:
        broadcast.publish_on_commit(topic_of(board), {"player": earnings.player_id})
    return len(gone) + len(fresh)


def _write(table: Any, player_id: int, gone: list[Row], fresh: list[Row]) -> None:
    key_fields = table._meta.pk.field_names
    keys = [row.pk for row in gone if isinstance(row, table)]
    for start in range(0, len(keys), bands.BATCH):
        table.objects.filter(player=player_id, pk__in=keys[start : start + bands.BATCH]).delete()
    if rows := [row for row in fresh if isinstance(row, table)]:
        table.objects.bulk_create(
            rows,
            update_conflicts=True,
            unique_fields=key_fields,
            update_fields=[f.name for f in table._meta.concrete_fields if f.name not in key_fields],
        )
