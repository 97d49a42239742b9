"""What leads to the next board: the front page's card, the result and a shared link."""

import re
import struct
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.templatetags.static import static

from games.engine.log import Entry, Kind
from games.models import Move, Standing
from stats.daily.progress import today_of
from stats.services import set_standing, set_voided
from tests.games.support import lose, start, win
from tests.stats.support import ago, start_daily, start_platform

pytestmark = pytest.mark.django_db


def words(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


def result(client, game):
    return client.get(f"/games/{game.pk}/result/")


def test_the_front_page_shows_the_streak_and_each_of_todays_boards(client, ada):
    assert "Win any board to start a streak" in words(client.get("/"))
    win(start_daily(ada, ago(1)))
    lose(start_daily(ada))
    start_daily(ada, level="hard")
    boards = "Easy Not won yet Medium Not played Hard Playing"
    assert f"1-day streak Win today to keep it. {boards}" in words(client.get("/"))
    game = win(start_daily(ada))
    for path in ("/", "/daily/card/"):
        assert "2-day streak Easy ✓ Won Medium" in words(client.get(path))
    set_standing(game=game, standing=Standing.DISQUALIFIED)
    assert not today_of(ada).boards[0].won


def test_a_guests_front_page_loads_nothing_for_the_card(client):
    page = client.get("/").text
    assert "One board for everybody" in page
    assert "day-change" not in page


def test_a_result_leads_to_a_board_that_can_rank_then_to_one_not_yet_won(client, ada):
    def leads_to(game):
        link = re.search(r'href="/daily/\?level=(\w+)" data-next-board', result(client, game).text)
        return link and link[1]

    assert leads_to(win(start_daily(ada, ago(1), level="medium"))) == "easy"
    medium = win(start_daily(ada, level="medium"))
    assert leads_to(medium) == "hard"
    lose(start_daily(ada, level="hard"))
    assert leads_to(medium) == "easy"
    assert leads_to(win(start_daily(ada))) == "hard"
    assert leads_to(win(start_daily(ada, level="hard"))) is None
    assert "won all three" in result(client, medium).text


def test_only_a_win_that_can_rank_has_a_leaderboard_time(client, ada):
    def paused(game, **how):
        for number, entry in enumerate([Entry(Kind.PAUSE), Entry(Kind.RESUME, at=1)], 2):
            Move.objects.create(game=game, number=number, **entry._asdict())
        return win(game, **how)

    def has_one(game):
        assert game.ranked_ms != game.time_ms
        return "Leaderboard time" in result(client, game).text

    first = paused(start_daily(ada))
    assert has_one(first)
    assert has_one(paused(start(ada)))
    assert not has_one(paused(start(ada), hinted=True))
    assert not has_one(paused(start(ada, practice=True)))
    assert not has_one(paused(start_platform(ada, 1)))
    assert not has_one(retry := paused(start_daily(ada)))
    assert "Cleared in 0:29.999" in result(client, retry).context["share"]
    set_voided(daily=first.daily, voided=True)
    assert not has_one(first)


def test_a_shared_link_unfurls_for_a_crawler(client, settings):
    settings.SITE_URL = "https://mines.example"
    page = client.get("/daily/?level=hard").text
    tags = re.findall(r'property="og:([\w:]+)"\s+content="(.*?)"', page)
    preview = dict(tags)
    assert len(preview) == len(tags)
    assert preview["title"] == "Hard Minesweeper Daily"
    assert preview["url"] == "https://mines.example/daily/?level=hard"
    assert preview["image"] == f"https://mines.example{static('stats/link-preview.png')}"
    picture = Path(finders.find("stats/link-preview.png")).read_bytes()
    assert struct.unpack(">II", picture[16:24]) == (1200, 630)
