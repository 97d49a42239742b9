import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from games.models import Standing
from stats import api
from stats.groups.services import create_group, join_group
from stats.services import set_standing
from tests.games.support import lose, make_player
from tests.tournaments.results.support import change, client_of, fill, make_players
from tests.tournaments.support import MINUTE, close, enter, make_tournament, start_in, win_in
from tournaments import entering
from tournaments.models import Series
from tournaments.results.paging import read_page
from tournaments.standings import read_standings

pytestmark = pytest.mark.django_db

HOUR = 60 * MINUTE


def get(path="", viewer=None, **query):
    return client_of(viewer).get(f"/api/v1/tournaments/{path}", query).json()


def make_series():
    return Series.objects.create(repeat="daily", local_time="12:00", minutes=60)


def test_a_tournament_has_its_standings_and_nothing_of_a_secret_board():
    tournament = make_tournament("same-boards")
    ada, _ = enter(tournament, "Ada", "Bob")
    won, lost = win_in(tournament, ada, 12_000), lose(start_in(tournament, ada))
    opened = tournament.entrants.get(player=ada).cells - 71
    answer = get(f"{tournament.code}/", ada)
    first, second = answer.pop("rows")
    assert answer.pop("own") == first
    for moment in (answer.pop("starts_at"), answer.pop("ends_at"), first.pop("at")):
        assert moment.endswith("Z")
    assert answer == {
        **{"code": tournament.code, "name": "Winter cup", "audience": "site", "series": None},
        **{"format": "same-boards", "style": "no-guess", "levels": {"easy": 2}},
        **{"state": "running", "provisional": False, "url": tournament.get_absolute_url()},
        **{"total": 2, "page": 1, "pages": 1, "previous": None, "next": None},
    }
    assert first.pop("games") == [
        {"level": "easy", "board": 1, "won": True, "time_ms": 12_000, "cells": 71, "game": None},
        {"level": "easy", "board": 2, "won": False, "time_ms": None, "cells": opened, "game": None},
    ]
    assert first == {
        "place": 1,
        "player": "Ada",
        "wins": 1,
        "time_ms": 12_000,
        "cells": 71 + opened,
    }
    assert (second["place"], second["time_ms"], second["games"]) == (None, None, [])

    close(tournament)
    games = get(f"{tournament.code}/")["rows"][0]["games"]
    assert [game["game"] for game in games] == [won.get_absolute_url(), lost.get_absolute_url()]


def test_pages_have_the_live_standings_order_at_a_fixed_cost(django_assert_num_queries):
    tournament, players = make_tournament("same-boards"), make_players(30)
    _, loser = enter(tournament, "Idle", "Loser")
    lose(start_in(tournament, loser))
    fill(tournament, players)
    entering.join(tournament=tournament, player=make_player("Late"))
    with django_assert_num_queries(4):
        pages = [read_page(tournament, number, loser) for number in (1, 2)]
    assert pages[0].rows + pages[1].rows == read_standings(tournament).rows

    first = get(f"{tournament.code}/", loser)
    assert (len(first["rows"]), first["own"]["place"], len(first["own"]["games"])) == (25, 31, 1)
    second = Client().get(first["next"]).json()
    assert [row["player"] for row in second["rows"][-3:]] == ["Loser", "Idle", "Late"]
    assert (second["next"], second["own"]) == (None, None)
    assert get(f"{tournament.code}/", page=3)["rows"] == []


