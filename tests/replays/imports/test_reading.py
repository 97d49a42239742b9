"""From a file's bytes to a log, through the real ms-toollib."""

import random
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from core.refusals import Refusal
from games.engine import Board, classic_board
from games.engine.formats import write_mbf, write_text
from games.engine.formats.replay_files import replay_format
from games.engine.log import Kind, Playthrough, dealt_moves
from replays.imports import reading, toollib
from replays.imports.reading import check_file, read_replay
from tests.games.engine.logs import log_of, messy_game
from tests.replays.imports.support import BOARD, WIN, avf, evf, own_evf, real_files, rmv

FIRST = "lc 0 0, lr 0 0"


def moves(data):
    return [f"{e.kind.name.lower()} {e.x} {e.y}" for e in read_replay(data).entries]


def refusal(data):
    with pytest.raises(Refusal) as raised:
        read_replay(data)
    return raised.value.message


def test_a_replay_is_known_by_its_content_and_a_board_is_never_taken_for_one():
    assert [replay_format(make()) for make in (avf, rmv, evf)] == ["AVF", "RMV", "EVF"]
    rng = random.Random(1)
    for _ in range(200):
        width, height = rng.randint(5, 50), rng.randint(5, 50)
        mines = rng.randint(1, min(300, width * height - 9))
        board = classic_board(width, height, mines, first=(2, 2), rng=rng)
        texts = (write_text(board).encode(code) for code in ("utf-8", "utf-16", "utf-16-be"))
        assert not any(map(replay_format, (write_mbf(board), *texts)))


@pytest.mark.parametrize(
    ("script", "made"),
    [
        ("lc 0 4, lr 1 4", ["open 1 4"]),
        ("rc 0 3, rr 1 3, rc 0 3, rr 0 3", ["beacon 0 3", "clear 0 3"]),
        ("lc 1 2, rc 1 2, rr 1 2, lr 1 4", ["chord 1 2"]),
        ("rc 1 2, lc 1 2, lr 1 2, rr 1 2", ["chord 1 2"]),
        (
            "rc 0 3, lc 1 2, lr 1 2, lc 0 2, lr 0 2, rr 0 2",
            ["beacon 0 3", "chord 1 2", "chord 0 2"],
        ),
        ("lc 1 2, cc 1 2, lr 1 2, rr 1 2", ["chord 1 2"]),
        ("mc 0 0, mr 1 2, m 0 0, m 0 2", ["chord 1 2", "chord 0 2"]),
        ("l 0 4, l 1 4, r 0 3, r 0 3", ["open 1 4", "beacon 0 3"]),
        ("rc 1 1, rr 1 1, lc 1 1, lr 1 1", ["beacon 1 1", "open 1 1"]),
        ("lc 0 4, lr 5 5, rc 9 0, rr 0 3, lr 0 4", []),
    ],
)
def test_the_mouse_works_as_in_a_desktop_program(script, made):
    assert moves(evf(f"{FIRST}, {script}")) == ["open 0 0", *made, "resign 0 0"]


def test_the_clock_starts_at_the_first_open_and_stops_at_the_files_time():
    data = evf("pf 0 3, rc 1 0, rr 1 0, lc 1 0, lr 1 0, lc 0 4, lr 0 4, lc 2 4, lr 2 4", ms=205)
    assert [(e.kind, e.at) for e in read_replay(data).entries] == [
        *[(Kind.BEACON, 0)] * 2,
        *[(Kind.OPEN, 0)] * 2,
        (Kind.OPEN, 205),
    ]
    assert dealt_moves(read_replay(data).entries) == []


@pytest.mark.parametrize("make", [avf, rmv])
def test_a_second_right_click_sets_a_question_mark_where_the_file_has_them_on(make):
    script = f"{FIRST}, rc 0 3, rr 0 3, rc 0 3, rr 0 3, rc 0 3, rr 0 3"
    assert moves(make(script, question_marks=True))[2:4] == ["question 0 3", "clear 0 3"]
    assert moves(make(script))[2:4] == ["clear 0 3", "beacon 0 3"]


def test_question_marks_are_assumed_where_only_they_explain_a_win():
    script = WIN.replace("lc 4 4", "rc 4 4, rr 4 4, " * 3 + "lc 4 4")
    assert moves(evf(script, won=True))[-3:] == ["question 4 4", "clear 4 4", "open 4 4"]


@pytest.mark.slow
def test_our_own_exports_come_back_with_their_field_result_and_time():
    games = [messy_game(seed, litter=seed % 4 * 5) for seed in range(24)]
    assert {entry.kind for _, entries in games for entry in entries} == set(Kind)
    assert len({Playthrough(*game).status for game in games}) == 3
    for board, entries in games:
        replay = read_replay(own_evf(board, entries, started_us=123))
        ours, back = Playthrough(board, entries), Playthrough(replay.board, replay.entries)
        assert (replay.board, replay.started_us) == (board, 123)
        assert (back.status, back.time_ms()) == (ours.status, ours.time_ms())
        assert back.field.view() == ours.field.view().replace("?", "#")


