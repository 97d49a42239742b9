"""Where the machine's CPU time goes, from Linux's /proc."""

import contextlib
import os
from collections import defaultdict
from pathlib import Path

_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")


def stolen_seconds() -> float:
    """Return the time that a virtual machine's host has withheld, averaged over the cores."""
    ticks = int(Path("/proc/stat").read_text().split()[8])
    return ticks / _TICKS_A_SECOND / (os.cpu_count() or 1)


def used_seconds(root: int) -> float:
    """Return the time used by a process and all its descendants, living or not."""
    children, ticks = defaultdict(list), {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):  # It has just ended.
            fields = path.read_text().rpartition(")")[2].split()
            pid = int(path.parent.name)
            children[int(fields[1])].append(pid)
            ticks[pid] = sum(map(int, fields[11:15]))
    family = [root]
    for pid in family:
        family += children[pid]
    return sum(ticks[pid] for pid in family) / _TICKS_A_SECOND