def test_the_list_has_only_what_the_caller_may_know_of():
    def names(viewer=None, **query):
        return [each["name"] for each in get("", viewer, **query)["tournaments"]]

    ada, bob = make_player("Ada"), make_player("Bob")
    make_tournament(name="Soon", starts_in=HOUR)
    make_tournament(name="Club", audience="group", group=create_group(owner=ada, name="Club"))
    private = make_tournament(name="Ours", audience="private", starts_in=-20 * MINUTE)
    entering.join(tournament=private, player=ada)
    fill(make_tournament(name="Old", starts_in=-2 * HOUR, closed_at=timezone.now()), [bob])
    make_tournament(name="Empty", starts_in=-3 * HOUR, closed_at=timezone.now())

    assert names() == names(bob) == ["Soon", "Old"]
    assert names(ada) == ["Soon", "Club", "Ours", "Old"]
    shown = {show: names(ada, show=show) for show in ("running", " Upcoming", "finished")}
    assert list(shown.values()) == [["Ours", "Club"], ["Soon"], ["Old"]]
    (old,) = get("", bob, show="finished")["tournaments"]
    assert (old["state"], old["entrants"], old["entered"]) == ("finished", 1, True)
    assert get(f"{private.code}/")["name"] == "Ours"


def test_the_list_is_paged_at_a_fixed_cost(django_assert_num_queries):
    series = make_series()
    for hours in range(1, 27):
        make_tournament(starts_in=hours * HOUR, series=series)
    with django_assert_num_queries(3):
        assert get()["total"] == 26
    first = get(show="upcoming")
    assert first["next"].endswith("?show=upcoming&page=2")
    assert [each["series"] for each in Client().get(first["next"]).json()["tournaments"]] == [
        series.code
    ]


def test_a_series_has_its_running_table_for_those_who_may_see_it():
    series, ada, bob = make_series(), make_player("Ada"), make_player("Bob")
    group = create_group(owner=ada, name="Club")
    join_group(group=group, player=bob)
    ours = {"series": series, "audience": "group", "group": group}
    first = make_tournament(starts_in=-2 * HOUR, closed_at=timezone.now(), **ours)
    fill(first, [ada])
    second = make_tournament(**ours)
    win_in(second, ada, 20_000)
    game, _ = win_in(second, bob, 10_000), win_in(second, bob, 10_000)
    close(second)
    path = f"series/{series.code}/"

    answer = get(path, bob)
    assert answer["rows"] == [
        {"rank": 1, "player": "Ada", "points": 18, "played": 2, "firsts": 1},
        {"rank": 2, "player": "Bob", "points": 10, "played": 1, "firsts": 1},
    ]
    assert (answer["own"], answer["provisional"]) == (answer["rows"][1], False)
    assert answer["counted"] == [second.code, first.code]
    set_standing(game=game, standing=Standing.HELD)
    assert get(path, bob)["provisional"]
    assert (
        get(path)["error"]["code"] == get(path, make_player("Cy"))["error"]["code"] == "forbidden"
    )
    group.delete()
    assert get(path, bob)["counted"] == [second.code]


def test_errors_and_the_limit_are_the_apis_own(monkeypatch):
    tournament = make_tournament()
    answers = [
        *(get(show="all\0"), get(page=0), get(f"{tournament.code}/", page="x"), get("short/")),
        *(get("series/BBBBBBBB/"), get(f"{tournament.code}/games/")),
        Client().post("/api/v1/tournaments/").json(),
    ]
    codes = [answer["error"]["code"] for answer in answers]
    assert codes == [*["malformed"] * 4, "not_found", "not_found", "read_only"]
    monkeypatch.setattr(api, "REQUESTS_A_MINUTE", 6)
    assert get()["error"]["code"] == "too_fast"


def test_a_replay_leads_to_its_tournament_only_for_those_who_know_of_it():
    def told(viewer):
        page = client_of(viewer).get(reverse("replay", args=[game.pk]))
        assert page.status_code == 200
        assert (tournament.code in page.text) == (tournament.name in page.text)
        return tournament.code in page.text

    owner, outsider = make_player("Owner"), make_player("Outsider", is_staff=True)
    tournament = make_tournament(organiser=owner)
    ada, rival = enter(tournament, "Ada", "Rival")
    game = win_in(tournament, ada)
    viewers = (owner, rival, outsider, None)
    assert list(map(told, viewers)) == [True] * 4
    change(tournament, audience="private")
    assert list(map(told, viewers)) == [True, True, False, False]
    change(tournament, audience="group", group=create_group(owner=owner, name="Club"))
    assert list(map(told, viewers)) == [True, False, False, False]
