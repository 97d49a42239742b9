"""The Expedition: twelve platforms, each unlocked by a win on the one below."""

from dataclasses import dataclass

from accounts.models import Player
from games.engine import PLATFORMS
from stats.models import Platform

SUMMIT = len(PLATFORMS)


@dataclass(frozen=True)
class Step:
    """A platform as one player sees it."""

    number: int
    width: int
    height: int
    mines: int
    locked: bool
    best: Platform | None

    @property
    def state(self) -> str:
        """Its class in a stylesheet. An open platform that is not yet won has none."""
        if self.best is None:
            return "locked" if self.locked else ""
        return "starred" if self.best.star else "cleared"


def stair_of(player: Player | None) -> list[Step]:
    won = {platform.number: platform for platform in player.platforms.all()} if player else {}
    reach = max(won, default=0) + 1
    return [
        Step(number, *size, locked=number > reach, best=won.get(number))
        for number, size in enumerate(PLATFORMS, 1)
    ]


def stars_on(stair: list[Step]) -> int:
    return sum(step.best.star for step in stair if step.best)
