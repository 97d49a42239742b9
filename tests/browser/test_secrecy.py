"""Everything that a browser receives, in two games that differ only in closed cells."""

import json
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from games.engine.log import Entry, Kind
from games.live.writer import Row, insert_moves
from games.models import Game
from stats.services import rebuild_stats
from tests.browser.helpers.table import click, part, settled
from tests.games.support import make_player, start
from tests.games.test_secrecy import TWINS

UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
CSRF_TOKEN = r"\b[A-Za-z0-9]{64}\b"
TIME = r"\d\d:\d\d(:[\d.]+)?"
IDS_AND_TIMES = {"game", "id", "tab", "time_ms"}
VARYING_HEADERS = {"date", "set-cookie", "content-length"}  # Gzip is padded at random.


def without_ids(text):
    return re.sub(f"{UUID}|{CSRF_TOKEN}|{TIME}", "…", text)


def described(response):
    headers = {k: without_ids(v) for k, v in response.headers.items() if k not in VARYING_HEADERS}
    body = "" if 300 <= response.status < 400 else response.body().decode(errors="replace")
    return without_ids(urlsplit(response.url).path), response.status, headers, without_ids(body)


def received(new_page, player, drawing):
    Game.objects.all().delete()
    rebuild_stats()
    game = start(player, drawing)
    insert_moves([Row(game.pk.hex, 2, Entry(Kind.PAUSE))])
    page, frames, responses = new_page(user=player.user, service_workers="block"), [], []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.on("response", lambda response: responses.append(response))
    page.goto("/")
    page.get_by_role("button", name="Resume").first.click()
    for x, y, button in [(0, 4, "right"), (0, 4, "left"), (1, 1, "left"), (0, 2, "right")]:
        settled(page)
        click(page, x, y, button)
    part(page, "hint").click()
    settled(page)
    expect(page.locator('.board [data-state="F"]')).to_have_count(2)
    pages = [described(r) for r in responses if r.request.resource_type != "other"]
    for path in ("/", "/players/ada/", f"/watch/{game.pk}/", f"/games/{game.pk}/result/"):
        pages.append(described(page.request.get(path)))
    messages = [message for frame in frames if (message := json.loads(frame))["type"] != "pong"]
    page.close()
    return sorted(pages, key=str), [{k: m[k] for k in m.keys() - IDS_AND_TIMES} for m in messages]


def test_games_that_differ_only_in_closed_cells_look_the_same_to_a_browser(new_page):
    ada = make_player("ada")
    (pages, messages), (other_pages, other_messages) = (received(new_page, ada, t) for t in TWINS)
    assert any(message.get("kind") == "hint" for message in messages)
    assert messages == other_messages
    assert {"/", "/players/ada/"} <= {path for path, *_ in pages}
    for one, other in zip(pages, other_pages, strict=True):
        assert one[:3] == other[:3]
        assert one[3].splitlines() == other[3].splitlines()
