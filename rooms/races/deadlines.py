"""When a race starts and must end. `rooms.jobs` holds races to these times."""

from datetime import timedelta

COUNTDOWN = timedelta(seconds=3)
# Whoever completes a quick match still has a page to load.
QUICK_COUNTDOWN = timedelta(seconds=5)
TIME_LIMITS = {
    "easy": timedelta(minutes=3),
    "medium": timedelta(minutes=8),
    "hard": timedelta(minutes=15),
}


# How long the others have once somebody has cleared the board.
LAST_CALL = {
    "easy": timedelta(seconds=30),
    "medium": timedelta(seconds=60),
    "hard": timedelta(seconds=120),
}


# A racer who has not been heard for this long has left.
FORFEIT_AFTER = timedelta(seconds=60)
