"""The actions that admin offers, on lists and on single pages alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model

from accounts.models import User
from games.models import DailyBoard, Game, Standing
from moderation import audit, permissions, services, tournaments
from moderation.forms import ReasonForm, RenameForm, SuspendForm
from moderation.models import Act, Case
from moderation.subjects import is_result, subject_of, thing_of
from rooms.models import Room
from stats.models import Group
from tournaments.models import Tournament

MOST_AT_ONCE = 200


@dataclass(frozen=True, kw_only=True)
class Action:
    key: str
    act: Act
    """What it writes in the audit log."""
    label: str
    done: str = ""
    effect: str
    permission: str
    takes: tuple[type[Model], ...]
    service: Callable[..., Any]
    argument: str
    """The service's name for what it acts on."""
    offered: Callable[[Any], bool] = lambda target: True
    form: type[ReasonForm] = ReasonForm
    harsh: bool = False
    asks_first: bool = False
    """Whether it gets a page of its own even if it needs only a reason."""
    takes_rows: bool = False
    """Whether the service is told, as `over`, which rows led to its target."""
    responds: bool = False
    """Whether the service is a view, which takes the request and all the targets together."""
    most: int = MOST_AT_ONCE
    """How many rows it takes. With one, only a row's own page offers it."""

    @property
    def needs_only_a_reason(self) -> bool:
        return self.form is ReasonForm

    @property
    def is_direct(self) -> bool:
        """Say whether a row's page carries it out with one button."""
        return self.needs_only_a_reason and not self.asks_first

    def target_in(self, row: Model) -> Model | None:
        """Look from a row to what it is about, and from there to who answers for it."""
        return next((each for each in _reach(row) if isinstance(each, self.takes)), None)

    def do(self, target: Any, *, by: User, rows: Sequence[Any] = (), **answers: Any) -> None:
        """Carry it out, or raise `ValidationError`. A repeat ends as the first did."""
        if self.takes_rows:
            answers["over"] = [subject_of(row) for row in rows]
        try:
            self._commit(target, by=by, **answers)
        except ValidationError:
            # With more answers than a reason, only the service can tell that they are the same.
            if not self.needs_only_a_reason or not audit.just_recorded(
                self.act, subject_of(target), by=by, reason=answers["reason"]
            ):
                raise

    def _commit(self, target: Model, *, by: User, **answers: Any) -> None:
        # Each commits alone. One that kept a leaderboard's bands locked while the next waited for
        # its player would deadlock with that player's finishing game.
        with transaction.atomic(durable=True):
            self.service(**{self.argument: target}, by=by, **answers)


def _reach(row: Any) -> list[Any]:
    if isinstance(row, Case):
        thing, player = thing_of(row), row.player
        # Renaming a group that has gone must not fall through to renaming its owner.
        return [row, thing, player and player.user] if thing else [row]
    player = subject_of(row).player
    return [row, player and player.user]


def _clear(*, target: Case | Game, by: User, reason: str) -> None:
    if isinstance(target, Case):
        services.clear_case(case=target, by=by, reason=reason)
    else:
        services.clear_result(game=target, by=by, reason=reason)


def _is_waiting(game: Game) -> bool:
    return Case.objects.filter(game=game, closed_at=None).exists()


def _is_out(game: Game | None) -> bool:
    return game is not None and game.standing == Standing.DISQUALIFIED


def _may_be_cleared(target: Case | Game) -> bool:
    if isinstance(target, Case):
        return target.is_open and not _is_out(target.game)
    return _is_waiting(target) and not _is_out(target)


_on_result = partial(Action, permission=permissions.JUDGE, takes=(Game,), argument="game")
_on_account = partial(Action, takes=(User,), argument="user")
_on_daily = partial(
    Action, permission=permissions.VOID_DAILY, takes=(DailyBoard,), argument="daily"
)
_on_tournament = partial(
    Action, permission=permissions.VOID_TOURNAMENT, takes=(Tournament,), argument="tournament"
)

