"""Long games and large boards, which take long to replay."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from games.engine.log import Entry, Kind
from replays.views.replay import LONG_LOG, LONG_REPLAYS_A_MINUTE
from tests.games.support import SMALL, end, lose, make_player, start, win

pytestmark = pytest.mark.either_database


def test_a_long_games_page_and_file_share_a_low_limit(client, db):
    ada = make_player("ada")
    marks = [Entry(kind, 0, 3, 1) for kind in (Kind.BEACON, Kind.CLEAR)] * (LONG_LOG // 2)
    long = end(start(ada, SMALL), [*marks, Entry(Kind.RESIGN, at=2)]).get_absolute_url()
    for _ in range(LONG_REPLAYS_A_MINUTE):
        assert client.get(f"{long}replay.evf").status_code == 200
    assert [client.get(url).status_code for url in (long, f"{long}replay.evf")] == [429, 429]
    assert client.get(f"{win(start(ada)).get_absolute_url()}replay.evf").status_code == 200


def test_odds_of_a_large_board_that_take_long_delay_no_ordinary_replay(make_site):
    site, ada = make_site(), make_player("ada")
    large = lose(start(ada, "." * 50 + ("\n" + ".*" * 25) * 49)).get_absolute_url()
    ordinary = win(start(ada)).get_absolute_url()
    assert site.get(f"{large}odds/1/").status == 200
    [solver] = site.helper_pids("large-reviews")
    os.kill(solver, signal.SIGSTOP)
    with ThreadPoolExecutor(8) as hog:
        try:
            asked = [hog.submit(site.get, f"{large}odds/1/") for _ in range(8)]
            assert site.get(ordinary).status == 200
            assert not all(answer.done() for answer in asked)
        finally:
            with suppress(ProcessLookupError):  # On a slow machine, its worker has ended it.
                os.kill(solver, signal.SIGKILL)
    assert {answer.result().status for answer in asked} == {200}
