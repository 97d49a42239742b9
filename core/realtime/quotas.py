"""What all of one visitor's sockets on a worker may do between them."""

import time

from core.ratelimits import TokenBucket

SOCKETS_A_VISITOR = 64
# A guest can drop their cookie, and a school is one address.
GUEST_SOCKETS_AN_ADDRESS = 2_000
MESSAGES_A_SECOND = 150
MESSAGE_BURST = 1_800
COSTLY_A_SECOND = 10
COSTLY_BURST = 100
# Long enough for its token buckets to fill, so that reconnecting gains nothing.
KEPT_SECONDS = 15


class Quota:
    __slots__ = ("costly", "left_at", "messages", "sockets")

    def __init__(self) -> None:
        self.sockets = 0
        self.left_at = 0.0
        self.messages = TokenBucket(rate=MESSAGES_A_SECOND, burst=MESSAGE_BURST)
        self.costly = TokenBucket(rate=COSTLY_A_SECOND, burst=COSTLY_BURST)

    def leave(self) -> None:
        self.sockets -= 1
        self.left_at = time.monotonic()


_quotas: dict[str, Quota] = {}


def enter(key: str, *, most_sockets: int) -> Quota | None:
    """Count one more socket, or return None if there are as many as there may be."""
    quota = _quotas[key] = _quotas.get(key) or Quota()
    if quota.sockets >= most_sockets:
        return None
    quota.sockets += 1
    return quota


async def forget_unused() -> None:
    before = time.monotonic() - KEPT_SECONDS
    for key in [key for key, of in _quotas.items() if not of.sockets and of.left_at < before]:
        del _quotas[key]
