import re

import pytest
from django.test import Client
from django.urls import reverse

from games.models import Standing
from games.visibility import Sight, sight
from moderation.fairplay_checks import waiting
from stats.groups.services import create_group
from stats.services import set_standing
from tests.games.support import lose, make_player
from tests.tournaments.results.support import change, client_of, fill, make_players
from tests.tournaments.support import (
    MINUTE,
    close,
    end_window,
    enter,
    make_tournament,
    start_in,
    win_in,
)
from tournaments import view_helpers

pytestmark = pytest.mark.django_db


def results(tournament, viewer=None, **query):
    return client_of(viewer).get(reverse("tournaments:results", args=[tournament.code]), query)


def rows(response):
    """Each entrant's text."""
    bodies = re.findall(r"<tbody.*?</tbody>", response.text, re.S)
    return [" ".join(re.sub(r"<[^>]*>", " ", body).split()) for body in bodies]


def test_best_times_lists_every_entrant_with_the_wins_that_count():
    tournament = make_tournament(medium=1)
    _, bob, ada = enter(tournament, "Cy", "Bob", "Ada")
    for ms in (30_000, 10_000, 20_000):
        win_in(tournament, ada, ms)
    win_in(tournament, ada, 61_500, level="medium")
    win_in(tournament, bob, 9_000)
    assert rows(results(tournament)) == [
        "1 Ada 3 1:31.500 Easy 0:10.000 0:20.000 Medium 1:01.500",
        "2 Bob 1 0:09.000 Easy 0:09.000",
        "– Cy 0 –",
    ]


def test_same_boards_shows_a_lost_board_by_its_cells():
    tournament = make_tournament("same-boards")
    (ada,) = enter(tournament, "Ada")
    lost = lose(start_in(tournament, ada)).tournament_attempt
    lost.refresh_from_db()
    win_in(tournament, ada, 12_000)
    assert rows(results(tournament)) == [
        f"1 Ada 1 0:12.000 {lost.cells + 71} Easy 1. Not cleared: {lost.cells} cells 2. 0:12.000"
        f" Cells {lost.cells + 71}"
    ]


@pytest.mark.parametrize("format", ["best-times", "same-boards"])
def test_a_game_is_linked_exactly_when_sight_shows_its_replay(format):
    tournament = make_tournament(format)
    ada, shy, rival = enter(tournament, "Ada", "Shy", "Rival")
    shy.user.private = True
    shy.user.save()
    games = [win_in(tournament, ada), win_in(tournament, shy)]
    moderator = make_player("Mod", is_staff=True, is_superuser=True)
    clients = {viewer: client_of(viewer) for viewer in (None, ada, shy, rival, moderator)}
    seen = set()

    def compare():
        for viewer, client in clients.items():
            page = client.get(reverse("tournaments:results", args=[tournament.code])).text
            api = client.get(reverse("tournaments:api_tournament", args=[tournament.code])).text
            for game in games:
                # A moderator reaches a private player's replay through admin, as on leaderboards.
                shown = sight(viewer, game) is Sight.EVERYTHING
                shown &= (viewer, game.player) != (moderator, shy)
                assert (game.get_absolute_url() in page) == (str(game.pk) in api) == shown
                seen.add(shown)

    compare()
    change(tournament, voided=True)
    compare()
    change(tournament, voided=False)
    end_window(tournament)
    compare()
    close(tournament)
    compare()
    for fields in ({"voided": True}, {"voided": False, "cancelled": True}):
        change(tournament, **fields)
        compare()
    assert seen == {True, False}


def test_a_private_players_game_can_be_reported_by_those_who_are_offered_it():
    organiser = make_player("Organiser")
    tournament = make_tournament(audience="private", organiser=organiser)
    ada, shy = enter(tournament, "Ada", "Shy")
    shy.user.private = True
    shy.user.save()
    win_in(tournament, ada)
    url = reverse("moderation:report_game", args=[win_in(tournament, shy).pk])
    for viewer in (ada, organiser):
        assert re.findall(r'/report/game/[^"]*', results(tournament, viewer).text) == [url]
        assert "<textarea" in client_of(viewer).get(url).text
    for viewer in (shy, make_player("Outsider"), None):
        assert "/report/game/" not in results(tournament, viewer).text


