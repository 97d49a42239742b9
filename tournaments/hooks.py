"""How `moderation`, which keeps the inbox, delivers a tournament's notices."""

from collections.abc import Mapping
from typing import Protocol

from tournaments.models import Tournament


class Notifier(Protocol):
    def __call__(self, *, link: str, texts: Mapping[int, str], good_news: bool) -> None: ...


_notifiers: list[Notifier] = []


def on_notice(notifier: Notifier) -> Notifier:
    _notifiers.append(notifier)
    return notifier


def notify(tournament: Tournament, texts: Mapping[int, str], *, good: bool = True) -> None:
    """Leave each player, by id, a text that replaces their last notice of this tournament."""
    for notifier in _notifiers:
        notifier(link=tournament.get_absolute_url(), texts=texts, good_news=good)
