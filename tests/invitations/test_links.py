from datetime import timedelta

import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from accounts import hooks
from accounts.models import User
from accounts.services import delete_account
from invitations import jobs, services, views
from invitations.models import Invitation
from stats.groups import services as groups
from tests.accounts.support import (
    PASSWORD,
    app_code,
    at_once,
    hidden_fields,
    make_user,
    send_twice,
    sign_up,
    text,
    twice,
)
from tests.games.support import make_player
from tests.invitations.support import invite, invited, uses_left
from tests.moderation.support import client_of

FORMS = ["/accounts/signup/", "/accounts/signup/quick/"]
ANA = {"username": "Ana", **twice(PASSWORD)}


def end(invitation, how):
    changes = {
        "been used up": {"uses_left": 0},
        "expired": {"expires_at": timezone.now()},
        "been withdrawn": {"withdrawn_at": timezone.now()},
    }
    Invitation.objects.filter(pk=invitation.pk).update(**changes[how])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("members_only", [False, True])
def test_a_link_makes_an_account_in_its_group(settings, group, form, members_only):
    settings.MEMBERS_ONLY = members_only
    invitation = invite(group=group)
    client = invited(invitation)
    assert "Chess &lt;club&gt;" in client.get(invitation.link).text
    assert (uses_left(invitation), Session.objects.count()) == (1, 0)
    landed = client.post(form, ANA | {"next": invitation.link}, follow=True)
    assert landed.request["PATH_INFO"] == group.get_absolute_url()
    assert "You have joined Chess <club>." in text(landed)
    assert uses_left(invitation) == 0


def test_the_next_person_at_that_browser_is_not_invited():
    invitation = invite(uses=2)
    client = invited(invitation)
    sign_up(client, "Ana")
    assert client.get(invitation.link).url == "/"
    client.post("/accounts/logout/")
    assert sign_up(client, "Bob").status_code == 403
    assert uses_left(invitation) == 1


def test_a_bad_form_spends_nothing(group):
    invitation = invite()
    client = invited(invitation)
    assert "taken" in sign_up(client, "owner").text
    assert sign_up(client, "Ana", password2="another").status_code == 200
    assert uses_left(invitation) == 1


@pytest.mark.parametrize("form", FORMS)
def test_a_double_click_on_the_last_use_signs_in(form):
    invitation = invite()
    assert send_twice(invited(invitation), form, ANA).wsgi_request.user.username == "Ana"


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_the_last_use_goes_to_one_of_several_at_once():
    invitation = invite()
    clients = {name: invited(invitation) for name in ("Ana", "Bob", "Cy")}
    answers = at_once(*(lambda name=name: sign_up(clients[name], name) for name in clients))
    assert sorted(answer.status_code for answer in answers) == [302, 403, 403]
    assert User.objects.count() == 1


def test_an_invitation_that_ends_after_the_check_undoes_the_account(monkeypatch):
    invitation, read = invite(), services.live_invitation

    def overtaken(token):
        found = read(token)
        end(invitation, "been used up")
        return found

    client = invited(invitation)
    monkeypatch.setattr(services, "live_invitation", overtaken)
    assert "has been used up" in sign_up(client, "Ana").text
    assert not User.objects.exists()


@pytest.mark.parametrize("how", ["been used up", "expired", "been withdrawn"])
def test_an_invitation_that_has_ended_says_how_and_an_open_form_keeps_its_name(group, how):
    invitation = invite(group=group)
    client = invited(invitation)
    end(invitation, how)
    page, form = client.get(invitation.link), sign_up(client, "Ana")
    assert (page.status_code, form.status_code) == (410, 403)
    assert f"This invitation has {how}." in page.text
    assert "Chess" not in page.text
    assert f"This invitation has {how}." in form.text
    assert 'value="Ana"' in form.text
    client.get(invite().link)
    assert sign_up(client, "Ana").status_code == 302


def test_a_link_typed_from_paper_works():
    invitation = invite()
    token = invitation.link.split("/")[2]
    client = Client()
    client.get(f"/invite/%EF%BB%BF{token[:5].upper()}-{token[5:]}%20%0D%0A", follow=True)
    assert sign_up(client, "Ana").status_code == 302


@pytest.mark.parametrize("token", ["nothing", "%00", "é" * 3000, "-"])
def test_an_unknown_link_says_so_and_gives_nothing(client, token):
    page = client.get(f"/invite/{token}/")
    assert (page.status_code, "invitation" in client.cookies) == (404, False)
    assert "There is no such invitation." in page.text


def test_no_code_and_no_digest_passes_for_an_invitation(client, group):
    assert "/accounts/signup/" not in client.get(f"/groups/join/{group.invite}/").text
    for held in (group.invite, invite().digest):
        client.cookies["invitation"] = held
        assert sign_up(client, "Ana", next=f"/groups/join/{group.invite}/").status_code == 403


