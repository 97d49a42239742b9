"""What a check has to say."""

from dataclasses import dataclass
from enum import StrEnum


class Sign(StrEnum):
    SPEED = "speed"
    LUCK = "luck"
    TIMING = "timing"


@dataclass(frozen=True)
class Finding:
    """A reason to hold a result, in words that its player and a moderator can both check."""

    sign: Sign
    text: str
