"""Which day the Daily's page shows, once the day of its game is over."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from accounts.visitors import GUEST_COOKIE, Visitor, ensure_player, sign_guest_key
from games import days
from games.engine import LEVELS
from games.modes.daily import deal_daily
from games.services import start_game
from tests.games.support import make_player, start, win
from tests.stats.support import ago, start_daily, stored_daily

pytestmark = pytest.mark.django_db


@pytest.fixture
def at(monkeypatch):
    """Set the time, in minutes after the coming midnight."""
    midnight = days.day_ends(days.today())

    def set_time(minutes):
        moment = midnight + timedelta(minutes=minutes)
        monkeypatch.setattr(timezone, "now", lambda: moment)
        return moment

    return set_time


def shown(client, query=""):
    page = client.get(f"/daily/?{query}").context
    return page["day"], page["choice"].board.day, page["config"]["game"]


def test_a_named_game_keeps_the_page_on_its_day_until_half_an_hour_after_its_end(client, ada, at):
    at(-1)
    day, game = days.today(), start_daily(ada, level="medium")
    named = f"game={game.pk}"
    at(2)
    assert shown(client, "level=medium") == (days.today(), days.today(), None)
    assert shown(client, named) == (day, day, str(game.pk))
    assert client.get(f"/daily/?{named}").context["level"].key == "medium"

    win(game, ms=4 * 60_000)
    moves_at = at(33)
    at(32)
    assert shown(client, named) == (day, day, str(game.pk))
    assert shown(client, f"{named}&date={day}") == (day, day, str(game.pk))
    assert shown(client, f"{named}&date={ago(2)}") == (ago(2), ago(2), None)
    assert client.get(f"/daily/?{named}").context["changes_at"] == moves_at
    at(33)
    assert shown(client, named) == (days.today(), days.today(), None)


def test_only_ones_own_daily_game_can_be_named(client, ada):
    others, classic = start_daily(make_player("Bo"), ago(1)), start(ada)
    for game_id in (others.pk, classic.pk, uuid4()):
        assert shown(client, f"game={game_id}") == (days.today(), days.today(), None)
    refused = client.get("/daily/?game=soon")
    assert (refused.status_code, "game must be a UUID" in refused.text) == (400, True)


def test_a_guests_practice_stays_when_a_newer_board_closes(client, at):
    closes = at(30)
    at(10)
    guest, day = ensure_player(Visitor(None, "abc")), stored_daily(ago(2)).date
    client.cookies[GUEST_COOKIE] = sign_guest_key("abc")
    game = start_game(player=guest, deal=deal_daily(guest, day, LEVELS["easy"]))
    assert client.get("/daily/").context["changes_at"] == closes
    at(31)
    assert shown(client) == (ago(1), days.today(), None)
    assert shown(client, f"game={game.pk}") == (day, days.today(), str(game.pk))


def test_nobody_is_playing_once_the_ranking_has_closed(client, ada, at):
    at(-1)
    path = f"/daily/?date={start_daily(ada).daily.date}"
    at(29)
    assert client.get(path).text.count(">Playing<") == 2
    at(30)
    page = client.get(path).text
    assert ">Playing<" not in page
    assert all(text in page for text in (">Did not finish<", ">Unfinished<"))


def test_a_best_time_of_a_day_that_has_ended_is_not_called_todays(client, ada, at):
    at(-3)
    day = days.today()
    game = win(start(ada))
    ada.placings.exclude(board__contains=".today.").delete()
    assert "1st of 1 today" in client.get(f"/games/{game.pk}/result/").text
    at(1)
    assert f'date={day}">1st of 1 that day' in client.get(f"/games/{game.pk}/result/").text
