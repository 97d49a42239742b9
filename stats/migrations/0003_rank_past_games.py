"""Puts the games so far on the boards of NF times, 3BV/s, efficiency, win streaks and mastery.

The rules are spelled out as they stood, since `stats.recording` follows today's models.
"""

from collections import Counter, defaultdict
from datetime import timedelta
from itertools import groupby
from operator import attrgetter

from django.db import migrations
from django.db.models import Q

from games.days import day_of
from stats.leaderboards.bands import floor_of

LEAST_THREE_BV = {"easy": 10, "medium": 30, "hard": 100}
WORST_SCORE = 2**52 - 1
PLAYERS_AT_ONCE = 100
NEW_BOARDS = Q(board__regex=r"^(speed|efficiency|win-streaks|mastery)\.|\.nf$")
COLUMNS = (
    *("id", "player_id", "level", "style", "status", "standing", "hints", "started_at"),
    *("ended_at", "ranked_ms", "three_bv", "clicks", "no_flags"),
)


def periods_of(game):
    day = day_of(game.started_at)
    monday = day - timedelta(days=day.weekday())
    return (f"today.{day}", f"week.{monday}", f"month.{day.replace(day=1)}", "all")


def fold(games):
    """Return one player's best (score, moment, game, detail) by board, and their runs so far."""
    best, runs, sums = {}, defaultdict(lambda: (0, "")), set()

    def offer(board, score, game):
        if board not in best or (score, game.ended_at) < best[board][:2]:
            best[board] = (score, game.ended_at, game.id, {})

    for game in games:
        won = game.status == "won" and not game.hints and game.standing == "counted"
        streak, results = runs[game.level, game.style]
        streak, results = streak + 1 if won else 0, (results + ("W" if won else "L"))[-100:]
        runs[game.level, game.style] = streak, results
        if not won:
            continue
        played = f"{game.level}.{game.style}"
        offer(f"win-streaks.{played}", -streak, game)
        offer(f"mastery.{played}", -results.count("W"), game)
        for period in periods_of(game) if game.three_bv >= LEAST_THREE_BV[game.level] else ():
            for kind, cost in (("speed", game.ranked_ms), ("efficiency", game.clicks)):
                score = min(cost * 1_000_000 // game.three_bv, WORST_SCORE)
                offer(f"{kind}.{played}.{period}", score, game)
            if game.no_flags:
                offer(f"times.{played}.{period}.nf", game.ranked_ms, game)
                sums.add(f"{game.style}.{period}.nf")
    for rest in sums:
        if all(parts := [best.get(f"times.{level}.{rest}") for level in LEAST_THREE_BV]):
            last = max(parts, key=lambda part: part[1])
            detail = {"parts": [[ms, str(game_id)] for ms, _, game_id, _ in parts]}
            best[f"times.sum.{rest}"] = (sum(part[0] for part in parts), *last[1:3], detail)
    return best, runs


def rank_past_games(apps, schema_editor):
    Band, Placing, Totals = (apps.get_model("stats", n) for n in ("Band", "Placing", "Totals"))
    accounts = apps.get_model("accounts", "Player").objects.exclude(user=None)
    players = list(accounts.order_by("pk").values_list("pk", flat=True))
    listed = set(accounts.filter(user__suspended_until=None).values_list("pk", flat=True))
    games = (
        apps.get_model("games", "Game")
        .objects.filter(mode="classic", level__in=LEAST_THREE_BV, signed_in=True, practice=False)
        .exclude(status="playing")
        .order_by("player_id", "started_at", "pk")
        .values_list(*COLUMNS, named=True)
    )
    sizes = Counter()
    for start in range(0, len(players), PLAYERS_AT_ONCE):
        batch, placings, totals = players[start : start + PLAYERS_AT_ONCE], [], []
        for player_id, own in groupby(games.filter(player__in=batch), attrgetter("player_id")):
            best, runs = fold(own)
            totals += [(*run, player_id, *played) for played, run in runs.items()]
            for board, (score, at, game_id, detail) in best.items() if player_id in listed else ():
                row = {"score": score, "achieved_at": at, "game_id": game_id, "detail": detail}
                placings.append(Placing(player_id=player_id, board=board, **row))
                sizes[board, floor_of(score)] += 1
        Placing.objects.bulk_create(placings, batch_size=1000)
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany(
                f"UPDATE {Totals._meta.db_table} SET ranked_streak = %s, ranked_results = %s "
                "WHERE player_id = %s AND mode = 'classic' AND level = %s AND style = %s",
                totals,
            )
    bands = (Band(board=board, floor=floor, size=size) for (board, floor), size in sizes.items())
    Band.objects.bulk_create(bands, batch_size=1000)
    if schema_editor.connection.vendor == "postgresql":
        # A restore is one transaction, and a table with checks pending cannot be altered.
        schema_editor.connection.check_constraints()


def drop_new_boards(apps, schema_editor):
    for name in ("Placing", "Band"):
        apps.get_model("stats", name).objects.filter(NEW_BOARDS).delete()


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_find_no_flags_wins"),
        ("stats", "0002_ranked_runs"),
    ]

    operations = [migrations.RunPython(rank_past_games, drop_new_boards)]
