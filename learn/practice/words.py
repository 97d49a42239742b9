"""What the pages say of each lesson's whole boards."""

from typing import NamedTuple

from games.engine import Technique


class Need(NamedTuple):
    name: str
    """Completes "A board that needs …"."""
    promise: str


NEEDS = {
    Technique.ONE_ONE: Need(
        "the 1-1", "Single numbers will get stuck. A 1-1 gets you going again."
    ),
    Technique.ONE_TWO: Need(
        "the 1-2", "Single numbers and the 1-1 will get stuck. A 1-2 gets you going again."
    ),
    Technique.CHAIN: Need(
        "a chain", "Every pair will get stuck. Three numbers, read together, get you going again."
    ),
    Technique.MINE_COUNT: Need(
        "the mine count", "Near the end the numbers will get stuck. Count the mines that are left."
    ),
}
