"""Work that cannot be done just now, and the true reason."""

import logging
import time
from enum import Enum

logger = logging.getLogger(__name__)

LOG_EVERY_SECONDS = 10


class Cause(Enum):
    """Each value is written for the player."""

    BUSY = "The site is busy."
    DATABASE = "The site's database is away."
    DISK = "The site's disk is full."


class Unavailable(Exception):
    """Asking again later may work. Whatever was under way may or may not have been stored."""

    def __init__(self, cause: Cause = Cause.BUSY, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.cause.value} {self.detail}".strip()


_logged_at: dict[Cause, float] = {}


def log_outage(outage: Unavailable) -> None:
    """Warn now and then: an outage fails many calls a second."""
    now = time.monotonic()
    if now - _logged_at.get(outage.cause, -LOG_EVERY_SECONDS) >= LOG_EVERY_SECONDS:
        _logged_at[outage.cause] = now
        logger.warning("%s", outage)
