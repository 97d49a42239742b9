"""The site behind PgBouncer in transaction mode, with no setting but DATABASE_URL."""

import contextlib
from ast import literal_eval

import psycopg
import pytest
from django.conf import settings
from django.db import connection

from ops.launcher.schema import migration_lock
from ops.launcher.supervisor import WORKER_NAME
from tests.games.support import guest_cookies, playing
from tests.ops.pgbouncer import pooler

pytestmark = pytest.mark.postgres

# What would last only on one of the pooler's connections.
SESSION_STATE = """
from django.db import connection
for _ in range(8):
    assert len(list(Game.objects.iterator(chunk_size=1))) == 1
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT current_setting('TimeZone'), "
            "(SELECT count(*) FROM pg_prepared_statements), (SELECT count(*) FROM pg_cursors)"
        )
        print(*cursor.fetchone())
"""


def advisory_locks(url):
    with psycopg.connect(url) as direct:
        return direct.execute(
            "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database "
            "WHERE locktype = 'advisory' AND datname = current_database()"
        ).fetchone()[0]


@pytest.fixture
def pooled(outside_database, database_server):
    """An empty database in a far time zone, through a pooler with all its connections open."""
    with psycopg.connect(outside_database) as direct:
        direct.execute(f"ALTER DATABASE {direct.info.dbname} SET TimeZone = 'Pacific/Chatham'")
    with pooler(outside_database, database_server.owner) as url:
        with contextlib.ExitStack() as clients:
            for _ in range(4):
                clients.enter_context(psycopg.connect(url)).execute("SELECT 1")
        yield url


def test_a_site_starts_plays_backs_up_and_restores(pooled, install, outside_database, tmp_path):
    env = {"DATABASE_URL": pooled, "BEACONFIELD_SECRET_KEY": settings.SECRET_KEY}
    sites = [install(name, env=env).launch() for name in "ab"]
    for site in sites:
        assert site.start().get("/healthz").status == 200
    assert sum(site.log.count("Bringing the database up to date") for site in sites) == 1
    assert advisory_locks(outside_database) == 0

    # A game begun on one machine is won on the other.
    operator, guest = install("operator", env=env), guest_cookies()
    with playing(sites[0], guest) as tab:
        game = tab.start(mode="classic", level="medium", style="classic", x=4, y=4)["game"]
    cells = operator.python(
        "from tests.games.support import winning_cells; print(winning_cells(Game.objects.get()))"
    )
    with playing(sites[1], guest) as tab:
        tab.join(game)
        assert [tab.move("open", *cell) for cell in literal_eval(cells)][-1]["end"]
    assert sites[0].get("/leaderboards/").status == 200
    assert set(operator.python(SESSION_STATE).splitlines()) == {"UTC 0 0"}

    sites[0].stop()
    operator.output("backup", backup := tmp_path / "site.zip")
    assert "The site is running" in operator.refusal("restore", "--replace", backup)
    sites[1].stop()
    assert not any("Traceback" in site.log for site in sites)

    # The pooler's connections outlive the workers, and still bear their name.
    with psycopg.connect(outside_database) as direct:
        named = "SELECT datname FROM pg_stat_activity WHERE application_name = %s"
        assert (direct.info.dbname,) in direct.execute(named, [WORKER_NAME]).fetchall()
    operator.output("restore", "--replace", backup)
    assert operator.python("print(Game.objects.get().status)") == "won"
    assert advisory_locks(outside_database) == 0


def test_the_migration_lock_lets_an_index_be_built_concurrently(transactional_db):
    with migration_lock(), connection.cursor() as cursor:
        cursor.execute("SET lock_timeout = '30s'")
        cursor.execute("CREATE INDEX CONCURRENTLY probe ON django_migrations (app)")
        cursor.execute("SELECT indisvalid FROM pg_index WHERE indexrelid = 'probe'::regclass")
        assert cursor.fetchone() == (True,)
        cursor.execute("DROP INDEX probe; RESET lock_timeout")
