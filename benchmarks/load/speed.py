"""How many moves one worker commits, and how soon it answers."""

import asyncio
import gc
import time
from collections.abc import Awaitable, Callable
from functools import partial
from statistics import median, quantiles

from benchmarks.load.bots import Bot, Crowd, each
from benchmarks.load.rig import Rig
from moderation.fairplay_checks import waiting

BUSY_SOCKETS = 200
ROUNDS = 5
ROUND_SECONDS = 4

PLAYERS = 500
MOVES_A_SECOND = 2
STEADY_SECONDS = 30
BOARDS_A_SECOND = 4
HINTS_A_BOARD = 2


async def checks_done() -> None:
    """Fair-play checks left over from one round would slow the next, the baseline's included."""
    while waiting().exists():  # noqa: ASYNC110
        await asyncio.sleep(0.2)


async def _rate(bots: list[Bot], step: Callable[[Bot], Awaitable[None]]) -> float:
    await checks_done()
    started = time.perf_counter()

    async def flat_out(bot: Bot) -> int:
        done = 0
        while time.perf_counter() - started < ROUND_SECONDS:
            await step(bot)
            done += 1
        return done

    return sum(await asyncio.gather(*map(flat_out, bots))) / (time.perf_counter() - started)


async def play_part_way(bot: Bot) -> None:
    """Spread the bots through their games, so that starts and wins come at their steady rate."""
    await bot.deal()
    for _ in range(bot.rng.randrange(len(bot.moves))):
        await bot.move()


async def throughput(rig: Rig) -> dict[str, float]:
    async with Crowd(rig, BUSY_SOCKETS) as players, Crowd(rig, BUSY_SOCKETS, "/ws/echo/") as echoes:
        await each(players, play_part_way, BUSY_SOCKETS)
        rounds = [
            (await _rate(players, Bot.move), await _rate(echoes, Bot.echo)) for _ in range(ROUNDS)
        ]
    moves, echoed = map(median, zip(*rounds, strict=True))
    return {"moves_a_second": moves, "echoes_a_second": echoed, "throughput_ratio": moves / echoed}


async def _paced(
    step: Callable[[], Awaitable[None]], *, every: float, offset: float
) -> list[float]:
    """Time each step from when it was due, so that one late answer cannot hide others."""
    started, waits = time.perf_counter() + offset, []
    for number in range(int(STEADY_SECONDS / every)):
        due = started + number * every
        await asyncio.sleep(due - time.perf_counter())
        await step()
        waits.append((time.perf_counter() - due) * 1000)
    return waits


async def _ask_the_solver(bot: Bot) -> None:
    await bot.start(level="hard", style="no-guess")
    for _ in range(HINTS_A_BOARD):
        await bot.ask(bot.message("hint"), "change")


async def latency(rig: Rig) -> dict[str, float]:
    async with Crowd(rig, PLAYERS) as players, Crowd(rig, BOARDS_A_SECOND) as askers:
        await each(players, play_part_way, PLAYERS)
        await each(askers, _ask_the_solver)
        await checks_done()
        pace = 1 / MOVES_A_SECOND
        moving = [_paced(bot.move, every=pace, offset=1 + bot.rng.random()) for bot in players]
        asking = [
            _paced(partial(_ask_the_solver, bot), every=1, offset=1 + bot.rng.random())
            for bot in askers
        ]
        before, started = rig.cpu_seconds(), time.perf_counter()
        gc.disable()  # A pause in the bots would be taken for the server's.
        timed = await asyncio.gather(*moving, *asking)
        gc.enable()
        elapsed, after = time.perf_counter() - started, rig.cpu_seconds()
    waits = [wait for player in timed[:PLAYERS] for wait in player]
    return {
        "reply_median_ms": median(waits),
        "reply_p99_ms": quantiles(waits, n=100)[-1],
        **{name: (after[name] - before[name]) / elapsed for name in before},
    }
