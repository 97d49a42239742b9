"""How quickly the board paints, how many opens wait for a slow link, and what a first visit loads.

A paint is the main thread's work for one event: its handlers, and then the next frame from its
first callback until style, layout, paint and commit are over. Waiting for the display is left out.
"""

import argparse
import json
import math
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.load import replayed_games
from benchmarks.load.rig import running_site
from games.engine import LEVELS, classic_board
from tests.browser.helpers.find_chromium import installed_chromium
from tests.browser.helpers.fixtures import DESKTOP
from tests.support.server import Site

HARD = LEVELS["hard"]
SLOWDOWN = 4
SAMPLES = 100

PROBE = """() => {
  window.samples = [];
  window.nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  window.timed = (isDrawn) => {
    const began = performance.now();
    let handlers, frameBegan;
    requestAnimationFrame(() => { frameBegan = performance.now(); });
    return () => {
      handlers = performance.now() - began;
      requestAnimationFrame(() => {
        const drawn = isDrawn();
        scheduler.postTask(
          () => samples.push({ ms: handlers + performance.now() - frameBegan, drawn }),
          { priority: "user-blocking" },
        );
      });
    };
  };
  let stop;
  addEventListener("mousedown", ({ target }) => {
    const before = target.outerHTML;
    stop = timed(() => target.outerHTML !== before);
  }, true);
  addEventListener("mousedown", () => stop());
}"""
FIXED_WORK = """() => Math.min(...Array.from({ length: 7 }, () => {
  const began = performance.now();
  let sum = 0;
  for (let step = 0; step < 5e6; step++) sum = (Math.imul(sum, 31) + step) | 0;
  window.sum = sum;
  return performance.now() - began;
}))"""
CASCADE = """async (text) => {
  const { tableOf } = await import(document.querySelector("script[src$='/table.js']").src);
  const { board } = tableOf();
  board.reset({ width: 30, height: 16, mines: 99 });
  await nextFrame();
  await nextFrame();
  const [x, y, number] = JSON.parse(text).cells.at(-1);
  const last = document.querySelector(`[data-x="${x}"][data-y="${y}"]`);
  const stop = timed(() => last.dataset.state === number);
  board.apply(JSON.parse(text));
  stop();
  await nextFrame();
  await Promise.all(document.getAnimations().map((animation) => animation.finished));
}"""


def first_load_kb(browser: Browser, url: str) -> float:
    """Every byte of every response to a first visit, headers included."""
    page = browser.new_page(**DESKTOP)
    sizes: list[int] = []
    network = page.context.new_cdp_session(page)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.send("Network.enable")
    page.goto(url, wait_until="networkidle")
    page.close()
    return sum(sizes) / 1000


def take_samples(page: Page) -> list[float]:
    page.wait_for_function(f"() => samples.length >= {SAMPLES}")
    samples = page.evaluate("samples.splice(0)")
    if late := sum(not sample["drawn"] for sample in samples):
        raise SystemExit(f"{late} of {len(samples)} events were not drawn in the next frame.")
    return [sample["ms"] for sample in samples]


def time_inputs(page: Page) -> list[float]:
    """Real presses in a running game: previews that slide off, and beacons sent to the server."""
    spots = page.locator("[data-state='#']").evaluate_all(
        "(cells) => cells.map((c) => c.getBoundingClientRect()).map((r) => [r.x + 9, r.y + 9])"
    )
    for turn, spot in enumerate(Random(1).sample(spots, SAMPLES)):
        page.mouse.move(*spot)
        page.mouse.down(button="right" if turn % 2 else "left")
        page.evaluate("nextFrame()")
        page.mouse.move(5, 700)
        page.mouse.up(button="right" if turn % 2 else "left")
        page.evaluate("nextFrame()")
    return take_samples(page)


def time_cascades(page: Page) -> list[float]:
    """One answer that opens all 381 safe cells, which is more than any real cascade does."""
    rng = Random(1)
    for _ in range(SAMPLES):
        board = classic_board(HARD.width, HARD.height, HARD.mines, first=(15, 8), rng=rng)
        numbered = zip(board.grid.cells, board.numbers, strict=True)
        cells = [[*cell, str(number)] for cell, number in numbered if cell not in board.mines]
        page.evaluate(CASCADE, json.dumps({"kind": "open", "cells": cells}))
    return take_samples(page)


def spare_a_core() -> int | None:
    """Keep this process and its children off one core, where the system allows, and return it.

    The slowed thread spins. On a shared core it would also wait for the server, the driver and
    the software compositor, and that wait would be charged to the page.
    """
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()
    if len(cores) < 2:
        return None
    os.sched_setaffinity(0, cores - {max(cores)})
    return max(cores)


def move_pages_to(core: int, browser: Browser) -> None:
    for process in browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")[
        "processInfo"
    ]:
        if process["type"] == "renderer":
            with suppress(ProcessLookupError):
                os.sched_setaffinity(process["id"], {core})  # Its main thread alone.


def p95(times: list[float]) -> float:
    return sorted(times)[math.ceil(0.95 * len(times)) - 1]


def measure(browser: Browser, site: Site, core: int | None) -> dict[str, Any]:
    url = f"{site.url}/?level=hard"
    size = first_load_kb(browser, url)
    page = browser.new_page(**DESKTOP)
    page.goto(url)
    page.locator("[data-x='15'][data-y='8']").click()
    page.wait_for_selector("[data-state='0']")
    page.evaluate(PROBE)
    throttle = page.context.new_cdp_session(page)
    throttle.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    if core is not None:
        move_pages_to(core, browser)
    inputs, cascades = time_inputs(page), time_cascades(page)
    slowed = page.evaluate(FIXED_WORK)
    throttle.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return {
        "paint_p95_ms": max(p95(inputs), p95(cascades)),
        "input_median_ms": median(inputs),
        "input_p95_ms": p95(inputs),
        "cascade_median_ms": median(cascades),
        "cascade_p95_ms": p95(cascades),
        "first_load_kb": size,
        "measured_slowdown": slowed / page.evaluate(FIXED_WORK),
        "load_average": os.getloadavg()[0],
    }


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        path = installed_chromium(prefer_full=True)
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench board", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON object")
    parser.add_argument("--paint-only", action="store_true", help="replay no games")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that the site is stopped too.
    core = spare_a_core()
    with running_site() as rig:
        with chromium() as browser:
            figures = measure(browser, rig.site, core)
        if core is not None:
            os.sched_setaffinity(0, os.sched_getaffinity(0) | {core})
        with chromium() as browser:
            replayed = {} if options.paint_only else replayed_games.measure(browser, rig)
    shown = {name: round(value, 1) for name, value in figures.items()} | replayed
    print(json.dumps(shown) if options.json else "\n".join(f"{k:20} {v}" for k, v in shown.items()))


if __name__ == "__main__":
    main()
