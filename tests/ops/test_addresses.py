"""Settings that are addresses, as operators type them."""

import getpass
from urllib.parse import quote

import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured

from ops import database_url, environment
from ops.launcher.postgres import Postgres
from ops.monitoring.logs import TextFormatter
from tests.ops.installation import NO_POSTGRES

ADA = {"user": "ada", "host": "db", "dbname": "mines"}


@pytest.fixture(autouse=True)
def _no_libpq_defaults(monkeypatch):
    for name in ("PGUSER", "PGDATABASE", "PGSERVICE"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("url", "meaning"),
    [
        ("postgres://ada:pw@db:6432/mines", ADA | {"password": "pw", "port": 6432}),
        ("\ufeff PostgreSQL://ada@db/mines\r\n", ADA),
        ("user=ada host=db dbname=mines", ADA),
        ("postgres:///mines", {"dbname": "mines"}),
        ("postgres:///mines?host=/run/pg", {"dbname": "mines", "host": "/run/pg"}),
        ("postgres://ada@%2Frun%2FPg/mines", ADA | {"host": "/run/Pg"}),
        ("postgres://ada@//run/pg/mines", ADA | {"host": "/run/pg"}),
        ("postgres://ada@a:1,b,[::1]:3/mines", ADA | {"host": "a,b,::1", "port": "1,,3"}),
        ("postgres://x@y/z?user=ada&host=db&dbname=mines", ADA),
        ("postgres://db:5/mines?user=ada@corp", ADA | {"user": "ada@corp", "port": 5}),
        ("postgres://ada@db/a+b%20c", ADA | {"dbname": "a+b c"}),
        ("postgres://ada@db", ADA | {"dbname": "ada"}),
        ("postgres://", {"dbname": getpass.getuser()}),
        ("postgres://?service=mines", {"service": "mines"}),
        (
            "postgres://ada@db/mines?sslmode=require&options=-c%20a%3Db&sslpassword=007",
            ADA | {"sslmode": "require", "options": "-c a=b", "sslpassword": "007"},
        ),
        *[
            (f"postgres://ada:{password}@db/mines", ADA | {"password": password})
            for password in ("a#b", "a?b=c", "100%", "5%z", "a@b", "a:b", "[a] é", "007")
        ],
        ("postgres://ada:%25%2F%23%3F@db/mines", ADA | {"password": "%/#?"}),
    ],
)
def test_the_database_url_means_what_it_does_to_libpq(url, meaning, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", url)
    assert database_url.libpq_parameters(database_url.read()) == meaning


def test_djangos_own_options_stay_out_of_libpqs_way(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://ada@db/mines?conn_max_age=0&assume_role=owner")
    database = database_url.read()
    assert (database["CONN_MAX_AGE"], database["OPTIONS"]) == (0, {"assume_role": "owner"})
    assert database_url.libpq_parameters(database) == ADA


@pytest.mark.parametrize(
    ("url", "name"),
    [("sqlite:////a%20b/c.db", "/a b/c.db"), ("SQLite:///c.db", "c.db"), ("sqlite://", ":memory:")],
)
def test_a_sqlite_url_names_a_file(url, name, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", url)
    assert database_url.read()["NAME"] == name


@pytest.mark.parametrize("password", ["hunter2/x", "hunter2%ff", "hunter2%00", "x/y?hunter2"])
def test_a_database_password_that_cannot_be_read_gets_advice(password, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"postgres://ada:{password}@db/mines")
    with pytest.raises(ImproperlyConfigured, match=r"DATABASE_URL .* percent-encode") as refusal:
        database_url.read()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "password", ["hunter2%de", *(f"{a}{b}hunter2" for a in "x7" for b in "/#?")]
)
def test_a_redis_password_that_cannot_be_read_gets_advice(password, monkeypatch):
    monkeypatch.setenv("REDIS_URL", f"redis://:{password}@cache")
    with pytest.raises(ImproperlyConfigured, match=r"REDIS_URL .* percent-encode") as refusal:
        environment.redis_url()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "url", ["unix:///run/redis@a/socket", "unix://:pw@/run/a@b", "redis://cache:1/0?password=a@b"]
)
def test_an_at_sign_may_stand_outside_the_credentials(url, monkeypatch):
    monkeypatch.setenv("REDIS_URL", url)
    assert environment.redis_url() == url


@pytest.mark.parametrize("url", ["postgres://ada@corp:a@hunter2@db/x", "host=db password=hunter2"])
def test_the_log_hides_a_password_in_any_form_that_is_read(url):
    assert "hunter2" not in TextFormatter().scrub(f"cannot reach {url}")


def test_a_mail_password_works_or_gets_advice(install):
    site = install(env=NO_POSTGRES | {"BEACONFIELD_URL": "http://mines.example.org"}).migrated()
    mail = {"BEACONFIELD_SMTP_URL": "smtp://ada:25/hunter2@mail.example.org"}
    refusal = site.refusal("check", env=mail)
    assert "BEACONFIELD_SMTP_URL" in refusal
    assert "percent-encode" in refusal
    assert "hunter2" not in refusal
    site.env["BEACONFIELD_SMTP_URL"] = "SMTP://ada@example.org:%2F%23%3F5%@mail.example.org\r"
    said = site.python(
        "from django.conf import settings as s; print(s.EMAIL_HOST_USER, s.EMAIL_HOST_PASSWORD)"
    )
    assert said == "ada@example.org /#?5%"


@pytest.mark.postgres
def test_a_real_server_is_reached_past_a_dead_one_with_an_awkward_password(install, tmp_path):
    with Postgres(tmp_path, durable=False) as server:
        with psycopg.connect(server.url) as connection:
            connection.execute("CREATE ROLE ada LOGIN PASSWORD 'hunter2#?%41'")
        rules = "local all ada scram-sha-256\nlocal all all trust\n"
        (server.cluster / "pg_hba.conf").write_text(rules)
        server.stop()
        server.start()
        live, dead = (quote(str(place), safe="") for place in (server.sockets, tmp_path))
        site = install(
            env={"DATABASE_URL": f"postgres://ada:hunter2#?%2541@{dead},{live}/postgres"}
        )
        assert "[ ] 0001_initial" in site.output("showmigrations")
        for url in (f"ada:hunter2#?%41@{live}/postgres", f"{dead}:5/hunter2@{live}/postgres"):
            refusal = site.refusal("check", env={"DATABASE_URL": f"postgres://{url}"})
            assert "percent-encode" in refusal
            assert "hunter2" not in refusal
