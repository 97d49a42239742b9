"""How soon a result reaches a thousand open leaderboards, whose viewers all have rows there."""

import asyncio
import time
from datetime import timedelta
from statistics import median

from django.utils import timezone

from accounts.models import Player
from benchmarks.load.bots import Bot, Crowd, each
from benchmarks.load.rig import Rig, newest_players
from benchmarks.load.speed import checks_done
from games import days, services
from games.engine import LEVELS
from games.modes.daily import deal_daily
from tests.games.support import win

PAGES = 1_000
CHANGES = 10


def _place(players: list[Player]) -> None:
    started_at = timezone.now() - timedelta(minutes=10)
    for number, player in enumerate(players):
        deal = deal_daily(player, days.today(), LEVELS["easy"])
        game = services.start_game(player=player, deal=deal, started_at=started_at)
        win(game, ms=60_000 + 100 * number)


async def _follow(page: Bot) -> None:
    await page.ask({"type": "follow", "board": "daily", "level": "easy"}, "standings")


async def _time_a_change(winner: Bot, pages: list[Bot]) -> float:
    """From sending the winning move, which takes first place, until the last page has it."""
    await winner.deal("easy", mode="daily")
    while len(winner.moves) > 1:
        await winner.move()
    await asyncio.sleep(2)  # The table has listed the attempt by then.
    await each(pages, Bot.drain)
    sent = time.perf_counter()
    await asyncio.gather(winner.move(), *(page.hear("standings") for page in pages))
    return (time.perf_counter() - sent) * 1000


async def fan_out(rig: Rig) -> dict[str, float]:
    viewers = Crowd(rig, PAGES, "/ws/leaderboard/")
    _place(newest_players(PAGES))
    await checks_done()
    async with Crowd(rig, CHANGES) as winners, viewers as pages:
        await each(pages, _follow, PAGES)
        waits = [await _time_a_change(winner, pages) for winner in winners]
    return {"leaderboard_median_ms": median(waits), "leaderboard_worst_ms": max(waits)}
