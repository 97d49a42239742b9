"""Players in mid-game, in a process of their own so that no other bot can delay their timing."""

import asyncio
import gc
import itertools
import multiprocessing
import os
import random
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import NamedTuple

import uvloop

from benchmarks.load.bots import FIRST, Bot, Move
from benchmarks.load.browser import Browser
from benchmarks.load.page_sockets import PlayConsumer
from benchmarks.load.rig import Rig

MOVES_A_SECOND = 4
PATIENCE_SECONDS = 30


class _Seat(NamedTuple):
    cookie: str
    game: str
    moves: list[Move]


@dataclass
class Timings:
    moves: list[tuple[float, float]] = field(default_factory=list)
    """When each move was made and answered, by `time.monotonic`, which processes share."""
    failures: Counter[str] = field(default_factory=Counter)

    def waits_ms(self, since: float, until: float) -> list[float]:
        return [(end - made) * 1000 for made, end in self.moves if since <= made < until]


@asynccontextmanager
async def steady_players(rig: Rig, count: int) -> AsyncIterator[Timings]:
    """Keep `count` Hard games moving. The timings are filled in when the `async with` ends."""
    seats = [await _deal(rig, cookie) for cookie in rig.sign_up(count)]
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    process = processes.Process(target=_main, args=(rig.site.url, seats, theirs), daemon=True)
    process.start()
    theirs.close()
    timings = Timings()
    try:
        await asyncio.to_thread(ours.recv)
        yield timings
        ours.send("stop")
        timings.moves, timings.failures = await asyncio.to_thread(ours.recv)
    finally:
        process.kill()
        process.join()


async def _deal(rig: Rig, cookie: str) -> _Seat:
    async with await rig.connect("/ws/play/?ahead=1", cookie) as socket:
        bot = Bot(socket, seed=hash(cookie))
        await bot.deal()
    # Without the winning move, so that only moves are timed and no start or ending.
    return _Seat(cookie, bot.game, bot.moves[:0:-1])


def _main(origin: str, seats: list[_Seat], pipe: Connection) -> None:
    # A pause here would be taken for the server's. Linux may share the CPU out by session.
    gc.disable()
    os.setsid()
    uvloop.run(_play(origin, seats, pipe))


async def _play(origin: str, seats: list[_Seat], pipe: Connection) -> None:
    failures: Counter[str] = Counter()
    sockets = [PlayConsumer(Browser(origin, failures, seat.cookie), seat.game) for seat in seats]
    running = [asyncio.create_task(socket.run()) for socket in sockets]
    async with asyncio.timeout(PATIENCE_SECONDS):
        await asyncio.gather(*(socket.shown.wait() for socket in sockets))
    moving = [
        asyncio.create_task(_keep_moving(socket, seat.moves))
        for socket, seat in zip(sockets, seats, strict=True)
    ]
    pipe.send("playing")
    await asyncio.to_thread(pipe.recv)
    for task in moving:
        task.cancel()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while any(socket.unanswered for socket in sockets) and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    lost = [(made, deadline) for socket in sockets for made, _ in socket.unanswered.values()]
    failures += Counter({"move not answered": len(lost)})
    pipe.send(([move for socket in sockets for move in socket.answered] + lost, failures))
    for task in running:
        task.cancel()


async def _keep_moving(socket: PlayConsumer, moves: list[Move]) -> None:
    """Make each move when it is due, answered or not, so that one late answer hides no other."""
    started = time.monotonic()
    idle_clicks = itertools.repeat(("chord", FIRST))
    for number, move in enumerate(itertools.chain(moves, idle_clicks)):
        # Anywhere in its interval, or the same players' moves would meet every time.
        due = started + (number + random.random()) / MOVES_A_SECOND
        await asyncio.sleep(due - time.monotonic())
        await socket.move(move)
