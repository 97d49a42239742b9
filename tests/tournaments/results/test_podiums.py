import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from games.models import Standing
from moderation.fairplay_checks import waiting
from stats.services import set_standing
from tests.tournaments.results.support import change, client_of, fill, make_players
from tests.tournaments.support import MINUTE, close, enter, make_tournament, win_in
from tournaments.results.podiums import podiums_of
from tournaments.standings import is_provisional

pytestmark = pytest.mark.django_db


def finished(players, hours_ago=2, **fields):
    fields = {"starts_in": -hours_ago * 60 * MINUTE, "closed_at": timezone.now(), **fields}
    tournament = make_tournament(**fields)
    fill(tournament, players)
    return tournament


def profile(player, viewer=None):
    return client_of(viewer).get(reverse("stats:profile", args=[player.name])).text


def test_places_follow_rulings_suspensions_removals_and_voids(settings):
    def places():
        found = [podiums_of(player) for player in players]
        assert {each.provisional for one in found for each in one} <= {is_provisional(tournament)}
        return [one[0].place if one else None for one in found]

    settings.FAIR_PLAY = True
    tournament = make_tournament(easy=1)
    players = ada, bob, cy, *_ = enter(tournament, "Ada", "Bob", "Cy", "Di", "Idle")
    games = [win_in(tournament, each, 10_000 + n) for n, each in enumerate(players[:4])]
    assert places() == [None] * 5
    close(tournament)
    assert places() == [1, 2, 3, None, None]
    assert "Provisional" in profile(bob)
    waiting().update(checked_at=timezone.now())
    assert "Winter cup" in profile(bob)
    assert "Provisional" not in profile(bob)

    set_standing(game=games[0], standing=Standing.HELD)
    assert places() == [None, 1, 2, 3, None]
    assert "Provisional" in profile(bob)
    User.objects.filter(player=ada).update(suspended_until=timezone.now() + 60 * MINUTE)
    assert places() == [None, 1, 2, 3, None]
    assert "Provisional" not in profile(bob)
    User.objects.filter(player=bob).update(suspended_until=timezone.now() + 60 * MINUTE)
    assert places() == [None, None, 1, 2, None]
    tournament.entrants.filter(player=cy).update(removed=True)
    assert places() == [None, None, None, 1, None]
    change(tournament, voided=True)
    assert places() == [None] * 5


def test_only_site_wide_tournaments_show_and_not_on_a_private_profile():
    (player,) = players = make_players(1)
    for fields in ({"audience": "private"}, {"audience": "group"}, {"cancelled": True}):
        finished(players, **fields)
    assert "Tournament podiums" not in profile(player, player)
    finished(players, name="<Open>")
    assert "<bdi>&lt;Open&gt;</bdi>" in profile(player)
    User.objects.update(private=True)
    assert "Tournament podiums" not in profile(player)
    assert "Tournament podiums" in profile(player, player)


def test_many_entries_cost_two_queries_and_the_latest_are_listed(django_assert_num_queries):
    players = make_players(4)
    made = [finished(players[-n % 4 :] + players[: -n % 4], hours_ago=2 + n) for n in range(17)]
    with django_assert_num_queries(2):
        assert len(podiums_of(players[0])) == 13
    assert "And 3 earlier." in profile(players[0])
    shown = Client().get(reverse("stats:api_player", args=["Runner 1"])).json()["podiums"]
    assert (shown["first"], shown["second"], shown["third"]) == (5, 4, 4)
    assert [(each["code"], each["place"], each["provisional"]) for each in shown["latest"][:4]] == [
        (made[n].code, n % 4 + 1, False) for n in (0, 1, 2, 4)
    ]
