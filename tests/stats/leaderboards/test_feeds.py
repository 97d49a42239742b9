import asyncio
import json
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from core import broadcast
from core.realtime.feeds import LEAST_GAP_SECONDS
from games import days
from stats.leaderboards import feeds
from stats.leaderboards.filters import Choice
from stats.leaderboards.keys import topic_of
from tests.games.support import make_player, playing, win
from tests.stats.support import start_daily, todays_daily
from tests.support.sites import session_cookies


@contextmanager
def following(site, player=None, **options):
    cookies = session_cookies(player.user) if player else {}
    with site.connect("/ws/leaderboard/", cookies=cookies) as socket:
        socket.send(json.dumps({"type": "follow", "board": "daily", **options}))
        yield lambda: json.loads(socket.recv(timeout=30))


def test_one_query_and_one_render_serve_every_viewer_their_own_row(
    db, django_assert_num_queries, monkeypatch
):
    players = [make_player(f"Player {n}") for n in range(30)]
    for n, player in enumerate(players):
        win(start_daily(player), ms=9000 + n)
    renders, render = [], feeds.render_to_string
    monkeypatch.setattr(feeds, "render_to_string", lambda *a: renders.append(a) or render(*a))
    key, viewers = (Choice(todays_daily()), None), frozenset(player.pk for player in players)

    with django_assert_num_queries(1):
        picture = feeds.draw(key, viewers, None)
    feeds.draw(key, viewers, picture.digest)

    assert len(renders) == 1
    last = {"game": str(players[-1].games.get().pk), "rank": 30, "total": 30, "outcome": "won"}
    assert picture.places[players[-1].pk] == last
    assert picture.html.count("<tr data-player") == 25
    assert list(picture.own_html) == [player.pk for player in players[25:]]
    assert all(text in picture.own_html[players[-1].pk] for text in (">30<", "Player 29"))


def test_a_feed_is_drawn_again_when_the_day_changes(db, monkeypatch):
    key = (Choice(todays_daily()), None)
    before, tomorrow = feeds.draw(key, frozenset(), None), days.today() + days.ONE_DAY
    monkeypatch.setattr(days, "today", lambda: tomorrow)
    after = feeds.draw(key, frozenset(), before.digest)
    assert after.today == str(tomorrow)
    assert "Nobody played this one" in after.html


@pytest.mark.postgres
def test_followers_are_told_while_the_rows_cannot_be_read(site):
    with following(site) as read:
        assert read()["type"] == "standings"
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("LOCK TABLE stats_placing")
            with following(site):  # A newcomer prompts the feed.
                assert read() == {"type": "delayed"}
        assert read()["type"] == "standings"


async def test_a_burst_of_changes_shares_one_refresh(monkeypatch):
    refreshed = asyncio.Queue()

    async def refresh(feed):
        refreshed.put_nowait(feed)

    monkeypatch.setattr(feeds.LeaderboardFeed, "_refresh", refresh)
    key = (Choice(todays_daily()), None)
    feed = feeds.feeds[key] = feeds.LeaderboardFeed(key)
    for _ in range(100):
        broadcast._deliver(topic_of(todays_daily().key), {"player": 1})
    await refreshed.get()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(refreshed.get(), 3 * LEAST_GAP_SECONDS)
    feed.remove(None)
    assert not feeds.feeds


@pytest.mark.either_database
def test_a_finish_on_one_worker_reaches_pages_on_another(make_site, redis_server):
    here, there = make_site(redis=redis_server), make_site(redis=redis_server)
    ada = make_player("Ada")
    with following(there) as anyone, following(there, ada, among="following") as own:
        assert "Nobody is on this board" in anyone()["html"]
        assert own()["player"] == ada.pk
        with playing(here, ada) as client:
            client.start(mode="daily", level="easy")
            assert "Playing" in anyone()["html"]
            client.win()
        assert "medal-1" in anyone()["html"]
        assert "Ada" in own()["html"]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"board": "fame"}, "malformed"),
        ({"level": ["easy"]}, "malformed"),
        ({"page": 1.5}, "malformed"),
        ({"date": "2999-01-01"}, "not_found"),
        ({"among": "6f1c2a9e-3b7d-4c58-9a10-2d4e5f6a7b8c"}, "not_found"),
    ],
)
def test_a_board_that_cannot_be_followed_gets_an_error(site, options, code):
    with following(site, make_player("Ada"), **options) as read:
        assert read()["code"] == code
