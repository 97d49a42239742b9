"""A finished game's figures, as desktop programs define them, and how times are written."""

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
    solved = game.solved_three_bv
    return Figures(
        three_bv=game.three_bv,
        solved=solved,
        clicks=game.clicks,
        speed=solved * 1000 / game.time_ms if game.time_ms else None,
        efficiency=solved / game.clicks if game.clicks else None,
    )


def clock(ms: int, *, digits: int = 3) -> str:
    """Write a time as the board's clock does: 0:09.210."""
    seconds, fraction = divmod(ms, 1000)
    minutes, seconds = divmod(seconds, 60)
    whole = f"{minutes}:{seconds:02}"
    return f"{whole}.{f'{fraction:03}'[:digits]}" if digits else whole
