"""Where the branding shows."""

import json
import re
from datetime import UTC, date, datetime
from email import message_from_bytes, policy
from urllib.parse import quote

import pytest
from allauth.account.adapter import get_adapter
from allauth.core.context import request_context
from allauth.mfa.adapter import get_adapter as get_second_factor_adapter
from django.db import OperationalError, connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from branding import current
from branding.models import PAGES
from games.offline_shell import shell
from tests.branding.support import brand, picture
from tests.games.support import make_player
from tests.moderation.support import client_of

pytestmark = pytest.mark.django_db

NAME, ESCAPED = 'St Zoë’s <b> & "Co"', "St Zoë’s &lt;b&gt; &amp; &quot;Co&quot;"
NOTICE = "Finals on Friday"


def test_the_name_replaces_the_default_everywhere_on_a_page(client):
    brand(name=NAME)
    for path in ("/", "/daily/", "/guide/", "/accounts/login/", "/terms/", "/offline/", "/none/"):
        html = client.get(path).text
        assert f" · {ESCAPED}</title>" in html
        assert f"<bdi>{ESCAPED}</bdi>" in html
        assert not re.search("Beaconfield|<b> &|link-preview.png", html), path
    assert f'"og:title" content="Minesweeper at {ESCAPED}"' in client.get("/").text


def test_the_installed_app_has_the_name_and_the_logo(client):
    before = current.current_branding().manifest_url
    address = brand(name=NAME, logo=picture()).manifest_url
    assert before != address
    assert f'rel="manifest" href="{address}"' in client.get("/").text
    manifest = client.get(address).json()
    assert manifest["name"] == manifest["short_name"] == NAME
    assert len({client.get(icon["src"]).content for icon in manifest["icons"]}) == 4


@pytest.mark.parametrize(
    "name", [NAME, "Maths, Bcc: <a@example.net>", "数" * 40, "=?utf-8?q?a=0ABcc:_b?="]
)
def test_mail_has_the_name_and_no_header_of_its_making(rf, name):
    brand(name=name)
    with request_context(rf.get("/")):
        mail = get_adapter().render_mail("account/email/email_confirmation", "a@example.org", {})
    sent = message_from_bytes(mail.message().as_bytes(), policy=policy.default)
    [sender], shown = sent["From"].addresses, name.replace("=?", "= ?")
    assert sender.addr_spec == "no-reply@localhost"
    # Python's parser leaves a space between the parts of a long encoded name.
    assert sender.display_name.replace(" ", "") == shown.replace(" ", "")
    assert (sent["Subject"].strip(), sent["Bcc"]) == (f"{shown}: Confirm your email", None)
    assert f"\n{name}," in mail.body


def test_the_operators_sender_is_kept(settings):
    brand(name=NAME)
    settings.MAIL_FROM_IS_SET, settings.DEFAULT_FROM_EMAIL = True, "Office <a@example.org>"
    assert get_adapter().get_from_email() == "Office <a@example.org>"


@pytest.mark.parametrize("prefix", ["[Club] ", ""])
def test_the_operators_subject_prefix_is_kept(settings, prefix):
    brand(name=NAME)
    assert settings.ACCOUNT_EMAIL_SUBJECT_PREFIX == "Beaconfield: "
    settings.ACCOUNT_EMAIL_SUBJECT_PREFIX = prefix
    assert get_adapter().format_email_subject("Hello") == f"{prefix}Hello"


def test_the_operators_issuer_is_kept(settings):
    brand(name=NAME)
    assert settings.MFA_TOTP_ISSUER == "Beaconfield"
    settings.MFA_TOTP_ISSUER = "Office"
    url = get_second_factor_adapter().build_totp_url(make_player("Ada").user, "A")
    assert url.endswith("issuer=Office")


def test_authenticator_apps_and_passkeys_have_the_name(rf):
    brand(name="Club: Zoë & Co")
    adapter = get_second_factor_adapter()
    assert adapter.build_totp_url(make_player("Ada").user, "A").endswith(quote("Club Zoë & Co"))
    with request_context(rf.get("/")):
        party = adapter.get_public_key_credential_rp_entity()
    assert party == {"id": "testserver", "name": "Club: Zoë & Co"}


def test_an_ordinary_page_asks_the_database_for_none_of_it(client):
    brand(name=NAME, logo=picture(), accent="#000080", announcement=NOTICE, contact="Room 4")
    with CaptureQueriesContext(connection) as queries:
        assert NOTICE in client.get("/daily/").text
    assert not [query for query in queries if "branding" in query["sql"]]


def test_a_new_process_reads_it_once_and_does_without_in_an_outage(
    monkeypatch, django_assert_num_queries
):
    def away(*_):
        raise OperationalError

    brand(name=NAME)
    monkeypatch.setattr(current, "_known", None)
    with connection.execute_wrapper(away):
        assert current.current_branding() == current.DEFAULT
    with django_assert_num_queries(1):
        assert current.current_branding().name == current.current_branding().name == NAME


