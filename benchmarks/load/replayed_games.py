"""Whole games replayed in Chromium over a slow link, to count the opens that show at once."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

from playwright.sync_api import Browser, Page

from benchmarks.load.rig import Rig
from games.engine import Board, Change
from games.engine.ahead import Ahead
from games.engine.log import MARKS, Entry, Kind, Playthrough
from tests.browser.helpers.slow_link import SlowLink
from tests.games.engine.samples import SHARED_GAMES, sample_logs

ROUND_TRIP_MS = 150
# Every answer has come by then, so a longer pause would change nothing, and a game can be split.
LONGEST_PAUSE_MS = 500
PART_MS = 40_000
AT_ONCE = 6
# Before a cell that the last move has proved, people take a median of 400 ms, and self-play 150.
SLOWER_TO_READ = 400 / 150
BUTTONS = {Kind.OPEN: 0, Kind.CHORD: 1, **dict.fromkeys(MARKS, 2)}

PLAY = """(clicks) => {
  const cell = (x, y) => document.querySelector(`[data-x="${x}"][data-y="${y}"]`);
  const shown = clicks.map(({ at, x, y, button, opens }) => new Promise((done) => setTimeout(() => {
    const began = performance.now();
    const box = cell(x, y).getBoundingClientRect();
    const mouse = { bubbles: true, button, clientX: box.x + 4, clientY: box.y + 4 };
    cell(x, y).dispatchEvent(new MouseEvent("mousedown", { ...mouse, buttons: [1, 4, 2][button] }));
    cell(x, y).dispatchEvent(new MouseEvent("mouseup", mouse));
    requestAnimationFrame(() => done({
      drawn: opens.every(([x, y, number]) => cell(x, y).dataset.state === number),
      ms: performance.now() - began,
    }));
  }, at)));
  const isOpenOrChord = (_, index) => clicks[index].button < 2;
  Promise.all(shown).then((all) => { window.framesSeen = all.filter(isOpenOrChord); });
}"""


class Click(NamedTuple):
    at: int
    x: int
    y: int
    button: int
    opens: list[Change]


class Part(NamedTuple):
    board: Board
    dealt: list[Entry]
    clicks: list[Click]
    view: str
    """The field after the last click."""


def with_time_to_read(board: Board, entries: list[Entry]) -> list[Entry]:
    """Slow self-play down to people's pace where it acts on a number that has only just shown."""
    play, paced, delay = Playthrough(board), [], 0
    ahead, proved = Ahead(play.field), set[Change]()
    for entry in entries:
        pause = entry.at - play.at
        changes = play.apply(entry)
        if proved.intersection(changes):
            delay += round(pause * (SLOWER_TO_READ - 1))
        proved = set(ahead.update(changes))
        paced.append(entry._replace(at=entry.at + delay))
    return paced


def parts_of(board: Board, entries: list[Entry]) -> Iterator[Part]:
    """Deal a game up to its first open, and click the rest."""
    start = 1 + next(n for n, entry in enumerate(entries) if entry.kind is Kind.OPEN)
    play, at = Playthrough(board, entries[:start]), 0
    clicks: list[Click] = []
    for number, entry in enumerate(entries[start:], start):
        pause = min(max(0, entry.at - play.at), LONGEST_PAUSE_MS)
        if at > PART_MS and pause == LONGEST_PAUSE_MS:
            yield Part(board, entries[:start], clicks, play.field.view())
            start, at, clicks = number, 0, []
        at += pause
        # A mine keeps its cell closed in the view, and must not pass for drawn.
        opens = [(x, y, "X" if (x, y) in board.mines else s) for x, y, s in play.apply(entry)]
        clicks.append(Click(at, entry.x, entry.y, BUTTONS[entry.kind], opens))
    if clicks:
        yield Part(board, entries[:start], clicks, play.field.view())


def begin(browser: Browser, rig: Rig, url: str, part: Part) -> Page:
    from accounts.models import Player
    from tests.games.support import start

    name, value = rig.sign_up(1)[0].split("=")
    opening = [entry._replace(at=0) for entry in part.dealt]
    start(Player.objects.latest("pk"), part.board.to_text(), opening=opening)
    page = browser.new_page(viewport={"width": 1280, "height": 900}, service_workers="block")
    page.context.add_cookies([{"name": name, "value": value, "url": url}])
    page.goto(url)
    page.wait_for_selector(".table[data-status=playing][data-pending='0'] [data-state]")
    page.evaluate(PLAY, [click._asdict() for click in part.clicks])
    return page


def finish(page: Page, part: Part) -> list[dict[str, Any]]:
    from games.models import Game

    table = page.wait_for_selector(".table[data-pending='0']")
    assert table
    game = Game.objects.get(pk=table.get_attribute("data-game"))
    if Playthrough(game.board, game.entries()).field.view() != part.view:
        raise SystemExit("A replayed game did not reach the field that its player did.")
    frames: list[dict[str, Any]] = page.evaluate("framesSeen")
    page.close()
    return frames


def measure(browser: Browser, rig: Rig) -> dict[str, Any]:
    source = "recorded" if SHARED_GAMES.exists() else "generated"
    logs = list(sample_logs(source))
    if source == "generated":
        logs = [(board, with_time_to_read(board, entries)) for board, entries in logs]
    parts = sorted((p for log in logs for p in parts_of(*log)), key=lambda p: p.clicks[-1].at)
    playing: dict[Page, Part] = {}
    frames = []
    with closing(SlowLink(rig.site, round_trip=ROUND_TRIP_MS / 1000)) as link:
        while parts or playing:
            if parts and len(playing) < AT_ONCE:
                part = parts.pop()
                playing[begin(browser, rig, link.url, part)] = part
                continue
            next(iter(playing)).wait_for_timeout(500)
            for page in [page for page in playing if page.evaluate("'framesSeen' in window")]:
                frames += finish(page, playing.pop(page))
    # A frame that comes late may show the server's answer.
    instant = sum(frame["drawn"] and frame["ms"] < ROUND_TRIP_MS for frame in frames)
    opens = len(frames) + len(logs)  # A first click always waits.
    return {"instant_share": round(instant / opens, 3), "opens": opens, "games": source}
