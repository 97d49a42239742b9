"""How soon a win reaches the standings of 2,000 entrants, who all have the page open."""

import asyncio
import math
import random
import time
from contextlib import AsyncExitStack
from statistics import median

from accounts.models import Player
from benchmarks.load.bots import Bot, Crowd
from benchmarks.load.rig import Rig, newest_players
from benchmarks.load.speed import checks_done
from tests.tournaments.support import make_tournament, win_in
from tournaments import entering
from tournaments.models import Tournament

ENTRANTS = 2_000
PLAYING = 100
WINS = 10
# Seconds for a game. Every timed win beats all those before it, and every other moves 2,000 down.
SLOWEST_TIMED, OTHERS, SEEDED = 30, 35, 100


class Page:
    """It reads all that it is sent, and notes when it first saw each leader."""

    def __init__(self, bot: Bot) -> None:
        self.seen: dict[str, float] = {}
        self.reading = asyncio.create_task(self._read(bot))

    async def _read(self, bot: Bot) -> None:
        while True:
            html = (await bot.hear("standings"))["html"]
            leader = html.partition('data-player="')[2].partition('"')[0]
            self.seen.setdefault(leader, time.perf_counter())


async def _win(bot: Bot, tournament: Tournament, *, after: float, seconds: float) -> float:
    """Play at an uneven pace, which no fair-play check holds. Return when the last move left."""
    await asyncio.sleep(after)
    began = time.perf_counter()
    await bot.deal("easy", mode=tournament.format, tournament=tournament.code)
    for share in [*sorted(random.random() for _ in bot.moves[1:]), 1]:
        await asyncio.sleep(began + share * seconds - time.perf_counter())
        sent = time.perf_counter()
        await bot.move()
    return sent


def _crowd(rig: Rig, size: int, tournament: Tournament, path: str) -> tuple[Crowd, list[Player]]:
    crowd, players = Crowd(rig, size, path), newest_players(size)
    for player in players:
        entering.join(tournament=tournament, player=player)
    return crowd, players


async def standings_lag(rig: Rig) -> dict[str, float]:
    tournament = make_tournament(easy=1)
    viewers, seeded = _crowd(rig, ENTRANTS, tournament, f"/ws/tournaments/{tournament.code}/")
    for number, player in enumerate(seeded):
        win_in(tournament, player, SEEDED * 1000 + number)
    await checks_done()
    others, _ = _crowd(rig, PLAYING, tournament, "/ws/play/?ahead=1")
    winners = [_crowd(rig, 1, tournament, "/ws/play/?ahead=1") for _ in range(WINS)]
    async with AsyncExitStack() as connected:
        timed = [(await connected.enter_async_context(crowd))[0] for crowd, _ in winners]
        playing = await connected.enter_async_context(others)
        pages = [Page(bot) for bot in await connected.enter_async_context(viewers)]
        # The timed wins come 3 seconds apart, while the others' come about 3 a second.
        sent = await asyncio.gather(
            *(
                _win(bot, tournament, after=8 + 4 * turn, seconds=SLOWEST_TIMED - turn)
                for turn, bot in enumerate(timed)
            ),
            *(
                _win(bot, tournament, after=random.uniform(0, 3 * WINS), seconds=OTHERS)
                for bot in playing
            ),
        )
        await asyncio.sleep(5)
        for page in pages:
            page.reading.cancel()
    waits = [
        1000 * (max(page.seen.get(str(player.pk), math.inf) for page in pages) - at)
        for at, (_, [player]) in zip(sent, winners, strict=False)
    ]
    if math.inf in waits:
        raise SystemExit("A win did not reach every page before the next one, 3 seconds later.")
    return {"standings_median_ms": round(median(waits)), "standings_worst_ms": round(max(waits))}
