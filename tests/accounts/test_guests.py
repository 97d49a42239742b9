import time
from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.models import Session
from django.db import connection
from django.http import HttpResponse
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import jobs, services
from accounts.middleware import VisitorMiddleware, close_sockets_after
from accounts.models import Player
from accounts.preferences import preferences_of
from accounts.visitors import Visitor, ensure_player, find_player, visitor_of_cookies
from core.realtime.consumers import Close
from tests.accounts.support import (
    at_once,
    cookies,
    make_user,
    play_as_guest,
    sign_in,
    sign_up,
    visitor,
)

pytestmark = pytest.mark.django_db


def guest_seen(days_ago):
    seen = timezone.now() - timedelta(days=days_ago)
    return Player.objects.create(guest_key=f"{days_ago:032}", last_seen=seen)


@pytest.mark.parametrize(
    "page", ["", "settings/", "signup/", "login/", "recover/", "password/reset/"]
)
def test_viewing_a_page_writes_nothing(client, page):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(f"/accounts/{page}", follow=True).status_code == 200
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert not Session.objects.exists()


def test_a_guest_keeps_one_key_in_a_cookie_that_scripts_cannot_read(client):
    first = visitor(client)
    assert client.cookies["guest"]["httponly"]
    assert first.key == f"guest-{first.guest_key}"
    assert visitor(client) == visitor_of_cookies(cookies(client)) == first
    assert visitor(Client()) != first


def test_the_cookie_is_renewed_daily_with_the_same_key(client, monkeypatch):
    first = visitor(client)
    assert "guest" not in client.get("/accounts/settings/").cookies
    tomorrow = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert "guest" in client.get("/accounts/settings/").cookies
    assert visitor(client) == first


def test_an_altered_cookie_names_nobody(client):
    guest = visitor(client)
    altered = cookies(client)["guest"].replace(guest.guest_key, "0" * 32)
    assert visitor_of_cookies({"guest": altered}) is None
    assert visitor_of_cookies({"sessionid": "nonsense", "guest": "é:\0"}) is None


def test_a_refused_form_from_another_site_does_not_replace_the_guest():
    response = Client(enforce_csrf_checks=True).post("/accounts/settings/")
    assert response.status_code == 403
    assert "guest" not in response.cookies


def test_a_socket_checks_the_session_as_a_page_does(ana, as_ana):
    assert visitor_of_cookies(cookies(as_ana)) == Visitor(ana.pk)
    ana.set_password("changed elsewhere")
    ana.save()
    assert visitor_of_cookies(cookies(as_ana)) is None


def test_two_first_moves_at_once_make_one_player(transactional_db):
    guest = Visitor(None, "a" * 32)
    players = at_once(*[lambda: ensure_player(guest)] * 4)
    assert {player.pk for player in players} == {Player.objects.get().pk}


def test_last_seen_is_written_at_most_daily(django_assert_num_queries):
    guest = Visitor(None, guest_seen(2).guest_key)
    assert timezone.now() - ensure_player(guest).last_seen < timedelta(hours=1)
    with django_assert_num_queries(1):
        assert ensure_player(guest).key == guest.key


@pytest.mark.parametrize("by_signing_up", [True, False])
def test_a_guest_follows_into_the_account(client, own_hooks, closed, by_signing_up):
    guest = play_as_guest(client)
    calls = []
    own_hooks.on_merge(lambda *, guest, into: calls.append((1, guest.pk, into.name)))
    own_hooks.on_merge(lambda *, guest, into: calls.append((2, guest.pk, into.name)))
    if by_signing_up:
        sign_up(client, "Ana")
    else:
        sign_in(client, make_user("Ana").username)
    assert calls == [(1, guest.pk, "Ana"), (2, guest.pk, "Ana")]
    assert Player.objects.get().name == "Ana"
    assert closed == [(guest.key, Close.SIGNED_OUT)]


def test_other_tabs_are_told_only_after_the_new_cookies_have_gone_out(client, ana, monkeypatch):
    visitor(client)
    sessions_when_told = []
    monkeypatch.setattr(
        "core.broadcast.publish",
        lambda *_: sessions_when_told.append(Session.objects.get().get_decoded()),
    )
    sign_in(client, "Ana")
    assert sessions_when_told[0]["_auth_user_id"] == str(ana.pk)


def test_sockets_close_even_if_the_answer_is_never_sent(rf, closed):
    request = rf.post("/")
    request.user = AnonymousUser()
    close_sockets_after(request, "user-1")
    response = VisitorMiddleware(lambda _: HttpResponse())(request)
    assert closed == []
    del response
    assert closed == [("user-1", Close.SIGNED_OUT)]


def test_two_sign_ins_at_once_merge_a_guest_once(transactional_db, own_hooks):
    guest, merged = guest_seen(0), []
    own_hooks.on_merge(lambda *, guest, into: merged.append(into.pk))
    users = [make_user(name) for name in ("Ana", "Ben")] * 2
    results = at_once(
        *[lambda u=user: services.merge_guest(guest_key=guest.guest_key, user=u) for user in users]
    )
    assert sum(results) == len(merged) == 1


def test_a_merge_that_fails_loses_nothing(ana, own_hooks):
    guest = Visitor(None, "a" * 32)
    services.save_preferences(visitor=guest, changes={"sound": True})
    own_hooks.on_merge(lambda *, guest, into: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        services.merge_guest(guest_key=guest.guest_key, user=ana)
    assert preferences_of(find_player(guest)).sound
    assert find_player(Visitor(ana.pk)).preferences == {}


@pytest.mark.parametrize(("own", "kept"), [(None, "dark"), ("light", "light")])
def test_a_guests_settings_carry_over_only_to_an_account_with_none(client, ana, own, kept):
    services.save_preferences(visitor=visitor(client), changes={"theme": "dark"})
    if own:
        services.save_preferences(visitor=Visitor(ana.pk), changes={"theme": own})
    sign_in(client, "Ana")
    assert preferences_of(find_player(Visitor(ana.pk))).theme == kept


def test_signing_out_closes_sockets_and_leaves_a_new_guest(client, ana, closed):
    before = visitor(client)
    sign_in(client, "Ana")
    assert client.get("/accounts/logout/").status_code == 200
    assert not visitor(client).is_guest
    client.post("/accounts/logout/")
    assert closed[-1] == (f"user-{ana.pk}", Close.SIGNED_OUT)
    assert visitor(client).is_guest
    assert visitor(client) != before


def test_only_guests_idle_for_the_stated_time_are_purged(ana, own_hooks):
    idle, recent, told = guest_seen(92), guest_seen(90), []
    Player.objects.filter(user=ana).update(last_seen=idle.last_seen)
    own_hooks.on_delete(lambda *, player: told.append(player.pk))
    assert jobs.purge_guests() == 1
    assert told == [idle.pk]
    assert set(Player.objects.all()) == {recent, ana.player}


def test_a_guest_who_cannot_be_purged_holds_up_no_other(own_hooks):
    stuck, _ = guest_seen(100), guest_seen(101)
    own_hooks.on_delete(lambda *, player: 1 / (player.pk - stuck.pk))
    assert jobs.purge_guests() == 1
    assert Player.objects.get() == stuck
