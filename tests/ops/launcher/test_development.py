"""`runserver` on a copy of the code that the tests edit, and Daphne without the launcher."""

import shutil
import subprocess
import sys

import pytest
from django.test import RequestFactory

from ops.http.tracebacks import may_see_traceback
from tests.ops.installation import NO_POSTGRES, clean_environment
from tests.support.server import PROJECT, accepts_connections, fetch, free_port
from tests.support.source import PACKAGES
from tests.support.waiting import PATIENCE, wait_until

PROBE = """
from django.http import HttpResponse
urlpatterns += [
    path("word/", lambda request: HttpResponse({word!r})),
    path("fault/", lambda request: 1 / 0),
]
"""
# The site's fixture adds `--port N`, which runserver spells `N`.
RUNSERVER = ["sh", "-c", 'exec "$0" manage.py runserver "$2"', sys.executable]


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "checkout"
    for package in PACKAGES:
        shutil.copytree(PROJECT / package, root / package)
    shutil.copy(PROJECT / "manage.py", root)
    say(root, "first")
    return root


def say(root, word, *, and_then=""):
    urls = (PROJECT / "config/urls.py").read_text()
    (root / "config/urls.py").write_text(urls + PROBE.format(word=word) + and_then)


def test_runserver_reloads_python_outlives_a_typo_and_shows_tracebacks(install, checkout):
    site = install(command=RUNSERVER, cwd=checkout, env=NO_POSTGRES).migrated().start()
    assert "administrator: manage.py createsuperuser" in site.log
    assert site.get("/word/").read() == b"first"
    say(checkout, "the second")
    wait_until(lambda: site.get("/word/").read() == b"the second")

    say(checkout, "never", and_then="def broken(:")
    wait_until(lambda: "Waiting for an edit" in site.log)
    assert "SyntaxError" in site.log
    assert b"does not load" in site.get("/word/").read()
    say(checkout, "and the third")
    wait_until(lambda: site.get("/word/").read() == b"and the third")

    fault = site.get("/fault/")
    page = fault.read().decode()
    assert (fault.status, "ZeroDivisionError" in page, "1 / 0" in page) == (500, True, True)
    assert "'unsafe-inline'" in fault.headers["Content-Security-Policy"]
    assert (site.data / "secret-key").read_text() not in page
    for headers in ({"X_Forwarded_For": "203.0.113.9"}, {"Host": "elsewhere.example"}):
        assert b"ZeroDivisionError" not in site.get("/fault/", **headers).read()


@pytest.mark.parametrize(("host", "developing"), [("0.0.0.0", "1"), ("127.0.0.1", "0")])
def test_otherwise_an_error_shows_no_traceback(install, checkout, host, developing):
    env = NO_POSTGRES | {"BEACONFIELD_DEV": developing, "BEACONFIELD_ON_LOOPBACK": "1"}
    site = install(cwd=checkout, env=env, arguments=["--host", host]).migrated().start()
    fault = site.get("/fault/")
    assert (fault.status, b"ZeroDivisionError" in fault.read()) == (500, False)
    assert ("only on a loopback address" in site.log) == (developing == "1")


@pytest.mark.parametrize(
    ("client", "host", "site_url", "shown"),
    [
        ("127.0.0.1", "localhost:8000", "", True),
        ("::1", "[::1]:8000", "http://localhost:8000", True),
        ("192.0.2.7", "localhost", "", False),
        ("127.0.0.1", "localhost.example.org", "", False),
        ("127.0.0.1", "127.0.0.1", "https://mines.example.org", False),
    ],
)
def test_a_traceback_needs_every_address_to_be_loopback(settings, client, host, site_url, shown):
    settings.SHOW_TRACEBACKS, settings.SITE_URL = True, site_url
    request = RequestFactory().get("/", REMOTE_ADDR=client, HTTP_HOST=host)
    assert may_see_traceback(request) is shown


def test_runserver_names_an_address_that_it_cannot_read(install):
    done = install().run("runserver", "localhost")
    assert (done.returncode, "neither a port nor host:port" in done.stderr) == (2, True)


def test_daphne_alone_serves_the_real_site_and_stops_its_database(install, tmp_path):
    site, port = install(), free_port()
    site.add_user("ada")
    command = [sys.executable, "-m", "daphne", "--port", str(port), "config.asgi:application"]
    with subprocess.Popen(command, cwd=PROJECT, env=site.env) as daphne:
        try:
            wait_until(lambda: accepts_connections(port))
            assert fetch(f"http://127.0.0.1:{port}/players/ada/").status == 200
            guest = fetch(f"http://127.0.0.1:{port}/").headers.get_all("Set-Cookie")
        finally:
            daphne.terminate()
            try:
                daphne.wait(PATIENCE)
            finally:
                daphne.kill()  # Or one that hangs would hold the whole run.
    assert site.private_servers() == []
    cookies = dict(cookie.partition(";")[0].split("=", 1) for cookie in guest)
    reads = f"from accounts.cookies.guest import *; print(bool(read_guest_key({cookies})))"
    assert site.python(reads) == "True"


def test_settings_of_ones_own_without_a_database_are_told_what_is_missing(tmp_path):
    (tmp_path / "mine.py").write_text("from config.settings import *")
    ours = {"DJANGO_SETTINGS_MODULE": "mine", "BEACONFIELD_DATA": tmp_path, "PYTHONPATH": tmp_path}
    done = subprocess.run(
        [sys.executable, "-c", "import config.asgi"],
        cwd=PROJECT,
        env=clean_environment() | ours,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Set DATABASE_URL and BEACONFIELD_SECRET_KEY" in done.stderr) == (
        0,
        True,
    )
