"""The other workers that follow one game. While there are none, its moves are not published."""

import secrets
import time

from core import broadcast
from core.broadcast import Message

WORKER = secrets.token_hex(4)
LEAST_SECONDS_BETWEEN_GREETINGS = 1


class Peers:
    """A greeting and its answer say how far each side has got, so no move falls between them.

    Either may be lost. A worker greets again whenever the database has a move that it was not told.
    """

    def __init__(self, topic: str) -> None:
        self._topic = topic
        self._workers: tuple[str, ...] = ()
        self._greet_after = 0.0

    def tell(self, message: Message) -> None:
        if self._workers:
            broadcast.publish_elsewhere(self._topic, message)

    def greet(self, reached: int) -> None:
        if (now := time.monotonic()) >= self._greet_after:
            self._greet_after = now + LEAST_SECONDS_BETWEEN_GREETINGS
            greeting = {"peer": WORKER, "is": "new", "reached": reached}
            broadcast.publish_elsewhere(self._topic, greeting)

    def leave(self) -> None:
        self.tell({"peer": WORKER, "is": "gone"})

    def hear(self, message: Message, reached: int) -> None:
        others = tuple(worker for worker in self._workers if worker != message["peer"])
        self._workers = others if message["is"] == "gone" else (*others, message["peer"])
        if message["is"] == "new":
            self.tell({"peer": WORKER, "is": "here", "reached": reached})
