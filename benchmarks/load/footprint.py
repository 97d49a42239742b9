"""What sockets and games cost in memory, connections and disk."""

import asyncio
import random
import time
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from accounts.models import Player
from benchmarks.load.bots import FIRST, Bot, Crowd, each, plan
from benchmarks.load.rig import Rig
from core.realtime.memory import CHECK_SECONDS
from games import services
from games.engine import LEVELS, classic_board
from games.engine.log import Entry, Kind
from games.models import Game
from games.modes import Deal, first_open
from replays.reviews import review_of

IDLE_SOCKETS = 5_000
IDLE_GAME_MOVES = 20
GAMES = 10_000
WARM_UP_GAMES = 2_000
PLAYERS = 100
STORED_GAMES = 300

_KINDS = {"open": Kind.OPEN, "chord": Kind.CHORD, "mark": Kind.BEACON}


async def _sit_at_a_game(bot: Bot) -> None:
    await bot.deal()
    for _ in range(IDLE_GAME_MOVES):
        await bot.move()


async def _drain(bot: Bot) -> None:
    async for _ in bot.socket:
        pass


async def idle(rig: Rig) -> dict[str, float]:
    rig.restart()
    async with Crowd(rig, 50) as warming:
        await each(warming, _sit_at_a_game)
    before = rig.memory_kb()
    async with Crowd(rig, IDLE_SOCKETS) as bots:
        draining = []

        async def settle(bot: Bot) -> None:
            await _sit_at_a_game(bot)
            draining.append(asyncio.create_task(_drain(bot)))

        await each(bots, settle)
        await asyncio.sleep(10)
        if any(task.done() for task in draining):
            raise RuntimeError("The site closed an idle socket.")
        figures = {
            "idle_socket_kb": (rig.memory_kb() - before) * 1.024 / IDLE_SOCKETS,
            "idle_database_connections": rig.database_connections(),
        }
        for task in draining:
            task.cancel()
    return figures


async def _play_games(rig: Rig, count: int) -> None:
    async def play(bot: Bot) -> None:
        while bot.games < count // PLAYERS:
            not_before = time.monotonic() + 0.25  # The limit on starts.
            await bot.deal("easy")
            while bot.moves:
                await bot.move()
            await asyncio.sleep(not_before - time.monotonic())

    async with Crowd(rig, PLAYERS) as bots:
        await each(bots, play, PLAYERS)
    await asyncio.sleep(3 * CHECK_SECONDS)


async def memory(rig: Rig) -> dict[str, float]:
    rig.restart()
    await _play_games(rig, WARM_UP_GAMES)
    before = rig.memory_kb()
    await _play_games(rig, GAMES)
    return {"memory_before_mb": before / 1024, "memory_after_mb": rig.memory_kb() / 1024}


def _store_a_win(player: Player, rng: random.Random) -> Game:
    """Random pauses and network delays, since a bot's even pace would pack unfairly well."""
    hard = LEVELS["hard"]
    board = classic_board(hard.width, hard.height, hard.mines, first=FIRST, rng=rng)
    deal = Deal(
        mode="classic", board=board, opening=first_open(FIRST), level="hard", style="classic"
    )
    started_at = timezone.now() - timedelta(hours=1)
    game = services.start_game(player=player, deal=deal, tab=2**30, started_at=started_at)
    entries, clicked = [], 0
    for number, (kind, cell) in enumerate(plan(board, rng)):
        clicked += 100 + int(rng.lognormvariate(6, 0.9))
        at = clicked + rng.randrange(20, 90)
        entries.append(Entry(_KINDS[kind], *cell, at, 2**51 + number, clicked, 0, 2**30))
    services.finish(game_id=game.pk, number=2, entries=entries)
    game.refresh_from_db()
    review_of(game)
    return game


def _database_bytes() -> int:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM FULL")
        cursor.execute("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")
        return int(cursor.fetchone()[0])


async def storage(rig: Rig) -> dict[str, float]:
    rig.sign_up(10)
    players, rng = list(Player.objects.order_by("-pk")[:10]), random.Random(1)
    rig.site.stop()
    for player in players:
        _store_a_win(player, rng)
    before = _database_bytes()
    games = [_store_a_win(rng.choice(players), rng) for _ in range(STORED_GAMES)]
    grown = _database_bytes() - before
    rig.site.start()
    return {
        "hard_game_entries": sum(len(game.entries()) for game in games) / STORED_GAMES,
        "hard_game_log_bytes": sum(len(game.packed_log or b"") for game in games) / STORED_GAMES,
        "hard_game_bytes": grown / STORED_GAMES,
    }
