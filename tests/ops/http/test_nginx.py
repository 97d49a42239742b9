"""The site behind a real nginx: the example that ships, and the usual mistakes."""

import contextlib
import json
import ssl
from http.client import HTTPConnection, HTTPSConnection
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from games.models import Game
from tests.browser.helpers import table
from tests.browser.helpers.accounts import sign_up, try_to_sign_up
from tests.ops.nginx import nginx, throwaway_certificate
from tests.support.server import PROJECT, fetch, free_port
from tests.support.waiting import PATIENCE

pytestmark = pytest.mark.either_database

UPGRADE = """proxy_http_version 1.1;
    proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection "upgrade";"""
HOST = "proxy_set_header Host $http_host;"
HOST_WITHOUT_PORT = "proxy_set_header Host $host;"
TOKEN = "a-token-for-metrics"


def example(folder, *, port, plain_port, site):
    """Return deploy/nginx.conf with only what an operator would change."""
    text = (PROJECT / "deploy/nginx.conf").read_text()
    for shipped, ours in {
        "listen 80;": f"listen 127.0.0.1:{plain_port};",
        "listen 443 ssl;": f"listen 127.0.0.1:{port} ssl;",
        "listen [::]:80;": "",
        "listen [::]:443 ssl;": "",
        "/etc/letsencrypt/live/mines.example.org": str(folder),
        "http://127.0.0.1:8000": site.url,
    }.items():
        assert shipped in text
        text = text.replace(shipped, ours)
    return text


@pytest.fixture
def public(make_site, tmp_path):
    port, plain_port = free_port(), free_port()
    url = f"https://127.0.0.1:{port}"
    env = {"URL": url, "TRUSTED_PROXIES": "127.0.0.1", "METRICS_TOKEN": TOKEN, "LOG_LEVEL": "info"}
    site = make_site(env={f"BEACONFIELD_{name}": value for name, value in env.items()})
    throwaway_certificate(tmp_path)
    trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")

    def ask(path, body=None, *, secure=True, **headers):
        if secure:
            link = HTTPSConnection("127.0.0.1", port, context=trust, timeout=PATIENCE)
        else:
            link = HTTPConnection("127.0.0.1", plain_port, timeout=PATIENCE)
        with contextlib.closing(link):
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            link.request("GET" if body is None else "POST", path, body, named)
            return link.getresponse().status

    with nginx(tmp_path, example(tmp_path, port=port, plain_port=plain_port, site=site), port):
        yield SimpleNamespace(url=url, site=site, ask=ask)


@pytest.fixture
def behind(make_site, tmp_path):
    """Start a site, and an nginx with these lines beside `proxy_pass`."""
    with contextlib.ExitStack() as stack:

        def start(lines, *, tls=False, env=None):
            site, port = make_site(env=env), free_port()
            listen = f"listen 127.0.0.1:{port}"
            if tls:
                throwaway_certificate(tmp_path)
                listen += " ssl; ssl_certificate fullchain.pem; ssl_certificate_key privkey.pem"
            server = f"server {{ {listen}; location / {{ proxy_pass {site.url}; {lines} }} }}"
            stack.enter_context(nginx(tmp_path, server, port))
            return SimpleNamespace(url=f"http{'s' * tls}://127.0.0.1:{port}", site=site)

        yield start


def warnings(site):
    lines = [json.loads(line) for line in site.log.splitlines() if line.startswith("{")]
    return [line["message"] for line in lines if line["logger"] == "ops.http.proxy_faults"]


def test_the_example_sets_the_headers_bounds_bodies_and_hides_metrics(public):
    assert public.ask("/guide/", x_forwarded_for="6.6.6.6", x_forwarded_proto="http") == 200
    assert public.ask("/guide/", secure=False) == 301
    assert public.site.get("/metrics", authorization=f"Bearer {TOKEN}").status == 200
    for path in ("/metrics", "/%6detrics"):
        assert public.ask(path, authorization=f"Bearer {TOKEN}") == 404
    assert public.ask("/accounts/login/", b"a" * 8 * 2**20) == 403  # The site's own answer.
    assert public.ask("/accounts/login/", b"", content_length=str(8 * 2**20 + 1)) == 413
    assert "6.6.6.6" not in public.site.log
    assert warnings(public.site) == []


def test_through_the_example_a_visitor_signs_up_and_wins(new_page, public):
    page = new_page(site=public, ignore_https_errors=True, service_workers="block")
    page.goto("/accounts/signup/?next=/")
    sign_up(page, "Ana")
    page.goto("/?level=medium")
    table.click(page, 5, 5)
    table.win_by_clicking(page)
    assert Game.objects.get().player.user.username == "Ana"
    assert all(cookie["secure"] for cookie in page.context.cookies())
    assert warnings(public.site) == []


@pytest.mark.parametrize(
    ("lines", "wrong"),
    [
        ("", {"Host", "Upgrade"}),
        (UPGRADE + HOST_WITHOUT_PORT, {"Host"}),
        (f"proxy_http_version 1.1; {HOST}", {"Upgrade"}),
    ],
    ids=["bare", "no port", "no upgrade"],
)
def test_the_board_the_form_and_the_log_name_the_missing_header(new_page, behind, lines, wrong):
    def named(text):
        return {name for name in ("Host", "Upgrade") if f"must pass the {name}" in text}

    proxy = behind(lines)
    page = new_page(site=proxy, network_errors=True, expect_errors="403")
    page.goto("/")
    expect(table.part(page, "link")).to_contain_text("A proxy must pass")
    assert named(table.part(page, "link").inner_text()) == wrong
    page.goto("/accounts/signup/")
    try_to_sign_up(page, "Ana")
    assert named(page.get_by_role("main").inner_text()) == wrong & {"Host"}
    assert named(" ".join(warnings(proxy.site))) == wrong
    # The worker tells of each fault once, and the pages helper of the form's.
    assert len(warnings(proxy.site)) == len(wrong) + ("Host" in wrong)


def test_a_form_over_tls_that_the_site_takes_for_plain_names_the_header(new_page, behind):
    proxy = behind(UPGRADE + HOST, tls=True)
    options = {"ignore_https_errors": True, "service_workers": "block"}
    page = new_page(site=proxy, expect_errors="403", **options)
    page.goto("/accounts/signup/")
    try_to_sign_up(page, "Ana")
    expect(page.get_by_role("main")).to_contain_text("X-Forwarded-Proto")


def test_a_site_with_an_address_names_a_wrong_host_and_a_redirect_loop_once(behind):
    env = {
        "BEACONFIELD_URL": "https://mines.example.org",
        "BEACONFIELD_TRUSTED_PROXIES": "127.0.0.1",
    }
    proxy = behind("", env=env)
    for _ in range(3):
        page = fetch(proxy.url)
        assert (page.status, b"must pass the Host header" in page.read()) == (400, True)
    scheme, host = warnings(proxy.site)
    assert ("X-Forwarded-Proto" in scheme, "BEACONFIELD_URL" in host) == (True, True)
    assert "Traceback" not in proxy.site.log
