"""Reporting, renaming and voiding a tournament, and its pages in admin."""

from datetime import time
from unittest import mock

import pytest
from django.urls import reverse

from accounts.models import User
from core import broadcast
from core.codes import MISSES_A_MINUTE
from games.models import Game
from moderation.models import AuditRecord, Case, Notice
from stats.groups import services as groups
from stats.services import set_standing
from tests.games.support import make_player
from tests.moderation.support import (
    act,
    acts,
    admin_url,
    client_of,
    listed,
    make_administrator,
    make_moderator,
)
from tests.tournaments.support import MINUTE, close, enter, make_tournament, run_jobs, win_in
from tests.tournaments.trust.support import notices, placed
from tournaments import entering, lifecycle, prompts
from tournaments.models import Series, Tournament
from tournaments.series.services import default_is_on

pytestmark = pytest.mark.django_db
WEEK = 7 * 24 * 60 * MINUTE


@pytest.fixture
def olga():
    return make_player("Olga")


@pytest.fixture
def redrawn(django_capture_on_commit_callbacks):
    """Say whether doing something prompts a tournament's open pages."""

    def redrawn(tournament, do):
        with (
            mock.patch.object(broadcast, "publish") as publish,
            django_capture_on_commit_callbacks(execute=True),
        ):
            do()
        return prompts.standings_topic(tournament.pk) in [c.args[0] for c in publish.mock_calls]

    return redrawn


def report_url(code):
    return reverse("moderation:report_tournament", args=[code])


def report(player, tournament, text="Rude"):
    return client_of(player.user).post(report_url(tournament.code), {"text": text})


def test_a_reported_name_joins_the_queue_once_and_not_from_its_organiser(olga, moderator_client):
    cup = make_tournament(audience="private", organiser=olga, name="<b>Rude</b> cup")
    (ada,) = enter(cup, "Ada")
    assert "your own" in report(olga, cup).text
    assert [report(ada, cup).url for _ in range(2)] == [cup.get_absolute_url()] * 2
    (case,) = listed(moderator_client, Case)
    assert (case.topic, case.player, case.reports.count()) == ("tournament", olga, 1)
    page = moderator_client.get(admin_url(case)).text
    assert "&lt;b&gt;Rude&lt;/b&gt; cup" in page
    assert "<b>Rude" not in page
    assert cup.code not in page
    assert client_of(ada.user).get(report_url(cup.spaced_code.lower())).status_code == 200


def test_a_report_is_no_way_round_the_limit_on_codes_or_a_groups_privacy(olga, client):
    private = make_tournament(audience="private", organiser=olga)
    group = groups.create_group(owner=olga, name="Class")
    of_group = make_tournament(audience="group", group=group, organiser=olga)
    outsider = make_player("Out")
    for answer in (report(outsider, of_group), client.get(report_url(of_group.code))):
        assert answer.status_code in (302, 403)
        assert of_group.name not in answer.text
    assert client.get(report_url("%00")).status_code == 400
    with mock.patch("core.ratelimits.time.time", return_value=0):
        tries = [client.get(report_url("22222222")) for _ in range(MISSES_A_MINUTE + 2)]
        assert (tries[0].status_code, tries[-1].status_code) == (404, 429)
        assert report(outsider, private).status_code == 429
    assert not Case.objects.exists()


