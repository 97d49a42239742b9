"""Wins that wait for the fair-play check, and the totals on admin's charts."""

from core.jobs import periodic
from moderation import fairplay_checks
from moderation.dashboard import totals


@periodic("fair-play", seconds=0.5, in_parallel=True)
def check_wins() -> None:
    fairplay_checks.check_waiting_wins()


@periodic("moderation.count_days", seconds=60)
def count_days() -> None:
    totals.store_open_days()
