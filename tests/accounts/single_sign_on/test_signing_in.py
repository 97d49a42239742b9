"""First and later sign-ins, and who is let in."""

from copy import deepcopy
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from accounts import services
from accounts.access.sign_up import INVITATION_COOKIE
from accounts.models import Player, User
from accounts.single_sign_on import newcomers
from games.models import Game
from invitations import services as invitations
from moderation.first_admin.services import new_link
from tests.accounts.single_sign_on.support import CALLBACK, NAME, START, choose
from tests.accounts.support import (
    app_code,
    at_once,
    hidden_fields,
    make_user,
    play_as_guest,
    send_twice,
    text,
    visitor,
)
from tests.games.support import start

pytestmark = pytest.mark.django_db


def test_a_site_without_a_provider_has_none_of_its_pages(client, as_ana):
    assert START not in text(client.get("/accounts/login/")) + text(as_ana.get("/accounts/"))
    assert {client.get(url).status_code for url in (START, CALLBACK, NAME)} == {404}
    assert as_ana.get("/accounts/sso/link/").status_code == 404


def test_a_first_sign_in_makes_nothing_until_a_name_is_sent(client, provider, settings):
    settings.MAIL_ENABLED = True
    game = start(play_as_guest(client))
    provider.member("mary", preferred_username="Admin", given_name="Mary", phone="secret claim")
    assert provider.sign_in(client, "mary", next="/daily/").url == NAME
    page = text(client.get(NAME))
    assert 'value="Mary"' in page
    assert "/terms/" in page
    assert "keeps for itself" in text(choose(client, "Adm1n"))
    assert "characters" in text(choose(client, "a\0b"))
    assert not User.objects.exists()
    assert "mary@" not in str([session.get_decoded() for session in Session.objects.all()])

    assert choose(client, " Mary  O’Neil ").url == "/daily/"
    mary = User.objects.get(username="Mary O'Neil", email="mary@school.example")
    assert visitor(client).user_id == mary.pk
    assert (mary.has_usable_password(), mary.recovery_digest) == (False, "")
    assert EmailAddress.objects.get().verified
    assert Game.objects.get(pk=game.pk).player == Player.objects.get() == mary.player
    assert list(SocialAccount.objects.values_list("provider", "uid", "extra_data")) == [
        (provider.issuer, "mary", {"email": "mary@school.example"})
    ]
    assert not SocialToken.objects.exists()
    assert "token" not in str(dict(client.session))

    # The subject is the person, whatever becomes of their address. `next` stays on this site.
    provider.member("mary", email="married@school.example")
    elsewhere = Client()
    assert provider.sign_in(elsewhere, "mary", next="https://example.org/").url == "/"
    assert visitor(elsewhere).user_id == mary.pk


def test_a_matching_email_opens_nobodys_account(client, provider):
    ana = make_user("Ana", email="ana@school.example")
    EmailAddress.objects.create(user=ana, email=ana.email, verified=True, primary=True)
    assert provider.sign_in(client, provider.member("ana")).url == NAME
    assert "That name is taken" in text(choose(client, "ANA"))
    choose(client, "Ana B")
    assert visitor(client).user_id == SocialAccount.objects.get().user_id != ana.pk


def test_the_same_subject_at_another_issuer_is_somebody_else(client, provider, settings):
    provider.account("Ana", "ana")
    settings.OIDC_ISSUER = provider.issuer.replace("localhost", "127.0.0.1")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(provider, "issuer", settings.OIDC_ISSUER)
        assert provider.sign_in(client, "ana").url == NAME
    assert visitor(client).user_id is None


