"""The form that makes or edits a tournament."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone

from accounts.models import Player
from core.refusals import quoted
from core.text import BYTE_ORDER_MARK, clean_title
from games.engine import LEVELS
from games.models import Style
from stats.models import Group
from tournaments.models import LONGEST_NAME, Audience, Format, Repeat, Tournament
from tournaments.organising import limits, zones
from tournaments.organising.services import Plan, plan_of
from tournaments.series.schedule import PERIODS

LONGEST_TYPED = 300
SOON = timedelta(minutes=5)
# A time that passed this recently, as the form was being filled in, means now.
JUST_PASSED = timedelta(minutes=5)
UNITS = {"minutes": 1, "hours": 60, "days": 24 * 60}
LOCAL_TIME = "%Y-%m-%dT%H:%M"
DEFAULTS = {
    "name": "Minesweeper cup",
    "audience": Audience.PRIVATE,
    "format": Format.BEST_TIMES,
    "style": Style.NO_GUESS,
    "easy": 3,
    "medium": 1,
    "hard": 0,
    "start": "soon",
    "length": 20,
    "unit": "minutes",
    "repeat": "never",
}


def _tidied(value: object) -> str:
    return "" if value is None else str(value).replace(BYTE_ORDER_MARK, "").strip()


class Choice(forms.ChoiceField):
    widget = forms.RadioSelect

    def to_python(self, value: object) -> str:
        return _tidied(value).lower()

    def bound_data(self, data: object, initial: object) -> str:
        return self.to_python(data)


class Number(forms.IntegerField):
    def to_python(self, value: object) -> int | None:
        return super().to_python(_tidied(value))


def _count(label: str) -> Number:
    return Number(label=label, min_value=0, max_value=limits.MOST_AT_A_LEVEL, required=False)


class TournamentForm(forms.Form):
    """Once it is valid, `plan` is what it asks for."""

    name = forms.CharField(widget=forms.TextInput({"maxlength": LONGEST_NAME}))
    name_seen = forms.CharField(widget=forms.HiddenInput, required=False)
    format = Choice(choices=Format.choices)
    style = Choice(choices=Style.choices[::-1], required=False)
    easy, medium, hard = _count("Easy"), _count("Medium"), _count("Hard")
    start = Choice(choices={"now": "Now", "soon": "In 5 minutes", "at": "At a set time"})
    at = forms.CharField(
        label="Date and time", required=False, widget=forms.TextInput({"type": "datetime-local"})
    )
    time_zone = forms.CharField(required=False)
    occurrence = Choice(label="Which one?", choices={"first": "", "second": ""}, required=False)
    length = Number(min_value=1, max_value=1_000_000)
    unit = Choice(choices={unit: unit for unit in UNITS}, widget=forms.Select)
    repeat = Choice(
        choices={"never": "Never", **dict(Repeat.choices)},
        required=False,
    )

    plan: Plan

    def __init__(
        self, data: Any, *, by: Player, tournament: Tournament | None = None, group: str = ""
    ) -> None:
        self.stored = plan_of(tournament) if tournament else None
        self.groups: dict[str, Group] = {}
        self.occurs_twice = False
        super().__init__(data, initial=_initial(self.stored) if self.stored else _defaults(by))
        if tournament is None:
            self._offer_audiences(by, group)

    def _offer_audiences(self, by: Player, wanted: str) -> None:
        self.groups = {str(group.pk): group for group in by.owned_groups.order_by("name")}
        choices = {Audience.PRIVATE.value: "Anyone with the link"}
        choices |= {key: f"Members of {group.name}" for key, group in self.groups.items()}
        if by.user and by.user.is_staff:
            choices[Audience.SITE.value] = "Everybody, site-wide"
        refused = self.is_bound and self.data.get("audience") not in choices
        self.fields["audience"] = Choice(
            label="Who can enter",
            choices=choices,
            widget=forms.Select if len(choices) > 1 or refused else forms.HiddenInput,
            error_messages={"invalid_choice": "You cannot make a tournament for those players."},
        )
        if wanted in self.groups:
            self.initial["audience"] = wanted

    @property
    def audience_and_group(self) -> tuple[str, Group | None]:
        group = self.groups.get(self.cleaned_data["audience"])
        return Audience.GROUP if group else self.cleaned_data["audience"], group

    @property
    def zone_name(self) -> str:
        zone = zones.zone_named(str(self["time_zone"].value() or "")[:LONGEST_TYPED])
        return zone.key if zone else str(self.initial["time_zone"])

    @property
    def zone_names(self) -> list[str]:
        return sorted({*zones.offered(), self.zone_name})

    def clean_name(self) -> str:
        typed = self.cleaned_data["name"]
        if len(typed) > LONGEST_TYPED:
            raise ValidationError(f"Use at most {LONGEST_NAME} characters; this has {len(typed)}.")
        return clean_title(typed, longest=LONGEST_NAME)

    def clean_time_zone(self) -> ZoneInfo:
        typed = self.cleaned_data["time_zone"] or self.initial["time_zone"]
        if (zone := zones.zone_named(typed[:LONGEST_TYPED])) is None:
            raise ValidationError(f"There is no time zone {quoted(typed)}. Choose a city near you.")
        return zone

    def clean(self) -> None:
        given = self.cleaned_data
        counts = self._checked("easy", self._counts, "format", *LEVELS)
        minutes = self._checked("length", self._minutes, "length", "unit", "repeat")
        start = self._checked("at", self._start, "start", "at", "time_zone", "occurrence")
        if self.errors:
            return
        same_boards = given["format"] == Format.SAME_BOARDS
        self.plan = Plan(
            name=given["name"],
            format=given["format"],
            style=Style.NO_GUESS if same_boards else given["style"] or Style.NO_GUESS,
            **counts,
            starts_at=start[0],
            local_time=start[1],
            from_now=given["start"] != "at" or start[0] <= timezone.now(),
            minutes=minutes,
            time_zone=given["time_zone"].key,
            repeat=given["repeat"] if given["repeat"] in PERIODS else "",
        )

    def _checked(self, shown_at: str, read: Callable[[], Any], *needs: str) -> Any:
        """Read what several fields say together, if each is in order by itself."""
        try:
            return read() if all(name in self.cleaned_data for name in needs) else None
        except ValidationError as error:
            self.add_error(shown_at, error)
            return None

    def _counts(self) -> dict[str, int]:
        counts = {level: self.cleaned_data[level] or 0 for level in LEVELS}
        total = sum(counts.values())
        if not total:
            raise ValidationError("Give at least one level a number above 0.")
        if self.cleaned_data["format"] == Format.SAME_BOARDS and total > limits.MOST_BOARDS:
            raise ValidationError(f"Use at most {limits.MOST_BOARDS} boards in all, not {total}.")
        return counts

    def _minutes(self) -> int:
        given = self.cleaned_data
        length = timedelta(minutes=given["length"] * UNITS[given["unit"]])
        if not limits.SHORTEST <= length <= limits.LONGEST:
            raise ValidationError("A tournament lasts from 10 minutes to 7 days.")
        if length > PERIODS.get(given["repeat"], length):
            raise ValidationError("A daily one lasts at most a day, or it would overlap the next.")
        return length // timedelta(minutes=1)

    def _start(self) -> tuple[datetime, time]:
        """Return the moment, and the time on the clock that a series keeps to."""
        now, zone = timezone.now().replace(microsecond=0), self.cleaned_data["time_zone"]
        if self.cleaned_data["start"] != "at":
            moment = now + SOON if self.cleaned_data["start"] == "soon" else now
            return moment, zones.local_time_of(moment, zone).time()
        local = self._local_time()
        if (stored := self.stored) and (zone.key, local) == (stored.time_zone, _shown(stored)):
            return stored.starts_at, stored.local_time
        # A far year is refused in any zone, and one such as 0001 cannot be converted.
        is_near = abs(local.year - now.year) <= 2
        moment = self._moment(local, zone) if is_near else local.replace(tzinfo=UTC)
        if moment < now - JUST_PASSED:
            raise ValidationError(f"That time has passed: it is now {zones.in_words(now, zone)}.")
        if moment > now + limits.FURTHEST_AHEAD:
            raise ValidationError("A tournament starts within a year.")
        return max(moment, now), local.time()

    def _local_time(self) -> datetime:
        typed = " ".join(_tidied(self.cleaned_data["at"])[:LONGEST_TYPED].upper().split())
        try:
            local = datetime.fromisoformat(typed)
        except ValueError:
            local = None
        if local is None or local.tzinfo or ":" not in typed:
            raise ValidationError("Give a date and a time, like 2027-01-31 18:30.")
        return local.replace(second=0, microsecond=0)

    def _moment(self, local: datetime, zone: ZoneInfo) -> datetime:
        moments = zones.moments_at(local, zone)
        when = f"{local:%H:%M} on {local.day} {local:%B} in {zone.key}"
        if not moments:
            raise ValidationError(f"There is no {when}: the clocks go forward. Choose another.")
        if len(moments) == 1:
            return moments[0]
        before, after = (moment.astimezone(zone).tzname() for moment in moments)
        self.occurs_twice = True
        self.fields["occurrence"].widget.choices = [
            ("first", f"The first, before the clocks go back ({before})"),
            ("second", f"The second, after it ({after})"),
        ]
        if not self.cleaned_data["occurrence"]:
            raise ValidationError(f"{when} comes twice: the clocks go back. Choose which you mean.")
        return moments[0] if self.cleaned_data["occurrence"] == "first" else moments[1]


def _shown(plan: Plan) -> datetime:
    return zones.local_time_of(plan.starts_at, ZoneInfo(plan.time_zone))


def _defaults(by: Player) -> dict[str, Any]:
    """A script puts the browser's time zone in place of this one."""
    last_zone = by.organised.order_by("pk").values_list("time_zone", flat=True).last()
    return DEFAULTS | {"time_zone": last_zone or settings.TIME_ZONE}


def _initial(plan: Plan) -> dict[str, Any]:
    unit = next(unit for unit in reversed(UNITS) if plan.minutes % UNITS[unit] == 0)
    return asdict(plan) | {
        "name_seen": plan.name,
        "start": "at",
        "at": _shown(plan).strftime(LOCAL_TIME),
        "length": plan.minutes // UNITS[unit],
        "unit": unit,
        "repeat": plan.repeat or "never",
    }
