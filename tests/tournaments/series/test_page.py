"""A series' page and its running table."""

from datetime import time

import pytest
from django.utils import timezone

from accounts import services as accounts
from core import codes
from moderation import services as moderation
from stats.groups import services as groups
from tests.games.support import make_player
from tests.tournaments.organising.support import browser_of, make_group, organise
from tests.tournaments.support import MINUTE, close, enter, make_tournament, win_in
from tournaments import entering
from tournaments.models import Entrant, Series
from tournaments.series import table, views

pytestmark = pytest.mark.django_db


@pytest.fixture
def series():
    return Series.objects.create(repeat="daily", local_time=time(), minutes=60)


def held(series, *in_order, **fields):
    """The next tournament, finished, with these players placed."""
    now, days_ago = timezone.now(), 100 - series.tournaments.count()
    fields = {"closed_at": now, "starts_in": -days_ago * 24 * 60 * MINUTE} | fields
    made = make_tournament(series=series, **fields)
    Entrant.objects.bulk_create(
        Entrant(tournament=made, player=player, wins=1, time_ms=place, finished_at=now)
        for place, player in enumerate(in_order)
    )
    return made


def lines(series, viewer=None, **query):
    page = browser_of(viewer).get(series.get_absolute_url(), query)
    return [(line.rank, line.player.name, line.points) for line in page.context["lines"]]


def test_places_earn_points_and_only_results_count(series, monkeypatch):
    players = [make_player(name) for name in "ABCDEFGHIJ"]
    a, b, *_, j = players
    held(series, *players)
    held(series, b, a).entrants.create(player=j)
    held(series, j, cancelled=True), held(series, j, voided=True), held(series, j, closed_at=None)
    everybody = lines(series)
    assert everybody == list(
        zip(
            [1, 1, 3, 4, 5, 6, 7, 8, 8, 8],
            "ABCDEFGHIJ",
            [18, 18, 6, 5, 4, 3, 2, 1, 1, 1],
            strict=True,
        )
    )
    monkeypatch.setattr(views, "LINES_ON_A_PAGE", 3)
    assert lines(series, j, page=2) == [*everybody[3:6], everybody[-1]]
    monkeypatch.setattr(table, "COUNTED_TOURNAMENTS", 1)
    assert lines(series) == [(1, "B", 10), (2, "A", 8)]


def test_the_table_follows_rulings_removals_and_suspensions_at_once(series):
    root = make_player("Root", is_staff=True, is_superuser=True)
    cup = make_tournament(series=series)
    players = _, grace, alan, _ = enter(cup, "Ada", "Grace", "Alan", "Zoë")
    games = [win_in(cup, player, 30_000 + at) for at, player in enumerate(players)]
    close(cup)
    assert lines(series)[:2] == [(1, "Ada", 10), (2, "Grace", 8)]
    moderation.disqualify(game=games[0], by=root.user, reason="A solver")
    assert lines(series) == [(1, "Grace", 10), (2, "Alan", 8), (3, "Zoë", 6)]
    entering.set_removed(tournament=cup, player_id=grace.pk, removed=True, by=root)
    accounts.suspend(user=alan.user, until=None, reason="Rude")
    assert lines(series) == [(1, "Zoë", 10)]


def test_a_groups_series_is_for_its_members_and_then_for_those_who_played(series):
    ada, grace, alan = make_player("Ada"), make_player("Grace"), make_player("Alan")
    group, address = make_group(ada, grace), series.get_absolute_url()
    held(series, grace, name="Autumn", audience="group", group=group)
    held(series, ada, name="Winter", audience="group", group=group)
    assert "Winter" in browser_of(grace).get(address).text
    assert browser_of(alan).get(address).status_code == 403
    assert browser_of(None).get(address).url.startswith("/accounts/login/")
    groups.delete_group(group=group)
    page = browser_of(grace).get(address).text
    assert ("Autumn" in page, "Winter" in page, "Ada" in page) == (True, False, False)
    assert browser_of(alan).get(address).status_code == 403


def test_wrong_codes_shut_a_private_series_to_all_but_its_own(client, monkeypatch):
    monkeypatch.setattr(codes, "MISSES_A_MINUTE", 1)
    first = organise(ada := make_player("Ada"), start="now", repeat="weekly")
    [grace], address = enter(first, "Grace"), first.series.get_absolute_url()
    assert client.get(address.lower()).status_code == 200
    wrong = [client.get("/tournaments/series/BBBBBBBB/").status_code for _ in range(3)]
    assert wrong == [404, 404, 429]
    answers = [browser_of(each).get(address).status_code for each in (None, ada, grace)]
    assert answers == [429, 200, 200]
