"""The system clock is stepped under a running site, by libfaketime."""

import time
import uuid
from datetime import timedelta
from pathlib import Path

import pytest
from django.db.models import F
from django.utils import timezone

from core.models import Job
from games.models import Game
from tests.games.support import SMALL, make_player, playing, start
from tests.rooms.support import count_down, make_players, make_room
from tests.support.sites import missing
from tests.support.waiting import wait_until

HOUR = 3600
THOUGHT_MS = 300


@pytest.fixture
def stepped_site(make_site, tmp_path):
    """A site, and a function that sets how many seconds its clock is ahead."""
    library = next(Path("/usr/lib").glob("**/faketime/libfaketimeMT.so.1"), None)
    if library is None:
        missing("libfaketime was not found")
    offset = tmp_path / "offset"

    def step(seconds):
        (draft := tmp_path / "draft").write_text(f"{seconds:+}\n")
        draft.replace(offset)

    step(0)
    env = {
        "LD_PRELOAD": str(library),
        "FAKETIME_TIMESTAMP_FILE": str(offset),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    return make_site(env=env), step


def assert_jobs_run(ahead):
    def due_at():
        return Job.objects.filter(name="rooms.advance_races").values_list("due_at").first()

    seen = {wait_until(due_at)}
    wait_until(lambda: seen.add(due_at()) or len(seen) > 4)
    assert abs((due_at()[0] - timezone.now()).total_seconds() - ahead) < HOUR / 2


@pytest.mark.parametrize("seconds", [-HOUR, HOUR], ids=["back", "forward"])
def test_a_step_changes_no_time_ends_no_race_and_stalls_no_job(stepped_site, seconds):
    site, step = stepped_site
    ada, bob, cy, dan = make_players("ada", "bob", "cy", "dan")
    began = time.monotonic()
    race = count_down(make_room(cy, dan))
    with playing(site, ada) as stays, playing(site, bob) as leaves:
        for tab in (stays, leaves):
            tab.start(level="easy", style="no-guess", x=4, y=4)
        started = time.monotonic()
        leaves.socket.close()
        step(seconds)
        assert_jobs_run(ahead=seconds)
        with playing(site, bob) as returns, playing(site, cy) as racer:
            returns.join(leaves.game)
            game = race.entrants.get(player=cy).game
            wait_until(lambda: racer.join(game)["type"] == "snapshot" or time.sleep(0.3))
            least_ms = (time.monotonic() - started) * 1000
            ends = [tab.win()["end"] for tab in (stays, returns, racer)]
    most_ms = (time.monotonic() - began) * 1000
    assert all(least_ms - 1 <= end["ranked_ms"] <= most_ms for end in ends[:2])
    entrant = race.entrants.get(player=cy)
    assert (entrant.finish, 0 < entrant.time_ms <= most_ms) == ("cleared", True)


@pytest.mark.parametrize("boot_id", [uuid.uuid4(), None], ids=["another boot", "an older version"])
def test_a_game_from_before_a_reboot_goes_on_from_the_last_that_it_saw(site, boot_id):
    ada = make_player("ada")
    game = start(ada, SMALL, started_at=timezone.now() + timedelta(hours=1))
    Game.objects.update(boot_id=boot_id, seen_at=F("started_at") + timedelta(seconds=20))
    with playing(site, ada) as tab:
        tab.join(game)
        time.sleep(THOUGHT_MS / 1000)
    with playing(site, ada) as tab:
        tab.join(game)
        assert 20_000 + THOUGHT_MS <= tab.win()["end"]["ranked_ms"] < HOUR * 1000
