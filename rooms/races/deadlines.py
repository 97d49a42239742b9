"""When a race starts and must end. `rooms.jobs` holds races to these times."""

from datetime import timedelta

COUNTDOWN = timedelta(seconds=3)
# A seeker does not know when their rival will come.
QUICK_COUNTDOWN = timedelta(seconds=5)
# How long a quick match waits for both players to have its page in view.
ARRIVE_WITHIN = timedelta(seconds=15)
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
