"""Time admin's lists on a site of 1,000,000 games, beside Django's stock list of the same games.

A page is timed through Django's whole stack, without the network, on a throwaway PostgreSQL.
"""

import argparse
import json
import os
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks import pages

VISITS = 5


def addresses() -> dict[str, str]:
    from games.days import today
    from games.models import Game

    games, results = "/admin/games/game/", "/admin/moderation/dailyresult/"
    return {
        "games": games,
        "games, page 100": f"{games}?p=100",
        "games, held": f"{games}?standing=held",
        "games, Hard wins": f"{games}?level=hard&outcome=won",
        "games, by name": f"{games}?q=player1",
        "games, by the start of a name": f"{games}?q=playe",
        "games, by the start of an id": f"{games}?q={Game.objects.all()[0].pk.hex[:8]}",
        "games, by date": f"{games}?q={today()}",
        "games, filters that match none": f"{games}?level=hard&mode=expedition",
        "Daily results": results,
        "Daily results, one day by time": f"{results}?q={today()}",
        "users, by name": "/admin/accounts/user/?q=player12",
        "a player's page": "/admin/accounts/user/1/change/",
        "queue": "/admin/moderation/case/",
        "audit log": "/admin/moderation/auditrecord/",
        "audit log, by name": "/admin/moderation/auditrecord/?q=player1",
    }


def cpu_seconds() -> float:
    """Count this process and, on Linux, the database's process that serves it."""
    from django.db import connection

    backend = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
    nanoseconds = int(backend.read_text().split()[0]) if backend.exists() else 0
    return time.process_time() + nanoseconds / 1e9


def median_ms(visit: Any) -> dict[str, float]:
    walls, cpus = [], []
    for _ in range(VISITS + 1):
        wall, cpu = time.perf_counter(), cpu_seconds()
        response = visit()
        walls.append(time.perf_counter() - wall)
        cpus.append(cpu_seconds() - cpu)
        if response.status_code != 200:
            sys.exit(f"A page answered {response.status_code}.")
    clocks = {"cpu": cpus, "wall": walls}
    return {name: round(1000 * statistics.median(times[1:]), 1) for name, times in clocks.items()}


def stock_pages(user: Any) -> dict[str, dict[str, float]]:
    """What `ModelAdmin` does unaided: full counts, and a search inside every name."""
    from django.contrib import admin
    from django.test import RequestFactory

    from games.models import Game

    class Stock(admin.ModelAdmin[Game]):
        list_display = ("id", "player", "status", "ranked_ms", "standing", "started_at")
        list_select_related = ("player__user",)
        search_fields = ("player__user__username",)
        ordering = ("-started_at",)
        list_per_page = 50

    def visit(query: dict[str, str]) -> Any:
        request = RequestFactory().get("/admin/games/game/", query)
        request.user = user
        return Stock(Game, admin.site).changelist_view(request).render()  # type: ignore[attr-defined]

    return {
        "games": median_ms(lambda: visit({})),
        "games, by name": median_ms(lambda: visit({"q": "player1"})),
    }


def measure(games: int) -> dict[str, Any]:
    from django.contrib.auth.models import Group
    from django.db import connection

    from accounts.models import User
    from moderation.permissions import MODERATORS
    from ops.launcher import schema

    with connection.cursor() as cursor:
        cursor.execute("CREATE DATABASE site")
    print(f"Making a site of {games:,} games…", file=sys.stderr)
    client, _ = pages.build("site", games)
    with connection.cursor() as cursor:
        cursor.execute(Path(__file__).with_suffix(".sql").read_text())
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("SET max_parallel_workers_per_gather = 0")  # Their time would go uncounted.
    User.objects.filter(pk=1).update(is_staff=True)
    moderator = User.objects.get(pk=1)
    moderator.groups.add(Group.objects.get(name=MODERATORS))
    timed = {name: median_ms(lambda p=path: client.get(p)) for name, path in addresses().items()}
    stock = stock_pages(moderator)
    schema.disconnect()
    return {"games": games, "load_average": os.getloadavg()[0], "ms": timed, "stock_ms": stock}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench admin", description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--games", type=int, default=1_000_000)
    options = parser.parse_args()
    if options.games < 25_000:
        parser.error("--games must be at least 25000.")
    with pages.scratch_site():
        figures = measure(options.games)
    if options.json:
        print(json.dumps(figures, indent=2))
        return
    print(f"Median ms at {options.games:,} games; load average {figures['load_average']:.1f}")
    stock = {f"stock admin: {name}": ms for name, ms in figures["stock_ms"].items()}
    print(f"{'':34} {'CPU':>8} {'Wall':>8}")
    for name, ms in (figures["ms"] | stock).items():
        print(f"{name:34} {ms['cpu']:8.1f} {ms['wall']:8.1f}")


if __name__ == "__main__":
    main()
