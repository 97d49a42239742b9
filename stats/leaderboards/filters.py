"""Which view of a leaderboard someone asks for. Pages, the socket and the API all read it here."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.urls import reverse

from core.refusals import Refusal, choice_field, quoted, text_field, uuid_field
from games import days
from games.engine import LEVELS
from games.models import Style
from stats.leaderboards import keys
from stats.leaderboards.keys import BEST_WINS, RUNS, SUM, Kind, Leaderboard, Period
from stats.models import Follow, Membership
from stats.query_params import Options, day_of, level_of, one_of, page_of, tidied

FOLLOWING = "following"
SWITCH = {"1": True, "true": True, "0": False, "false": False}


def no_flags_of(options: Options) -> bool:
    # As text, since a socket's JSON may hold a number or a boolean.
    return SWITCH[choice_field({"nf": str(options.get("nf", 0))}, "nf", SWITCH)]


def _style_of(options: Options) -> str:
    return one_of(options, "style", Style.values, Style.CLASSIC.value)


def _among_of(options: Options) -> str:
    if "among" not in options:
        return ""
    if (text := text_field(options, "among")).lower() == FOLLOWING:
        return FOLLOWING
    try:
        return str(uuid_field(options, "among"))
    except Refusal:
        wanted = f"{FOLLOWING} or a group's id"
        raise Refusal("malformed", f"among must be {wanted}, not {quoted(text)}.") from None


@dataclass(frozen=True)
class Choice:
    board: Leaderboard
    among: str = ""
    """Nothing for everybody, `FOLLOWING`, or a group's id."""
    page: int = 1

    @classmethod
    def read(cls, kind: str, options: Options) -> "Choice":
        options = tidied(options)
        board = Leaderboard(Kind(choice_field({"board": kind}, "board", list(Kind))))
        if board.kind is Kind.DAILY:
            board = keys.daily(day_of(options), level_of(options))
        elif board.kind in RUNS:
            board = Leaderboard(board.kind, level_of(options), _style_of(options))
        elif board.kind in BEST_WINS:
            of_times = board.kind is Kind.TIMES
            board = keys.best_wins(
                board.kind,
                level_of(options, also=SUM if of_times else ""),
                _style_of(options),
                Period(one_of(options, "period", list(Period), Period.ALL)),
                day_of(options),
                no_flags=of_times and no_flags_of(options),
            )
        return cls(board, _among_of(options), page_of(options))

    @property
    def options(self) -> dict[str, Any]:
        """What `read` takes to make this choice again, on any day."""
        board = self.board
        return tidied(
            {
                "level": board.level,
                "style": board.style,
                "period": board.period,
                "date": board.day and board.day.isoformat(),
                "nf": 1 if board.no_flags else None,
                "among": self.among,
                "page": self.page if self.page > 1 else None,
            }
        )

    @property
    def is_current(self) -> bool:
        period = self.board.period or Period.TODAY
        return self.board.day in (None, period.first_day(days.today()))

    def url(self, **changes: Any) -> str:
        """Return this view's address, with some options changed. Today's has no date."""
        undated = {"date": None} if self.is_current else {}
        query = tidied(self.options | undated | {"page": None} | changes)
        return reverse("stats:leaderboard", args=[self.board.kind], query=query)

    def url_of_kind(self, kind: Kind) -> str:
        """Return the address of another kind of board, with the options that the two share."""
        board, shared = self.board, ["among"]
        if kind is board.kind:
            return self.url()
        if board.style and kind in (*BEST_WINS, *RUNS):
            shared += ["style"] if board.level == SUM else ["level", "style"]
        if board.period and kind in BEST_WINS:
            shared += ["period"] if self.is_current else ["period", "date"]
        query = {name: value for name, value in self.options.items() if name in shared}
        return reverse("stats:leaderboard", args=[kind], query=query)

    @property
    def title(self) -> str:
        board = self.board
        level = LEVELS[board.level].name if board.level in LEVELS else "Sum of the three levels"
        played = f"{level}, {board.style}{', NF' if board.no_flags else ''}"
        return {
            Kind.DAILY: f"{level} Daily, {self._when}",
            Kind.TIMES: f"{played}, {self._when}",
            Kind.SPEED: f"3BV/s: {played}, {self._when}",
            Kind.EFFICIENCY: f"Efficiency: {played}, {self._when}",
            Kind.WIN_STREAKS: f"Longest win streaks: {played}",
            Kind.MASTERY: f"Mastery: {played}",
            Kind.STREAKS: "Longest daily streaks",
            Kind.STARS: "Expedition stars",
        }[board.kind]

    @property
    def _when(self) -> str:
        day, period = self.board.day, self.board.period
        if day is None:
            return "all time"
        if period is Period.MONTH:
            return f"{day:%B %Y}"
        return f"{'week of ' if period is Period.WEEK else ''}{day.day} {day:%B %Y}"


NOT_A_MEMBER = "There is no such group, or you are not in it."


def players_among(choice: Choice, viewer_id: int | None) -> frozenset[int] | None:
    """Return the players that a choice is narrowed to. Refuse a viewer outside them."""
    if not choice.among:
        return None
    if viewer_id is None:
        raise Refusal("forbidden", "Sign in to see the players you follow, and your groups.")
    if choice.among == FOLLOWING:
        followed = Follow.objects.filter(follower=viewer_id).values_list("followed", flat=True)
        return frozenset((viewer_id, *followed))
    members = members_of(choice.among)
    if viewer_id not in members:
        raise Refusal("not_found", NOT_A_MEMBER)
    return members


def members_of(group_id: str) -> frozenset[int]:
    return frozenset(
        Membership.objects.filter(group=UUID(group_id)).values_list("player", flat=True)
    )
