"""CPU priority: a worker runs ahead of its helpers, so that a move need not wait for a core."""

import os
import time
from pathlib import Path

WORKER_NICENESS = -10
AUTOGROUP = Path("/proc/self/autogroup")


def raise_for_worker() -> None:
    """Do nothing without the right to, or where the operator has chosen a priority.

    Lowering the helpers instead would need no right, but any other busy program would starve them.
    Call it before any thread starts: on Linux each has a priority of its own.
    """
    if os.nice(0) != 0:
        return
    try:
        os.nice(WORKER_NICENESS)
    except PermissionError:
        return
    _take_own_session(WORKER_NICENESS)


def drop_inherited() -> None:
    """A helper begins with its worker's priority and session, and takes seconds to start."""
    if (niceness := os.nice(0)) < 0:
        os.nice(-niceness)
        _take_own_session(0)


def lower_for_helper(niceness: int) -> None:
    os.nice(niceness)
    _take_own_session(niceness)


def _take_own_session(niceness: int) -> None:
    """Outside a container or a service, Linux shares the CPU out by session first."""
    if not AUTOGROUP.exists():
        return
    if os.getsid(0) != os.getpid():
        os.setsid()
    for _ in range(10):
        try:
            AUTOGROUP.write_text(str(niceness))
        except BlockingIOError:  # Without root, the whole machine may do this once in 0.1 s.
            time.sleep(0.1)
        except OSError:
            return
        else:
            return
