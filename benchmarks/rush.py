"""The Daily rush: everybody opens the page and starts at once, while others sign up and play."""

import argparse
import asyncio
import gc
import json
import math
import os
import random
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, TextIO

import uvloop

from benchmarks.load import cpu
from benchmarks.load.arrivals import play_the_daily, sign_up
from benchmarks.load.browser import Browser, GaveUp
from benchmarks.load.rig import Rig, running_site
from benchmarks.load.steady_players import steady_players

PLAYERS = 300
# Both scenes together stay within an address's 200 sign-ups in 10 minutes.
SIGN_UPS = 30
ALREADY_PLAYING = 8
LARGER = 3

SETTLE_SECONDS = 3
QUIET_SECONDS = 10
RUSH_SECONDS = 10
PATIENCE_SECONDS = 120

Figures = dict[str, Any]
Errand = Callable[[Browser, Callable[[], None]], Awaitable[None]]


class Arrival:
    """Somebody who comes at `due`, and is timed from then until they are served."""

    def __init__(self, errand: Errand, browser: Browser, due: float) -> None:
        self.due = due
        self.waited: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        self.task = asyncio.create_task(self._come(errand, browser))

    def _served(self) -> None:
        self.waited.set_result(time.monotonic() - self.due)

    async def _come(self, errand: Errand, browser: Browser) -> None:
        await asyncio.sleep(self.due - time.monotonic())
        try:
            await errand(browser, self._served)
        except* GaveUp as reasons:
            browser.failures.update(map(str, reasons.exceptions))
        finally:
            browser.close()
            if not self.waited.done():
                browser.failures["never served"] += 1
                self.waited.set_result(PATIENCE_SECONDS)


@asynccontextmanager
async def all_served(arrivals: list[Arrival]) -> AsyncIterator[None]:
    """Enter once everybody has been served, or patience is out. They leave at the exit."""
    try:
        await asyncio.wait([one.waited for one in arrivals], timeout=PATIENCE_SECONDS)
        yield
    finally:
        for arrival in arrivals:
            arrival.task.cancel()
        for arrival in arrivals:
            with suppress(asyncio.CancelledError):
                await arrival.task


def percentile(values: list[float], percent: int) -> float:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


async def warm_up(rig: Rig) -> None:
    """A site that has been running has its templates compiled and its helpers started."""
    failures: Counter[str] = Counter()
    now, (cookie,) = time.monotonic(), rig.sign_up(1)
    player = Arrival(play_the_daily, Browser(rig.site.url, failures, cookie), now)
    async with all_served([player, Arrival(sign_up, Browser(rig.site.url, failures), now)]):
        pass
    if failures:
        raise SystemExit(f"The site fails without any load: {dict(failures)}")


async def rush(rig: Rig, scale: float) -> Figures:
    failures: Counter[str] = Counter()
    cookies, rng = rig.sign_up(math.ceil(PLAYERS * scale)), random.Random(0)

    def arrive(errand: Errand, cookie: str = "") -> Arrival:
        due = began + rng.uniform(0, RUSH_SECONDS)
        return Arrival(errand, Browser(rig.site.url, failures, cookie), due)

    async with steady_players(rig, math.ceil(ALREADY_PLAYING * scale)) as timings:
        await asyncio.sleep(SETTLE_SECONDS + QUIET_SECONDS)
        began, stolen, used = time.monotonic(), cpu.stolen_seconds(), time.process_time()
        players = [arrive(play_the_daily, cookie) for cookie in cookies]
        newcomers = [arrive(sign_up) for _ in range(math.ceil(SIGN_UPS * scale))]
        async with all_served(players + newcomers):
            ended = time.monotonic()
            stolen, used = cpu.stolen_seconds() - stolen, time.process_time() - used
    failures += timings.failures
    boards = [player.waited.result() for player in players]
    quiet = percentile(timings.waits_ms(began - QUIET_SECONDS, began), 95)
    busy = percentile(timings.waits_ms(began, ended), 95)
    figures = {
        "players": len(players),
        "failures": failures.total(),
        "board_median_s": percentile(boards, 50),
        "board_p95_s": percentile(boards, 95),
        "move_slowdown": busy / quiet,
        "quiet_move_p95_ms": quiet,
        "busy_move_p95_ms": busy,
        "sign_up_p95_s": percentile([one.waited.result() for one in newcomers], 95),
        "all_served_s": ended - began,
        "bots_cores": used / (ended - began),
        "stolen_share": stolen / (ended - began),
        "worker_niceness": os.getpriority(os.PRIO_PROCESS, rig.site.worker_pids()[0]),
    }
    rounded = {name: round(value, 3) for name, value in figures.items()}
    return {**rounded, "failures_by_cause": dict(failures)}


def show(figures: Figures, file: TextIO) -> None:
    for name, value in figures.items():
        print(f"{name:28}{value}", file=file)
    print(file=file, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench rush", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as one object")
    parser.add_argument(
        "--scale", type=float, help=f"run one scene, this many times the first (up to {LARGER})"
    )
    options = parser.parse_args()
    if options.scale is not None and not 0 < options.scale <= LARGER:
        parser.error(f"--scale must be above 0 and at most {LARGER}, not {options.scale}")
    scenes = {"": options.scale} if options.scale else {"": 1, "larger_": LARGER}
    figures: Figures = {}
    with running_site() as rig:
        uvloop.run(warm_up(rig))
        gc.freeze()  # Collections then skip Django, and do not hold the bots up.
        for prefix, scale in scenes.items():
            scene = {prefix + name: value for name, value in uvloop.run(rush(rig, scale)).items()}
            show(scene, sys.stderr if options.json else sys.stdout)
            figures |= scene
        # Before the rig looks at the site's log, so that errors there do not cost the figures.
        if options.json:
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
