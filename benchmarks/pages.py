"""Time leaderboards, profiles and histories on sites of 100,000 and of 1,000,000 games.

Both sites are databases of one throwaway PostgreSQL. They take turns, so that other work on the
machine slows both alike. A page is timed through Django's whole stack, without the network, and
its best time counts, since other work only ever adds to it.
"""

import argparse
import json
import os
import re
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django

from ops.launcher import data, schema
from ops.launcher.postgres import installations

GAMES_A_PLAYER = 20
ROUNDS = 10
VISITS = 4
TARGET = 2.0

Pages = dict[str, str]


@contextmanager
def scratch_site() -> Iterator[None]:
    """Set Django up on a PostgreSQL that is thrown away afterwards."""
    if not installations():
        sys.exit("This benchmark needs PostgreSQL's programs, and none were found.")
    with tempfile.TemporaryDirectory(prefix="beaconfield-pages-") as directory:
        Path(directory).chmod(0o755)  # PostgreSQL does not run as root.
        os.environ.update(BEACONFIELD_DATA=directory, BEACONFIELD_TIME_ZONE="UTC")
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", DATABASE_URL="", REDIS_URL="")
        with data.opened(workers=1):
            django.setup()
            yield


def use(database: str) -> None:
    from django.db import connection

    schema.disconnect()
    connection.settings_dict["NAME"] = database


def signed_in(user: Any) -> Any:
    from django.test import Client

    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    return client


def build(database: str, games: int) -> tuple[Any, Pages]:
    """Fill a database, and return a client signed in as its slowest regular, with their pages."""
    from django.db import connection

    from accounts.models import Player
    from games.days import ONE_DAY, today
    from moderation.dashboard import totals
    from stats.leaderboards import bands, keys
    from stats.leaderboards.queries import PAGE_SIZE, place_of
    from stats.models import UNRANKED
    from stats.profiles import history_views
    from stats.recording import store

    history_views.WHOLE_READS_A_MINUTE = sys.maxsize  # One viewer asks far faster than a person.
    use(database)
    schema.migrate()
    script = Path(__file__).with_suffix(".sql").read_text()
    with connection.cursor() as cursor:
        cursor.execute("SET session_replication_role = replica")  # No check of each foreign key.
        cursor.execute(script.format(players=games // GAMES_A_PLAYER, unranked=UNRANKED))
        cursor.execute("RESET session_replication_role")
        store.rebuild(player_id=1)
        bands.recount()
        cursor.execute("VACUUM ANALYZE")
    totals.store_open_days()  # As its job does every minute.
    player = Player.objects.get(pk=1)
    client = signed_in(player.user)
    row, _ = place_of(keys.times("easy", "classic", keys.Period.ALL, today()), 1)
    assert row is not None
    old_game = player.games.order_by("started_at")[100]
    return client, {
        "best times, top, own row far down": "/leaderboards/times/",
        "best times, the page far down": f"/leaderboards/times/?page={row.position // PAGE_SIZE}",
        "best times, followed players": "/leaderboards/times/?among=following",
        "best times, NF": "/leaderboards/times/?nf=1",
        "3BV/s": "/leaderboards/speed/",
        "efficiency": "/leaderboards/efficiency/",
        "win streaks": "/leaderboards/win-streaks/",
        "mastery": "/leaderboards/mastery/",
        "mastery, a page far down": f"/leaderboards/mastery/?page={row.position // PAGE_SIZE // 2}",
        "Daily table": "/leaderboards/daily/",
        "Daily table, closed": f"/leaderboards/daily/?date={today() - 2 * ONE_DAY}",
        "Daily page": "/daily/",
        "Daily archive": "/leaderboards/daily/archive/",
        "streaks": "/leaderboards/streaks/",
        "stars": "/leaderboards/stars/",
        "profile": "/players/player1/",
        "history": "/players/player1/games/",
        "history, filtered, old page": f"/players/player1/games/?outcome=won&before={old_game.pk}",
        "history by 3BV/s": "/players/player1/games/?sort=speed",
        "history by time, a later page": f"/players/player1/games/?sort=time&before={old_game.pk}",
        "record steps": "/players/player1/records/",
        "tonight": "/statistics/tonight/",
    }


def administrator() -> Any:
    """Return a client of their own, so that no other page is timed with staff's header."""
    from accounts.models import User

    User.objects.filter(pk=2).update(is_staff=True, is_superuser=True)
    return signed_in(User.objects.get(pk=2))


def visit(client: Any, path: str) -> float:
    began = time.perf_counter()
    response = client.get(path)
    elapsed = time.perf_counter() - began
    if response.status_code != 200 or not re.search("<tr|<dd", response.text):
        sys.exit(f"{path} answered {response.status_code}, or had no rows.")
    return 1000 * elapsed


def measure(small: int, large: int) -> dict[str, Any]:
    from django.db import connection

    sizes = {"small": small, "large": large}
    with connection.cursor() as cursor:
        for database in sizes:
            cursor.execute(f"CREATE DATABASE {database}")
    sites = {}
    for database, games in sizes.items():
        print(f"Making a site of {games:,} games…", file=sys.stderr)
        client, pages = build(database, games)
        sites[database] = {name: (client, path) for name, path in pages.items()}
        sites[database]["admin's index"] = administrator(), "/admin/"
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(ROUNDS):
        for database, visits in sites.items():
            use(database)
            for name, (client, path) in visits.items():
                times[name][database] += [visit(client, path) for _ in range(VISITS + 1)][1:]
    schema.disconnect()
    results = {}
    for name, by_size in times.items():
        before, after = (min(by_size[database]) for database in sizes)
        results[name] = {"small_ms": before, "large_ms": after, "ratio": after / before}
    return {
        "growth_ratio": max(result["ratio"] for result in results.values()),
        "games": [small, large],
        "players": [small // GAMES_A_PLAYER, large // GAMES_A_PLAYER],
        "load_average": os.getloadavg()[0],
        "pages": results,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench pages", description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--games", type=int, default=1_000_000, help="in the larger site")
    options = parser.parse_args()
    if options.games < 25_000:
        parser.error("--games must be at least 25000.")
    with scratch_site():
        figures = measure(options.games // 10, options.games)
    if options.json:
        print(json.dumps(figures, indent=2))
        return
    print(f"{'Best ms, by games':36}", *(f"{games:>10,}" for games in figures["games"]), " Ratio")
    for name, page in figures["pages"].items():
        print(f"{name:36} {page['small_ms']:10.1f} {page['large_ms']:10.1f} {page['ratio']:6.2f}")
    print(f"The worst page takes {figures['growth_ratio']:.2f}× as long; the target is {TARGET}×.")


if __name__ == "__main__":
    main()
