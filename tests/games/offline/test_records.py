"""What the server makes of a record, and what it refuses."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from core.refusals import Refusal
from games.engine.log import Kind, Playthrough, dealt_moves
from games.offline.records import MOST_ENTRIES, OLDEST, read_record
from tests.games.offline.support import FIRST, record

NOW = datetime(2027, 3, 1, tzinfo=UTC)


def read(fields):
    return read_record(json.loads(json.dumps(fields)), now=NOW)


def folded(fields):
    deal = read(fields).deal
    return Playthrough(deal.board, deal.opening)


def test_the_outcome_and_the_time_come_from_the_log():
    play = folded(
        record(
            [Kind.BEACON, 0, 3, 500],
            [Kind.PAUSE, 0, 0, 1000],
            [Kind.RESUME, 0, 0, 9000],
            [Kind.HINT, 1, 3, 9500],
            [Kind.OPEN, 2, 4, 10_000],
            status="won",
            time_ms=1,
        )
    )
    assert (play.status, play.time_ms(), play.at, play.hints) == ("lost", 2000, 10_000, 1)


def test_a_log_without_an_end_was_given_up():
    assert folded(record([Kind.BEACON, 0, 3, 500])).status == "abandoned"


def test_what_follows_the_end_is_left_out():
    play = folded(record([Kind.OPEN, 0, 3, 500], [Kind.HIDDEN, 0, 0, 900]))
    assert (play.status, play.number) == ("lost", 2)


def test_time_never_runs_backwards_and_no_move_counts_as_dealt():
    moves = [Kind.BEACON, 0, 3, 0], [Kind.OPEN, 1, 3, 900], [Kind.RESIGN, 4, 4, 200]
    log = read(record(*moves)).deal.opening
    assert [entry.at for entry in log] == [0, 0, 900, 900]
    assert len(dealt_moves(log)) == 1


@pytest.mark.parametrize(
    ("claimed", "taken"),
    [
        (NOW - timedelta(days=3), NOW - timedelta(days=3)),
        (datetime(1970, 1, 1, tzinfo=UTC), NOW - OLDEST),
        (datetime(9999, 1, 1, tzinfo=UTC), NOW - timedelta(seconds=7)),
    ],
)
def test_a_game_began_within_a_year_and_has_ended_by_now(claimed, taken):
    fields = record(started_at=int(claimed.timestamp()) * 1000)
    assert read(fields).started_at == taken


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"id": "7"}, "id must be a UUID, not '7'"),
        ({"width": 51}, "width must be a whole number from 5 to 50, not 51"),
        ({"level": "Expert"}, "Hard is 30 × 16 with 99 mines, not 5 × 5 with 3"),
        ({"level": "epic"}, "There is no level 'epic'"),
        ({"style": "daily"}, "style must be one of classic, no-guess"),
        ({"started_at": "today"}, "started_at must be a whole number"),
        ({"mines": 3}, "mines must be a list of [x, y], not 3"),
        ({"mines": []}, "from 1 to 25 mines, not 0"),
        ({"mines": [[4, 4], [4, 4]]}, "Two mines lie on one cell"),
        (
            {"mines": [[4, 4], [5, 0]]},
            "Number 2 of the mines: x must be a whole number from 0 to 4",
        ),
        ({"mines": [[x, y] for x in range(5) for y in range(4)]}, "from 1 to 16 mines, not 20"),
        ({"entries": []}, "from 1 to 10,000 entries, not 0"),
        ({"entries": [FIRST] * (MOST_ENTRIES + 1)}, "from 1 to 10,000 entries, not 10,001"),
        ({"entries": [FIRST, [1, 2]]}, "Number 2 of the entries: it must be [kind, x, y, at]"),
        ({"entries": [FIRST, [99, 0, 0, 0]]}, "kind must be a whole number from 1 to 11, not 99"),
        ({"entries": [FIRST, [1, True, 0, 0]]}, "x must be a whole number from 0 to 4, not True"),
        ({"entries": [FIRST, [1, 0, 0, -1]]}, "at must be a whole number from 0"),
        ({"entries": [FIRST, [1, 0, 0, 2**62]]}, "at must be a whole number from 0"),
        ({"entries": [[Kind.BEACON, 0, 0, 0]]}, "begins by opening a cell with no mine"),
        ({"entries": [[Kind.OPEN, 0, 3, 0]]}, "begins by opening a cell with no mine"),
        ({"entries": [[Kind.OPEN, 1, 3, 0]]}, "begins by opening a cell with no mine"),
        ({"entries": [FIRST, [Kind.HINT, 0, 3, 1]]}, "Number 2 of the entries hints at a mine"),
        ({"entries": [FIRST, *[[Kind.HINT, 1, 3, 1]] * 4]}, "at most 3 hints"),
    ],
)
def test_a_refusal_names_its_cause(fields, reason):
    with pytest.raises(Refusal) as refused:
        read(record() | fields)
    assert reason in refused.value.message
