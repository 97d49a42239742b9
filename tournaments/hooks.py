"""What tournaments need of `moderation`: its inbox, its checks and its audit log."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, Protocol

from django.db.models import QuerySet

from accounts.models import Player
from tournaments.models import Audience, Tournament

Action = Literal["cancel", "remove", "readmit"]
Unchecked = Callable[[], QuerySet[Any]]


class Notifier(Protocol):
    def __call__(self, *, link: str, texts: Mapping[int, str], good_news: bool) -> None: ...


class Auditor(Protocol):
    def __call__(
        self, action: Action, *, tournament: Tournament, by: Player, entrant: Player | None
    ) -> None: ...


_notifiers: list[Notifier] = []
_auditors: list[Auditor] = []
_unchecked: list[Unchecked] = []


def on_notice(notifier: Notifier) -> Notifier:
    _notifiers.append(notifier)
    return notifier


def on_staff_action(auditor: Auditor) -> Auditor:
    """It runs in the action's transaction, and may refuse it."""
    _auditors.append(auditor)
    return auditor


def waiting_checks(find: Unchecked) -> None:
    """Supply the fair-play checks that are still to be made. Each has its game's id as its key."""
    _unchecked.append(find)


def notify(tournament: Tournament, texts: Mapping[int, str], *, good: bool = True) -> None:
    """Leave each player, by id, a text that replaces their last notice of this tournament."""
    for notifier in _notifiers:
        notifier(link=tournament.get_absolute_url(), texts=texts, good_news=good)


def audit(
    action: Action, *, tournament: Tournament, by: Player, entrant: Player | None = None
) -> None:
    """Staff run a site-wide tournament as moderators. Other organisers act for themselves."""
    if tournament.audience == Audience.SITE:
        for auditor in _auditors:
            auditor(action, tournament=tournament, by=by, entrant=entrant)


def unchecked_games() -> QuerySet[Any]:
    return _unchecked[-1]().values("pk")
