"""The running count of each leaderboard's scores, in bands 2 to 3% wide."""

from collections import Counter
from itertools import chain

from django.db import connection, transaction
from django.db.models import Count

from stats.models import Band, Placing

SIGNIFICANT_BITS = 6
BATCH = 300

Changes = Counter[tuple[str, int]]
Sizes = list[tuple[int, int]]


def floor_of(score: int) -> int:
    """Return the least score in this one's band. Each count (a negative score) has its own."""
    dropped = max(0, score.bit_length() - SIGNIFICANT_BITS) if score > 0 else 0
    return score >> dropped << dropped


def sizes_of(board: str) -> Sizes:
    """Return the floor and the size of a board's bands, the best first."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT floor, size FROM stats_band WHERE board = %s AND size > 0 ORDER BY floor",
            [board],
        )
        return list(cursor.fetchall())


def resize(changes: Changes) -> None:
    # In one order for everybody, so that two finishing games cannot deadlock.
    rows = sorted((board, floor, by) for (board, floor), by in changes.items() if by)
    with connection.cursor() as cursor:
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            cursor.execute(
                "INSERT INTO stats_band (board, floor, size) "
                f"VALUES {', '.join(['(%s, %s, %s)'] * len(batch))} "
                "ON CONFLICT (board, floor) DO UPDATE SET size = stats_band.size + excluded.size",
                list(chain.from_iterable(batch)),
            )


@transaction.atomic
def recount() -> int:
    """Make the bands agree with the rows, and return how many did not."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            # Games that end meanwhile wait at their `resize`, with their rows still unseen.
            cursor.execute("LOCK TABLE stats_band IN EXCLUSIVE MODE")
    errors: Changes = Counter()
    scores = Placing.objects.values_list("board", "score").annotate(size=Count("*"))
    for board, score, size in scores.iterator():
        errors[board, floor_of(score)] += size
    for board, floor, size in Band.objects.values_list("board", "floor", "size").iterator():
        errors[board, floor] -= size
    resize(errors)
    return sum(map(bool, errors.values()))
