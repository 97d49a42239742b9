"""Checks, reports, rulings and changes to an account, with the standings following."""

import json
from datetime import timedelta
from unittest import mock

import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from accounts import exports
from accounts import services as accounts
from accounts.jobs import end_suspensions
from accounts.models import User
from games.engine.log import Playthrough
from games.models import Game
from moderation import fairplay_checks
from moderation.models import Case, Check
from stats.groups import services as groups
from stats.recording import store
from tests.games.support import lose, make_player, start, win
from tests.moderation.support import act, checked, client_of
from tests.tournaments.support import (
    MINUTE,
    close,
    enter,
    make_tournament,
    run_jobs,
    start_in,
    win_in,
)
from tests.tournaments.trust.support import notices, placed
from tournaments import scoring
from tournaments.models import Attempt, Entrant, Series
from tournaments.standings import read_standings

pytestmark = pytest.mark.django_db
TOTALS = ("mode", "started", "won", "record_ms", "best_streak")


@pytest.fixture(params=["running", "closed"])
def cup(request, format):
    """Ada leads Bob. Its `game` is her win."""
    cup = make_tournament(format, audience="private", organiser=make_player("Olga"))
    cup.ada, cup.bob = enter(cup, "Ada", "Bob")
    cup.game = win_in(cup, cup.ada, 10_000)
    win_in(cup, cup.bob, 20_000)
    if request.param == "closed":
        close(cup)
    return cup


def test_a_result_is_provisional_until_its_checks_and_holds_are_settled(
    format, fair_play, moderator_client
):
    cup = make_tournament(format, easy=1)
    ada, bob = enter(cup, "Ada", "Bob")
    suspect = win_in(cup, ada, 100)
    with mock.patch("moderation.fairplay_checks.assess") as assess:
        assess.return_value = mock.Mock(findings=[], luck=0, figures=[])
        honest = win_in(cup, bob)
        fairplay_checks._check(honest.fair_play)
    close(cup)
    assert (placed(cup), read_standings(cup).provisional) == (["Ada", "Bob"], True)
    assert notices(bob) == []

    assert checked(suspect).standing == "held"
    run_jobs(cup)
    assert (placed(cup), read_standings(cup).provisional) == (["Bob"], True)
    assert "It stays out of your score until" in notices(ada)[0]
    assert notices(bob)[0].endswith("You came 1st of 1. The result is provisional.")

    act(moderator_client, "clear", suspect.case)
    run_jobs(cup)
    assert (placed(cup), read_standings(cup).provisional) == (["Ada", "Bob"], False)
    assert notices(bob) == ["The result of “Winter cup” has changed. You came 2nd of 2."]
    assert scoring.rebuild(cup) == 0


def test_a_win_is_held_and_cleared_while_the_tournament_runs(format, fair_play, moderator_client):
    cup = make_tournament(format)
    (ada,) = enter(cup, "Ada")
    suspect = checked(win_in(cup, ada, 100))
    assert (suspect.standing, placed(cup)) == ("held", [])
    act(moderator_client, "clear", suspect.case)
    assert placed(cup) == ["Ada"]
    lose(start_in(cup, ada))
    win_in(make_tournament(format), ada, 60_000, started_at=timezone.now() + 49.5 * MINUTE)
    assert Check.objects.get().game == suspect  # Neither a loss nor a win after the window.


def test_a_runs_luck_takes_in_tournament_wins_and_ends_at_a_tournament_loss(format, fair_play):
    cup = make_tournament(format, easy=4)
    (ada,) = enter(cup, "Ada")
    at = (cup.starts_at + minutes * MINUTE for minutes in range(9))
    games = [
        win(start(ada, started_at=next(at))),
        lose(start_in(cup, ada, started_at=next(at))),
        win_in(cup, ada, started_at=next(at)),
        win(start(ada, started_at=next(at))),
        win_in(cup, ada, started_at=next(at)),
        win(start(ada, started_at=next(at))),
    ]
    for luck, game in enumerate(games):
        Check.objects.filter(game=game).update(luck=luck)
    assert list(fairplay_checks._luck_of_run(games[4]).values()) == [3, 2]
    assert list(fairplay_checks._luck_of_run(games[5]).values()) == [4, 3, 2]


def test_a_report_a_disqualification_an_appeal_and_a_restoring(cup, moderator_client):
    accounts.set_private(user=cup.ada.user, private=True)
    url = reverse("moderation:report_game", args=[cup.game.pk])
    assert client_of(make_player("Out").user).post(url).status_code == 403
    for reporter in (cup.bob, cup.organiser):
        assert client_of(reporter.user).post(url).url == cup.get_absolute_url()
    case = Case.objects.get(closed_at=None)
    assert (case.reports.count(), placed(cup)) == (2, ["Ada", "Bob"])

    act(moderator_client, "disqualify", case)
    assert placed(cup) == ["Bob"]
    appeal = reverse("moderation:appeal", args=[cup.game.pk])
    assert "waiting" in client_of(cup.ada.user).post(appeal, {"text": "Fair"}, follow=True).text
    assert placed(cup) == ["Bob"]
    act(moderator_client, "restore", case)
    assert placed(cup) == ["Ada", "Bob"]
    assert not Case.objects.filter(closed_at=None).exists()


