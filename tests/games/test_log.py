import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.engine import Board, classic_board
from games.engine.log import Entry, Kind, Playthrough
from games.engine.packing import pack_board, pack_log, unpack_board, unpack_log
from tests.games.support import SMALL

LARGE = st.integers(0, 2**53 - 1)
SIDE = st.integers(5, 50)
ENTRIES = st.builds(
    Entry,
    st.sampled_from(Kind),
    *[st.integers(0, 49)] * 2,
    LARGE,
    LARGE,
    st.none() | LARGE,
    st.integers(0, 7),
    st.integers(0, 2**31 - 1),
)


@given(st.lists(ENTRIES, max_size=30))
def test_a_packed_log_reads_back_whole(entries):
    assert unpack_log(memoryview(pack_log(entries))) == entries


@given(SIDE, SIDE, st.integers(1, 16), st.integers())
def test_a_packed_board_reads_back_whole(width, height, mines, seed):
    board = classic_board(width, height, mines, first=(2, 2), rng=random.Random(seed))
    assert unpack_board(width, height, pack_board(board)) == board


def test_the_stored_forms_keep_their_meaning():
    assert unpack_board(5, 5, bytes.fromhex("00804800")).to_text() == SMALL
    assert unpack_log(
        bytes.fromhex("01789c636162e360e56064b8c1c3f0e8280703d30e470616210600268903c7")
    ) == [
        Entry(Kind.OPEN, 4, 4, tab=9),
        Entry(Kind.BEACON, 1, 3, at=812, move_id=70001, client_ms=5000, seat=2, tab=9),
    ]


def test_a_log_from_a_later_release_is_refused_by_name():
    with pytest.raises(ValueError, match="Unknown log format '02'"):
        unpack_log(b"\x02")


def test_the_clock_leaves_out_every_kind_of_stop():
    play = Playthrough(
        Board.from_text(SMALL),
        [
            Entry(Kind.OPEN, 0, 0),
            Entry(Kind.HIDDEN, at=1000),
            Entry(Kind.PAUSE, at=2000),
            Entry(Kind.RESUME, at=5000),
            Entry(Kind.AWAY, at=5500),
        ],
    )
    assert play.time_ms(9000) == 1500
    play.apply(Entry(Kind.RESUME, at=9000))
    assert play.time_ms(9250) == 1750
    play.apply(Entry(Kind.OPEN, 0, 3, at=9500))
    assert (play.status, play.time_ms(99_000), play.at) == ("lost", 2000, 9500)


def test_clicks_that_change_nothing_count_and_hints_do_not():
    moves = [(Kind.OPEN, 0, 0), (Kind.OPEN, 0, 0), (Kind.CHORD, 0, 2), (Kind.HINT, 1, 4)]
    play = Playthrough(Board.from_text(SMALL), [Entry(*move) for move in moves])
    assert (play.clicks, play.hints) == (3, 1)


def test_a_beacon_belongs_to_whoever_set_it_first():
    marks = [Entry(Kind.BEACON, 0, 3, seat=1), Entry(Kind.BEACON, 0, 3, seat=2)]
    assert Playthrough(Board.from_text(SMALL), marks).beacon_seats == {(0, 3): 1}
