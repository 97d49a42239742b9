"""What entrants do around a tournament's start."""

import asyncio
import functools
import random
import uuid
from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone

from benchmarks.load.arrivals import SECONDS_A_MOVE
from benchmarks.load.bots import plan
from benchmarks.load.browser import Browser
from benchmarks.load.page_sockets import PageSocket, PlayConsumer
from benchmarks.load.rig import newest_players
from games.engine import Board
from tests.tournaments.support import make_tournament
from tournaments import entering
from tournaments.models import Tournament


def announce(entrants: int, *, starts_in: float) -> Tournament:
    """Make a tournament of Same boards, and enter the newest accounts in it."""
    tournament: Tournament = make_tournament("same-boards", starts_in=timedelta(minutes=1), easy=3)
    for player in newest_players(entrants):
        entering.join(tournament=tournament, player=player)
    tournament.due_at = timezone.now()
    tournament.starts_at = timezone.now() + timedelta(seconds=starts_in)
    tournament.save(update_fields=["starts_at", "due_at"])
    return tournament


@functools.cache
def _board(tournament: Tournament, number: int) -> Board:
    return tournament.boards.get(number=number).board


class Entrant:
    """Has the page open, with both its sockets, while it counts down."""

    def __init__(self, tournament: Tournament, browser: Browser) -> None:
        self._tournament = tournament
        self._play = PlayConsumer(browser, "")
        self._sockets = [self._play, PageSocket(browser, f"/ws/tournaments/{tournament.code}/")]
        self._waiting = asyncio.create_task(self._wait(browser))

    async def _wait(self, browser: Browser) -> None:
        await asyncio.sleep(random.uniform(0, 15))
        await browser.fetch(self._tournament.get_absolute_url())
        await asyncio.gather(*(socket.run() for socket in self._sockets))

    async def play(self, browser: Browser, served: Callable[[], None]) -> None:
        """Press Start, and play one board after another."""
        tournament, play = self._tournament, self._play
        try:
            for number in range(1, tournament.most_wins + 1):
                start = {"mode": tournament.format, "tournament": tournament.code, "board": number}
                await play.start(str(uuid.uuid4()), start)
                await play.shown.wait()
                if number == 1:
                    served()
                for move in plan(_board(tournament, number), random.Random(play.game)):
                    await asyncio.sleep(random.uniform(*SECONDS_A_MOVE))
                    await play.move(move)
                await play.ended.wait()
                await browser.fetch(f"/games/{play.game}/result/")
            await self._waiting
        finally:
            self._waiting.cancel()
