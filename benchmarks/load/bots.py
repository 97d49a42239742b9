"""Clients that play whole games. They read the mines from the database, to spare the CPU."""

import asyncio
import itertools
import random
import time
import uuid
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar

import orjson
from django.db import connection
from websockets.asyncio.client import ClientConnection

from benchmarks.load.rig import Rig
from games.engine import Board, Cell, Game
from games.engine.packing import unpack_board

T = TypeVar("T")
Message = dict[str, Any]
Move = tuple[str, Cell]

FIRST = (4, 4)
HEARTBEAT_SECONDS = 3


def plan(board: Board, rng: random.Random) -> list[Move]:
    """Clear a board in about as many clicks as a person: most mines marked, some clicks wasted."""
    game = Game(board)
    game.open(*FIRST)
    moves: list[Move] = []
    for cell in board.grid.cells:
        if cell in board.mines:
            if game.mark(*cell):
                moves.append(("mark", cell))
        elif game.open(*cell):
            moves.append(("open", cell))
            if game.status == "playing" and rng.random() < 0.1:
                game.chord(*cell)
                moves.append(("chord", cell))
    return moves


class Bot:
    def __init__(self, socket: ClientConnection, seed: int) -> None:
        self.socket = socket
        self.rng = random.Random(seed)
        self.ids = itertools.count(self.rng.getrandbits(52))
        self.game = ""
        self.moves: list[Move] = []
        self.games = 0
        self._pinged = time.monotonic() - self.rng.random() * HEARTBEAT_SECONDS

    async def ask(self, message: Message, answer: str) -> Message:
        await self.socket.send(orjson.dumps(message), text=True)
        return await self.hear(answer)

    async def hear(self, answer: str) -> Message:
        while True:
            reply: Message = orjson.loads(await self.socket.recv(decode=False))
            if reply["type"] == answer:
                return reply
            if reply["type"] in ("error", "ack"):
                raise RuntimeError(f"Expected {answer}, and got {reply}")

    async def start(self, **options: Any) -> Message:
        self.game = str(uuid.uuid4())
        self.games += 1
        start = {"type": "start", "game": self.game, "x": FIRST[0], "y": FIRST[1], **options}
        return await self.ask(start, "snapshot")

    async def deal(self, level: str = "hard", mode: str = "classic", **options: Any) -> None:
        await self.start(level=level, mode=mode, **options)
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT width, height, layout FROM games_game WHERE id = %s", [self.game]
            )
            self.moves = plan(unpack_board(*cursor.fetchone()), self.rng)[::-1]

    def message(self, kind: str, cell: Cell = FIRST) -> Message:
        move = {"type": kind, "game": self.game, "id": next(self.ids), "x": cell[0], "y": cell[1]}
        return {**move, "to": "beacon", "t": int(time.monotonic() * 1000)}

    async def move(self) -> None:
        """Make the next move of a Hard game, which may be the first click of a new one."""
        if not self.moves:
            await self.deal()
            return
        change = await self.ask(self.message(*self.moves.pop()), "change")
        if not self.moves and change["end"]["status"] != "won":
            raise RuntimeError(f"A bot did not win: {change}")

    async def echo(self) -> None:
        await self.ask(self.message("open"), "open")

    async def drain(self) -> None:
        """Discard all that has arrived so far."""
        await self.socket.send('{"type": "ping", "t": 2}')
        while (await self.hear("pong"))["t"] != 2:
            pass

    async def beat(self) -> None:
        if time.monotonic() - self._pinged > HEARTBEAT_SECONDS:
            self._pinged = time.monotonic()
            await self.socket.send('{"type": "ping", "t": 1}')


async def each(
    items: Iterable[T], work: Callable[[T], Awaitable[Any]], at_once: int = 50
) -> list[Any]:
    turns = asyncio.Semaphore(at_once)

    async def in_turn(item: T) -> Any:
        async with turns:
            return await work(item)

    return await asyncio.gather(*map(in_turn, items))


class Crowd:
    """Signed-in bots, whose heartbeats go on for as long as the `async with` lasts."""

    def __init__(self, rig: Rig, size: int, path: str = "/ws/play/?ahead=1") -> None:
        self.bots: list[Bot] = []
        self._rig = rig
        self._path = path
        self._cookies = rig.sign_up(size)

    async def __aenter__(self) -> list[Bot]:
        self._beating = asyncio.create_task(self._beat())
        await each(self._cookies, self._arrive)
        return self.bots

    async def __aexit__(self, *error: object) -> None:
        self._beating.cancel()
        for bot in self.bots:
            bot.socket.transport.close()
        await asyncio.sleep(1)

    async def _arrive(self, cookie: str) -> None:
        bot = Bot(await self._rig.connect(self._path, cookie), seed=hash(cookie))
        await bot.ask({"type": "ping"}, "ping" if "echo" in self._path else "pong")
        self.bots.append(bot)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(0.05)
            for bot in tuple(self.bots):
                await bot.beat()
