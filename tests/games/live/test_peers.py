"""What goes through Redis."""

import signal
import time

import pytest
import redis

from tests.games.support import SMALL, make_player, playing, start
from tests.support.waiting import wait_until

pytestmark = pytest.mark.either_database


def test_a_move_is_published_only_while_another_worker_follows_its_game(make_site, redis_server):
    one, two = make_site(redis=redis_server), make_site(redis=redis_server)
    ada = make_player("ada")
    game = start(ada, SMALL)
    with redis.Redis.from_url(redis_server.url) as client, playing(one, ada) as tab:
        spy = client.pubsub(ignore_subscribe_messages=True)
        spy.psubscribe("*game.*")

        def published_of_ten_moves():
            for mark in ("beacon", "none") * 5:
                tab.move("mark", 0, 3, to=mark)
            heard = [spy.get_message(timeout=0.02) for _ in range(30)]
            return sum(b"entry" in message["data"] for message in heard if message)

        tab.join(game)
        with playing(one) as beside:
            beside.watch(game)
            assert published_of_ten_moves() == 0
            beside.until(n=tab.n)
        with playing(two) as elsewhere:
            elsewhere.watch(game)
            wait_until(lambda: published_of_ten_moves() == 10)
            elsewhere.until(n=tab.n)
            assert elsewhere.view == tab.view
        wait_until(lambda: published_of_ten_moves() == 0)
        spy.close()


def test_an_absent_redis_is_logged_once_and_without_a_traceback(make_site, redis_server):
    site = make_site(redis=redis_server)
    with playing(site) as tab:
        tab.start(level="easy", x=4, y=4)
        redis_server.stop(signal.SIGKILL)
        wait_until(lambda: "core.broadcast" in site.log)
        time.sleep(3)  # It is tried again every second.
    assert site.log.count("core.broadcast") == 1
    assert "Traceback" not in site.log
