"""Making, editing and cancelling a tournament. Refusals are `Refusal`s."""

from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from accounts.repeats import REPEAT_WITHIN
from accounts.services import lock_player
from core.refusals import Refusal
from stats.models import Group
from tournaments import hooks, prompts
from tournaments.access import may_organise
from tournaments.models import Audience, Series, State, Tournament
from tournaments.modes import WHY_NOT_NOW
from tournaments.notices import PLAYERS_LOCKED
from tournaments.organising import limits
from tournaments.organising.cancelling import cancel_open
from tournaments.organising.zones import in_words, local_time_of
from tournaments.series import schedule
from tournaments.series import services as series_services
from tournaments.standings import listed_entrants

ONLY_THE_ORGANISER = "Only the tournament's organiser can do that."
STORED_AS_GIVEN = ("name", "format", "style", "easy", "medium", "hard", "starts_at", "time_zone")
UNENTERED_KEPT_FOR = timedelta(days=30)
PURGED_AT_ONCE = 500


@dataclass(frozen=True, kw_only=True)
class Plan:
    """All that an organiser chooses and may later change."""

    name: str
    format: str
    style: str
    easy: int
    medium: int
    hard: int
    starts_at: datetime
    minutes: int
    time_zone: str
    repeat: str
    """Empty for one that does not."""
    local_time: time
    from_now: bool = field(default=False, compare=False)
    """Whether the start was reckoned from the moment that the form was sent."""


def plan_of(tournament: Tournament) -> Plan:
    series = tournament.series
    live = series if series and not series.stopped else None
    minutes = (tournament.ends_at - tournament.starts_at) // timedelta(minutes=1)
    local = local_time_of(tournament.starts_at, ZoneInfo(tournament.time_zone))
    return Plan(
        **{name: getattr(tournament, name) for name in STORED_AS_GIVEN},
        minutes=live.minutes if live else minutes,
        repeat=live.repeat if live else "",
        local_time=live.local_time if live else local.time(),
    )


def _follows(tournament: Tournament, plan: Plan) -> bool:
    """A form that is sent twice gives one plan, except that "now" has moved on."""
    stored = plan_of(tournament)
    if plan.from_now and abs(stored.starts_at - plan.starts_at) < REPEAT_WITHIN:
        stored = replace(stored, starts_at=plan.starts_at, local_time=plan.local_time)
    return stored == plan


def _store(tournament: Tournament, plan: Plan, by: Player) -> None:
    """The player's row is locked, and so are the series' and the tournament's if they exist."""
    for name in STORED_AS_GIVEN:
        setattr(tournament, name, getattr(plan, name))
    tournament.ends_at = plan.starts_at + timedelta(minutes=plan.minutes)
    series = tournament.series
    if plan.repeat:
        if tournament.audience != Audience.SITE and (series is None or series.stopped):
            limits.check_may_repeat(by)
        series = series or Series()
        series.repeat, series.minutes = plan.repeat, plan.minutes
        series.local_time = plan.local_time
        tournament.ends_at = schedule.end_of(series, plan.starts_at, ZoneInfo(plan.time_zone))
    if series:
        if series.stopped == bool(plan.repeat):
            series_services.check_may_stop(series)
        series.stopped = not plan.repeat
        series.save()
    tournament.series, tournament.due_at = series, timezone.now()
    tournament.save()
    if series:
        series_services.keep_going(series.pk)


@transaction.atomic
def create(*, plan: Plan, audience: str, group: Group | None, by: Player) -> Tournament:
    """A repeated request gets the tournament that the first one made."""
    tournament = Tournament(audience=audience, group=group, organiser=by)
    if not (lock_player(by.pk) and may_organise(by, tournament)):
        raise Refusal("forbidden", "You cannot make a tournament for those players.")
    just_made = by.organised.filter(
        created_at__gte=timezone.now() - REPEAT_WITHIN, audience=audience, group=group
    )
    for made in just_made.filter(cancelled=False):
        if _follows(made, plan):
            return made
    if audience != Audience.SITE:
        limits.check_may_add(by)
    _store(tournament, plan, by)
    return tournament


def _locked(tournament: Tournament, by: Player) -> Tournament:
    lock_player(by.pk)
    if tournament.series_id:
        series_services.locked(tournament.series_id)
    current = Tournament.objects.select_for_update(no_key=True).get(pk=tournament.pk)
    if not may_organise(by, current):
        raise Refusal("forbidden", ONLY_THE_ORGANISER)
    return current


