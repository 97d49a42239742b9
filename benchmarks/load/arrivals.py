"""What people do when they arrive for the Daily. Each calls `served` once their wait is over."""

import asyncio
import functools
import html
import json
import random
import re
import uuid
from collections.abc import Callable

from benchmarks.load.bots import Message, plan
from benchmarks.load.browser import Browser, GaveUp
from benchmarks.load.page_sockets import PageSocket, PlayConsumer
from games.engine import Board

SECONDS_A_MOVE = (0.5, 1.5)

_FOLLOW = re.compile(r'data-follow="([^"]+)"')
_START = re.compile(r'"start": ?(\{[^}]+\})')
_HIDDEN_FIELD = re.compile(r'<input type="hidden" name="([^"]+)" value="([^"]*)"')


def _json_in(page: str, pattern: re.Pattern[str]) -> Message:
    if (found := pattern.search(page)) is None:
        raise GaveUp("not the Daily's page")
    message: Message = json.loads(html.unescape(found[1]))
    return message


@functools.cache
def _board_of(day: str, level: str) -> Board:
    from games.models import DailyBoard  # Django is set up only once the site runs.

    return DailyBoard.objects.get(date=day, level=level).board


async def play_the_daily(browser: Browser, served: Callable[[], None]) -> None:
    """Open the page, whose static files are cached, press Start at once, play, and stay."""
    page = (await browser.fetch("/daily/")).text
    start = _json_in(page, _START)
    play = PlayConsumer(browser, str(uuid.uuid4()), start)
    table = PageSocket(browser, "/ws/leaderboard/", _json_in(page, _FOLLOW))
    async with asyncio.TaskGroup() as sockets:
        sockets.create_task(play.run())
        sockets.create_task(table.run())
        await play.shown.wait()
        served()
        for move in plan(_board_of(start["date"], start["level"]), random.Random(play.game)):
            await asyncio.sleep(random.uniform(*SECONDS_A_MOVE))
            await play.move(move)
        await play.ended.wait()
        # At the end the page fetches the result, and itself for the streak and the chart.
        await asyncio.gather(
            browser.fetch(f"/games/{play.game}/result/"),
            browser.fetch(f"/daily/?level={start['level']}"),
        )


async def sign_up(browser: Browser, served: Callable[[], None], then: str = "/daily/") -> None:
    """Load the form with an empty cache, send it, and load the page that it leads to."""
    address = f"/accounts/signup/?next={then}"
    page = await browser.visit(address)
    form = {name: html.unescape(value) for name, value in _HIDDEN_FIELD.findall(page)}
    password = uuid.uuid4().hex
    form |= {"username": f"new {uuid.uuid4().hex[:12]}", "password1": password}
    response = await browser.fetch(address, form | {"password2": password})
    if "location" not in response.headers:
        raise GaveUp("sign-up refused")
    await browser.visit(response.headers["location"])
    served()
    await browser.install_service_worker()