def test_a_rename_reaches_the_series_its_notices_its_cases_and_open_pages(
    olga, moderator_client, redrawn
):
    series = Series.objects.create(repeat="weekly", local_time=time(), minutes=60)
    fields = {"audience": "private", "organiser": olga, "series": series, "name": "Rude"}
    first = make_tournament(**fields | {"name": "First"}, starts_in=-2 * WEEK)
    cup, later = make_tournament(**fields), make_tournament(**fields, starts_in=WEEK)
    unrelated = make_tournament(name="Rude")
    (ada,) = enter(cup, "Ada")
    win_in(cup, ada)
    close(cup)
    for each in (cup, later):
        report(ada, each)
    act(moderator_client, "void", later, reason="Spam.")
    assert "at most 60" in act(moderator_client, "rename", later, name="x" * 61).text

    case = Case.objects.get(subject_id=later.pk)
    assert redrawn(cup, lambda: act(moderator_client, "rename", case, name="\ufeff Kind  cup\r\n"))
    assert "Renamed" in act(moderator_client, "rename", later, name="Kind cup").text
    names = dict(Tournament.objects.values_list("pk", "name"))
    assert [names[each.pk] for each in (first, cup, later, unrelated)] == [
        *("First", "Kind cup", "Kind cup", "Rude")
    ]
    assert not Notice.objects.filter(text__contains="Rude").exists()
    assert notices(ada)[0] == "“Kind cup” has ended. You came 1st of 1."
    assert notices(olga) == [
        "A moderator voided your tournament “Kind cup”. Reason: Spam.",
        "A moderator renamed your tournament to “Kind cup”. Reason: Seen in the replay.",
    ]
    assert set(Case.objects.values_list("decision", flat=True)) == {"Renamed"}
    assert acts() == ["void-event", "rename"]
    assert AuditRecord.objects.get(act="rename").detail == "from “Rude” to “Kind cup”"


def test_a_job_that_read_the_old_name_sends_no_notice_with_it(moderator_client):
    cup = make_tournament(starts_in=MINUTE, name="Rude")
    (ada,) = enter(cup, "Ada")
    Tournament.objects.update(starts_at=cup.starts_at - 2 * MINUTE)
    stale = Tournament.objects.get()
    act(moderator_client, "rename", cup)
    lifecycle.advance(stale)
    assert notices(ada) == []
    run_jobs(cup)
    assert cup.name.startswith("Tournament ")
    assert notices(ada) == [f"“{cup}” has started."]


@pytest.mark.parametrize(
    ("format", "when", "afterwards"),
    [
        ("best-times", "upcoming", ""),
        ("same-boards", "running", " It is running."),
        ("best-times", "finished", " You came 1st of 2."),
    ],
)
def test_voiding_takes_every_place_and_reinstating_gives_them_back(
    format, when, afterwards, olga, moderator_client, redrawn
):
    starts_in = (30 if when == "upcoming" else -10) * MINUTE
    cup = make_tournament(format, audience="private", organiser=olga, starts_in=starts_in)
    (ada,) = enter(cup, "Ada")
    entering.join(tournament=cup, player=olga)
    if when != "upcoming":
        win_in(cup, ada, 10_000)
        win_in(cup, olga, 20_000)
    if when == "finished":
        close(cup)
    before, secret = placed(cup), cup.keeps_secret
    assert "Give a reason" in act(moderator_client, "void", cup, reason=" ").text
    assert redrawn(cup, lambda: act(moderator_client, "void", cup, reason="Rigged."))
    assert "Voided" in act(moderator_client, "void", cup, reason="Rigged.").text
    assert "void already" in act(moderator_client, "void", cup, reason="Again.").text
    lifecycle.advance(Tournament.objects.get(pk=cup.pk, due_at__isnull=False))
    assert (placed(cup), cup.keeps_secret) == ([], secret)
    assert notices(ada) == ["A moderator voided “Winter cup”: it has no result."]
    assert "A moderator voided your tournament “Winter cup”. Reason: Rigged." in notices(olga)

    assert redrawn(cup, lambda: act(moderator_client, "unvoid", cup))
    run_jobs(cup)
    assert (placed(cup), cup.state) == (before, when)
    assert notices(ada) == [f"A moderator reinstated “Winter cup”.{afterwards}"]
    assert acts() == ["void-event", "unvoid-event"]


def test_an_entrant_judges_no_rival_unless_they_are_an_administrator(format, mona):
    cup, other = make_tournament(format), make_tournament(format)
    (ada,) = enter(cup, "Ada")
    game, elsewhere = win_in(cup, ada), win_in(other, ada)
    adele = make_administrator()
    for user in (mona, adele):
        entering.join(tournament=cup, player=user.player)
    for key, row in (("disqualify", game), ("clear", game), ("void", cup), ("unvoid", cup)):
        assert "You have entered this tournament" in act(client_of(mona), key, row).text
    assert acts() == []
    act(client_of(mona), "disqualify", elsewhere)
    act(client_of(adele), "disqualify", game)
    act(client_of(adele), "void", cup)
    assert acts() == ["disqualify", "disqualify", "void-event"]


