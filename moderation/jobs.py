"""Wins that wait for the fair-play check."""

from core.jobs import periodic
from moderation import fairplay_checks


@periodic("fair-play", seconds=0.5, in_parallel=True)
def check_wins() -> None:
    fairplay_checks.check_waiting_wins()