@pytest.mark.parametrize("page", ["500.html", "503.html"])
def test_an_outages_page_has_the_name_and_needs_no_other_page(page, django_assert_num_queries):
    brand(name=NAME, logo=picture(), accent="#000080", announcement=NOTICE)
    with django_assert_num_queries(0):
        html = render_to_string(page)
    assert ESCAPED in html
    assert not re.search(f'{NOTICE}|"/branding/', html)


def test_the_offline_page_follows_the_look_and_not_the_announcement():
    versions = [shell().version]
    for change in ({"name": NAME}, {"logo": picture()}, {"accent": "#000080"}):
        now = brand(**change)
        versions.append(shell().version)
    assert len(set(versions)) == 4
    assert {now.logo_url, now.favicon_url, now.style_url} <= set(shell().files)
    brand(announcement=NOTICE)
    assert (shell().version, NOTICE in shell().page) == (versions[-1], False)
    assert json.dumps(shell().version) in Client().get("/service-worker.js").text


def test_the_logo_and_the_accent_are_kept_for_good_and_open_to_strangers(client, settings):
    assert "accent.css" not in client.get("/").text
    settings.MEMBERS_ONLY = True
    now = brand(logo=picture(), accent="#000080")
    html = client.get("/accounts/login/").text
    for url, kind in ((now.logo_url, "image/png"), (now.style_url, "text/css")):
        response = client.get(url)
        assert f'"{url}"' in html
        assert (response["Content-Type"], response.cookies) == (kind, {})
        assert response["Cache-Control"] == "max-age=31536000, immutable"
    assert client.get("/favicon.ico").url == now.favicon_url
    assert client.get(now.logo_url.replace("logo.png", "other.png")).status_code == 404


def test_a_replaced_file_leads_to_the_new_one_and_is_not_kept(client):
    old = brand(logo=picture(colour="teal"), accent="#000080")
    new = brand(logo=picture(colour="blue"), accent="#800000")
    current.remember(old)  # As in a worker that has not heard yet.
    assert "immutable" in client.get(new.style_url)["Cache-Control"]
    assert client.get(old.logo_url).url == new.logo_url
    stale = client.get(old.style_url)
    assert (stale["Cache-Control"], "#800000" in stale.text) == ("no-store", True)


@pytest.mark.parametrize(
    ("contact", "link"),
    [
        ("it@example.org", "mailto:it@example.org"),
        ("a?cc=b@example.org", "mailto:a%3Fcc%3Db@example.org"),
        ("https://example.org/help", "https://example.org/help"),
        ("www.example.org", "https://www.example.org"),
        ("Ask in room 4", None),
        ("javascript://example.org/%0Aalert(1)", None),
    ],
)
def test_the_footer_links_the_pages_and_a_contact_that_is_an_address(client, contact, link):
    brand(contact=contact)
    footer = client.get("/guide/").text.partition("<footer")[2].partition("</footer>")[0]
    assert f"<bdi>{contact}</bdi>" in footer
    pages = [f"/{key}/" for key in PAGES]
    assert re.findall(r'href="(.*?)"', footer) == ([*pages, link] if link else pages)


@pytest.mark.parametrize("key", PAGES)
def test_a_page_has_its_own_text_or_the_default_even_for_a_stranger(client, settings, key):
    settings.MEMBERS_ONLY = True
    assert "Ask whoever runs this site" in client.get(f"/{key}/").text
    brand(**{key: "Our **own**"})
    html = client.get(f"/{key}/").text
    assert "<p>Our <strong>own</strong></p>" in html
    assert "Ask whoever" not in html


@pytest.mark.parametrize(
    ("day", "hour", "shown"), [(9, 14, False), (9, 15, True), (11, 14, True), (11, 15, False)]
)
def test_an_announcement_keeps_to_the_sites_midnights(
    client, settings, monkeypatch, day, hour, shown
):
    settings.TIME_ZONE = "Asia/Tokyo"
    brand(announcement=NOTICE, first_day=date(2030, 1, 10), last_day=date(2030, 1, 11))
    monkeypatch.setattr(timezone, "now", lambda: datetime(2030, 1, day, hour, 30, tzinfo=UTC))
    assert (NOTICE in client.get("/guide/").text) == shown


def test_an_announcement_stays_dismissed_until_its_text_changes(client):
    brand(announcement=NOTICE)
    [dismiss] = re.findall(r'hx-post="(/announcement/.*?)"', client.get("/").text)
    assert client.post(dismiss).status_code == 204
    brand(name=NAME, last_day=date.max)
    assert NOTICE not in client.get("/").text
    assert NOTICE in Client().get("/").text
    brand(announcement=f"{NOTICE}, at **four**")
    client.post(dismiss)  # From a tab that still has the old one.
    assert "at <strong>four</strong>" in client.get("/").text


def test_only_members_see_the_announcement_of_a_members_only_site(client, settings):
    settings.MEMBERS_ONLY = True
    brand(announcement=NOTICE)
    for path in ("/", "/accounts/login/", "/about/", "/none/"):
        assert NOTICE not in client.get(path, follow=True).text
    assert NOTICE in client_of(make_player("Ada").user).get("/about/").text
