from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from unittest.mock import patch

import pytest

from core import jobs
from core.db.connections import releasing_connection
from core.refusals import Refusal
from games import days, engine, services
from games.engine import LEVELS
from games.models import DailyBoard, Game
from games.modes.daily import daily_board, deal_daily
from games.visibility import Sight, sight
from tests.games.support import SMALL, lose, make_player, playing, start, win

EASY = LEVELS["easy"]
DAY = date(2027, 1, 31)


def at(day, hour, minute):
    return patch(
        "django.utils.timezone.now",
        return_value=datetime(day.year, day.month, day.day, hour, minute, tzinfo=UTC),
    )


def attempt(player, day=None):
    return services.start_game(player=player, deal=deal_daily(player, day or days.today(), EASY))


@pytest.mark.parametrize("level", LEVELS.values(), ids=LEVELS)
def test_the_board_needs_no_guess_from_its_centre_and_has_enough_3bv(db, level):
    board = daily_board(days.today(), level).board
    game = engine.Game(board)
    game.open(level.width // 2, level.height // 2)
    while game.status == "playing":
        safe = engine.analyse(game.view(), level.mines).safe
        assert safe
        for cell in safe:
            game.open(*cell)
    assert game.status == "won"
    assert board.three_bv >= level.least_three_bv


def test_the_board_cannot_be_derived_from_the_date(db):
    first = daily_board(days.today(), EASY).board
    DailyBoard.objects.all().delete()
    assert daily_board(days.today(), EASY).board != first


def test_first_visitors_at_once_get_the_same_board(transactional_db):
    with ThreadPoolExecutor(4) as pool:
        visits = [
            pool.submit(releasing_connection, daily_board, days.today(), EASY) for _ in range(4)
        ]
    stored = DailyBoard.objects.get(date=days.today())
    assert {visit.result().board for visit in visits} == {stored.board}


def test_two_tabs_get_one_first_attempt(site):
    ada = make_player("ada")
    with playing(site, ada) as one, playing(site, ada) as two, ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda tab: tab.start(mode="daily", level="easy"), (one, two)))
    error, snapshot = sorted(answers, key=lambda answer: answer["type"])
    assert (error["code"], error["running"]) == ("already_running", snapshot["game"])
    assert snapshot["could_rank"]
    assert [(game.attempt, game.status) for game in Game.objects.all()] == [(1, "playing")]


def test_the_same_field_of_todays_daily_is_another_attempt_that_cannot_rank(site):
    ada = make_player("ada")
    with playing(site, ada) as tab:
        snapshot = tab.start(mode="practice", source=str(lose(attempt(ada)).pk))
    assert (snapshot["mode"], snapshot["could_rank"], tab.stored.attempt) == ("daily", False, 2)


def test_a_guest_gets_the_latest_closed_board_but_not_todays(site):
    with playing(site) as guest:
        assert "account" in guest.start(mode="daily", level="easy")["message"]
        closed = str(days.latest_closed_day())
        assert guest.start(mode="daily", level="easy", date=closed)["practice"]
        assert guest.stored.attempt == 0


@pytest.mark.parametrize("distance", [1, -400])
def test_no_board_is_made_for_tomorrow_or_the_distant_past(db, distance):
    with pytest.raises(Refusal, match="no Daily"):
        attempt(make_player("ada"), days.today() + timedelta(days=distance))
    assert not DailyBoard.objects.exists()


def test_tomorrows_boards_are_laid_ahead_and_nobody_gets_them_before_their_day(site, admin_client):
    tomorrow = days.today() + days.ONE_DAY
    jobs.registry["lay-dailies"].work()
    assert DailyBoard.objects.filter(date=tomorrow).count() == len(LEVELS)
    with playing(site, make_player("ada")) as tab:
        assert tab.start(mode="daily", level="easy", date=str(tomorrow))["code"] == "not_found"
    laid = DailyBoard.objects.filter(date=tomorrow).first()
    assert admin_client.get(f"/admin/games/dailyboard/{laid.pk}/change/").status_code != 200


def test_opening_a_daily_forfeits_nothing(db):
    ada = make_player("ada")
    start(ada, SMALL)
    attempt(ada)
    attempt(ada, days.latest_closed_day())
    services.start_game(player=ada, deal=deal_daily(ada, days.today(), LEVELS["medium"]))
    assert [game.status for game in Game.objects.all()] == ["playing"] * 4


def test_yesterdays_board_opens_for_practice_only_when_its_ranking_has_closed(db):
    ada = make_player("ada")
    with at(DAY + days.ONE_DAY, 0, 29):
        assert days.latest_closed_day() == DAY - days.ONE_DAY
        with pytest.raises(Refusal, match="ranking has closed"):
            attempt(ada, DAY)
    with at(DAY + days.ONE_DAY, 0, 30):
        assert days.latest_closed_day() == DAY
        assert attempt(ada, DAY).practice


def test_others_games_are_secret_until_my_first_attempt_ends_or_the_ranking_closes(db):
    ada, bo = make_player("ada"), make_player("bo")
    moderator = make_player("mo", is_staff=True, is_superuser=True)
    with at(DAY, 12, 0):
        game = win(attempt(ada))
        copy = start(ada, SMALL, mode="practice", slot="practice", daily=game.daily)
        for viewer in (None, bo, moderator):
            assert sight(viewer, game) is sight(viewer, copy) is Sight.NOTHING
        mine = attempt(bo)
        assert (sight(bo, game), sight(bo, mine)) == (Sight.NOTHING, Sight.FIELD)
        lose(mine)
        assert sight(bo, game) is Sight.EVERYTHING
    with at(DAY + days.ONE_DAY, 0, 29):
        assert sight(None, game) is Sight.NOTHING
    with at(DAY + days.ONE_DAY, 0, 30):
        assert sight(None, game) is Sight.EVERYTHING


def test_the_socket_keeps_the_spoiler_rule(site):
    ada = make_player("ada")
    finished = win(attempt(ada))
    with playing(site, make_player("bo")) as bo:
        assert bo.watch(finished)["code"] == "forbidden"
        assert bo.watch(attempt(ada))["code"] == "forbidden"
        assert bo.start(mode="practice", source=str(finished.pk))["code"] == "forbidden"


def test_the_day_follows_the_sites_time_zone_through_a_change_of_summer_time(settings):
    settings.TIME_ZONE = "Europe/Berlin"
    short_day = date(2027, 3, 28)
    assert days.day_of(datetime(2027, 3, 27, 23, 30, tzinfo=UTC)) == short_day
    assert days.day_ends(short_day) - days.day_starts(short_day) == timedelta(hours=23)
    assert days.ranking_closes(short_day) == datetime(2027, 3, 28, 22, 30, tzinfo=UTC)