@pytest.mark.parametrize(
    ("email", "verified", "reason"),
    [
        ("Kim@SCHOOL.Example", True, None),
        ("kim@other.example", True, "is not in a domain"),
        ("kim@pupils.school.example", True, "is not in a domain"),
        ("kim@myschool.example", True, "is not in a domain"),
        ("kim@school.example.org", True, "is not in a domain"),
        ('"kim@school.example"@other.example', True, "is not in a domain"),
        ("kim@other.example@school.example", True, "gave no email"),
        ("kim@sch\u043eol.example", True, "gave no email"),
        ("kim@\u212aew.example", True, "gave no email"),
        (["kim@school.example"], True, "gave no email"),
        *[("kim@school.example", no, "has not verified") for no in (False, "false", 1, None)],
    ],
)
def test_a_closed_site_admits_a_verified_address_in_a_listed_domain(
    client, provider, settings, email, verified, reason
):
    settings.SIGN_UP, settings.MEMBERS_ONLY = "closed", True
    settings.OIDC_DOMAINS = ["school.example", "kew.example"]
    back = provider.sign_in(client, provider.knows("kim", email=email, email_verified=verified))
    if reason is None:
        choose(client, "Kim")
        assert visitor(client).user_id == User.objects.get(email="kim@school.example").pk
    else:
        assert back.status_code == 403
        assert reason in text(back)
        assert "Use another account" in text(back)
        assert client.post(NAME, {"username": "Kim"}).status_code == 400
        assert not User.objects.exists()


def test_an_address_takes_no_verification_from_another(client, provider, settings):
    settings.SIGN_UP, settings.OIDC_DOMAINS = "closed", ["school.example"]
    provider.knows("kim", email="kim@other.example", email_verified=True)
    provider.changes["/userinfo"] = lambda _: {"sub": "kim", "email": "kim@school.example"}
    assert provider.sign_in(client, "kim").status_code == 403


@pytest.mark.parametrize(("sign_up", "everyone"), [("open", False), ("closed", True)])
def test_anybody_may_come_where_the_operator_says_so(client, provider, settings, sign_up, everyone):
    settings.SIGN_UP, settings.OIDC_EVERYONE = sign_up, everyone
    provider.sign_in(client, provider.knows("kim", email="kim@other.example", name={"a": 1}))
    choose(client, "Kim")
    assert User.objects.get(pk=visitor(client).user_id).email == ""  # It was not verified.


def test_an_invitation_admits_as_many_as_it_has_uses(provider, settings, ana):
    settings.SIGN_UP = "invite"
    tomorrow = timezone.now() + timedelta(days=1)
    invitations.make(token="abc", note="", uses=1, expires_at=tomorrow, group=None, by=ana)
    first, second = Client(), Client()
    assert "takes an invitation" in text(provider.sign_in(first, provider.member("kim")))
    for client, subject in ((first, "kim"), (second, provider.member("lee"))):
        client.cookies[INVITATION_COOKIE] = "abc"
        assert provider.sign_in(client, subject).url == NAME
    assert visitor(first).user_id is None
    send_twice(first, NAME, {"username": "Kim"})
    assert visitor(first).user_id == User.objects.get(username="Kim").pk
    refused = text(choose(second, "Lee"))
    assert "used up" in refused
    assert 'value="Lee"' in refused
    assert (User.objects.count(), SocialAccount.objects.count()) == (2, 1)


def test_the_first_administrator_comes_by_way_of_the_provider(client, provider, settings):
    settings.OIDC_ONLY = settings.MEMBERS_ONLY = True
    settings.SIGN_UP, settings.OIDC_DOMAINS = "closed", []
    link = new_link()
    client.cookies["link"] = "/setup/guess/"
    assert provider.sign_in(client, provider.member("head")).status_code == 403
    assert "/accounts/login/?next=/accounts/back-to-link/" in text(client.get(link))
    leaving = client.post(START, {"next": link})
    assert link not in str(dict(client.session))
    client.get(provider.answer(leaving, sub=provider.member("head")))
    assert client.get(choose(client, "Ms Okafor").url).url == link
    assert client.post(link, {"account": User.objects.get().pk}).url == "/admin/"
    assert client.get("/admin/").status_code == 200


