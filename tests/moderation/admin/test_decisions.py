"""Whatever settles a case's subject leaves the case reading true, and tells its reporters once."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from moderation import cases
from moderation.models import Case, Report
from stats.groups import services as groups
from tests.games.support import start, win
from tests.moderation.support import act, acts, admin_url, checked, listed, make_room, play


def decisions():
    return list(Case.objects.order_by("pk").values_list("decision", flat=True))


@pytest.fixture
def reported(ada, bob):
    cases.report(thing=(game := win(start(ada))), reporter=bob, text="")
    return game


def test_a_results_case_follows_each_later_ruling(moderator_client, reported, bob):
    for key, reads, told in (
        ("clear", "Cleared", 0),
        ("disqualify", "Disqualified", 1),
        ("restore", "Restored", 1),
        ("disqualify", "Disqualified", 1),
    ):
        act(moderator_client, key, reported)
        assert f">{reads}, " in moderator_client.get(admin_url(reported.case)).text
        assert bob.notices.count() == told


def test_a_rooms_case_follows_each_later_action(moderator_client, ada, bob):
    cases.report(thing=(room := make_room(ada, "Rude")), reporter=bob, text="")
    for key, reads in (("clear", "Cleared"), ("rename", "Renamed"), ("close_room", "Room closed")):
        act(moderator_client, key, Case.objects.get() if key == "clear" else room)
        assert decisions() == [reads]
    assert bob.notices.count() == 1


@pytest.mark.parametrize("topic", ["result", "player", "group", "room"])
def test_suspending_from_a_report_decides_it_and_tells_the_reporter(
    moderator_client, ada, bob, topic
):
    things = {
        "result": win(start(ada)),
        "player": ada.user,
        "group": groups.create_group(owner=ada, name="Rude"),
        "room": make_room(ada, "Rude"),
    }
    for thing in things.values():
        cases.report(thing=thing, reporter=bob, text="")
    case = Case.objects.get(topic=topic)
    page = act(moderator_client, "suspend", case, term="1d", next=admin_url(case))
    assert page.redirect_chain == [(admin_url(Case, "changelist"), 302)]
    assert decisions() == ["Suspended" if each == topic else "" for each in things]
    assert "has acted on your report" in bob.notices.get().text
    act(moderator_client, "lift", ada.user)
    assert decisions() == ["Suspension lifted" if each == topic else "" for each in things]


def test_suspending_from_a_games_or_a_users_page_decides_its_case(
    moderator_client, reported, ada, bob
):
    cases.report(thing=ada.user, reporter=bob, text="")
    act(moderator_client, "suspend", reported, term="for-good")
    assert decisions() == ["Suspended", ""]
    act(moderator_client, "suspend", ada.user, term="for-good")  # Though on the same terms.
    assert decisions() == ["Suspended", "Suspended"]


def test_one_suspension_decides_all_the_chosen_cases(moderator_client, reported, ada, bob):
    cases.report(thing=ada.user, reporter=bob, text="")
    act(moderator_client, "suspend", *Case.objects.all(), term="1d")
    assert (decisions(), acts()) == (["Suspended", "Suspended"], ["suspend"])


def test_a_held_result_still_waits_for_its_ruling(moderator_client, ada, bob, fair_play):
    cases.report(thing=(held := checked(play(ada))), reporter=bob, text="")
    assert "still waits for a ruling" in act(moderator_client, "suspend", held.case, term="1d").text
    assert (listed(moderator_client, Case), bob.notices.count()) == ([held.case], 1)
    act(moderator_client, "disqualify", held.case)
    act(moderator_client, "suspend", held.case, term="7d")
    assert (decisions(), bob.notices.count()) == (["Disqualified"], 1)


def test_an_upgrade_mends_the_cases_that_kept_their_first_decision(moderator_client, reported):
    act(moderator_client, "disqualify", reported)
    as_released = Case.objects.values("decision", "closed_at").get()
    act(moderator_client, "restore", reported)
    Case.objects.update(**as_released)
    Report.objects.update(thanked=False)
    migration = import_module("moderation.migrations.0004_latest_decisions")
    migration.follow_the_audit_log(apps, SimpleNamespace(connection=connection))
    assert (decisions(), Report.objects.get().thanked) == (["Restored"], True)


def test_a_time_over_an_hour_shows_hours(moderator_client, ada):
    game = win(start(ada), ms=3_723_000)
    assert "game in 1:02:03.000" in moderator_client.get(admin_url(game)).text
