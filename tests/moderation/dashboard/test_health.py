"""The health report, and the access settings beside it."""

import asyncio
from datetime import timedelta

import pytest
from django.utils import timezone

from core import jobs
from core.db import probe
from core.models import Job
from moderation.dashboard import health
from moderation.fairplay_checks import MOST_FAILURES
from moderation.models import Check
from ops.monitoring import health as probes
from tests.games.support import start, win
from tests.moderation.support import client_of, make_administrator
from tests.rooms.support import words


@pytest.fixture
def report(db, fair_play, monkeypatch):
    """Read the report of a site that is well, as an administrator unless told otherwise."""
    monkeypatch.setattr(health, "LITTLE_ROOM", 0)
    Job.objects.bulk_create(Job(name=name, due_at=timezone.now()) for name in jobs.registry)
    administrator = client_of(make_administrator())
    return lambda client=administrator: words(
        client.get("/admin/health/").text.split('<div id="health">')[1].split("</main>")[0]
    )


def test_a_site_that_is_well_says_so(report):
    shown = report()
    for part in ("All is well", "Database Answering", "Redis Not used", "1 serving", "Mail Off"):
        assert part in shown


def test_each_trouble_is_named_for_an_administrator_only(
    report, moderator_client, ada, settings, monkeypatch
):
    async def silent(**_):
        return False

    for name in ("all_answer", "_redis_answers"):
        monkeypatch.setattr(probes, name, silent)
    monkeypatch.setattr(probe, "LEAST_FREE_BYTES", 2**80)
    settings.REDIS_URL, settings.MAIL_ENABLED, settings.EMAIL_HOST = "redis://", True, "mail.test"
    long_ago = timezone.now() - timedelta(hours=2, seconds=1)
    Job.objects.filter(name="expire-games").update(due_at=long_ago)
    given_up, _ = win(start(ada)), win(start(ada))
    Check.objects.update(queued_at=long_ago)
    Check.objects.filter(game=given_up).update(failures=MOST_FAILURES + 1)

    shown, to_a_moderator = report(), report(moderator_client)
    for part in ("Redis", "Disk", "Helpers", "Jobs", "Fair-play checks"):
        assert f"{part} Trouble" in shown
    for detail in ("5 parts need", "1 overdue: expire-games.", "mail.test"):
        assert detail in shown
    assert " ".join(to_a_moderator.split()) == (
        "Something needs attention. Tell an administrator. Fair-play checks Trouble "
        "1 win waiting, the oldest for 2 hours. 1 could not be checked."
    )


def test_a_disk_with_little_room_is_trouble_before_it_is_full(report, monkeypatch, settings):
    settings.DATA_DIR = settings.BASE_DIR
    monkeypatch.setattr(health, "LITTLE_ROOM", 2**80)
    assert "Disk Trouble Only" in report()


def test_the_index_waits_for_no_probe(moderator_client, monkeypatch):
    monkeypatch.setattr(probes, "report", lambda: pytest.fail("It asked."))
    assert 'hx-get="/admin/health/"' in moderator_client.get("/admin/").text


def test_a_database_that_takes_no_new_connection_is_reported(report, monkeypatch):
    monkeypatch.setattr(probe, "database_answers", lambda: asyncio.sleep(0, False))
    assert "Database Trouble No answer" in report()


def test_the_index_tells_the_access_settings_in_force(db, settings):
    client = client_of(make_administrator())

    def shown():
        return words(client.get("/admin/").text)

    for part in ("Sign-up Open to anyone", "Members only Off", "Single sign-on Off"):
        assert part in shown()
    settings.SIGN_UP, settings.MEMBERS_ONLY, settings.OIDC_ONLY = "invite", True, True
    settings.OIDC_ISSUER, settings.OIDC_NAME = "https://id.example.org", "School"
    settings.OIDC_DOMAINS = ["example.org"]
    for part in ("By invitation", "Members only On", "School, and the only way", "at example.org"):
        assert part in shown()
