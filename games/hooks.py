"""How the apps above this one record games. They register in their `receivers.py`.

Receivers run inside the transaction that starts or ends the game, in the order of registration,
with the player's row locked. So each sees a game once, and one player's games one at a time.
"""

from typing import Protocol

from games.models import Game


class Receiver(Protocol):
    def __call__(self, *, game: Game) -> None: ...


start_receivers: list[Receiver] = []
finish_receivers: list[Receiver] = []


def on_start(receiver: Receiver) -> Receiver:
    start_receivers.append(receiver)
    return receiver


def on_finish(receiver: Receiver) -> Receiver:
    finish_receivers.append(receiver)
    return receiver
