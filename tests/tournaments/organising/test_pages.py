"""The list, a group's section, the entrants and the calendar file."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from core import codes
from stats.groups import services as groups
from tests.accounts.support import text
from tests.games.support import make_player
from tests.tournaments.organising.support import browser_of, make_group, organise, url, utc
from tests.tournaments.support import MINUTE, close, enter, make_tournament
from tournaments import entering, jobs
from tournaments.models import Series, Tournament
from tournaments.organising import list_page, views

pytestmark = pytest.mark.django_db

LIST = "/tournaments/"


def listed(player, **query):
    sections = browser_of(player).get(LIST, query).context["sections"]
    return {each["key"]: [item.tournament.name for item in each["items"]] for each in sections}


def test_the_list_has_only_what_a_visitor_may_know_of():
    ada, grace, alan = make_player("Ada"), make_player("Grace"), make_player("Alan", is_staff=True)
    group = make_group(ada, grace, alan)
    make_tournament(name="Open")
    make_tournament(name="Later", starts_in=MINUTE)
    ours = make_tournament(name="Ours", audience="group", group=group, lasts=30 * MINUTE)
    make_tournament(name="Secret", audience="private", organiser=ada, lasts=20 * MINUTE)
    entering.join(tournament=ours, player=alan)
    groups.leave_group(group=group, player=alan)
    done, empty = make_tournament(name="Done"), make_tournament(name="Empty")
    off = make_tournament(name="Off")
    for each in (done, off):
        entering.join(tournament=each, player=grace)
    close(done), close(empty)
    Tournament.objects.filter(pk=off.pk).update(cancelled=True, closed_at=timezone.now())

    public = {"running": ["Open"], "upcoming": ["Later"], "finished": ["Done"]}
    assert listed(None) == listed(alan) == public
    assert listed(grace) == public | {"running": ["Ours", "Open"], "finished": ["Off", "Done"]}
    assert listed(ada) == public | {"running": ["Secret", "Ours", "Open"]}
    assert "/accounts/signup/?next=/tournaments/" in browser_of(None).get(LIST).text


def test_a_private_series_next_is_listed_for_its_entrants_until_they_are_removed():
    ada = make_player("Ada")
    first = organise(ada, name="Club", start="now", repeat="weekly")
    [grace] = enter(first, "Grace")
    assert listed(grace)["upcoming"] == ["Club"]
    assert listed(make_player("Alan"))["upcoming"] == []
    entering.set_removed(tournament=first, player_id=grace.pk, removed=True, by=ada)
    assert listed(grace)["upcoming"] == []


def test_the_list_costs_the_same_however_long_and_leads_to_the_rest(monkeypatch):
    monkeypatch.setattr(list_page, "IN_A_SECTION", 3)
    monkeypatch.setattr(list_page, "ON_A_PAGE", 4)
    ada = make_player("Ada")
    client, group, costs = browser_of(ada), make_group(ada), []
    for number in range(6):
        made = make_tournament(name=f"T{number}", audience="group", group=group, organiser=ada)
        close(made)
        with CaptureQueriesContext(connection) as queries:
            page = client.get(LIST).text
        costs.append(len(queries))
        assert ("?show=finished" in page) == (number >= 3)
    assert len(set(costs[1:])) == 1
    assert listed(ada)["finished"] == ["T5", "T4", "T3"]
    assert "?show=finished&amp;page=2" in client.get(LIST, {"show": "finished"}).text
    assert listed(ada, show=" Finished", page=2) == {"finished": ["T1", "T0"]}


def test_the_box_takes_a_code_or_a_link_to_any_of_its_pages(client, monkeypatch):
    made = organise(make_player("Ada"), repeat="daily")
    here, series = made.get_absolute_url(), made.series.get_absolute_url()
    for typed, goal in {
        f"\ufeff {made.spaced_code.lower()}\r\n": here,
        f"https://example.org{here}?from=chat": here,
        f"example.org{here.upper()}results/": here,
        f"https://example.org{series}": series,
        made.series.code: series,
    }.items():
        assert client.get(LIST, {"code": typed}).url == goal
    for typed, cause in {
        "BCD": "this has 3",
        "BCDFGHJ\0": "has '\\x00'",
        "B" * 999: "long",
    }.items():
        response = client.get(LIST, {"code": typed})
        assert (response.status_code, cause in response.context["error"]) == (400, True)
    monkeypatch.setattr(codes, "MISSES_A_MINUTE", 1)
    missed = client.get(LIST, {"code": "bbbb-bbbb"})
    assert (missed.status_code, 'value="bbbb-bbbb"' in missed.text) == (404, True)
    client.get(LIST, {"code": "CCCCCCCC"})
    for code in (made.code, made.series.code):
        assert client.get(LIST, {"code": code}).status_code == 429


def test_a_groups_page_lists_its_tournaments_and_its_owner_can_add_one():
    ada, grace = make_player("Ada"), make_player("Grace")
    group = make_group(ada, grace)
    made = organise(ada, name="<i>Ours", audience=group.pk)
    organise(ada, name="Elsewhere")
    for player in (ada, grace):
        page = browser_of(player).get(group.get_absolute_url()).text
        assert f'{made.get_absolute_url()}"><bdi>&lt;i&gt;Ours' in page
        assert "Elsewhere" not in page
        assert (f"/tournaments/new/?group={group.pk}" in page) == (player == ada)


def test_the_organiser_finds_removes_and_lets_back_an_entrant(monkeypatch):
    monkeypatch.setattr(views, "ENTRANTS_ON_A_PAGE", 2)
    made = organise(ada := make_player("Ada"))
    grace, *_ = enter(made, "Grace", "Alan", "Zoë", "Edsger")
    client, address = browser_of(ada), url("entrants", made)

    def names(**query):
        return [entrant.player.name for entrant in client.get(address, query).context["page"]]

    assert (names(), names(page=2)) == (["Alan", "Edsger"], ["Grace", "Zoë"])
    assert (names(q=" ZOË\0"), names(q="%")) == (["Zoë"], [])
    for do, button in (("remove", "Let back in"), ("remove", "Let back in"), ("restore", "Remove")):
        page = client.post(f"{address}?q=gr", {"do": do, "player": grace.pk}, follow=True)
        assert re.findall(r'aria-label="(Remove|Let back in)', page.text) == [button]
        assert made.entrants.get(player=grace).removed == (do == "remove")
    for player, cause in ((ada.pk, "not in this tournament"), ("9" * 30, "an entrant's number")):
        assert cause in text(client.post(address, {"do": "remove", "player": player}, follow=True))


def calendar_of(response):
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    *lines, rest = response.content.split(b"\r\n")
    assert rest == b""
    assert all(len(line) <= 75 and "\n" not in line.decode() for line in lines)
    return dict(line.split(":", 1) for line in response.text.replace("\r\n ", "").splitlines())


def test_a_calendar_file_keeps_a_name_as_text_and_follows_changes(client, set_clock):
    set_clock("2027-03-01 12:00")
    name = "A;B,C\\D\r\nEND:VEVENT " + "旗" * 40
    made = make_tournament(name=name, starts_in=60 * MINUTE, created_at=utc("2027-03-01 11:00"))
    first = calendar_of(client.get(url("calendar", made)))
    assert first["SUMMARY"] == r"A\;B\,C\\D\nEND:VEVENT " + "旗" * 40
    assert (first["DTSTART"], first["DTEND"]) == ("20270301T130000Z", "20270301T140000Z")
    assert first["URL"] == f"http://testserver/tournaments/{made.code}/"
    set_clock("2027-03-01 12:01")
    Tournament.objects.update(cancelled=True)
    later = calendar_of(client.get(url("calendar", made)))
    assert (first["STATUS"], later["STATUS"]) == ("CONFIRMED", "CANCELLED")
    assert later["UID"] == first["UID"]
    assert int(later["SEQUENCE"]) > int(first["SEQUENCE"])


def test_a_groups_calendar_file_is_for_its_members():
    made = make_tournament(audience="group", group=make_group(make_player("Ada")))
    assert browser_of(make_player("Alan")).get(url("calendar", made)).status_code == 403


def test_old_private_tournaments_that_nobody_entered_are_deleted():
    ada = make_player("Ada")
    for name in ("Empty", "Entered", "Recent"):
        organise(ada, name=name)
    organise(ada, name="Live", repeat="weekly")
    organise(ada, name="Stopped", repeat="weekly")
    Series.objects.filter(tournaments__name="Stopped").update(stopped=True)
    make_tournament(name="Site-wide")
    enter(Tournament.objects.get(name="Entered"), "Grace")
    Tournament.objects.update(closed_at=timezone.now() - timedelta(days=31))
    Tournament.objects.filter(name="Recent").update(closed_at=timezone.now() - timedelta(days=29))
    jobs.purge_tournaments()
    assert {each.name for each in Tournament.objects.all()} == {
        *("Entered", "Recent", "Live", "Site-wide")
    }
    assert Series.objects.count() == 1