def test_the_page_says_how_far_the_result_can_be_trusted(settings):
    def mark():
        response = results(tournament)
        word = re.search(r'class="notice[^>]*>\s*<strong>(.*?)\.', response.text)[1]
        return word, [row.split()[0] for row in rows(response)]

    settings.FAIR_PLAY = True
    tournament = make_tournament(starts_in=MINUTE)
    (ada,) = enter(tournament, "Ada")
    assert mark() == ("Not started yet", ["–"])
    change(tournament, starts_at=tournament.starts_at - 10 * MINUTE)
    first, _ = win_in(tournament, ada), win_in(tournament, ada)
    assert mark() == ("Still running", ["1"])
    end_window(tournament)
    assert mark() == ("Provisional", ["1"])
    close(tournament)
    assert mark() == ("Provisional", ["1"])
    waiting().update(checked_at=tournament.ends_at)
    assert mark() == ("Final", ["1"])
    set_standing(game=first, standing=Standing.HELD)
    assert mark() == ("Provisional", ["1"])
    change(tournament, voided=True)
    assert mark() == ("Void", ["–"])
    change(tournament, cancelled=True)
    assert mark() == ("Cancelled", ["–"])


def test_pages_lead_to_each_other_and_to_my_row_even_without_a_place():
    tournament, players = make_tournament(easy=11), make_players(50)
    fill(tournament, players)
    (late,) = enter(tournament, "Late")
    here = reverse("tournaments:results", args=[tournament.code])

    second = results(tournament, players[25], page=" 2 ")
    assert [row.split()[0] for row in rows(second)] == [str(n) for n in range(26, 51)]
    assert f'rel="prev" href="{here}"' in second.text
    assert f'rel="next" href="{here}?page=3"' in second.text
    assert "you are 26th" in second.text
    assert (second.text.count('id="me"'), second.text.count("<details open>")) == (1, 1)
    assert 'id="me"' not in results(tournament, page=2).text

    assert results(tournament, players[24], page="mine").url == f"{here}#me"
    assert results(tournament, players[25], page="Mine").url == f"{here}?page=2#me"
    assert results(tournament, late, page="mine").url == f"{here}?page=3#me"
    assert results(tournament, page="mine").url == here
    assert results(tournament, page=99).url == f"{here}?page=3"
    for wrong in ("0", "-1", "two", "\0", "9" * 5000):
        assert "page must be a whole number" in results(tournament, page=wrong).text


def test_names_stay_text():
    tournament = make_tournament(name="<script>Cup")
    enter(tournament, "O'Neil")
    page = results(tournament).text
    assert "<bdi>&lt;script&gt;Cup</bdi>" in page
    assert '<a href="/players/O%27Neil/"><bdi>O&#x27;Neil</bdi></a>' in page


@pytest.mark.parametrize(
    ("route", "to_a_guest"), [("results", 302), ("csv", 302), ("api_tournament", 403)]
)
def test_a_groups_results_are_for_its_members(route, to_a_guest):
    owner, outsider = make_player("Owner"), make_player("Outsider")
    tournament = make_tournament(audience="group", group=create_group(owner=owner, name="Club"))
    url = reverse(f"tournaments:{route}", args=[tournament.code.lower()])
    answers = [client_of(viewer).get(url) for viewer in (owner, outsider, None)]
    assert [answer.status_code for answer in answers] == [200, 403, to_a_guest]
    assert tournament.name not in answers[1].text
    assert Client().get(reverse(f"tournaments:{route}", args=["BBBBBBBB"])).status_code == 404
    assert Client().get(reverse(f"tournaments:{route}", args=["\0"])).status_code == 400


def test_the_page_has_a_limit_for_each_account(monkeypatch):
    monkeypatch.setattr(view_helpers, "PAGES_A_MINUTE", 1)
    tournament = make_tournament()
    ada, bob = enter(tournament, "Ada", "Bob")
    assert [results(tournament, who).status_code for who in (ada, ada, bob)] == [200, 429, 200]