def test_only_the_same_form_can_repeat_a_first_sign_in(client, provider):
    provider.sign_in(client, provider.member("kim"))
    copy = Client()
    copy.cookies = deepcopy(client.cookies)
    choose(client, "Kim")
    assert copy.post(NAME, {"username": "Kim", "form_id": "another"}).status_code == 400
    assert visitor(copy).user_id is None


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_two_sendings_at_once_make_one_account(provider):
    clients = [Client() for _ in range(3)]
    for client in clients:
        provider.sign_in(client, provider.member("kim"))
    names = zip(clients, ("Kim", "Kim", "Kimberly"), strict=True)
    at_once(*[lambda pair=pair: choose(*pair) for pair in names])
    assert {visitor(client).user_id for client in clients} == {User.objects.get().pk}


def test_choosing_a_name_has_a_limit_and_an_end(client, provider, monkeypatch):
    provider.sign_in(client, provider.member("kim"))
    monkeypatch.setattr(newcomers, "NAMES_IN_TEN_MINUTES", 1)
    choose(client, "Admin")
    refused = choose(client, "Kim")
    assert (refused.status_code, 'value="Kim"' in text(refused)) == (429, True)
    cache.clear()
    assert "has run out" in text(client.post(NAME, {"username": "Kim"}))
    assert not User.objects.exists()


def test_a_suspended_or_deactivated_account_stays_out(client, provider):
    ana = provider.account("Ana", "ana")
    services.suspend(user=ana, until=None, reason="Rude names")
    assert "Rude names" in text(provider.sign_in(client, "ana"))
    User.objects.update(suspended_until=None, is_active=False)
    assert "deactivated" in text(provider.sign_in(client, "ana"))
    assert visitor(client).user_id is None


@pytest.mark.parametrize("two_factor", [False, True])
def test_the_second_factor_and_the_question_of_games_come_first(client, provider, two_factor):
    ana = provider.account("Ana", "ana")
    kept, _ = start(ana.player, level="hard"), start(play_as_guest(client))
    if two_factor:
        TOTP.activate(ana, secret := generate_totp_secret())
    url = provider.sign_in(client, "ana", next="/daily/").url
    if two_factor:
        assert url == "/accounts/2fa/authenticate/"
        url = client.post(url, hidden_fields(client.get(url)) | {"code": app_code(secret)}).url
    assert url == "/accounts/login/which-game/"
    assert "_auth_user_id" not in client.session
    assert client.post(url, {f"keep-{kept.slot}": kept.pk}).url == "/daily/"
    assert list(Game.objects.filter(status="playing")) == [kept]
    assert Game.objects.filter(player=ana.player).count() == 2


def test_a_second_tab_does_not_change_who_is_signed_in(client, provider):
    ana, _ = provider.account("Ana", "ana"), provider.account("Bob", "bob")
    tabs = [provider.answer(client.post(START), sub=subject) for subject in ("ana", "ana", "bob")]
    first, second, third = map(client.get, tabs)
    assert first.url == second.url == "/"
    assert "You are signed in as Ana. Sign out first." in text(third)
    assert visitor(client).user_id == ana.pk


@pytest.mark.parametrize(
    ("changed", "line"),
    [
        ({}, "Make an account"),
        ({"OIDC_ONLY": True}, "Your first sign-in with Oakfield"),
        ({"SIGN_UP": "closed", "OIDC_EVERYONE": True}, "Your first sign-in with Oakfield"),
        ({"SIGN_UP": "invite"}, "an invitation"),
        ({"SIGN_UP": "closed"}, None),
    ],
)
def test_the_sign_in_page_offers_a_newcomer_what_there_is(
    client, provider, settings, changed, line
):
    for name, value in changed.items():
        setattr(settings, name, value)
    page = text(client.get("/accounts/login/"))
    assert "Sign in with Oakfield" in page
    assert line in page.partition("New here?")[2] if line else "New here?" not in page