def test_a_disqualified_loss_gives_up_its_cells_and_no_second_attempt(moderator_client):
    cup = make_tournament("same-boards")
    (ada,) = enter(cup, "Ada")
    game = lose(start_in(cup, ada))
    assert Entrant.objects.get().cells == Playthrough(game.board, game.entries()).field.opened > 0
    act(moderator_client, "disqualify", game)
    assert (Entrant.objects.get().cells, placed(cup)) == (0, [])
    assert start_in(cup, ada).tournament_attempt.number == 2


def test_suspension_renames_and_privacy_show_in_the_standings(cup, moderator_client, client):
    ada = cup.ada.user
    act(moderator_client, "suspend", ada, term="1h")
    assert placed(cup) == ["Bob"]
    User.objects.update(suspended_until=F("suspended_until") - timedelta(hours=2))
    end_suspensions()
    assert placed(cup) == ["Ada", "Bob"]
    act(moderator_client, "rename", ada, name="Adaline")
    assert placed(cup) == ["Adaline", "Bob"]

    results, replay = reverse("tournaments:results", args=[cup.code]), cup.game.get_absolute_url()
    assert (f'"{replay}"' in client.get(results).text) != cup.keeps_secret
    accounts.set_private(user=ada, private=True)
    page = client.get(results).text
    assert "Adaline" in page
    assert f'"{replay}"' not in page
    assert client.get(replay).status_code == 403


def test_the_export_has_entries_places_and_what_the_player_organises(cup):
    cup.series = Series.objects.create(repeat="daily", local_time="18:00", minutes=60)
    cup.save(update_fields=["series"])

    def exported(player, reader=None):
        return json.loads(exports.everything_as_json(player, reader))["tournaments"]

    (entry,) = exported(cup.bob)["entries"]
    assert (entry["place"], entry["wins"], entry["time_ms"]) == (2, 1, 20_000)
    assert entry["games"] == [part["game"] for part in entry["counted_games"]] != []
    assert entry["tournament"]["code"] == cup.code
    own = exported(cup.organiser)
    assert [each["name"] for each in own["organised"] + own["series"]] == [cup.name] * 2
    assert own["series"][0]["code"] == cup.series.code
    for_another = str(exported(cup.organiser, cup.bob))
    assert cup.code not in for_another
    assert cup.series.code not in for_another


def test_a_deleted_account_leaves_the_standings_and_its_tournaments_go_on(cup, client):
    if cup.is_open:
        start_in(cup, cup.ada)
    accounts.delete_account(user=cup.ada.user)
    accounts.delete_account(user=cup.organiser.user)
    assert placed(cup) == ["Bob"]
    assert Attempt.objects.get().game == Game.objects.get()
    assert (cup.organiser, cup.keeps_secret) == (None, cup.has_same_boards and cup.is_open)
    for route in ("tournament", "results", "projector", "api_tournament", "csv"):
        page = client.get(reverse(f"tournaments:{route}", args=[cup.code]), follow=True)
        assert (page.status_code, "Ada" in page.text) == (200, False)
    close(cup) if cup.is_open else run_jobs(cup)
    assert notices(cup.bob)[0].endswith("You came 1st of 1.")


def test_a_groups_tournament_passes_to_its_next_owner_for_moderators_too(moderator_client):
    olga, ada = make_player("Olga"), make_player("Ada")
    group = groups.create_group(owner=olga, name="Class")
    group.memberships.create(player=ada)
    cup = make_tournament(audience="group", group=group, organiser=olga)
    accounts.delete_account(user=olga.user)
    act(moderator_client, "void", cup, reason="Spam.")
    assert notices(ada) == ["A moderator voided your tournament “Winter cup”. Reason: Spam."]


def test_tournament_games_are_in_the_history_and_in_no_solo_figure(format):
    cup = make_tournament(format, easy=3)
    (ada,) = enter(cup, "Ada")
    client = client_of(ada.user)
    for style in ("classic", "no-guess"):
        win(start(ada, style=style, started_at=cup.starts_at - MINUTE))

    def figures():
        pages = [
            client.get(reverse(route), {"level": "easy", "style": style}, follow=True).context
            for route in ("stats:tonight", "stats:own_profile")
            for style in ("classic", "no-guess")
        ]
        return (
            [page["tonight"] for page in pages[:2]],
            [page["trends"] for page in pages[2:]],
            exports.everything(ada)["statistics"],
            list(ada.placings.order_by("board").values_list("board", "score", "game")),
            list(ada.totals.order_by("style").values(*TOTALS)),
        )

    before = figures()
    games = [win_in(cup, ada, 4_000), lose(start_in(cup, ada)), start_in(cup, ada)]
    close(cup)
    assert figures() == before
    store.rebuild(player_id=ada.pk)
    assert figures() == before
    history = client.get(reverse("stats:own_history"), {"mode": format})
    assert {line.game for line in history.context["history"].lines} == set(games)
    assert f'<option value="{format}" selected' in " ".join(history.text.split())
    records = client.get(reverse("stats:own_records")).text
    assert not any(str(game.pk) in records for game in games)
