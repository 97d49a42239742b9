"""A series stays one tournament ahead, and knows when to stop."""

from itertools import pairwise

import pytest
from django.utils import timezone

from accounts import services as accounts
from stats.groups import services as groups
from tests.accounts.support import at_once
from tests.games.support import make_player
from tests.tournaments.organising.support import (
    browser_of,
    errors,
    make_group,
    open_edit,
    organise,
    url,
    utc,
)
from tests.tournaments.support import enter
from tournaments import jobs
from tournaments.models import Series, Tournament
from tournaments.series import services

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada(set_clock):
    set_clock("2027-03-01 09:00")
    return make_player("Ada")


@pytest.fixture
def run_at(set_clock):
    def run(*moments):
        for moment in moments:
            set_clock(moment)
            jobs.continue_series()
            jobs.continue_series()

    return run


@pytest.fixture
def first(ada):
    return organise(ada, name="Club", at="2027-03-01T18:00", repeat="weekly")


def starts(series, **only):
    held = series.tournaments.filter(cancelled=False, **only).order_by("starts_at")
    return [f"{each.starts_at:%m-%d %H:%M}" for each in held]


def is_stopped(series):
    return Series.objects.get(pk=series.pk).stopped


@pytest.mark.parametrize(
    ("zone", "at", "in_utc"),
    [
        ("Europe/London", "03-27T18:00", ["03-27 18:00", "03-28 17:00", "03-29 17:00"]),
        ("Europe/London", "03-27T01:30", ["03-27 01:30", "03-28 01:30", "03-29 00:30"]),
        ("Europe/London", "10-30T01:30", ["10-30 00:30", "10-31 00:30", "11-01 01:30"]),
        # Its clocks skip from 23:00 to midnight.
        ("America/Nuuk", "03-26T23:30", ["03-27 01:30", "03-28 01:30", "03-29 00:30"]),
    ],
)
def test_a_series_keeps_its_local_time_and_never_overlaps(ada, run_at, zone, at, in_utc):
    fields = {"time_zone": zone, "length": 1, "unit": "days", "repeat": "daily"}
    series = organise(ada, at=f"2027-{at}", **fields).series
    run_at(*(f"2027-{start}" for start in in_utc[:-1]))
    assert starts(series) == in_utc
    held = series.tournaments.order_by("starts_at")
    assert all(one.ends_at <= other.starts_at for one, other in pairwise(held))
    assert max((each.ends_at - each.starts_at).total_seconds() for each in held) == 24 * 3600


def test_after_an_outage_there_is_no_backlog(first, run_at):
    run_at("2027-05-04 12:00")
    assert starts(first.series) == ["03-01 18:00", "05-10 18:00"]
    run_at("2027-06-07 18:05")
    assert starts(first.series)[2:] == ["06-07 18:00", "06-14 18:00"]


def test_the_next_copies_the_latest_even_if_that_was_renamed_and_voided(first, run_at):
    Tournament.objects.update(name="Polite", voided=True)
    run_at("2027-03-01 09:01")
    following = first.series.tournaments.latest("pk")
    assert (following.name, following.state) == ("Polite", "upcoming")
    assert (following.organiser, following.audience, following.easy) == (
        first.organiser,
        "private",
        3,
    )
    assert following.starts_at == utc("2027-03-08 18:00")


def test_one_is_cancelled_or_the_series_is_stopped_and_started_again(ada, first, run_at):
    client, series = browser_of(ada), first.series
    for _ in range(2):
        client.post(url("cancel", first))
        assert starts(series) == ["03-08 18:00"]
    client.post(url("cancel", series.tournaments.latest("pk")), {"stop": ""})
    run_at("2027-03-02 09:00")
    assert (starts(series), is_stopped(series)) == ([], True)
    stranger = browser_of(make_player("Alan"))
    assert stranger.post(series.get_absolute_url(), {"do": "start"}).status_code == 403
    for do, expected in (("start", ["03-08 18:00"]), ("start", ["03-08 18:00"]), ("stop", [])):
        client.post(series.get_absolute_url(), {"do": do})
        assert starts(series) == expected


def test_an_edit_carries_on_to_later_ones_but_cannot_overlap_the_one_before(ada, first, run_at):
    run_at("2027-03-01 18:01")
    series = first.series
    save = open_edit(ada, series.tournaments.latest("pk"))
    assert "runs until 18:20 on Mon 1 Mar" in errors(save(start="soon"))
    save(at="2027-03-02T10:00", repeat="daily", hard=2)
    run_at("2027-03-02 10:00")
    assert starts(series, hard=2) == ["03-02 10:00", "03-03 10:00"]
    open_edit(ada, series.tournaments.latest("pk"))(repeat="never")
    run_at("2027-03-03 10:00")
    assert starts(series)[-1] == "03-03 10:00"


def test_an_edit_can_take_back_a_cancelled_date(ada, first):
    browser_of(ada).post(url("cancel", first))
    open_edit(ada, first.series.tournaments.latest("pk"))(at="2027-03-01T18:00")
    assert starts(first.series) == ["03-01 18:00"]


def test_a_series_stops_when_its_organiser_or_its_group_goes(ada, first, run_at):
    grace = make_player("Grace")
    group = make_group(ada, grace)
    ours = organise(ada, audience=group.pk, at="2027-03-01T10:00", repeat="daily").series
    accounts.delete_account(user=ada.user)
    run_at("2027-03-01 10:00")
    assert (starts(first.series), is_stopped(first.series)) == ([], True)
    assert ours.tournaments.latest("pk").organiser == grace
    groups.delete_group(group=group)
    run_at("2027-03-01 10:01")
    assert (starts(ours), is_stopped(ours)) == (["03-01 10:00"], True)


