"""How the apps above this one record games. They register in their `receivers.py`.

Receivers run inside the transaction that starts, ends or rules on the game, in the order of
registration, with the player's row locked. So each sees one player's games one at a time.
"""

from typing import Protocol

from games.models import Game


class Receiver(Protocol):
    def __call__(self, *, game: Game) -> None: ...


start_receivers: list[Receiver] = []
finish_receivers: list[Receiver] = []
ruling_receivers: list[Receiver] = []


def on_start(receiver: Receiver) -> Receiver:
    start_receivers.append(receiver)
    return receiver


def on_finish(receiver: Receiver) -> Receiver:
    finish_receivers.append(receiver)
    return receiver


def on_ruling(receiver: Receiver) -> Receiver:
    """Run after a finished game has been held, disqualified or counted again."""
    ruling_receivers.append(receiver)
    return receiver
