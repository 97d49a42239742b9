"""How the apps above this one take part in what happens to a player.

They register in their `receivers.py` and `exports.py`. Hooks run in the order of registration,
inside the service's transaction, so one that raises undoes everything. `on_merge`, `on_delete` and
`on_change` also work as decorators.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from django.http import HttpRequest

from accounts.models import Player, User


class MergeHook(Protocol):
    def __call__(self, *, guest: Player, into: Player) -> None: ...


class PlayerHook(Protocol):
    def __call__(self, *, player: Player) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Unfinished:
    """A running game. A player has one in each slot."""

    id: str
    slot: str
    title: str
    url: str
    started_at: datetime
    practice: bool
    give_up: Callable[[], object]


@dataclass(frozen=True, kw_only=True)
class InvitationKeeper:
    """Each takes a link's token, and raises `Refusal` unless its invitation is live."""

    check: Callable[[str], object]
    spend: Callable[[HttpRequest, str, User], object]


Exporter = Callable[..., object]
Table = tuple[Sequence[str], Iterable[Sequence[object]]]

merge_hooks: list[MergeHook] = []
delete_hooks: list[PlayerHook] = []
change_hooks: list[PlayerHook] = []
exporters: dict[str, Exporter] = {}
games_tables: list[Callable[[Player], Table]] = []
unfinished_finders: list[Callable[[Player], Iterable[Unfinished]]] = []
_invitation_keepers: list[InvitationKeeper] = []


def on_merge(hook: MergeHook) -> MergeHook:
    """Run once when a guest signs up or in. Both rows are locked; the guest's is deleted after."""
    merge_hooks.append(hook)
    return hook


def on_delete(hook: PlayerHook) -> PlayerHook:
    """Run before an account or an idle guest is deleted."""
    delete_hooks.append(hook)
    return hook


def on_change(hook: PlayerHook) -> PlayerHook:
    """Run after a rename, a suspension, its end, or a change of privacy."""
    change_hooks.append(hook)
    return hook


def exporter(name: str, export: Exporter) -> None:
    """Add a section to the JSON export. Dates, UUIDs and decimals may be left as they are.

    It is called with the player. If it has a parameter named `reader`, an administrator who takes
    the export is passed there, so that it can leave out what is a secret from them.
    """
    exporters[name] = export


def games_table(table: Callable[[Player], Table]) -> None:
    """Supply the header and the rows of the CSV export. The last one registered is used."""
    games_tables.append(table)


def unfinished_games(find: Callable[[Player], Iterable[Unfinished]]) -> None:
    """Supply a player's running games, so that a sign-in can ask before a merge ends one."""
    unfinished_finders.append(find)


def invitations(keeper: InvitationKeeper) -> None:
    """Supply the invitations that sign-up asks about. The last one registered is used."""
    _invitation_keepers.append(keeper)


def invitation_keeper() -> InvitationKeeper:
    return _invitation_keepers[-1]
