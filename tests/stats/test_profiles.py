import pytest

from stats.formatting import clock
from tests.games.support import SMALL, lose, start, win
from tests.stats.support import start_daily


@pytest.mark.parametrize(
    ("ms", "written"),
    [
        (9_210, "0:09.210"),
        (3_599_999, "59:59.999"),
        (3_600_000, "1:00:00.000"),
        (93_729_210, "26:02:09.210"),
    ],
)
def test_a_time_over_an_hour_shows_hours(ms, written):
    assert clock(ms) == written


@pytest.mark.django_db
def test_the_practice_filter_finds_every_game_that_is_labelled_practice(client, ada):
    def history(query=""):
        return client.get(f"/players/Ada/games/{query}").context["history"].lines

    lose(start_daily(ada))
    win(start_daily(ada))
    win(start(ada))
    win(start(ada, SMALL, mode="practice", practice=True))

    labelled = [line.game for line in history() if "practice" in line.notes]
    assert [game.mode for game in labelled] == ["practice", "daily"]
    assert [line.game for line in history("?mode=practice")] == labelled
    profile = client.get("/players/Ada/")
    assert profile.context["started"] == 2
    assert "leave out practice, Daily retries" in profile.text
