"""Making, editing and cancelling a tournament."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.accounts.support import at_once, text
from tests.games.support import make_player
from tests.tournaments.organising.support import (
    NEW,
    browser_of,
    errors,
    make_group,
    open_edit,
    organise,
    send,
    url,
    utc,
)
from tests.tournaments.support import MINUTE, close, enter, make_tournament, run_jobs, start_in
from tournaments.models import Tournament
from tournaments.organising import limits, zones
from tournaments.organising.forms import DEFAULTS

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return make_player("Ada")


def test_the_form_as_it_is_drawn_makes_a_private_tournament_in_five_minutes(ada, set_clock):
    set_clock("2027-03-01 12:00:20")
    client = browser_of(ada)
    form = client.get(NEW).context["form"]
    set_clock("2027-03-01 15:00:20")
    response = client.post(NEW, {f.name: f.value() for f in form if f.value() is not None})
    made = Tournament.objects.get()
    assert response.url == made.get_absolute_url()
    assert (made.audience, made.organiser, made.series) == ("private", ada, None)
    assert (made.starts_at, made.ends_at) == (
        utc("2027-03-01 15:05:20"),
        utc("2027-03-01 15:25:20"),
    )
    assert (made.format, made.easy, made.medium, made.hard) == ("best-times", 3, 1, 0)


def test_only_staff_make_a_site_wide_one_and_only_its_owner_a_groups(ada, client):
    grace, root = make_player("Grace"), make_player("Root", is_staff=True)
    group = make_group(ada, grace)
    assert client.get(NEW).url.startswith("/accounts/login/")
    assert client.post(NEW, DEFAULTS).url.startswith("/accounts/login/")
    for player, audience in ((ada, "site"), (grace, group.pk), (root, group.pk), (ada, "group")):
        assert "cannot make a tournament for" in errors(send(player, audience=audience))
    assert organise(root, audience="site").audience == "site"
    made = organise(ada, audience=group.pk)
    assert (made.audience, made.group) == ("group", group)
    form = browser_of(ada).get(NEW, {"group": group.pk}).context["form"]
    assert form["audience"].value() == str(group.pk)


def test_bad_input_names_its_cause_and_keeps_what_was_typed(ada, set_clock):
    set_clock("2027-03-01 12:00")
    for fields, cause in (
        ({"name": " "}, "required"),
        ({"name": "x" * 61}, "at most 60 characters; this has 61"),
        ({"name": "e" + "\u0301" * 50_000}, "at most 60 characters"),
        ({"name": "a\u202eb"}, "U+202E"),
        ({"name": "a\0"}, "Null characters"),
        ({"format": "chess"}, "chess is not one of"),
        ({"easy": 0, "medium": ""}, "at least one level"),
        ({"easy": 21}, "less than or equal to 20"),
        ({"hard": -1}, "greater than or equal to 0"),
        ({"easy": "9" * 5000}, "whole number"),
        ({"format": "same-boards", "easy": 20}, "at most 20 boards in all, not 21"),
        ({"length": 9}, "from 10 minutes to 7 days"),
        ({"length": 169, "unit": "hours"}, "from 10 minutes to 7 days"),
        ({"length": 1_000_000, "unit": "days"}, "from 10 minutes to 7 days"),
        ({"length": 25, "unit": "hours", "repeat": "daily"}, "would overlap"),
        ({"time_zone": "../../etc/passwd"}, "no time zone"),
        ({"time_zone": "UTC\0"}, "Null characters"),
        ({"at": ""}, "Give a date and a time"),
        ({"at": "2027-03-02"}, "Give a date and a time"),
        ({"at": "02/03/2027 10:00"}, "Give a date and a time"),
        ({"at": "2027-03-02T10:00+02:00"}, "Give a date and a time"),
        ({"at": "2027-03-01T11:54"}, "has passed: it is now 12:00 on Mon 1 Mar 2027 (UTC)"),
        ({"at": "0001-01-01T00:00", "time_zone": "Asia/Tokyo"}, "has passed"),
        ({"at": "2028-03-03T00:00"}, "within a year"),
        ({"at": "9999-12-31T23:59", "time_zone": "America/Lima"}, "within a year"),
        ({"at": "2027-03-28T01:30", "time_zone": "Europe/London"}, "no 01:30 on 28 March"),
    ):
        response = send(ada, **{"name": "<b>Kept"} | fields)
        assert cause in errors(response), fields
        assert cause in text(response), fields
        assert "name" in fields or 'value="&lt;b&gt;Kept"' in response.text
    assert not Tournament.objects.exists()


def test_case_spaces_and_a_byte_order_mark_make_no_difference(ada, set_clock):
    set_clock("2027-03-01 12:00")
    made = organise(
        ada,
        name="\ufeff Friday \r\n club ",
        audience=" Private",
        format="SAME-BOARDS\r\n",
        style="Classic",
        easy="\ufeff 2 ",
        at="\ufeff 2027-03-02  10:00\r\n",
        time_zone=" america/new york ",
        length=" 7",
        unit="Days",
    )
    assert (made.name, made.format, made.style) == ("Friday club", "same-boards", "no-guess")
    assert (made.easy, made.time_zone) == (2, "America/New_York")
    assert (made.starts_at, made.ends_at) == (utc("2027-03-02 15:00"), utc("2027-03-09 15:00"))


def test_a_browsers_old_name_for_a_zone_is_known_where_the_system_has_dropped_it(
    ada, set_clock, monkeypatch
):
    assert set(zones.RENAMED.values()) <= set(zones.offered())
    monkeypatch.setattr(zones, "available_timezones", lambda: {"Asia/Kolkata", "UTC"})
    monkeypatch.setattr(zones, "_names", zones._names.__wrapped__)
    set_clock("2027-03-01 12:00")
    made = organise(ada, at="2027-03-02T10:00", time_zone="Asia/Calcutta")
    assert (made.starts_at, made.time_zone) == (utc("2027-03-02 04:30"), "Asia/Kolkata")
    assert "<option selected>Asia/Kolkata<" in " ".join(browser_of(ada).get(NEW).text.split())


def test_a_time_that_comes_twice_is_asked_about_and_an_edit_keeps_the_answer(ada, set_clock):
    set_clock("2027-10-01 12:00")
    when = {"at": "2027-10-31T01:30", "time_zone": "Europe/London"}
    asked = text(send(ada, **when))
    assert "comes twice" in asked
    assert "before the clocks go back (BST)" in asked
    assert organise(ada, **when, occurrence="first").starts_at == utc("2027-10-31 00:30")
    made = organise(ada, **when, occurrence="second")
    assert open_edit(ada, made)(easy=5).status_code == 302
    assert (made.starts_at, made.easy) == (utc("2027-10-31 01:30"), 5)


def test_a_time_that_passed_while_the_form_was_open_means_now(ada, set_clock):
    set_clock("2027-03-01 12:03")
    made = organise(ada, at="2027-03-01T12:00", repeat="daily")
    assert (made.starts_at, made.ends_at) == (utc("2027-03-01 12:03"), utc("2027-03-01 12:23"))
    assert made.series.tournaments.latest("pk").starts_at == utc("2027-03-02 12:00")


def test_a_form_sent_twice_makes_one_tournament(ada):
    first = organise(ada, start="now", repeat="weekly")
    assert organise(ada, start="now", repeat="weekly") == first
    assert organise(ada, start="soon", repeat="weekly") != first


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_a_form_sent_twice_at_once_makes_one_tournament(ada):
    clients = browser_of(ada), browser_of(ada)
    answers = at_once(*(lambda each=each: each.post(NEW, DEFAULTS).url for each in clients))
    assert answers == [Tournament.objects.get().get_absolute_url()] * 2


def test_an_account_has_a_limit_an_hour_and_on_open_tournaments_and_series(ada, monkeypatch):
    for name, most in {"NEW_AN_HOUR": 4, "MOST_OPEN": 2, "MOST_SERIES": 1}.items():
        monkeypatch.setattr(limits, name, most)
    organise(ada, name="A", repeat="daily")
    assert "You can have 1 series" in errors(send(ada, name="B", repeat="daily"))
    single = organise(ada, name="C")
    assert "You can have 1 series" in errors(open_edit(ada, single)(repeat="daily"))
    assert "You can have 2 tournaments" in errors(send(ada, name="D"))
    browser_of(ada).post(url("cancel", single))
    browser_of(ada).post(url("cancel", organise(ada, name="E")))
    refused = send(ada, name="F")
    assert (refused.status_code, "4 tournaments an hour" in errors(refused)) == (429, True)


def test_only_its_organiser_opens_a_tournaments_tools(ada):
    made, grace = organise(ada), make_player("Grace", is_staff=True)
    for route in ("edit", "cancel", "entrants"):
        assert browser_of(ada).get(url(route, made)).status_code == 200
        assert browser_of(grace).get(url(route, made)).status_code == 403
        assert browser_of(grace).post(url(route, made), DEFAULTS).status_code == 403
        assert browser_of(None).post(url(route, made)).url.startswith("/accounts/login/")


def test_entrants_are_told_only_when_an_edit_moves_the_start(
    ada, set_clock, notices, django_capture_on_commit_callbacks
):
    set_clock("2027-03-01 12:00:40")
    made = organise(ada, name="Cup", time_zone="Europe/Paris")
    [grace] = enter(made, "Grace")
    Tournament.objects.update(due_at=made.starts_at)
    with django_capture_on_commit_callbacks(execute=True):
        open_edit(ada, made)(format="same-boards", length=2, unit="hours")
    assert (made.format, made.ends_at) == ("same-boards", utc("2027-03-01 14:05:40"))
    assert (made.due_at, notices) == (timezone.now(), [])
    save = open_edit(ada, made)
    with django_capture_on_commit_callbacks(execute=True):
        assert [save(at="2027-03-02T09:00").status_code for _ in range(2)] == [302, 302]
    told = "“Cup” has moved. It now starts at 09:00 on Tue 2 Mar 2027 (Europe/Paris)."
    assert notices == [(grace.pk, told)]


def test_an_edit_can_move_the_start_by_less_than_a_minute(ada, set_clock):
    set_clock("2027-03-01 12:00:50")
    made = organise(ada)
    open_edit(ada, made)(at="2027-03-01T12:06")
    assert made.starts_at == utc("2027-03-01 12:06")


def test_an_edit_that_is_sent_after_the_start_is_refused(ada, set_clock):
    set_clock("2027-03-01 12:00")
    made = organise(ada)
    save = open_edit(ada, made)
    set_clock("2027-03-01 12:05")
    assert "has started. It can no longer be edited" in errors(save(easy=9, start="soon"))
    assert (made.easy, made.starts_at) == (3, utc("2027-03-01 12:05"))
    assert "no longer be edited" in text(browser_of(ada).get(url("edit", made), follow=True))


def test_an_edit_to_start_now_can_be_sent_twice(ada):
    made = organise(ada)
    save = open_edit(ada, made)
    assert [save(start="now").status_code for _ in range(2)] == [302, 302]
    assert made.state == "running"


def test_a_stale_form_never_undoes_a_rename_unasked(ada):
    made = organise(ada, name="Rude")
    save = open_edit(ada, made)
    Tournament.objects.update(name="Polite")
    assert save(easy=7).status_code == 302
    assert (made.name, made.easy) == ("Polite", 7)
    refused = save(name="Spring cup")
    assert "renamed “Polite” after you opened this form" in errors(refused)
    assert made.name == "Polite"
    save(name="Spring cup", name_seen=refused.context["form"]["name_seen"].value())
    assert made.name == "Spring cup"


def test_cancelling_asks_first_ends_games_and_tells_the_entrants(ada, notices):
    running = make_tournament(audience="private", organiser=ada)
    game, client = start_in(running, grace := make_player("Grace")), browser_of(ada)
    assert "Its 1 entrant will be told" in client.get(url("cancel", running)).text
    assert Tournament.objects.get().state == "running"
    for _ in range(2):
        assert "no longer" not in text(client.post(url("cancel", running), follow=True))
    run_jobs(running)
    game.refresh_from_db()
    assert (running.state, game.ended_at is not None) == ("cancelled", True)
    assert notices == [(grace.pk, "“Winter cup” was cancelled.")]


def test_a_result_cannot_be_cancelled(ada):
    ended = make_tournament(audience="private", organiser=ada, lasts=10 * MINUTE - timedelta(0, 1))
    for state in ("closing", "finished"):
        response = browser_of(ada).post(url("cancel", ended), follow=True)
        assert "It can no longer be cancelled" in text(response)
        assert Tournament.objects.get().state == state
        close(ended)
