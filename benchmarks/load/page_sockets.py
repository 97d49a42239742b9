"""A page's sockets, with the heartbeat, reconnects and resends of socket.js and connection.js."""

import asyncio
import itertools
import random
import time

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake

from benchmarks.load.bots import HEARTBEAT_SECONDS, Message, Move
from benchmarks.load.browser import Browser

SILENCE_SECONDS = 8
QUIET_SECONDS = 0.9
FIRST_RETRY_SECONDS = 0.25
LONGEST_RETRY_SECONDS = 4


class PageSocket:
    """Connected for as long as `run` runs. Each loss and each error counts as a failure."""

    def __init__(self, browser: Browser, path: str, greeting: Message | None = None) -> None:
        self._browser = browser
        self._url = browser.origin.replace("http", "ws", 1) + path
        self._greeting = greeting
        self._socket: ClientConnection | None = None
        self._waiting_since: float | None = None
        self._losses = 0

    async def run(self) -> None:
        while True:
            cause = await self._stay_connected()
            self._browser.failures[cause] += 1
            wait = min(FIRST_RETRY_SECONDS * 2**self._losses, LONGEST_RETRY_SECONDS)
            self._losses += 1
            await asyncio.sleep(wait * random.uniform(0.75, 1.25))

    async def send(self, message: Message) -> None:
        if self._socket:
            try:
                await self._socket.send(orjson.dumps(message), text=True)
            except ConnectionClosed:
                self._socket = None  # The reader counts the loss.

    def opening_messages(self) -> list[Message]:
        return [self._greeting] if self._greeting else []

    def receive(self, message: Message) -> None:
        if message["type"] == "error":
            self._browser.failures[f"error {message['code']}"] += 1

    async def _stay_connected(self) -> str:
        """Return why the connection was lost."""
        try:
            socket = self._socket = await connect(
                self._url,
                origin=self._browser.origin,
                additional_headers={"Cookie": self._browser.cookie},
                open_timeout=SILENCE_SECONDS + 1,
                compression=None,
                ping_interval=None,
                proxy=None,
            )
        except (OSError, EOFError, InvalidHandshake):
            return "socket not opened"
        self._waiting_since = None
        for message in self.opening_messages():
            await self.send(message)
        tasks = [asyncio.create_task(self._read(socket)), asyncio.create_task(self._beat())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            return done.pop().result()
        finally:
            self._socket = None
            for task in tasks:
                task.cancel()
            socket.transport.close()

    async def _read(self, socket: ClientConnection) -> str:
        while True:
            try:
                message: Message = orjson.loads(await socket.recv(decode=False))
            except ConnectionClosed:
                return f"socket closed {socket.close_code}"
            if message.get("code") == "unavailable":
                return "socket unavailable"
            self._waiting_since, self._losses = None, 0
            self.receive(message)

    async def _beat(self) -> str:
        while True:
            now = time.monotonic()
            self._waiting_since = self._waiting_since or now
            if now - self._waiting_since > SILENCE_SECONDS:
                return "socket silent"
            await self.send({"type": "ping", "t": int(now * 1000)})
            await self.wait_to_ping()

    async def wait_to_ping(self) -> None:
        await asyncio.sleep(HEARTBEAT_SECONDS)


class PlayConsumer(PageSocket):
    """Follows one game, and resends its `start` and its moves until they are answered."""

    def __init__(self, browser: Browser, game: str, start: Message | None = None) -> None:
        super().__init__(browser, f"/ws/play/?tab={random.randrange(1, 2**31)}&ahead=1")
        self.game = game
        self.shown = asyncio.Event()
        self.ended = asyncio.Event()
        self.unanswered: dict[int, tuple[float, Message]] = {}
        self.answered: list[tuple[float, float]] = []
        """When each move was made, and when it was answered."""
        self._start = start
        self._heard_at = 0.0
        self._ids = itertools.count(random.getrandbits(52))

    async def start(self, game: str, start: Message) -> None:
        """Start another game on the open socket."""
        self.game, self._start = game, start
        self.shown.clear()
        self.ended.clear()
        await self.send(self.opening_messages()[0])

    async def move(self, move: Move) -> None:
        (kind, (x, y)), move_id, now = move, next(self._ids), time.monotonic()
        message = {"type": kind, "game": self.game, "id": move_id, "x": x, "y": y}
        message |= {"to": "beacon", "t": int(now * 1000)}
        self.unanswered[move_id] = (now, message)
        await self.send(message)

    def opening_messages(self) -> list[Message]:
        if self._start and not self.shown.is_set():
            return [{**self._start, "type": "start", "game": self.game}]
        moves = [message for _, message in self.unanswered.values()]
        return moves or ([{"type": "join", "game": self.game}] if self.game else [])

    async def wait_to_ping(self) -> None:
        """With a game in sight, a quiet link is asked sooner, as in silence.js."""
        pinged = time.monotonic()
        due, wait = pinged + HEARTBEAT_SECONDS, QUIET_SECONDS
        while wait > 0:
            await asyncio.sleep(wait)
            if self.shown.is_set() and not self.ended.is_set() and self._heard_at > pinged:
                wait = min(due, self._heard_at + QUIET_SECONDS) - time.monotonic()
            else:
                wait = min(due - time.monotonic(), QUIET_SECONDS)

    def receive(self, message: Message) -> None:
        super().receive(message)
        self._heard_at = time.monotonic()
        if message["type"] == "snapshot":
            self.shown.set()
        elif sent := self.unanswered.pop(message.get("id", 0), None):
            self.answered.append((sent[0], time.monotonic()))
        if message.get("end"):
            self.ended.set()
