"""Luck beyond belief: the chance of surviving every guess that logic made needless.

However recklessly someone guesses, the chance that they get through guesses whose odds multiply
to one in N is at most one in N. That is as true of a run of wins as of one, so long as a loss
ends the run. So the limit is also a bound on how often an honest game is held.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import log10

from games.engine.review import Review, Verdict
from moderation.fairplay.evidence import Finding, Sign

MOST_LUCK = 8.0
"""Luck is counted in powers of ten: this is one chance in 100,000,000."""

# A no-guess board makes some guesses safer than their odds, and an expert knows which. A short
# run keeps that small edge from adding up.
LONGEST_RUN = 10

LEAST_ODDS = 1e-4  # A stored review rounds to this, so a near-certain mine can read as certain.

_GREAT_NUMBERS = ((12, "trillion"), (9, "billion"), (6, "million"))


def needless_odds(review: Review) -> list[float]:
    """Return the chance of surviving each needless guess. A chord is one, whatever it opens."""
    odds: dict[int, float] = {}
    for opened in review.judged(Verdict.NEEDLESS):
        odds[opened.number] = odds.get(opened.number, 1.0) * (1 - (opened.risk or 0))
    return [max(chance, LEAST_ODDS) for chance in odds.values()]


def luck_of(survival_odds: Iterable[float]) -> float:
    return -sum(map(log10, survival_odds)) or 0.0


def one_in(luck: float) -> str:
    if luck >= 15:
        return f"less than 1 in 10 to the power of {int(luck)}"
    for power, name in _GREAT_NUMBERS:
        if luck >= power:
            return f"1 in {10 ** (luck - power):.0f} {name}"
    return f"1 in {10**luck:,.{1 if luck < 1 else 0}f}"


def findings(survival_odds: Sequence[float], *, run: Sequence[float]) -> Iterator[Finding]:
    """`run` is the luck of each of the player's wins since their last loss, the latest first."""
    luck, earlier = luck_of(survival_odds), run[: LONGEST_RUN - 1]
    limit = f"The limit is {one_in(MOST_LUCK)}."
    if luck > MOST_LUCK:
        yield Finding(
            Sign.LUCK,
            f"{len(survival_odds)} moves were guesses, made while another cell was provably safe. "
            f"The chance of surviving them all is {one_in(luck)}. {limit}",
        )
    elif survival_odds and luck + sum(earlier) > MOST_LUCK:
        yield Finding(
            Sign.LUCK,
            f"This is the last of {len(earlier) + 1} wins in a row with guesses made while another "
            "cell was provably safe. The chance of surviving them all is "
            f"{one_in(luck + sum(earlier))}. {limit}",
        )
