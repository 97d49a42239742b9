import pytest
from django.urls import get_resolver

from accounts.access.sign_up import CLOSED, NEEDS_INVITATION, admit
from accounts.models import User
from core.refusals import Refusal
from stats.groups.services import create_group
from tests.accounts.access.routes import routes
from tests.accounts.support import PASSWORD, play_as_guest, twice
from tests.games.support import start, win
from tests.invitations.support import invite, invited, uses_left

FORMS = ["/accounts/signup/", "/accounts/signup/quick/"]
FORM = {"username": "Bob", "form_id": "one", **twice(PASSWORD)}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("policy", "reason"), [("invite", NEEDS_INVITATION), ("closed", CLOSED)])
def test_both_forms_refuse_and_tell_of_no_name(settings, client, ana, form, policy, reason):
    settings.SIGN_UP = policy
    taken = client.post(form, FORM | {"username": "Ana"})
    for answer in (client.get(form), client.post(form, FORM), taken):
        assert answer.status_code == 403
        assert reason in answer.text
    assert "taken" not in taken.text
    assert User.objects.count() == 1


def test_the_quick_form_shows_its_refusal_in_place(settings, client, db):
    settings.SIGN_UP = "closed"
    answer = client.post(FORMS[1], FORM, headers={"HX-Request": "true"})
    assert answer.status_code == 200
    assert answer.text.strip().startswith("<form")
    assert CLOSED in answer.text


@pytest.mark.parametrize("form", FORMS)
def test_with_only_a_provider_no_password_makes_an_account(settings, db, form):
    settings.OIDC_ONLY = True
    client = invited(invite())
    assert client.get(form, {"next": "/daily/"}).url == "/accounts/login/?next=%2Fdaily%2F"
    assert client.post(form, FORM).url == "/accounts/login/"
    assert not User.objects.exists()


def test_somebody_who_is_vouched_for_passes_a_closed_sign_up_and_spends_nothing(settings, ana):
    invitation = invite()
    request = invited(invitation).get("/accounts/login/").wsgi_request
    settings.SIGN_UP = "closed"
    with pytest.raises(Refusal, match=CLOSED):
        admit(request, ana)
    admit(request, ana, vouched_for=True)
    assert uses_left(invitation) == 1


def pages_that_offer_sign_up(client, ana):
    game = win(start(play_as_guest(client)))
    group = create_group(owner=ana.player, name="Club")
    paths = {path for _, path in routes(get_resolver().url_patterns) if "admin" not in path}
    paths |= {f"/games/{game.pk}/result/", f"/groups/join/{group.invite}/"}
    return {path for path in paths if b'="/accounts/signup/' in b"".join(client.get(path))}


@pytest.mark.parametrize(
    "setting", [("SIGN_UP", "invite"), ("SIGN_UP", "closed"), ("OIDC_ONLY", True)]
)
def test_no_page_offers_a_sign_up_that_would_be_refused(settings, client, ana, setting):
    setattr(settings, *setting)
    assert pages_that_offer_sign_up(client, ana) == set()


def test_pages_offer_it_to_a_browser_that_is_invited(settings, ana):
    settings.SIGN_UP = "invite"
    client = invited(invite())
    offers = pages_that_offer_sign_up(client, ana)
    assert {"/", "/daily/", "/accounts/login/"} <= offers
    assert any(path.endswith("/result/") for path in offers)
    for page in (*FORMS, "/daily/"):
        assert 'href="/terms/" target="_blank"' in " ".join(client.get(page).text.split())
