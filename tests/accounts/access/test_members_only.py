import pytest
from django.test import Client
from django.urls import get_resolver, resolve

from accounts.access.members_only import MEMBERS_ONLY
from accounts.models import Player
from tests.accounts.access.routes import routes

# All that a stranger may reach. Think twice before adding a line.
OPEN = {
    "account_confirm_email",
    "account_login",
    "account_logout",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_signup",
    "accounts:quick_signup",
    "accounts:recover",
    "accounts:which_game",
    "branding:about",
    "branding:privacy",
    "branding:terms",
    "favicon",
    "manifest",
    "mfa_authenticate",
    "mfa_login_webauthn",
    "passkey_login_challenge",
    "moderation:first_admin",
    "service-worker",
}
FETCH = {"Accept": "*/*"}


@pytest.fixture(autouse=True)
def members_only(settings, db):
    settings.MEMBERS_ONLY, settings.SIGN_UP = True, "invite"


def every_path():
    return sorted({path for _, path in routes(get_resolver().url_patterns)})


def is_turned_away(response):
    return response.status_code == 403 and MEMBERS_ONLY in response.text


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_stranger_reaches_only_the_open_routes(method):
    paths = every_path()
    assert {"/", "/admin/", "/admin/accounts/user/1/change/", "/api/v1/players/1/"} <= set(paths)
    answers = {path: Client().generic(method, path, headers=FETCH) for path in paths}
    reached = {resolve(path).view_name for path in paths if not is_turned_away(answers[path])}
    assert reached == OPEN
    assert not Player.objects.exists()