CLEAR = Action(
    key="clear",
    act=Act.CLEAR,
    label="Clear",
    done="Cleared",
    effect="The case closes with nothing found. A held result takes its place in the rankings.",
    permission=permissions.JUDGE,
    takes=(Case, Game),
    service=_clear,
    argument="target",
    offered=_may_be_cleared,
)
DISQUALIFY = _on_result(
    key="disqualify",
    act=Act.DISQUALIFY,
    label="Disqualify",
    done="Disqualified",
    effect="The game earns no record, star, rank, rating or streak day. Its player is told why.",
    service=services.disqualify,
    offered=lambda game: is_result(game) and game.player is not None and not _is_out(game),
    harsh=True,
)
UPHOLD = _on_result(
    key="uphold",
    act=Act.UPHOLD,
    label="Turn down the appeal",
    done="Upheld the disqualification of",
    effect="The game stays disqualified. Its player is told the reason, and cannot appeal again.",
    service=services.uphold,
    offered=lambda game: _is_out(game) and _is_waiting(game),
    harsh=True,
)
RESTORE = _on_result(
    key="restore",
    act=Act.RESTORE,
    label="Restore",
    done="Restored",
    effect="The game gets back all that it earned.",
    service=services.restore,
    offered=_is_out,
)
RENAME = Action(
    key="rename",
    act=Act.RENAME,
    label="Rename",
    done="Renamed",
    effect="The name changes everywhere at once. Its owner is told the reason.",
    permission=permissions.RENAME,
    takes=(User, Group, Room, Tournament),
    service=services.rename,
    argument="thing",
    form=RenameForm,
)
SUSPEND = _on_account(
    key="suspend",
    act=Act.SUSPEND,
    label="Suspend the player",
    done="Suspended",
    effect="They are signed out and leave the leaderboards. Signing in shows them the reason.",
    permission=permissions.SUSPEND,
    service=services.suspend,
    form=SuspendForm,
    takes_rows=True,
    harsh=True,
)
LIFT = _on_account(
    key="lift",
    act=Act.LIFT,
    label="Lift the suspension",
    done="Lifted the suspension of",
    effect="They can sign in, and return to the leaderboards.",
    permission=permissions.SUSPEND,
    service=services.lift,
    offered=lambda user: user.is_suspended,
)
CLOSE_ROOM = Action(
    key="close_room",
    act=Act.CLOSE_ROOM,
    label="Close the room",
    done="Closed",
    effect="Everyone is put out, and a running race ends unrated. A closed room cannot reopen.",
    permission=permissions.CLOSE_ROOM,
    takes=(Room,),
    service=services.close_room,
    argument="room",
    offered=lambda room: room.closed_at is None,
    harsh=True,
)
VOID = _on_daily(
    key="void",
    act=Act.VOID,
    label="Void the Daily",
    done="Voided",
    effect="Nobody ranks on this board. Everyone keeps their streak.",
    service=partial(services.set_voided, voided=True),
    offered=lambda daily: not daily.voided,
    harsh=True,
)
UNVOID = _on_daily(
    key="unvoid",
    act=Act.UNVOID,
    label="Reinstate the Daily",
    done="Reinstated",
    effect="The board's ranking comes back.",
    service=partial(services.set_voided, voided=False),
    offered=lambda daily: daily.voided,
)
VOID_TOURNAMENT = _on_tournament(
    key="void",
    act=Act.VOID_TOURNAMENT,
    label="Void the tournament",
    done="Voided",
    effect="Nobody has a place in it, and no game starts. Its organiser and entrants are told.",
    service=partial(tournaments.set_voided, voided=True),
    offered=lambda tournament: not (tournament.voided or tournament.cancelled),
    harsh=True,
)
UNVOID_TOURNAMENT = _on_tournament(
    key="unvoid",
    act=Act.UNVOID_TOURNAMENT,
    label="Reinstate the tournament",
    done="Reinstated",
    effect="Its standings come back, and play goes on if its window is still open.",
    service=partial(tournaments.set_voided, voided=False),
    offered=lambda tournament: tournament.voided,
)
APPOINT = _on_account(
    key="appoint",
    act=Act.APPOINT,
    label="Make a moderator",
    done="Appointed",
    effect="They can sign in to admin, with the powers of the Moderators group.",
    permission=permissions.APPOINT,
    service=partial(services.set_moderator, moderator=True),
    offered=lambda user: not user.is_staff,
    asks_first=True,
)
DISMISS = _on_account(
    key="dismiss",
    act=Act.DISMISS,
    label="Remove from the moderators",
    done="Removed from the moderators",
    effect="They lose admin, and keep their account.",
    permission=permissions.APPOINT,
    service=partial(services.set_moderator, moderator=False),
    offered=lambda user: user.is_staff and not user.is_superuser,
    harsh=True,
)

ON_RESULTS = (CLEAR, DISQUALIFY, RESTORE, UPHOLD)
ON_PLAYERS = (RENAME, SUSPEND, LIFT)
