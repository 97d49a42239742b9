"""Everybody starts the Daily or a tournament at once, while others sign up and play."""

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
from dataclasses import dataclass
from functools import partial
from typing import Any, TextIO

import uvloop

from benchmarks.load import cpu
from benchmarks.load.arrivals import play_the_daily, sign_up
from benchmarks.load.browser import Browser, GaveUp
from benchmarks.load.rig import Rig, running_site
from benchmarks.load.steady_players import steady_players

PLAYERS = 300
# All the scenes together stay within an address's 200 sign-ups in 10 minutes.
SIGN_UPS = 30
ALREADY_PLAYING = 8
LARGER = 3
PARTS = ("daily", "tournament", "standings", "larger")

SETTLE_SECONDS = 3
QUIET_SECONDS = 10
RUSH_SECONDS = 10
# Entrants gather during the countdown, and all press Start this soon after it.
COUNTDOWN_SECONDS = 35
START_SECONDS = 1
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


@dataclass(frozen=True)
class Scene:
    players: list[tuple[Errand, Browser]]
    within_seconds: float
    newcomers_page: str
    begins: float
    """On the monotonic clock."""


def daily_scene(browsers: list[Browser]) -> Scene:
    return Scene([(play_the_daily, each) for each in browsers], RUSH_SECONDS, "/daily/", 0)


def tournament_scene(browsers: list[Browser]) -> Scene:
    from benchmarks.load.tournament import Entrant, announce  # Django is set up by now.

    tournament = announce(len(browsers), starts_in=COUNTDOWN_SECONDS)
    begins = time.monotonic() + COUNTDOWN_SECONDS
    players: list[tuple[Errand, Browser]] = [
        (Entrant(tournament, each).play, each) for each in browsers
    ]
    return Scene(players, START_SECONDS, tournament.get_absolute_url(), begins)


async def rush(rig: Rig, set_scene: Callable[[list[Browser]], Scene], scale: float) -> Figures:
    failures: Counter[str] = Counter()
    cookies, rng = rig.sign_up(math.ceil(PLAYERS * scale)), random.Random(0)
    scene = set_scene([Browser(rig.site.url, failures, cookie) for cookie in cookies])

    def arrive(errand: Errand, browser: Browser, within: float) -> Arrival:
        return Arrival(errand, browser, began + rng.uniform(0, within))

    async with steady_players(rig, math.ceil(ALREADY_PLAYING * scale)) as timings:
        await asyncio.sleep(max(SETTLE_SECONDS + QUIET_SECONDS, scene.begins - time.monotonic()))
        began, stolen, used = time.monotonic(), cpu.stolen_seconds(), time.process_time()
        players = [arrive(*player, scene.within_seconds) for player in scene.players]
        newcomer = partial(sign_up, then=scene.newcomers_page)
        newcomers = [
            arrive(newcomer, Browser(rig.site.url, failures), RUSH_SECONDS)
            for _ in range(math.ceil(SIGN_UPS * scale))
        ]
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


async def measure(rig: Rig, part: str, scale: float) -> Figures:
    from benchmarks.load.large_tournament import standings_lag

    if part == "standings":
        return await standings_lag(rig)
    scene = tournament_scene if part == "tournament" else daily_scene
    figures = await rush(rig, scene, LARGER if part == "larger" else scale)
    prefix = "" if part == "daily" else f"{part}_"
    return {prefix + name: value for name, value in figures.items()}


def show(figures: Figures, file: TextIO) -> None:
    for name, value in figures.items():
        print(f"{name:32}{value}", file=file)
    print(file=file, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench rush", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as one object")
    parser.add_argument("--scale", type=float, help=f"this many times the players (up to {LARGER})")
    parser.add_argument("--only", nargs="+", choices=PARTS, help="run only these parts")
    options = parser.parse_args()
    if options.scale is not None and not 0 < options.scale <= LARGER:
        parser.error(f"--scale must be above 0 and at most {LARGER}, not {options.scale}")
    asked = options.only or (["daily"] if options.scale else PARTS)
    figures: Figures = {}
    with running_site() as rig:
        uvloop.run(warm_up(rig))
        gc.freeze()  # Collections then skip Django, and do not hold the bots up.
        for part in (each for each in PARTS if each in asked):
            scene = uvloop.run(measure(rig, part, options.scale or 1))
            show(scene, sys.stderr if options.json else sys.stdout)
            figures |= scene
        # Before the rig looks at the site's log, so that errors there do not cost the figures.
        if options.json:
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
