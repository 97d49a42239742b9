"""The default Privacy page must stay true as the software changes."""

import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.conf import settings
from django.utils.html import strip_tags

from accounts.access.sign_up import INVITATION_COOKIE
from accounts.cookies import jar
from accounts.devices import DELETED_COOKIE
from accounts.held_links import LINK_COOKIE
from accounts.middleware import GUEST_COOKIE_AGE
from branding import views
from games.offline.services import MOST_KEPT
from games.views.play import COOKIE_AGE
from invitations.jobs import KEPT_FOR
from learn.mistakes.examining import MOST_MISTAKES
from replays.links import KEPT_AFTER_PLAY, KEPT_UNPLAYED
from rooms.jobs import CLOSED_ROOMS_KEPT
from roster.jobs import KEPT_AFTER_EXPIRY
from tournaments.organising.services import UNENTERED_KEPT_FOR

# The start of each row of the page, and the models that it accounts for.
ROWS = {
    "Your account": "accounts.User accounts.Player",
    "Your email address": "account.EmailAddress account.EmailConfirmation",
    "Two-factor sign-in and passkeys": "mfa.Authenticator",
    "Your link to": "socialaccount.SocialAccount",
    "Each sign-in": "sessions.Session",
    "Your games": "games.Game games.Move replays.StoredReview replays.ImportedFile",
    "A board that you import": "replays.LinkedBoard",
    "What your games earn": "stats.Totals stats.Platform stats.StreakDay stats.Placing "
    "rooms.Rating",
    "Your lessons": "learn.LessonProgress",
    "Your puzzles": "learn.PuzzleRating learn.PuzzleAttempt",
    "Your mistakes": "learn.Mistake learn.ExaminedGame",
    "Your groups": "stats.Group stats.Membership stats.Follow",
    "Rooms": "rooms.Room rooms.Member",
    "Your results in races": "rooms.Round rooms.Entrant",
    "Tournaments that you enter": "tournaments.Entrant tournaments.Attempt",
    "Tournaments that you organise": "tournaments.Tournament tournaments.Series "
    "tournaments.TournamentBoard",
    "Fair-play checks": "moderation.Check",
    "Cases": "moderation.Case moderation.Notice",
    "Reports": "moderation.Report",
    "The audit log": "moderation.AuditRecord",
    "An invitation": "invitations.Invitation invitations.Use",
    "A one-time link": "roster.SignInLink",
}
ABOUT_NOBODY = {
    *("accounts.SetupLink", "auth.Group", "auth.Permission", "branding.Branding"),
    *("branding.LogoFile", "contenttypes.ContentType", "core.Job", "games.DailyBoard"),
    *("learn.StockPuzzle", "moderation.DayTotals", "rooms.Uptime", "stats.Band"),
}
NEVER_WRITTEN = {"admin.LogEntry", "socialaccount.SocialApp", "socialaccount.SocialToken"}


@pytest.fixture
def read(client, db, settings):
    def read(**changed):
        for name, value in changed.items():
            setattr(settings, name, value)
        return " ".join(client.get("/privacy/").text.split())

    return read


def row_of(html, start):
    [row] = re.findall(rf"<strong>{start}.*?</tr>", html)
    return strip_tags(row)


def test_every_model_is_on_the_page_or_is_about_nobody(read):
    html = read(OIDC_ISSUER="https://id.example.org", FAIR_PLAY=True)
    told = {
        label for start, labels in ROWS.items() if row_of(html, start) for label in labels.split()
    }
    models = {model._meta.label: model for model in apps.get_models() if not model._meta.proxy}
    assert models.keys() - told - ABOUT_NOBODY - NEVER_WRITTEN == set()
    for label in ABOUT_NOBODY:
        linked = {f.related_model._meta.label for f in models[label]._meta.fields if f.is_relation}
        assert linked <= ABOUT_NOBODY, label


def test_its_periods_are_those_in_the_code(read):
    html = read(GUEST_DAYS=12)
    periods = {
        "As a guest": [timedelta(days=12)],
        "A board that you import": [KEPT_UNPLAYED, KEPT_AFTER_PLAY],
        "Rooms": [CLOSED_ROOMS_KEPT],
        "Tournaments that you organise": [UNENTERED_KEPT_FOR],
        "An invitation": [KEPT_FOR],
        "A one-time link": [KEPT_AFTER_EXPIRY],
    }
    for start, kept in periods.items():
        assert re.findall(r"(\d+) days", row_of(html, start)) == [str(each.days) for each in kept]
    assert f"newest {MOST_KEPT:,} offline" in row_of(html, "Your games")
    assert f"At most {MOST_MISTAKES} " in row_of(html, "Your mistakes")
    session = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    assert session == GUEST_COOKIE_AGE == COOKIE_AGE == views.DISMISSED_FOR == timedelta(days=365)


def test_it_names_every_cookie(read):
    names = {
        *jar.LASTING,
        jar.MARK,
        DELETED_COOKIE,
        INVITATION_COOKIE,
        LINK_COOKIE,
        views.DISMISSED_COOKIE,
        "messages",
    }
    assert set(re.findall(r"<code>(\w+)</code>", read())) == names
    root = settings.BASE_DIR
    sources = (path for app in root.glob("*/__init__.py") for path in app.parent.rglob("*.py"))
    setters = {
        str(path.relative_to(root))
        for path in sources
        if not path.is_relative_to(root / "tests") and "set_cookie(" in path.read_text()
    }
    assert setters == {
        *("accounts/cookies/middleware.py", "accounts/devices.py", "accounts/middleware.py"),
        *("accounts/access/sign_up.py", "branding/views.py", "games/views/play.py"),
        *("accounts/held_links.py", "accounts/cookies/flags.py"),
    }


@pytest.mark.parametrize(
    ("setting", "on", "off", "words"),
    [
        ("MAIL_ENABLED", True, False, "mail server"),
        ("MEMBERS_ONLY", True, False, "Only members"),
        ("MEMBERS_ONLY", False, True, "As a guest"),
        ("OIDC_ISSUER", "https://id.example.org", "", "Your link to"),
        ("FAIR_PLAY", True, False, "Fair-play checks"),
        ("LOGS_REQUESTS", True, False, "a line for each request"),
    ],
)
def test_it_follows_the_sites_settings(read, setting, on, off, words):
    assert words in read(**{setting: on})
    assert words not in read(**{setting: off})
