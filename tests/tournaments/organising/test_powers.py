"""How far an organiser's powers reach."""

import pytest

from core.refusals import Refusal
from moderation import tournaments as moderation
from moderation.models import AuditRecord
from tests.games.support import make_player
from tests.moderation.support import make_moderator
from tests.tournaments.organising.support import browser_of, open_edit, organise, url
from tests.tournaments.support import enter, make_tournament
from tournaments import entering, jobs, view_helpers
from tournaments.organising import services
from tournaments.page.views import ENTRIES_A_MINUTE
from tournaments.series import services as series

pytestmark = pytest.mark.django_db


def test_staff_are_audited_in_a_site_wide_tournament_and_leave_their_own_to_others():
    cup, mona = make_tournament(), make_moderator().player
    rival, (ada,) = make_player("Rival", is_staff=True), enter(cup, "Ada")
    entering.join(tournament=cup, player=rival)
    with pytest.raises(Refusal, match="You have entered"):
        entering.set_removed(tournament=cup, player_id=ada.pk, removed=True, by=rival)
    with pytest.raises(Refusal, match="You have entered"):
        services.cancel(tournament=cup, by=rival)
    for removed in (True, True, False):
        entering.set_removed(tournament=cup, player_id=ada.pk, removed=removed, by=mona)
    services.cancel(tournament=cup, by=mona)
    assert list(AuditRecord.objects.order_by("pk").values_list("act", "player_name")) == [
        ("remove-entry", "Ada"),
        ("readmit", "Ada"),
        ("cancel-event", ""),
    ]


def test_only_admin_switches_the_sites_own_series():
    jobs.continue_series()
    mona, weekly = make_moderator().player, series.default_series()
    upcoming, client = weekly.tournaments.latest("pk"), browser_of(mona)
    client.post(weekly.get_absolute_url(), {"do": "stop"})
    client.post(url("cancel", upcoming), {"stop": ""})
    assert "in admin" in open_edit(mona, upcoming)(repeat="never").text
    assert (series.default_is_on(), upcoming.state) == (True, "upcoming")
    series.set_default(on=False)
    client.post(weekly.get_absolute_url(), {"do": "start"})
    assert not series.default_is_on()


def test_removal_from_a_private_series_reaches_its_next_and_outlasts_a_stop():
    ada = make_player("Ada")
    first = organise(ada, start="now", repeat="weekly")
    following, (pest,) = first.series.tournaments.latest("pk"), enter(first, "Pest")
    entering.join(tournament=following, player=pest)
    for removed in (True, False, True):
        entering.set_removed(tournament=following, player_id=pest.pk, removed=removed, by=ada)
        assert [entry.removed for entry in pest.tournament_entries.all()] == [removed] * 2
    for stopped in (True, False):
        series.set_stopped(series=first.series, stopped=stopped, by=ada)
    following.refresh_from_db()
    assert (first.series.tournaments.latest("pk"), following.state) == (following, "upcoming")
    with pytest.raises(Refusal, match="removed you"):
        entering.join(tournament=following, player=pest)


@pytest.mark.parametrize("copy_is_entered", [False, True])
def test_reinstating_an_upcoming_tournament_lets_none_overlap(set_clock, copy_is_entered):
    set_clock("2027-03-01 09:00")
    ada, mona = make_player("Ada"), make_moderator()
    first = organise(ada, at="2027-03-01T18:00", repeat="daily")
    moderation.set_voided(tournament=first, voided=True, by=mona, reason="A mistake")
    jobs.continue_series()
    if copy_is_entered:
        enter(first.series.tournaments.latest("pk"), "Grace")
    moderation.set_voided(tournament=first, voided=False, by=mona, reason="Mended")
    assert first.series.tournaments.count() == 1 + copy_is_entered
    saved = open_edit(ada, first)(repeat="weekly", length=3, unit="days")
    assert ("End this one sooner" in saved.text) == copy_is_entered


def test_joining_and_the_pages_that_read_every_entrant_have_limits(set_clock, monkeypatch):
    monkeypatch.setattr(view_helpers, "PAGES_A_MINUTE", 4)
    cup = organise(make_player("Ada"), repeat="daily")
    client = browser_of(make_player("Grace"))
    for _ in range(ENTRIES_A_MINUTE):
        client.post(url("leave", cup))
    assert "10 times a minute" in client.post(url("join", cup), follow=True).text
    assert not cup.entrants.exists()
    pages = [url("projector", cup), url("results", cup), cup.series.get_absolute_url()]
    assert [client.get(page).status_code for page in pages * 2] == [200] * 3 + [429] * 3