def check_may_edit(tournament: Tournament) -> None:
    if (state := tournament.state) is not State.UPCOMING:
        why = WHY_NOT_NOW.get(state, "This tournament has started.")
        raise Refusal("not_allowed", f"{why} It can no longer be edited.")


@transaction.atomic
def edit(*, tournament: Tournament, plan: Plan, name_seen: str, by: Player) -> Tournament:
    """In a series, the later ones follow. `name_seen` is the name that the form was drawn with."""
    tournament = _locked(tournament, by)
    if plan.name == name_seen:  # So a rename since then stands.
        plan = replace(plan, name=tournament.name)
    if _follows(tournament, plan):
        return tournament
    check_may_edit(tournament)
    if tournament.name not in (name_seen, plan.name):
        raise Refusal(
            "renamed",
            f"It was renamed “{tournament}” after you opened this form. "
            "Save again to use your name instead.",
        )
    limits.check_may_change(by)
    moved = plan.starts_at != tournament.starts_at
    if moved and tournament.series:
        _make_room(tournament, tournament.series, plan)
    _store(tournament, plan, by)
    _check_ends_before_next(tournament)
    prompts.redraw(tournament.pk)
    if moved and tournament.state is State.UPCOMING:  # Otherwise they hear that it has started.
        transaction.on_commit(lambda: tell_of_new_start(tournament), robust=True)
    return tournament


def _make_room(tournament: Tournament, series: Series, plan: Plan) -> None:
    others = series.tournaments.exclude(pk=tournament.pk)
    held = others.filter(cancelled=False, voided=False, ends_at__gt=plan.starts_at)
    if before := held.order_by("ends_at").last():
        end = in_words(before.ends_at, ZoneInfo(plan.time_zone))
        raise Refusal("overlaps", f"Another in this series runs until {end}. Start this one later.")
    others.filter(starts_at=plan.starts_at).update(series=None)  # It was called off.


def _check_ends_before_next(tournament: Tournament) -> None:
    """A series has a later one already if this was voided and then reinstated."""
    during = Tournament.objects.filter(
        starts_at__gt=tournament.starts_at, starts_at__lt=tournament.ends_at, cancelled=False
    )
    if tournament.series and (following := during.filter(series=tournament.series).first()):
        start = in_words(following.starts_at, ZoneInfo(tournament.time_zone))
        raise Refusal("overlaps", f"The series goes on at {start}. End this one sooner.")


def tell_of_new_start(tournament: Tournament) -> None:
    start = in_words(tournament.starts_at, ZoneInfo(tournament.time_zone))
    text = f"“{tournament}” has moved. It now starts at {start}."
    listed = listed_entrants().filter(tournament=tournament)
    player_ids = list(listed.values_list("player", flat=True))
    for at in range(0, len(player_ids), PLAYERS_LOCKED):
        with transaction.atomic():  # Locked, so that none is deleted under their notice.
            batch = Player.objects.filter(pk__in=player_ids[at : at + PLAYERS_LOCKED])
            present = batch.order_by("pk").select_for_update(no_key=True)
            hooks.notify(tournament, dict.fromkeys(present.values_list("pk", flat=True), text))


@transaction.atomic
def cancel(*, tournament: Tournament, by: Player, stop_series: bool = False) -> None:
    """A repeat changes nothing. A series goes on with its next, unless it is stopped too."""
    tournament = _locked(tournament, by)
    if not tournament.cancelled:
        if not tournament.is_open:
            why = WHY_NOT_NOW[tournament.state]
            raise Refusal("not_allowed", f"{why} It can no longer be cancelled.")
        limits.check_may_change(by)
        hooks.audit("cancel", tournament=tournament, by=by)
        cancel_open(Tournament.objects.filter(pk=tournament.pk))
    if tournament.series and stop_series:
        series_services.set_stopped(series=tournament.series, stopped=True, by=by)
    elif tournament.series:
        series_services.keep_going(tournament.series.pk)


def purge_unentered() -> None:
    """Delete old private tournaments that nobody entered, and the series that are left empty."""
    old = Tournament.objects.filter(
        audience=Audience.PRIVATE,
        closed_at__lt=timezone.now() - UNENTERED_KEPT_FOR,
        entrants=None,
    ).exclude(series__stopped=False)
    while batch := list(old.values_list("pk", flat=True)[:PURGED_AT_ONCE]):
        Tournament.objects.filter(pk__in=batch).delete()
    Series.objects.filter(stopped=True, is_default=False, tournaments=None).delete()
