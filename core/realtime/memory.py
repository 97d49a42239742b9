"""Frees what a crowd leaves behind.

A closed socket is a cycle of old objects, which only a full collection frees. That stops all play
for a time that grows with the sockets still open, so a worker makes it rare.
"""

import gc

from core.realtime.consumers import open_sockets

CHECK_SECONDS = 5
SMALLEST_CROWD = 50

_peak = 0
_last_count = 0


async def collect_after_a_crowd() -> None:
    global _peak, _last_count
    count = len(open_sockets)
    # The earlier count too, since Daphne holds a socket for a moment after it closes.
    remaining = max(count, _last_count)
    _peak, _last_count = max(_peak, count), count
    if _peak - remaining >= max(SMALLEST_CROWD, remaining):
        _peak = remaining
        gc.collect()