def test_our_own_head_start_is_still_one():
    entries = log_of((Kind.OPEN, 0, 0, 0), (Kind.BEACON, 0, 3, 0), (Kind.OPEN, 2, 4, 900))
    replay = read_replay(own_evf(BOARD, entries, practice=True))
    assert dealt_moves(replay.entries) == entries[:2]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (evf()[:-20], "EVF file is cut off"),
        (avf()[:-20], "AVF file is cut off"),
        (rmv()[:-20], "RMV file is cut off"),
        (evf() + bytes(reading.LARGEST_FILE), "at most 2 MiB"),
        (b"PK\3\4" + evf(), "ZIP archive. Unpack it"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "not an AVF, RMV, MVF or EVF replay."),
        (write_mbf(BOARD), "holds a board"),
        (write_text(BOARD).encode(), "holds a board"),
        (b"\x11Minesweeper Clone\t2004-2006" + bytes(200), "not from Minesweeper Clone 0.97"),
        (b"\x11Minesweeper Clone\t2004-2005" + bytes(200), "MVF file is damaged"),
        (avf().replace(b"\5\0\1", b"\x0b\0\1"), "a click with Shift down"),
        (evf(mode=9, won=True), "Strong Guessable, whose mines move"),
        (evf(FIRST, mode=6), "Strong Solvable, whose mines move"),
        (evf(mode=12), "a recursive mode"),
        (evf(mode=65_535), "mode 65535, whose rules"),
        (evf(board=Board(60, 5, [(9, 4)])), "width must be from 5 to 50, not 60"),
        (evf(board=Board(5, 4, [(3, 3)])), "height must be from 5 to 50, not 4"),
        (evf()[:6] + b"\4" + evf()[7:], "states 4 mines, and lays 3"),
        (evf("rc 0 3, rr 0 3"), "No cell is opened"),
        (evf(FIRST, won=True), "its clicks do not clear its board"),
        (evf(ms=60_000), "records 60.00 s, but its clicks end at 0.80 s"),
        (evf(FIRST + ", mr 0 0" * reading.MOST_CLICKS), "at most 20,000 clicks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, cause):
    assert cause in refusal(data)


def test_a_name_only_words_the_refusal():
    assert check_file(evf(), "game.avf") == "EVF"
    with pytest.raises(Refusal, match=r"Minesweeper Clone other than 0\.97"):
        check_file(bytes(300), "OLD.MVF")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["recorded", "generated"])
def test_a_cut_or_corrupted_file_is_refused_or_gives_a_whole_game(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [data for _, data in real_files()] if source == "recorded" else [avf(), rmv(), evf()]
    rng, read = random.Random(2), []
    for _ in range(20):
        data = bytearray(rng.choice(files))
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(min(len(data), rng.choice([60, 10**6])))] = rng.randrange(256)
        with suppress(Refusal):
            read.append(read_replay(bytes(data[: rng.choice([None, rng.randrange(len(data))])])))
    assert 0 < len(read) < 20
    assert all(Playthrough(replay.board, replay.entries).over for replay in read)
    assert list(tmp_path.iterdir()) == []  # ms-toollib leaves a crash.log where it runs.


@pytest.fixture
def library_that(tmp_path, monkeypatch):
    """Put a stand-in for ms-toollib behind the real script, to do what no known file makes it."""

    def install(code):
        (tmp_path / "ms_toollib.py").write_text(f"import os, sys, time\n{code}")
        monkeypatch.setattr(toollib, "_library_folder", lambda: tmp_path)

    return install


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("bytearray(2**30)", "needs more memory"),
        ("print('x' * 2**23)", "more clicks"),
        ("os.abort()", "the reader stopped on it"),
        ("print('[' * 10**5); sys.exit()", "is damaged"),
        ('print(\'{"rows": [1], "cell_pixels": 0}\'); sys.exit()', "is damaged"),
    ],
)
def test_a_reader_that_runs_wild_is_stopped_and_not_believed(library_that, code, cause):
    library_that(code)
    assert cause in refusal(evf())


@pytest.mark.slow
def test_a_reader_that_hangs_is_ended(library_that, monkeypatch):
    library_that("time.sleep(600)")
    monkeypatch.setattr(toollib, "SECONDS", 1)
    assert "took more than 1 seconds" in refusal(evf())


def test_the_reader_has_no_secrets_no_priority_and_no_lasting_folder(
    library_that, tmp_path, monkeypatch
):
    monkeypatch.setenv("SECRET_KEY", "hush")
    seen = tmp_path / "seen"
    library_that(f"print(os.getcwd(), os.nice(0), *os.environ, file=open({str(seen)!r}, 'w'))")
    refusal(evf())
    folder, niceness, *variables = seen.read_text().split()
    assert (Path(folder).exists(), niceness) == (False, "19")
    assert "SECRET_KEY" not in variables


def test_a_site_without_the_library_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "ms_toollib", None)
    assert "ms-toollib is not installed" in refusal(evf())