def test_closing_sign_up_stops_invitations_too(settings):
    invitation = invite()
    client = invited(invitation)
    settings.SIGN_UP = "closed"
    for answer in (client.get(invitation.link), sign_up(client, "Ana")):
        assert answer.status_code == 403
        assert "not taking new accounts" in answer.text


def test_on_an_open_site_a_live_invitation_counts_and_a_spent_one_stops_nobody(settings, group):
    settings.SIGN_UP = "open"
    invitation = invite(group=group)
    first, second = invited(invitation), invited(invitation)
    assert (sign_up(first, "Ana").status_code, sign_up(second, "Bob").status_code) == (302, 302)
    assert [each.player.name for each in group.memberships.order_by("pk")] == ["Owner", "Ana"]


def test_with_only_a_provider_a_link_leads_to_its_sign_in(settings, client):
    settings.OIDC_ONLY = True
    invitation = invite()
    page = client.get(invitation.link).text
    assert "/accounts/login/?next=/accounts/back-to-link/" in page
    assert "/accounts/signup/" not in page


def test_a_full_or_deleted_group_costs_nobody_their_account(monkeypatch, group):
    monkeypatch.setattr(groups, "MOST_MEMBERS", 1)
    invitation = invite(uses=2, group=group)
    assert "This group is full" in sign_up(invited(invitation), "Ana", follow=True).text
    late = invited(invitation)
    groups.delete_group(group=group)
    assert sign_up(late, "Bob").status_code == 302
    assert uses_left(invitation) == 0


def test_a_member_spends_nothing_and_joins_only_by_the_button(group):
    invitation, client = invite(group=group), client_of(make_player("Ana").user)
    assert "Join the group" in client.get(invitation.link).text
    assert client.get(f"{invitation.link}join/").status_code == 405
    assert Client().post(f"{invitation.link}join/").url == invitation.link
    assert group.memberships.count() == 1
    for _ in range(2):
        assert client.post(f"{invitation.link}join/").url == group.get_absolute_url()
    assert (group.memberships.count(), uses_left(invitation)) == (2, 1)
    end(invitation, "been withdrawn")
    assert client_of(make_player("Bob").user).post(f"{invitation.link}join/").status_code == 410


def test_visits_have_a_limit(monkeypatch, client):
    monkeypatch.setattr(views, "VISITS_A_MINUTE", 1)
    assert [client.get("/invite/a/").status_code for _ in range(2)] == [404, 429]


def test_it_is_in_both_exports_and_outlives_both_accounts():
    maker = make_player("Maker")
    invitation = invite(uses=2, by=maker.user)
    sign_up(invited(invitation), "Ana")
    ana, export = User.objects.get(username="Ana"), hooks.exporters["invitations"]
    assert export(ana.player) == {
        "signed_up_with": {"note": "Class 7", "made_at": invitation.made_at},
        "made": [],
    }
    assert [made["uses_left"] for made in export(maker)["made"]] == [1]
    assert invitation.digest not in str(export(maker))
    delete_account(user=maker.user)
    delete_account(user=ana)
    assert (uses_left(invitation), invitation.spent.count()) == (1, 0)
    assert sign_up(invited(invitation), "Bob").status_code == 302


def test_it_is_purged_30_days_after_its_expiry_or_withdrawal():
    live, recent, _, withdrawn = invite(), invite(days=-29), invite(days=-31), invite()
    sign_up(invited(withdrawn), "Ana")
    long_ago = timezone.now() - timedelta(days=31)
    Invitation.objects.filter(pk=withdrawn.pk).update(withdrawn_at=long_ago)
    jobs.purge()
    assert set(Invitation.objects.all()) == {live, recent}
    assert User.objects.count() == 1


def test_a_sign_in_returns_to_the_link_and_stores_no_token_meanwhile(client):
    TOTP.activate(make_user("Ana"), secret := generate_totp_secret())
    invitation = invite()
    client.get(invitation.link)
    form = hidden_fields(client.get("/accounts/login/", {"next": invitation.link}))
    asks = client.post("/accounts/login/", form | {"login": "Ana", "password": PASSWORD}).url
    unfinished = Session.objects.get()
    assert "/invite/" not in str(unfinished.get_decoded())
    assert unfinished.expire_date < timezone.now() + timedelta(days=1, seconds=1)
    page = client.post(asks, {"code": app_code(secret)}, follow=True)
    assert page.redirect_chain[-1][0] == invitation.link
    assert Session.objects.get().expire_date > timezone.now() + timedelta(days=364)
    client.cookies["link"] = "//example.org/invite/a/"
    assert client.get("/accounts/back-to-link/").url == "/"
