"""Lets time pass quickly for a test's own site: Django's clock runs ahead by what a file says."""

from datetime import timedelta
from pathlib import Path

from django.utils import timezone

VARIABLE = "BEACONFIELD_TEST_CLOCK_AHEAD"


def follow(path):
    """Call it in each of the site's processes."""
    real_now = timezone.now
    timezone.now = lambda: real_now() + timedelta(seconds=float(Path(path).read_text()))


def set_time(path, moment):
    draft = path.with_suffix(".draft")
    draft.write_text(str((moment - timezone.now()).total_seconds()))
    draft.replace(path)
