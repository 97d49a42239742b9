from games.engine import Board
from games.engine.formats import Recording, write_evf
from games.engine.formats.evf import LONGEST_MS
from games.engine.log import Kind, Playthrough
from tests.games.engine.logs import log_of, messy_game
from tests.games.engine.samples import each_source, sample_logs
from tests.games.engine.toollib import play_in_toollib

BOARD = Board.from_text(".....\n.....\n.....\n*...*\n..*..")
OPENING = (Kind.OPEN, 0, 0)
WIN = [OPENING, *((Kind.OPEN, x, 4) for x in (0, 1, 3, 4))]
FLAGS, BLASTED = (11, 14), 15


def played(*recordings):
    return play_in_toollib([write_evf(recording) for recording in recordings])


def check_played_through(games):
    results = played(*(Recording(board=board, entries=entries) for board, entries in games))
    for (board, entries), result in zip(games, results, strict=True):
        play, rows = Playthrough(board, entries), result["game_board"]
        drawn = ("".join(str(c) if c < 9 else "#F"[c in FLAGS] for c in row) for row in rows)
        assert "\n".join(drawn) == play.field.view().replace("?", "#")
        assert any(BLASTED in row for row in rows) == (play.status == "lost")
        assert result["is_completed"] == (play.status == "won")
        assert result["bbbv_solved"] == play.field.solved_three_bv
        assert (result["bbbv"], result["rtime_ms"]) == (board.three_bv, play.time_ms())


def test_ms_toollib_plays_every_kind_of_entry_to_the_same_end():
    games = [messy_game(seed) for seed in range(60)]
    assert {entry.kind for _, entries in games for entry in entries} == set(Kind)
    assert len({Playthrough(*game).status for game in games}) == 3
    check_played_through(games)


def test_cascades_around_beacons_solve_the_same_3bv():
    check_played_through([messy_game(seed, (10, 8, 8), litter=seed % 30) for seed in range(240)])


@each_source
def test_whole_games_play_through(source):
    check_played_through(list(sample_logs(source)))


def test_an_opening_that_beacons_cut_in_parts_counts_once():
    board = Board.from_text(".......\n.......\n.......\n.......\n*.....*")
    walls = [(x, y) for x in (2, 4) for y in range(5)]
    entries = log_of(
        *((Kind.BEACON, *cell) for cell in walls),
        OPENING,
        (Kind.OPEN, 3, 0),
        *((Kind.CLEAR, *cell) for cell in walls),
        (Kind.OPEN, 2, 0),
        (Kind.CHORD, 3, 0),
    )
    check_played_through([(board, entries[:-1]), (board, entries)])


def test_only_an_unaided_unbroken_win_is_marked_fair():
    hinted = [*WIN[:-1], (Kind.HINT, 4, 4)]
    paused = [OPENING, (Kind.PAUSE, 0, 0), (Kind.RESUME, 0, 0), *WIN[1:]]
    results = played(
        Recording(board=BOARD, entries=log_of(*WIN), player="Zoë"),
        Recording(board=BOARD, entries=log_of(*hinted), no_guess=True),
        Recording(board=BOARD, entries=log_of(*paused)),
        Recording(board=BOARD, entries=log_of(*WIN), practice=True),
        Recording(board=BOARD, entries=log_of(*WIN), in_good_standing=False),
    )
    assert [result["is_fair"] for result in results] == [True, False, False, False, False]
    assert [result["mode"] for result in results] == [4, 5, 4, 1, 4]
    assert results[0]["player_identifier"] == "Zoë"


def test_a_game_longer_than_the_format_allows_still_plays_through():
    entries = log_of(*WIN[:-1], (Kind.OPEN, 4, 4, 2 * LONGEST_MS))
    (result,) = played(Recording(board=BOARD, entries=entries))
    assert (result["rtime_ms"], result["bbbv_solved"]) == (LONGEST_MS, BOARD.three_bv)
