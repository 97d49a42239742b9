"""What the solver finds in one game, with no database."""

import pytest

from games.engine import Board, Technique
from games.engine.log import Entry, Kind
from games.engine.packing import pack_log
from learn.engine.mistakes import PUZZLES_A_FIELD, examine, is_same_place
from learn.engine.position import Puzzle
from tests.games.engine.logs import dead_fifty_fifty
from tests.games.engine.samples import each_source, sample_logs
from tests.replays.support import WALLED

FIRST = Entry(Kind.OPEN, 0, 0)
# Row 2 reads 1 2 1 2 1. Between the mines under it, (1, 3) and (3, 3) are provably safe.
SAFE, OTHER_SAFE, MINE, LUCKY = (1, 3), (3, 3), (0, 3), (0, 5)


def findings(*entries, board=WALLED, **options):
    return examine(Board.from_text(board), pack_log([FIRST, *entries]), **options)


def misses(*entries, **options):
    return [miss for miss, _ in findings(*entries, **options).puzzles]


def test_a_needless_guess_is_a_miss_and_a_puzzle():
    found = findings(Entry(Kind.OPEN, *MINE, 500))
    [(miss, packed)] = found.puzzles
    assert (miss.number, miss.cell, miss.fatal, miss.waited_ms) == (2, SAFE, True, 0)
    assert found.seen == found.missed == {Technique.ONE_TWO: 1}
    assert Puzzle.unpack(packed).safe


def test_a_pattern_that_was_found_is_seen_and_not_missed():
    found = findings(Entry(Kind.OPEN, *SAFE, 500), Entry(Kind.OPEN, *OTHER_SAFE, 900))
    assert found.seen == {Technique.ONE_TWO: 1, Technique.ONE_NUMBER: 1}
    assert not found.missed
    assert not found.puzzles


def test_a_forced_guess_is_no_mistake_however_long_it_took():
    assert not findings(Entry(Kind.OPEN, 2, 0, 20_000), board="..*.*\n.....").seen


def test_nor_is_a_dead_fifty_fifty_while_safe_cells_wait():
    board, entries = dead_fifty_fifty((Kind.OPEN, 0, 0))
    slow = [*entries[:-1], entries[-1]._replace(at=entries[-1].at + 20_000)]
    assert examine(board, pack_log(slow)) == examine(board, pack_log(entries[:-1]))


def test_guesses_past_one_waiting_proof_are_one_miss():
    found = findings(Entry(Kind.OPEN, 4, 4, 500), Entry(Kind.OPEN, 4, 3, 900))
    assert [(miss.number, miss.fatal) for miss, _ in found.puzzles] == [(3, True)]


@pytest.mark.parametrize(
    ("ms", "is_long"), [(2_900, False), (9_000, False), (10_000, True), (400_000, False)]
)
def test_a_long_wait_is_a_miss_unless_the_player_walked_away(ms, is_long):
    waits = [miss.waited_ms for miss in misses(Entry(Kind.OPEN, *SAFE, ms))]
    assert waits == [ms] * is_long


def test_a_wait_is_long_sooner_for_a_quick_player():
    marks = [Entry(Kind.BEACON, x, 3, 4_000 + 100 * x) for x in (0, 2, 4)]
    assert [miss.waited_ms for miss in misses(*marks)] == [4_000]


@pytest.mark.parametrize(
    "entries",
    [
        [Entry(Kind.HINT, *SAFE, 20_000)],
        [Entry(Kind.HINT, *SAFE, 100), Entry(Kind.OPEN, *OTHER_SAFE, 20_000)],
        [
            Entry(Kind.PAUSE, at=6_000),
            Entry(Kind.RESUME, at=9_000),
            Entry(Kind.OPEN, *SAFE, 20_000),
        ],
    ],
    ids=["for a hint", "reading a hint", "around a pause"],
)
def test_a_wait_that_has_another_reason_is_no_hesitation(entries):
    assert not findings(*entries).missed


def test_dealt_moves_are_not_the_players():
    entries = Entry(Kind.OPEN, *LUCKY), Entry(Kind.OPEN, *OTHER_SAFE, 20_000)
    assert findings(*entries).missed
    assert not findings(*entries, dealt=2).missed


def test_on_a_shared_board_only_ones_own_guesses_count():
    guess = Entry(Kind.OPEN, *MINE, 500, seat=1)
    assert misses(guess, seat=1)
    assert not findings(guess, seat=0).seen
    assert not misses(Entry(Kind.OPEN, *SAFE, 20_000, seat=1), seat=1)
    for beacon_by, is_mine in ((1, True), (0, False)):
        beacon = Entry(Kind.BEACON, *SAFE, 100, seat=beacon_by)
        assert bool(misses(beacon, Entry(Kind.CHORD, 0, 2, 200, seat=1), seat=1)) is is_mine


@each_source
def test_whole_games_give_a_few_distinct_puzzles_and_counts_that_add_up(source):
    made = 0
    for board, entries in sample_logs(source):
        found = examine(board, pack_log(entries))
        assert found.missed <= found.seen
        assert found.seen.total() < len(entries)
        assert len(found.puzzles) <= min(PUZZLES_A_FIELD, found.missed.total())
        cells = [miss.cell for miss, _ in found.puzzles]
        assert not any(is_same_place(cell, cells[:n]) for n, cell in enumerate(cells))
        assert all(Puzzle.unpack(packed).safe for _, packed in found.puzzles)
        made += len(cells)
    assert made >= 5
