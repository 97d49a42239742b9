from ipaddress import ip_network

import pytest
from django.test import Client

from ops.http import proxy_faults
from ops.http.proxies import as_the_client_sent_it


def seen(peer, **headers):
    pairs = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "http", "scheme": "http", "client": [peer, 1], "headers": pairs}
    return as_the_client_sent_it(scope | {"root_path": "/chosen-by-the-client"})


@pytest.fixture(autouse=True)
def _proxies(settings):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("10.0.0.1", "192.0.2.7", "192.0.2.7"),
        ("10.0.0.1", "6.6.6.6, 192.0.2.7", "192.0.2.7"),
        ("10.0.0.1", "6.6.6.6,192.0.2.7 , 10.0.0.2", "192.0.2.7"),
        ("10.0.0.1", "10.0.0.3, 192.0.2.7", "192.0.2.7"),
        ("10.0.0.1", "192.0.2.7:4321", "192.0.2.7"),
        ("10.0.0.1", "[2001:DB8::1]:4321", "2001:db8::1"),
        ("::ffff:10.0.0.1", "2001:db8::1", "2001:db8::1"),
        ("10.0.0.1", "6.6.6.6, unknown", "10.0.0.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("192.0.2.7", "6.6.6.6", "192.0.2.7"),
        ("192.0.2.7", "10.0.0.1", "192.0.2.7"),
    ],
)
def test_the_client_is_the_nearest_address_that_is_not_a_trusted_proxy(peer, forwarded, client):
    assert seen(peer, x_forwarded_for=forwarded)["client"][0] == client


def test_only_a_trusted_proxy_can_say_that_a_request_was_secure():
    assert seen("10.0.0.1", x_forwarded_proto="HTTPS")["scheme"] == "https"
    assert seen("10.0.0.1", x_forwarded_proto="https, http")["scheme"] == "http"
    assert seen("192.0.2.7", x_forwarded_proto="https")["scheme"] == "http"


def test_no_forwarding_header_reaches_the_site():
    scope = seen("192.0.2.7", x_forwarded_host="evil.example", x_real_ip="6.6.6.6", host="here")
    assert (scope["headers"], scope["root_path"]) == ([(b"host", b"here")], "")


@pytest.fixture
def faults(monkeypatch, caplog):
    """What has been logged about the proxy, from a clean start."""
    monkeypatch.setattr(proxy_faults, "_logged_at", {})
    return lambda: [r.getMessage() for r in caplog.records if r.name == proxy_faults.__name__]


def test_a_fault_is_logged_again_only_after_a_quiet_time(faults):
    for port in range(5):
        proxy_faults.wrong_host(f"http://here:{port}", "here")
    assert len(faults()) == 1
    proxy_faults._logged_at["host"] -= proxy_faults.QUIET_SECONDS
    proxy_faults.wrong_host("http://here:1", "here")
    assert len(faults()) == 2


def test_a_headers_text_stays_text_on_the_page_and_on_one_short_line_in_the_log(client, faults):
    page = client.get("/", HTTP_HOST="<b>\x1b[2J\n\x85" + "x" * 5000)
    assert (page.status_code, b"&lt;b&gt;" in page.content) == (400, True)
    [line] = faults()
    assert line.isprintable()
    assert len(line) < 400


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "http://testserver"},
        {"Origin": "null"},
        {"Origin": "http://other.example", "Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_form_that_fails_for_another_reason_blames_no_proxy(db, faults, headers):
    page = Client(enforce_csrf_checks=True).post("/accounts/login/", headers=headers)
    assert (page.status_code, b"has expired" in page.content, faults()) == (403, True, [])
