"""What a `LiveGame` asks of the games helper, where a long log holds up no other game's moves."""

from typing import NamedTuple
from uuid import UUID

from core.refusals import Refusal
from games import services
from games.engine.log import Entry, Kind, Playthrough
from games.models import Game
from games.selectors import read_game
from games.visibility import layout_is_released


class Reading(NamedTuple):
    game: Game
    released: bool
    length: int
    """Of the whole log."""
    news: list[Entry]
    """The entries that the asker has not seen. One that has seen none gets them all in `play`."""
    play: Playthrough | None
    """The log up to the news, if it was asked for."""


def no_such_game() -> Refusal:
    return Refusal("not_found", "There is no such game.")


def _ends_on_a_mine(game: Game, entries: list[Entry]) -> bool:
    kind, x, y = entries[-1][:3]
    # Most logs can be cleared of suspicion without a fold.
    suspect = kind is Kind.CHORD or (kind is Kind.OPEN and (x, y) in game.board.mines)
    return suspect and Playthrough(game.board, entries).over


def read(game_id: UUID, *, seen: int, fold: bool) -> Reading:
    try:
        game, entries = read_game(game_id)
    except Game.DoesNotExist:
        raise no_such_game() from None
    if game.running and _ends_on_a_mine(game, entries):
        services.finish(game_id=game_id, number=len(entries) + 1, entries=[], known=game)
        return read(game_id, seen=seen, fold=fold)
    if game.running:
        services.take_over_clock(game=game, last_entry_at=entries[-1].at)
    seen = seen or len(entries)
    play = Playthrough(game.board, entries[:seen]) if fold else None
    return Reading(game, layout_is_released(game), len(entries), entries[seen:], play)


def finish(known: Game, number: int, entries: list[Entry]) -> tuple[Game, bool] | None:
    game = services.finish(game_id=known.pk, number=number, entries=entries, known=known)
    return (game, layout_is_released(game)) if game else None