def test_a_void_tournament_lists_its_entrants_as_they_joined(moderator_client):
    cup = make_tournament()
    ada, bob = enter(cup, "Ada", "Bob")
    win_in(cup, ada, 20_000)
    win_in(cup, bob, 10_000)

    def order():
        lines = moderator_client.get(f"{cup.get_absolute_url()}results/").context["lines"]
        return [line.name for line in lines]

    assert order() == ["Bob", "Ada"]
    act(moderator_client, "void", cup, reason="Rigged.")
    assert order() == ["Ada", "Bob"]


def test_only_a_moderator_voids_and_neither_their_own_nor_a_cancelled_one(mona, moderator_client):
    staff = User.objects.create(username="Stan", is_staff=True)
    own, cancelled = make_tournament(organiser=mona.player), make_tournament(cancelled=True)
    assert act(client_of(staff), "void", own).status_code == 403
    assert "your own case" in act(moderator_client, "void", own).text
    own_page, other_page = (moderator_client.get(admin_url(each)).text for each in (own, cancelled))
    assert ("your own case" in own_page, "Rename" in own_page) == (True, False)
    assert ("your own case" in other_page, "Rename" in other_page) == (False, True)
    assert "was cancelled" in act(moderator_client, "void", cancelled).text
    assert acts() == []


def test_admin_finds_a_tournament_and_leads_to_its_entrants_and_held_games(olga, moderator_client):
    cup = make_tournament("same-boards", audience="private", organiser=olga, name="Übung 7", hard=1)
    later = make_tournament(starts_in=WEEK)
    ada, bob = enter(cup, "Ada", "Bob")
    held = win_in(cup, ada)
    win_in(cup, bob)
    set_standing(game=held, standing="held")
    set_standing(game=win_in(other := make_tournament(), bob), standing="held")
    for query, found in [
        ({"q": "BUNG"}, [cup]),
        ({"q": f" {cup.spaced_code.lower()} "}, [cup]),
        ({"q": f"https://example.org{cup.get_absolute_url()}"}, [cup]),
        ({"q": "olga"}, [cup]),
        ({"state": "upcoming"}, [later]),
        ({"state": "held"}, [other, cup]),
        ({"state": "running", "audience": "site"}, [other]),
        ({"format": "same-boards"}, [cup]),
        ({"state": "void"}, []),
    ]:
        assert listed(moderator_client, Tournament, **query) == found, query

    page = moderator_client.get(admin_url(cup)).text
    assert f"{admin_url(User, 'changelist')}?tournament={cup.pk}" in page
    assert f"{admin_url(Game, 'changelist')}?tournament={cup.pk}&amp;standing=held" in page
    assert "no-guess: 2 Easy, 1 Hard. From" in " ".join(page.split())
    assert cup.code not in page + moderator_client.get(admin_url(cup, "changelist")).text
    assert later.get_absolute_url() in moderator_client.get(admin_url(later)).text
    assert listed(moderator_client, User, tournament=cup.pk) == [bob.user, ada.user]
    assert listed(moderator_client, Game, tournament=cup.pk, standing="held") == [held]
    for nonsense in ("x", "0", "9" * 40, "\0", "²"):
        assert listed(moderator_client, Game, tournament=nonsense) == []
    of_game = moderator_client.get(admin_url(held)).text
    assert admin_url(cup) in of_game
    assert "Übung 7" in of_game


def test_only_an_administrator_switches_the_weekly_tournament():
    url, page = admin_url(Tournament, "weekly"), admin_url(Tournament, "changelist")
    moderator, administrator = client_of(make_moderator()), client_of(make_administrator())
    assert url not in moderator.get(page).text
    assert moderator.post(url, {"switch": "off"}).status_code == 403
    assert administrator.get(url).status_code == 405
    assert administrator.post(url, {"switch": "maybe"}).status_code == 400
    assert "Switch it off" in administrator.get(page).text
    for _ in range(2):
        assert "Switch it on" in administrator.post(url, {"switch": "off"}, follow=True).text
    assert not default_is_on()
    administrator.post(url, {"switch": "on"})
    assert default_is_on()
    reasons = AuditRecord.objects.order_by("pk").values_list("reason", flat=True)
    assert list(reasons) == ["Switched off.", "Switched on."]