def test_a_suspension_pauses_a_series_and_one_for_good_stops_it(ada, first, run_at):
    accounts.suspend(user=ada.user, until=utc("2027-03-10 00:00"), reason="Rude")
    run_at("2027-03-01 18:00", "2027-03-09 00:00")
    assert starts(first.series) == ["03-01 18:00"]
    assert "is paused" in browser_of(None).get(first.series.get_absolute_url()).text
    run_at("2027-03-10 00:01")
    assert starts(first.series) == ["03-01 18:00", "03-15 18:00"]
    accounts.suspend(user=ada.user, until=None, reason="Ruder")
    run_at("2027-03-15 18:00")
    assert is_stopped(first.series)


def test_a_series_that_nobody_enters_stops_and_can_be_started_again(
    ada, run_at, notices, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setitem(services.IDLE_TOURNAMENTS, "daily", 2)
    daily = {"at": "2027-03-01T10:00", "repeat": "daily"}
    first = organise(ada, **daily)
    public = organise(make_player("Root", is_staff=True), audience="site", **daily)
    enter(first, "Grace")
    run_at(*(f"2027-03-0{day} 10:00" for day in (1, 2, 3)))
    assert not is_stopped(first.series)
    with django_capture_on_commit_callbacks(execute=True):
        run_at("2027-03-04 10:00")
    assert (is_stopped(first.series), is_stopped(public.series)) == (True, False)
    assert [(to, "nobody entered its last 2" in text) for to, text in notices] == [(ada.pk, True)]
    browser_of(ada).post(first.series.get_absolute_url(), {"do": "start"})
    run_at("2027-03-05 10:00")
    assert starts(first.series)[-2:] == ["03-05 10:00", "03-06 10:00"]


def test_a_site_has_a_weekly_tournament_until_it_is_switched_off(settings, run_at):
    settings.TIME_ZONE = "Asia/Tokyo"
    assert (services.default_is_on(), services.set_default(on=True)) == (True, False)
    run_at("2027-03-03 12:00")
    series, both = Series.objects.get(), ["02-28 15:00", "03-07 15:00"]
    running = series.tournaments.earliest("pk")
    assert starts(series, audience="site", format="best-times") == both
    assert (running.state, running.ends_at) == ("running", utc("2027-03-07 15:00"))

    assert [services.set_default(on=False) for _ in range(2)] == [True, False]
    run_at("2027-03-03 12:01")
    assert (services.default_is_on(), starts(series)) == (False, [])
    assert services.set_default(on=True)
    assert starts(series) == both

    enter(series.tournaments.get(starts_at__lt=timezone.now()), "Grace")
    services.set_default(on=False)
    assert starts(series) == both[:1]
    services.set_default(on=True)
    assert starts(series) == both


@pytest.mark.parametrize(
    ("zone", "entered", "expected"),
    [
        ("Asia/Tokyo", False, ["02-28 15:00", "03-07 15:00", "03-14 15:00"]),
        ("Asia/Tokyo", True, ["03-01 00:00", "03-08 00:00", "03-14 15:00"]),
        ("America/Lima", True, ["03-01 00:00", "03-08 05:00", "03-15 05:00"]),
    ],
)
def test_the_weekly_tournament_follows_the_sites_time_zone_without_moving_one_in_play(
    zone, entered, expected, settings, run_at
):
    run_at("2027-03-03 12:00")
    series = Series.objects.get()
    if entered:
        enter(series.tournaments.earliest("pk"), "Grace")
    settings.TIME_ZONE = zone
    run_at("2027-03-03 12:01", "2027-03-09 12:00")
    assert starts(series) == expected
    assert series.tournaments.latest("pk").time_zone == zone


def test_the_weekly_tournament_stays_in_a_zone_that_the_staff_chose(settings, run_at):
    run_at("2027-03-03 12:00")
    upcoming = Tournament.objects.latest("pk")
    Tournament.objects.filter(pk=upcoming.pk).update(time_zone="Atlantic/Reykjavik")
    settings.TIME_ZONE = "America/Lima"
    run_at("2027-03-03 12:01", "2027-03-09 12:00")
    assert starts(Series.objects.get())[1:] == ["03-08 00:00", "03-15 00:00"]


def test_an_upgraded_sites_weekly_tournament_catches_up_and_tells_its_entrants(
    settings, run_at, notices, django_capture_on_commit_callbacks
):
    run_at("2027-03-03 12:00")
    Series.objects.update(site_zone="")
    [grace] = enter(Tournament.objects.latest("pk"), "Grace")
    settings.TIME_ZONE = "America/Lima"
    with django_capture_on_commit_callbacks(execute=True):
        run_at("2027-03-03 12:01", "2027-03-03 12:02")
    [(told, text)] = notices
    assert told == grace.pk
    assert text.startswith("“Weekly tournament” has moved. It now starts at 00:00")


def test_off_before_the_first_run_stays_off():
    assert services.set_default(on=False)
    jobs.continue_series()
    assert not Tournament.objects.exists()


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_two_workers_make_each_tournament_once(first, set_clock, caplog):
    set_clock("2027-03-01 18:00")
    at_once(*[jobs.continue_series] * 3)
    assert starts(first.series) == ["03-01 18:00", "03-08 18:00"]
    assert starts(services.default_series()) == ["03-01 00:00", "03-08 00:00"]
    assert "Could not" not in caplog.text
