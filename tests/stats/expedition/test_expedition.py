import pytest

from core.refusals import Refusal
from games.engine import PLATFORMS
from stats.expedition.platforms import stair_of
from tests.games.support import lose, make_player, playing, win
from tests.stats.support import start_platform


def test_the_server_enforces_the_locks(site):
    ada = make_player("Ada")
    with playing(site, ada) as client:
        refused = client.start(mode="expedition", platform=2, x=4, y=4)
        assert refused["message"] == "Platform 2 is locked. Win platform 1 first."
        assert client.start(mode="expedition", platform=13, x=4, y=4)["code"] == "out_of_range"
        win(start_platform(ada, 1), hinted=True)
        dealt = client.start(mode="expedition", platform=2, x=4, y=4)
    assert (dealt["width"], dealt["height"], dealt["mines"]) == PLATFORMS[1]
    assert dealt["style"] == "no-guess"


def test_a_loss_unlocks_nothing(db):
    ada = make_player("Ada")
    lose(start_platform(ada, 1))
    with pytest.raises(Refusal, match="locked"):
        start_platform(ada, 2)


def test_a_hinted_time_gives_way_to_any_clean_one_and_nothing_is_taken_back(db):
    ada = make_player("Ada")
    for ms, hinted, best in (
        (5000, True, (5000, False)),
        (4000, True, (4000, False)),
        (9000, False, (9000, True)),
        (1000, True, (9000, True)),
        (9500, False, (9000, True)),
        (8000, False, (8000, True)),
    ):
        win(start_platform(ada, 1), ms=ms, hinted=hinted)
        lose(start_platform(ada, 1))
        first, second, third, *_ = stair_of(ada)
        assert (first.best.best_ms, first.best.star) == best
        assert (second.locked, third.locked) == (False, True)
    assert not ada.totals.exists()
