"""A win's figures as the leaderboards count them, and the scores that they rank by."""

from typing import NamedTuple

from games.models import Game
from stats.models import UNRANKED


class RankedFigures(NamedTuple):
    """Unlike a player's own figures, these count stopped time in. They follow from the mines."""

    three_bv: int
    clicks: int
    ranked_ms: int
    no_flags: bool

    @classmethod
    def of(cls, game: Game) -> "RankedFigures":
        return cls(game.three_bv, game.clicks, game.ranked_ms or 0, game.no_flags)

    @property
    def speed(self) -> float:
        return self.three_bv * 1000 / max(self.ranked_ms, 1)

    @property
    def efficiency(self) -> float:
        return self.three_bv / max(self.clicks, 1)

    @property
    def speed_score(self) -> int:
        return self._cost_of_each_three_bv(self.ranked_ms)

    @property
    def efficiency_score(self) -> int:
        return self._cost_of_each_three_bv(self.clicks)

    def _cost_of_each_three_bv(self, cost: int) -> int:
        """A rate upside down, so that the lower score leads and has bands as a time does.

        Millionths tell any two rates apart, while 3BV is under 1,000.
        """
        return min(cost * 1_000_000 // self.three_bv, UNRANKED - 1)
