"""The stored form of a review: only what took a search, since the log gives the rest.

It is a version byte, then zlib over columns of varints, each led by its length. Risks are kept
in ten-thousandths, and a proof's cells as offsets, which repeat and so compress.

Version 1 lacks the last column, and called a guess in an enclosure needless.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from .board import Board
from .log import Entry, Playthrough
from .packing import read_varints, write_varints
from .review import Hesitation, Lesson, Opened, Review, Verdict, steps_of

REVIEW_VERSION = 2
CERTAIN = 10_000
_NO_LESSON, _PLAIN, _WITH_COUNT = range(3)


def _parts(risk: float | None) -> int:
    """Round a risk, but never to a certainty."""
    if not risk:
        return 0
    return CERTAIN if risk == 1 else min(CERTAIN - 1, max(1, round(risk * CERTAIN)))


def pack_review(review: Review, entries: Sequence[Entry]) -> bytes:
    kinds, cells, counts, numbers = [], [], [], []
    for number, entry in enumerate(entries, 1):
        if (lesson := review.lessons.get(number)) is None:
            kinds.append(_NO_LESSON)
            continue
        x, y = lesson.cell
        kinds.append(_WITH_COUNT if lesson.uses_mine_count else _PLAIN)
        cells += [x - entry.x, y - entry.y]
        counts.append(len(lesson.numbers))
        numbers += [offset for column, row in lesson.numbers for offset in (column - x, row - y)]
    guesses = [each for each in review.opens if each.verdict in (Verdict.FORCED, Verdict.NEEDLESS)]
    columns = [
        [opened.verdict.value for opened in review.opens],
        [_parts(guess.risk) for guess in guesses],
        [_parts(guess.best_risk) for guess in guesses],
        [int(value) for hesitation in review.hesitations for value in hesitation],
        kinds,
        cells,
        counts,
        numbers,
        sorted(review.enclosed),
    ]
    values = (value for column in columns for value in (len(column), *column))
    return bytes([REVIEW_VERSION]) + zlib.compress(write_varints(values), 9)


def _columns(packed: bytes) -> Iterator[Iterator[int]]:
    values = read_varints(zlib.decompress(packed))
    for length in values:
        yield iter(list(islice(values, length)))


def unpack_review(packed: bytes | memoryview, board: Board, entries: Sequence[Entry]) -> Review:
    packed = bytes(packed)
    if packed[:1] not in (b"\1", bytes([REVIEW_VERSION])):
        raise ValueError(f"Unknown review format {packed[:1].hex()!r}.")
    verdicts, risks, best_risks, waits, kinds, cells, counts, numbers, *later = _columns(packed[1:])
    opens, lessons = [], {}
    for number, entry, _, _, chosen in steps_of(Playthrough(board), entries):
        for cell in chosen:
            verdict = Verdict(next(verdicts))
            risk = best = None if verdict is Verdict.UNKNOWN else 0.0
            if verdict in (Verdict.FORCED, Verdict.NEEDLESS):
                risk, best = next(risks) / CERTAIN, next(best_risks) / CERTAIN
            opens.append(Opened(number, entry.at, cell, verdict, risk, best))
        if (kind := next(kinds)) != _NO_LESSON:
            x, y = entry.x + next(cells), entry.y + next(cells)
            proving = tuple((x + next(numbers), y + next(numbers)) for _ in range(next(counts)))
            lessons[number] = Lesson((x, y), proving, kind == _WITH_COUNT)
    hesitations = tuple(Hesitation(number, next(waits), bool(next(waits))) for number in waits)
    return Review(tuple(opens), hesitations, lessons, frozenset(chain(*later)))


def is_outdated(packed: bytes | memoryview, review: Review) -> bool:
    """Say whether a stored review, unpacked as `review`, might be judged differently today."""
    if bytes(packed[:1]) == bytes([REVIEW_VERSION]):
        return False
    opens = {opened.number for opened in review.opens}
    waits_before_marks = review.lessons.keys() - opens
    return bool(review.judged(Verdict.NEEDLESS) or waits_before_marks)
