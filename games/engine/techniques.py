"""The kinds of deduction that a player can learn."""

from enum import StrEnum


class Technique(StrEnum):
    """What a proof takes once the plain mines are off its numbers, easiest first.

    These values are stored: add to them, never change them.
    """

    ONE_NUMBER = "one-number"
    ONE_ONE = "1-1"
    ONE_TWO = "1-2"
    PAIR = "pair"
    """Any other two numbers, such as a 2-2 or a 1-3."""
    ONE_TWO_ONE = "1-2-1"
    ONE_TWO_TWO_ONE = "1-2-2-1"
    CHAIN = "chain"
    """Three or more numbers that have no name of their own."""
    MINE_COUNT = "mine-count"

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.value)


_LABELS = {
    Technique.ONE_NUMBER: "One number",
    Technique.PAIR: "Other pairs",
    Technique.CHAIN: "Chains",
    Technique.MINE_COUNT: "Mine count",
}
