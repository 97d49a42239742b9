"""A finished game's figures, as desktop programs define them."""

from dataclasses import dataclass

from games.models import Game


@dataclass(frozen=True)
class Figures:
    """These follow from the mines: ask `games.visibility` before showing them."""

    three_bv: int
    solved: int
    clicks: int
    speed: float | None
    """3BV/s: the 3BV that was solved, over the time without stops."""
    efficiency: float | None
    """The 3BV that was solved, over every click, wasted ones too. Chords can take it past 1."""


def figures_of(game: Game) -> Figures:
    """A game begun in mid-play has no rates: its 3BV was partly solved for the player."""
    solved, whole = game.solved_three_bv, not game.head_start
    return Figures(
        three_bv=game.three_bv,
        solved=solved,
        clicks=game.own_clicks,
        speed=solved * 1000 / game.time_ms if whole and game.time_ms else None,
        efficiency=solved / game.clicks if whole and game.clicks else None,
    )


def estimated_ms(game: Game) -> int | None:
    """Return the time that the whole board would have taken at this game's 3BV/s.

    It gives the 3BV away: ask `games.visibility` before showing it.
    """
    if game.head_start or not game.time_ms or not game.solved_three_bv:
        return None
    return round(game.time_ms * game.three_bv / game.solved_three_bv)
