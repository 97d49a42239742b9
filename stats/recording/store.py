"""Storing what games earn. Every write happens with the player's row locked."""

from collections import Counter
from copy import copy
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from accounts.services import lock_player
from core import broadcast
from core.private_apis.django_queries import compiled_once
from games.models import Game
from games.modes import Reward, modes_with
from stats.leaderboards import bands
from stats.leaderboards.keys import topic_of
from stats.models import Placing, Platform, StreakDay, Totals
from stats.recording.tally import Row, Tally, boards_touched, earns, has_totals

TABLES: tuple[Any, ...] = (Totals, Platform, StreakDay, Placing)


def record(game: Game, *, ending: bool) -> None:
    """Add a game's start or end to its player's rows, reading only those that it can change."""
    if game.player_id is None or not game.rules.rewards & Reward.STATISTICS:
        return
    tally = _load_for(game, game.player_id, ending=ending)
    stored = [copy(row) for row in tally.rows()]
    if ending and has_totals(game):
        counted_to = tally.totals_of(game).counted_to
        if counted_to and counted_to >= game.started_at:
            rebuild(player_id=game.player_id)  # A win streak depends on the order.
            return
    (tally.add_end if ending else tally.add_start)(game)
    tally.settle()
    _store(tally, stored)


@transaction.atomic
def rebuild(*, player_id: int) -> int:
    """Work a player's rows out again from their games, and return how many were wrong."""
    if not lock_player(player_id):
        return 0
    tally = Tally(player_id)
    games = Game.objects.filter(player=player_id, mode__in=modes_with(Reward.STATISTICS))
    light = games.select_related("daily").defer("layout", "packed_log", "daily__layout")
    for game in light.order_by("started_at", "pk").iterator():
        tally.add_start(game)
        if not game.running:
            tally.add_end(game)
    tally.settle()
    return _store(tally, [r for table in TABLES for r in table.objects.filter(player=player_id)])


def clear_placings(*, player_id: int) -> None:
    _store(Tally(player_id), list(Placing.objects.filter(player=player_id)))


@compiled_once
def _users_in_good_standing(player_id: int) -> QuerySet[User, int]:
    return User.objects.filter(player=player_id, suspended_until=None).values_list("pk", flat=True)


@compiled_once
def _totals(player_id: int, mode: str, level: str, style: str) -> QuerySet[Totals]:
    return Totals.objects.filter(player=player_id, mode=mode, level=level, style=style)


def may_be_listed(player_id: int) -> bool:
    return bool(_users_in_good_standing(player_id))


def _load_for(game: Game, player_id: int, *, ending: bool) -> Tally:
    tally = Tally(player_id)
    if has_totals(game):
        key = (game.mode, game.level, game.style)
        for totals in _totals(player_id, *map(str, key)):
            tally.totals[key] = totals
    if ending and earns(game) and game.attempt:
        tally.days = {row.day: row for row in StreakDay.objects.filter(player=player_id)}
    if ending and earns(game) and Reward.STARS in game.rules.rewards:
        tally.platforms = {row.number: row for row in Platform.objects.filter(player=player_id)}
    # The only start that is placed is a Daily's first attempt, which has no row to replace.
    if ending and (keys := [board.key for board in boards_touched(game)]):
        placings = Placing.objects.filter(player=player_id, board__in=keys)
        tally.placings = {row.board: row for row in placings}
    return tally


def _values(row: Row) -> list[object]:
    return [getattr(row, column.attname) for column in row._meta.concrete_fields]


def _store(tally: Tally, stored: list[Row]) -> int:
    """Write the difference between what was `stored` and what is now earned."""
    if tally.placings and not may_be_listed(tally.player_id):
        tally.placings.clear()
    before = {(type(row), row.pk): row for row in stored}
    after = {(type(row), row.pk): row for row in tally.rows()}
    gone = [row for key, row in before.items() if key not in after]
    fresh = [
        row
        for key, row in after.items()
        if key not in before or _values(row) != _values(before[key])
    ]
    for table in TABLES:
        _write(table, tally.player_id, gone, fresh)
    replaced = [before[key] for row in fresh if (key := (type(row), row.pk)) in before]
    changes: bands.Changes = Counter()
    for rows, by in ((gone, -1), (replaced, -1), (fresh, 1)):
        for row in rows:
            if isinstance(row, Placing):
                changes[row.board, bands.floor_of(row.score)] += by
    bands.resize(changes)
    for board in {board for board, _ in changes}:
        broadcast.publish_on_commit(topic_of(board), {"player": tally.player_id})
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
