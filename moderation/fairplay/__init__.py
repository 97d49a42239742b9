"""Whether a win looks like a person's. Plain Python: no Django, no I/O and no clock."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.engine import Board
from games.engine.log import Entry
from games.engine.review import Review
from moderation.fairplay import luck, speed, timing
from moderation.fairplay.evidence import Finding, Sign
from moderation.fairplay.steps import Step, steps_of

__all__ = ["Assessment", "Finding", "Sign", "assess"]


@dataclass(frozen=True)
class Assessment:
    findings: list[Finding]
    luck: float
    figures: list[tuple[str, str]]
    """What was measured, suspect or not, labelled for a moderator."""


def assess(
    board: Board,
    entries: Sequence[Entry],
    review: Review | None,
    *,
    run: Sequence[float] = (),
) -> Assessment:
    """Judge a won game, given the luck of the wins before it. Its own luck needs a review."""
    survival_odds = luck.needless_odds(review) if review else []
    steps, ms = steps_of(board, entries), entries[-1].at
    return Assessment(
        findings=[
            *speed.findings(board, moves=len(steps), ms=ms),
            *luck.findings(survival_odds, run=run),
            *timing.findings(steps, ms=ms),
        ],
        luck=luck.luck_of(survival_odds),
        figures=_figures(board, steps, ms, survival_odds if review else None),
    )


def _figures(
    board: Board, steps: Sequence[Step], ms: int, survival_odds: Sequence[float] | None
) -> list[tuple[str, str]]:
    seconds = max(ms, 1) / 1000
    stamped = sum(step.browser_ms is not None for step in steps)
    figures = [
        ("3BV a second", f"{board.three_bv / seconds:,.2f}"),
        ("Moves a second", f"{len(steps) / seconds:,.1f}"),
        ("Needless guesses", "unknown" if survival_odds is None else str(len(survival_odds))),
    ]
    if survival_odds:
        figures.append(("Chance of surviving them", luck.one_in(luck.luck_of(survival_odds))))
    if len(steps) > 1:
        short, long = timing.usual_gaps([step.server_ms for step in steps])
        figures.append(("Usual gap between moves", f"{short:,.0f} to {long:,.0f} ms"))
    return [
        *figures,
        ("Moves that arrived bunched", f"{timing.bunched(steps)} of {len(steps)}"),
        ("Gaps timed by the browser", f"{stamped} of {len(steps)}"),
    ]
