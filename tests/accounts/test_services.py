"""Suspension, renaming, privacy and deletion."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import timezone

from accounts import jobs, services
from accounts.models import Player, User, not_suspended
from accounts.visitors import Suspended, visitor_of_cookies
from core.realtime.consumers import Close
from tests.accounts.support import (
    PASSWORD,
    at_once,
    cookies,
    make_user,
    play_as_guest,
    sign_in,
    text,
    visitor,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def changes(own_hooks):
    """(name, suspended, private) as the other apps are told of it."""
    told = []
    own_hooks.on_change(
        lambda *, player: told.append((player.name, player.user.is_suspended, player.is_private))
    )
    return told


def test_a_suspension_ends_sessions_and_the_next_sign_in_says_why(ana, as_ana):
    services.suspend(user=ana, until=datetime(2999, 3, 4, 5, 6, tzinfo=UTC), reason="<b>A bot</b>")
    notice = "suspended until 4 March 2999, 05:06 UTC. Reason: <b>A bot</b>"
    with pytest.raises(Suspended, match=notice):
        visitor_of_cookies(cookies(as_ana))
    for page in (as_ana.get("/accounts/", follow=True), sign_in(as_ana, "Ana")):
        assert notice in text(page)
        assert b"<b>A bot" not in page.content
    assert visitor(as_ana).is_guest


def test_the_reason_is_only_for_someone_with_the_password(client, ana):
    services.suspend(user=ana, until=None, reason="A bot")
    assert "A bot" not in text(sign_in(client, "Ana", "wrong"))
    assert "suspended for good. Reason: A bot" in text(sign_in(client, "Ana"))


def test_sockets_close_only_once_a_suspension_is_committed(
    ana, closed, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        services.suspend(user=ana, until=None, reason="A bot")
        assert closed == []
    assert closed == [(f"user-{ana.pk}", Close.SUSPENDED)]


def test_suspending_and_lifting_twice_count_once(client, ana, changes):
    assert [services.suspend(user=ana, until=None, reason="x") for _ in range(2)] == [True, False]
    assert ana.is_suspended
    assert [services.lift(user=ana) for _ in range(2)] == [True, False]
    assert changes == [("Ana", True, False), ("Ana", False, False)]
    assert sign_in(client, "Ana").status_code == 302


def test_a_suspension_cannot_end_in_the_past(ana):
    with pytest.raises(ValidationError, match="must end in the future"):
        services.suspend(user=ana, until=timezone.now() - timedelta(1), reason="x")


def test_a_timed_suspension_runs_out_and_the_other_apps_hear_of_it(client, changes):
    make_user("Ana", suspended_until=timezone.now() - timedelta(seconds=1))
    make_user("Ben", suspended_until=timezone.now() + timedelta(hours=1))
    assert sign_in(client, "Ana").status_code == 302
    jobs.end_suspensions()
    jobs.end_suspensions()
    assert changes == [("Ana", False, False)]


def test_the_filter_keeps_guests_and_those_whose_time_is_served(client, ana):
    served = make_user("Ben", suspended_until=timezone.now() - timedelta(seconds=1))
    services.suspend(user=make_user("Cy"), until=None, reason="x")
    guest = play_as_guest(client)
    assert set(User.objects.filter(not_suspended())) == {ana, served}
    for prefix in ("user", "user__"):
        assert set(Player.objects.filter(not_suspended(prefix))) == {
            ana.player,
            served.player,
            guest,
        }


def test_a_new_name_signs_in_and_frees_the_old(as_ana, ana, changes):
    as_ana.post("/accounts/name/", {"name": " Anna  Lu "})
    assert changes == [("Anna Lu", False, False)]
    assert visitor(as_ana).user_id == ana.pk
    assert sign_in(Client(), "anna lu").status_code == 302
    assert services.clean_name("Ana") == "Ana"
    with pytest.raises(ValidationError, match="looks too like"):
        services.clean_name("Anna_Lu")


def test_a_player_may_recase_their_name_but_not_take_anothers(as_ana):
    make_user("Bill")
    assert "looks too like “Bill”" in text(as_ana.post("/accounts/name/", {"name": "BiII"}))
    assert "You are now ANA" in text(as_ana.post("/accounts/name/", {"name": "ANA"}, follow=True))


def test_a_player_must_wait_after_a_rename_and_a_moderator_need_not(ana, as_ana):
    services.rename(user=ana, name="Player 7")
    assert "change your name again on" in text(as_ana.post("/accounts/name/", {"name": "Ana"}))
    assert User.objects.get().username == "Player 7"
    assert services.rename(user=ana, name="Player 8")
    User.objects.update(renamed_at=timezone.now() - services.RENAME_EVERY)
    as_ana.post("/accounts/name/", {"name": "Ana"})
    assert User.objects.get().username == "Ana"


def test_two_players_who_want_one_name_at_once_get_a_name_and_a_reason(transactional_db):
    def rename(user):
        try:
            return services.rename(user=user, name="Cy")
        except ValidationError as error:
            return error.code

    users = [make_user("Ana"), make_user("Ben")]
    assert set(at_once(*[lambda u=user: rename(u) for user in users])) == {True, "taken"}


def test_a_profile_can_be_made_private_and_public_again(as_ana, changes):
    for wanted in ("private", "private", "nonsense", "public"):
        as_ana.post("/accounts/privacy/", {"profile": wanted})
    assert changes == [("Ana", False, True), ("Ana", False, False)]


def test_deleting_an_account_takes_the_password_and_leaves_nothing(
    ana, as_ana, own_hooks, closed, django_capture_on_commit_callbacks
):
    told = []
    own_hooks.on_delete(lambda *, player: told.append(player.name))
    assert "not your password" in text(as_ana.post("/accounts/delete/", {"password": "wrong"}))
    assert told == []
    with django_capture_on_commit_callbacks(execute=True):
        as_ana.post("/accounts/delete/", {"password": PASSWORD})
    assert told == ["Ana"]
    assert (User.objects.count(), Player.objects.count()) == (0, 0)
    assert set(closed) == {(f"user-{ana.pk}", Close.SIGNED_OUT)}
    assert visitor(as_ana).is_guest


def test_a_browser_left_signed_in_cannot_guess_the_password(as_ana):
    for _ in range(8):
        as_ana.post("/accounts/delete/", {"password": "guess"})
    assert "Too many wrong tries" in text(as_ana.post("/accounts/delete/", {"password": PASSWORD}))
