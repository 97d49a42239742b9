"""How the apps above this one record games. They register in their `receivers.py`.

Recorders run inside the transaction that starts or ends the game, in the order of registration,
with the player's row locked. So each sees a game once, and one player's games one at a time.
"""

from typing import Protocol

from games.models import Game


class Recorder(Protocol):
    def __call__(self, *, game: Game) -> None: ...


start_recorders: list[Recorder] = []
finish_recorders: list[Recorder] = []


def on_start(recorder: Recorder) -> Recorder:
    start_recorders.append(recorder)
    return recorder


def on_finish(recorder: Recorder) -> Recorder:
    finish_recorders.append(recorder)
    return recorder
