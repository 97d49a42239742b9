"""Linking, proving who one is, and a site where the provider is the only way in."""

import time
from io import StringIO

import pytest
from allauth.socialaccount.models import SocialAccount
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.auth import credentials
from accounts.models import User
from accounts.single_sign_on import passwords
from tests.accounts.single_sign_on.support import CALLBACK, NAME, PROVE, asked_of_provider
from tests.accounts.support import (
    NEW_PASSWORD,
    PASSWORD,
    make_user,
    sign_in,
    text,
    twice,
    visitor,
)

pytestmark = pytest.mark.django_db

LINK, UNLINK, DELETE = "/accounts/sso/link/", "/accounts/sso/unlink/", "/accounts/delete/"
WITH_PASSWORD = {"password": PASSWORD}


@pytest.fixture
def as_kim(provider):
    """A browser of an account that has no password."""
    provider.account("Kim", "kim")
    client = Client()
    provider.sign_in(client, "kim")
    return client


def link(provider, client, subject):
    return client.get(provider.answer(client.post(LINK, WITH_PASSWORD), sub=subject))


def run(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


def test_an_owner_links_and_unlinks_with_the_password(provider, as_ana, ana, settings, mailoutbox):
    settings.MAIL_ENABLED = True
    credentials.change_email(user=ana, email="ana@example.org")
    assert Client().post(LINK, WITH_PASSWORD).url.startswith("/accounts/login/")
    assert "not your password" in text(as_ana.post(LINK, {"password": "a guess"}))
    assert asked_of_provider(as_ana.post(LINK, WITH_PASSWORD))["prompt"] == "login"
    assert link(provider, as_ana, provider.member("ana")).url == "/accounts/"
    page = text(as_ana.get("/accounts/"))
    assert "Linked to ana@school.example" in page
    assert "might not get back in" not in page
    provider.sign_in(elsewhere := Client(), "ana")
    assert visitor(elsewhere).user_id == ana.pk
    (exported,) = as_ana.get("/accounts/export/data.json").json()["account"]["single_sign_on"]
    assert (exported["issuer"], exported["subject"]) == (provider.issuer, "ana")
    assert 'type="password"' in text(as_ana.get(DELETE))  # It has one, so it is asked for it.

    assert "not your password" in text(as_ana.post(UNLINK, {"password": "a guess"}))
    assert [as_ana.post(UNLINK, WITH_PASSWORD).url for _ in range(2)] == ["/accounts/"] * 2
    assert provider.sign_in(Client(), "ana").url == NAME
    assert ["Oakfield" in mail.body for mail in mailoutbox] == [True, True]


def test_a_link_is_never_taken_over_or_doubled(provider, as_ana, as_kim, ana):
    assert "linked to another account" in text(link(provider, as_ana, "kim"))
    tabs = [provider.answer(as_ana.post(LINK, WITH_PASSWORD), sub=s) for s in ("a", "a", "b")]
    assert [as_ana.get(back).status_code for back in tabs] == [302, 302, 403]
    assert dict(SocialAccount.objects.values_list("uid", "user__username")) == {
        "kim": "Kim",
        "a": "Ana",
    }


def test_a_link_that_outlasts_its_session_is_not_made(provider, as_ana):
    back = provider.answer(as_ana.post(LINK, WITH_PASSWORD), sub="ana")
    as_ana.force_login(make_user("Bob"))
    assert as_ana.get(back).status_code == 400
    assert not SocialAccount.objects.exists()


@pytest.mark.parametrize(
    "page",
    [
        "delete/",
        "email/",
        "recovery-code/",
        "password/set/",
        "2fa/totp/activate/",
        "passkeys/add/",
    ],
)
def test_an_account_with_no_password_goes_back_to_its_provider(provider, as_kim, page):
    url = f"/accounts/{page}"
    asked = as_kim.get(url).url
    assert asked.startswith(PROVE)
    assert as_kim.post(url, {"email": "k@example.org", **twice(NEW_PASSWORD)}).url == asked
    assert provider.prove(as_kim, asked, "kim").url == url
    form = text(as_kim.get(url))
    assert "<form" in form
    assert 'name="password"' not in form
    # The form that was sent too soon has not been sent for them.
    assert User.objects.filter(email="", recovery_digest="", password__startswith="!").exists()


def test_a_proof_is_fresh_from_the_same_subject_and_for_five_minutes(provider, as_kim, monkeypatch):
    asked = as_kim.get(DELETE).url
    leaving = asked_of_provider(as_kim.post(asked))
    assert (leaving["prompt"], leaving["max_age"]) == ("login", "0")
    provider.account("Bob", "bob")
    for other in ("bob", "nobody"):
        assert "not the Oakfield account that Kim" in text(provider.prove(as_kim, asked, other))
    provider.member("kim", auth_time=int(time.time()) - 3600)
    assert "did not ask who you are" in text(provider.prove(as_kim, asked, "kim"))
    assert as_kim.post(DELETE).url == asked

    provider.prove(as_kim, asked, provider.member("kim"))
    with monkeypatch.context() as later:
        later.setattr(passwords, "FRESH_FOR", passwords.FRESH_FOR * 0)
        asked = as_kim.post("/accounts/email/", {"email": "typed@example.org"}).url
    assert 'value="typed@example.org"' in text(as_kim.get(provider.prove(as_kim, asked, "kim").url))
    assert as_kim.post(DELETE).url == "/"
    assert list(SocialAccount.objects.values_list("uid", flat=True)) == ["bob"]
    assert User.objects.get().username == "Bob"


def test_the_account_page_is_true_with_and_without_a_password(provider, as_kim):
    page = text(as_kim.get("/accounts/")).lower()
    assert [w for w in ("change password", "recovery code", "forgot", "unlink") if w in page] == []
    renamed = as_kim.post("/accounts/name/", {"name": "Kimberly"}, follow=True)
    assert "Sign in with that name" not in text(renamed)
    assert "lock you out" in text(as_kim.post(UNLINK, WITH_PASSWORD))
    provider.prove(as_kim, PROVE, "kim")
    page = text(as_kim.post("/accounts/password/set/", twice(PASSWORD), follow=True))
    assert all(words in page for words in ("Change password", "Unlink", "Recovery code"))
    as_kim.post(UNLINK, WITH_PASSWORD)
    assert not SocialAccount.objects.exists()


def test_an_account_whose_provider_has_gone_is_told_what_to_do(as_kim, settings):
    settings.OIDC_ISSUER = "https://id.example"
    for page in (PROVE, LINK):
        assert "Ask its operator" in text(as_kim.post(page))


def test_with_only_a_provider_no_password_is_taken_or_made(provider, client, as_ana, ana, settings):
    ana.refresh_from_db()
    code, reset = credentials.issue_recovery_code(user=ana), credentials.reset_link(ana)
    reset_form = client.get(reset).url
    settings.OIDC_ONLY = True
    assert "password" not in text(client.get("/accounts/login/")).lower()
    assert sign_in(client, "Ana").status_code == 403
    fields = {"name": "Ana", "code": code, "oldpassword": PASSWORD, **twice(NEW_PASSWORD)}
    pages = ["recover/", "recovery-code/", "password/reset/", "password/change/", "password/set/"]
    for url in (reset, reset_form, *[f"/accounts/{page}" for page in pages]):
        for browser in (client, as_ana):
            for answer in (browser.get(url), browser.post(url, fields | WITH_PASSWORD)):
                assert (answer.status_code, "No passwords here" in text(answer)) == (403, True), url
    assert visitor(client).user_id is None
    assert User.objects.get().check_password(PASSWORD)
    with pytest.raises(CommandError, match="BEACONFIELD_OIDC_ONLY"):
        run("reset_password", "Ana")
    assert "reset/key" not in run("reset_password", "Ana", "--remove-two-factor")

    # A session from before the change can use its password for one thing: to link.
    asked = as_ana.post(DELETE, WITH_PASSWORD).url
    assert "Link your account" in text(as_ana.post(asked, WITH_PASSWORD))
    assert as_ana.get("/accounts/2fa/totp/activate/").url.startswith(PROVE)
    link(provider, as_ana, provider.member("ana"))
    page = text(as_ana.get("/accounts/")).lower()
    assert [words for words in ("password", "recovery code", "unlink") if words in page] == []
    assert "lock you out" in text(as_ana.post(UNLINK, WITH_PASSWORD))
    assert as_ana.post(provider.prove(as_ana, asked, "ana").url).url == "/"
    assert not User.objects.exists()


def test_the_operator_sees_who_is_unlinked_and_can_follow_a_move(provider, ana):
    old = "https://old.example/realms/school"
    for user in (ana, make_user("Bob", is_staff=True)):
        SocialAccount.objects.create(user=user, provider=old, uid=user.username.lower())
    provider.account("Bob again", "bob")
    report = run("single_sign_on")
    assert CALLBACK in report
    assert report.endswith("not linked: 2 of 3.\n  Bob (staff)\n  Ana\n")
    report = run("single_sign_on", "--moved-from", f" {old}/")
    assert "Links moved: 1.\nNot moved, since their owners have new accounts: 1." in report
    provider.sign_in(client := Client(), "ana")
    assert visitor(client).user_id == ana.pk
    for wrong in ("old.example", provider.issuer):
        with pytest.raises(CommandError, match="--moved-from takes"):
            run("single_sign_on", "--moved-from", wrong)
    provider.stop()
    with pytest.raises(CommandError, match="ConnectionError"):
        run("single_sign_on")


def test_a_new_password_points_out_the_link(provider, as_ana):
    link(provider, as_ana, provider.member("ana"))
    fields = {"oldpassword": PASSWORD, **twice(NEW_PASSWORD)}
    page = as_ana.post("/accounts/password/change/", fields, follow=True)
    assert "Oakfield account still signs you in" in text(page)
