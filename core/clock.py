"""Time that a step of the system clock does not change.

The kernel's count of time since boot never steps, and every process on a machine shares it.
"""

import functools
import subprocess
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import UUID, uuid4

from django.db import models
from django.db.models import Case, F, Value, When
from django.utils import timezone

# Both go on counting while the machine sleeps.
_SINCE_BOOT = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)
# Two readings of the boot's time differ by less than this, unless the clock was stepped.
_NOISE = timedelta(milliseconds=2)


def uptime() -> float:
    return time.clock_gettime(_SINCE_BOOT)


@functools.cache
def boot_id() -> UUID:
    """Name this boot of this machine. Where nothing does, only this process is known to share."""
    with suppress(OSError, ValueError):
        return UUID(Path("/proc/sys/kernel/random/boot_id").read_text().strip())
    with suppress(OSError, ValueError):
        macos = ["sysctl", "-n", "kern.bootsessionuuid"]
        return UUID(subprocess.run(macos, capture_output=True, text=True).stdout.strip())
    return uuid4()


def booted_at() -> datetime:
    """Return when the machine booted, as the system clock now has it. A step moves this."""
    while True:
        before, now, after = uptime(), time.time(), uptime()
        if after - before < 0.0005:  # Or else the process was held up between the readings.
            return datetime.fromtimestamp(now - after, UTC)


class SteadyClockModel(models.Model):
    """A row whose times are all on the system clock as it stood when the row's clock was set.

    On another machine, or after a reboot, the system clock is all that there is to go by.
    """

    boot_id = models.UUIDField(null=True, editable=False)
    booted_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True

    def set_clock(self, *, ahead_by: timedelta = timedelta()) -> None:
        self.boot_id, self.booted_at = boot_id(), booted_at() + ahead_by

    @property
    def clock_is_steady(self) -> bool:
        return self.boot_id == boot_id()

    def now(self) -> datetime:
        """Return the present, to compare with this row's times."""
        now = timezone.now()
        if self.booted_at is None or not self.clock_is_steady:
            return now
        stepped_back = self.booted_at - booted_at()
        return now + stepped_back if abs(stepped_back) > _NOISE else now


def row_now(prefix: str = "") -> Case:
    """`SteadyClockModel.now` in a query. `prefix` leads to the row, as in "game__"."""
    now = timezone.now()
    steady = When(
        **{f"{prefix}boot_id": boot_id()}, then=F(f"{prefix}booted_at") + (now - booted_at())
    )
    return Case(steady, default=Value(now), output_field=models.DateTimeField())
