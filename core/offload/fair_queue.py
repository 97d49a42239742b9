"""A queue in which whoever asks for much waits behind themselves, and not in front of others."""

import asyncio
import itertools
from collections import Counter, deque
from contextvars import ContextVar
from typing import NamedTuple

from core.outages import Unavailable


class Caller(NamedTuple):
    """On whose behalf work is done. The site's own work names itself in place of an address."""

    address: str
    visitor: str = ""


THE_SITE = Caller("site")
caller: ContextVar[Caller] = ContextVar("caller", default=THE_SITE)

# Browsers with no cookie cannot be told apart. In one line, a class that came to sign up would wait
# behind everybody else at its address.
LINES_WITHOUT_A_COOKIE = 8
_newcomers_lines = itertools.cycle(range(LINES_WITHOUT_A_COOKIE))


def caller_of(address: str, cookie: str) -> Caller:
    """The cookie is unchecked, so it only tells the browsers at one address apart."""
    return Caller(address, str(hash(cookie) if cookie else next(_newcomers_lines)))


class Turn:
    def __init__(self, queue: "FairQueue", who: Caller) -> None:
        self.queue = queue
        self.who = who
        self.granted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.held = False

    def release(self) -> None:
        """Give the place back, or stop waiting for one. A second call does nothing."""
        self.queue.release(self)


class FairQueue:
    """Gives out `places`: to addresses in rotation, and to an address's visitors in rotation.

    A guest can drop their cookie and a school is one address, so neither key would do alone. No
    visitor holds every place. Past `most_waiting`, the longest line loses its last turn.
    """

    def __init__(self, *, places: int, most_waiting: int, sent_ahead: int = 0) -> None:
        self.places = places
        self._most_held = places + sent_ahead
        self.most_waiting = most_waiting
        self.waiting = 0
        self._held: Counter[Caller] = Counter()
        self._lines: dict[str, dict[Caller, deque[Turn]]] = {}

    def join(self, who: Caller) -> Turn:
        turn = Turn(self, who)
        self._lines.setdefault(who.address, {}).setdefault(who, deque()).append(turn)
        self.waiting += 1
        self._grant()
        if self.waiting > self.most_waiting:
            # Reversed, so that among equals it is the newcomer who is turned away.
            lines = max(reversed(self._lines.values()), key=lambda of: sum(map(len, of.values())))
            last = max(reversed(lines.values()), key=len)[-1]
            self._leave_line(last)
            last.granted.set_exception(Unavailable(detail="A queue is full."))
        return turn

    def hold(self, turn: Turn) -> None:
        """Count a turn as having a place, even if there is none to spare."""
        if not turn.held:
            turn.held = True
            self._held[turn.who] += 1

    def release(self, turn: Turn) -> None:
        if turn.held:
            turn.held = False
            self._held -= Counter([turn.who])
            self._grant()
        elif turn.granted.cancel():
            self._leave_line(turn)

    def _grant(self) -> None:
        while self._held.total() < self._most_held and (turn := self._next()):
            self._leave_line(turn)
            self._send_to_the_back(turn.who)
            self.hold(turn)
            turn.granted.set_result(None)

    def _next(self) -> Turn | None:
        most_each = max(1, self.places - 1)
        lines = (line for of_address in self._lines.values() for line in of_address.values())
        return next((line[0] for line in lines if self._held[line[0].who] < most_each), None)

    def _leave_line(self, turn: Turn) -> None:
        self.waiting -= 1
        lines = self._lines[turn.who.address]
        lines[turn.who].remove(turn)
        if not lines[turn.who]:
            del lines[turn.who]
        if not lines:
            del self._lines[turn.who.address]

    def _send_to_the_back(self, who: Caller) -> None:
        if lines := self._lines.pop(who.address, None):
            self._lines[who.address] = lines
            if line := lines.pop(who, None):
                lines[who] = line
