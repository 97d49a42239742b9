import pickle
from functools import cache
from itertools import product
from random import Random

import pytest

from games.engine import Board, Game, Technique, analyse
from games.engine.log import Playthrough
from games.engine.review import review_game
from learn.engine import making
from learn.engine.cropping import Whole, puzzle_from
from learn.engine.making import KINDS, make_puzzle
from learn.engine.position import Puzzle
from tests.games.engine.models import draw, neighbours, scattered, symbols_of
from tests.games.engine.samples import each_source, sample_logs

from .plain import certain, certain_in, clues_in, one_number, pairs_of

every_kind = pytest.mark.parametrize("technique", KINDS)


@cache
def made(technique):
    return [make_puzzle(technique, Random(seed)) for seed in range(4)]


def cells_showing(view, wanted):
    return {cell for cell, symbol in symbols_of(view).items() if symbol in wanted}


def assert_fits(view, mines, count):
    assert len(mines) == count
    assert cells_showing(view, "F") <= mines <= cells_showing(view, "#F")
    for cell, symbol in symbols_of(view).items():
        assert symbol in "#F" or int(symbol) == len(neighbours(cell, mines))


def assert_exact_on_screen(puzzle):
    view, count = puzzle.view, puzzle.board.mine_count
    assert_fits(view, puzzle.board.mines, count)
    assert puzzle.safe == analyse(view, count).safe != set()
    plain = [cells for cells, need in clues_in(symbols_of(view)) if len(cells) == need]
    assert cells_showing(view, "F") == set().union(*plain)


def is_window_of(puzzle, board, view, *, holding=None):
    """Say whether the puzzle has the cells of some window, and just what was provable there."""

    def facts(board, view):
        analysis, closed = analyse(view, board.mine_count), cells_showing(view, "#F?")
        sets = (board.mines, closed, analysis.safe, analysis.mines)
        return {cell: [cell in cells for cells in sets] for cell in board.grid.cells}

    whole, part = facts(board, view), facts(puzzle.board, puzzle.view)
    return any(
        all(whole.get((x + left, y + top)) == fact for (x, y), fact in part.items())
        for left, top in board.grid.cells
        if holding is None or (holding[0] - left, holding[1] - top) in part
    )


@every_kind
def test_a_puzzle_fits_a_phone_and_has_the_answers_that_brute_force_finds(technique):
    for puzzle in made(technique):
        assert max(puzzle.board.width, puzzle.board.height) <= 9
        assert_exact_on_screen(puzzle)
        assert puzzle.safe == certain_in(puzzle.view, puzzle.board.mine_count)[0]
        assert 4 * len(puzzle.safe) <= puzzle.view.count("#")


@every_kind
def test_nothing_simpler_than_its_technique_solves_a_puzzle(technique):
    for puzzle in made(technique):
        clues = clues_in(symbols_of(puzzle.view), cells_showing(puzzle.view, "F"))
        assert not list(one_number(clues))
        steps = {"1-1": pairs_of((1, 1)), "1-2": pairs_of((1, 2)), "pair": pairs_of()}
        solved_by = (name for name, step in steps.items() if any(s for s, _ in step(clues)))
        assert next(solved_by, None) == (technique if technique in steps else None)
        assert bool(certain(clues)[0]) == (technique is not Technique.MINE_COUNT)
        assert puzzle.technique is technique
        assert 2 <= puzzle.size <= 5
        assert len(puzzle.proof().steps) <= 6
        assert "layout" not in puzzle.proof().steps[-1].text


@every_kind
def test_a_puzzle_proves_what_its_window_of_the_played_board_did(technique, monkeypatch):
    sources, crop = {}, Whole.crop

    def noting(whole, window):
        puzzle = crop(whole, window)
        sources[puzzle] = whole
        return puzzle

    monkeypatch.setattr(Whole, "crop", noting)
    puzzle = make_puzzle(technique, Random(5))
    whole = sources[puzzle]
    board = Board(whole.grid.width, whole.grid.height, whole.grid.cells(whole.layout))
    opened = set(board.grid.cells) - whole.grid.cells(whole.closed)
    assert is_window_of(puzzle, board, draw(board, opened))


@every_kind
def test_every_closed_cell_has_a_proof_or_a_counterexample(technique):
    for puzzle in made(technique):
        for cell, symbol in symbols_of(puzzle.view).items():
            layout = puzzle.counterexample(cell)
            if cell in puzzle.safe:
                assert (layout, puzzle.proof(cell).cell) == (None, cell)
            elif symbol.isdigit():
                assert layout is None
            else:
                assert cell in layout
                assert_fits(puzzle.view, layout, puzzle.board.mine_count)
        with pytest.raises(ValueError, match="provably safe"):
            puzzle.proof(min(puzzle.board.mines))


@every_kind
def test_a_puzzle_is_the_same_turned_packed_or_pickled(technique):
    puzzle = made(technique)[0]
    copies = [puzzle.turned(turn) for turn in range(8)]
    assert (copies[0], len(set(copies))) == (puzzle, 8)
    for copy in copies:
        assert_exact_on_screen(copy)
        assert (copy.technique, len(copy.safe)) == (technique, len(puzzle.safe))
        assert Puzzle.unpack(memoryview(copy.pack())) == pickle.loads(pickle.dumps(copy)) == copy


def test_the_stored_form_and_the_turns_never_change():
    puzzle = Puzzle.unpack(b"\x01\x03F.#..*")
    assert (puzzle.view, puzzle.board.to_text()) == ("F2#\n12#", "*..\n..*")
    assert puzzle.pack() == b"\x01\x03F.#..*"
    assert (puzzle.turned(1).view, puzzle.turned(4).view) == ("1F\n22\n##", "#2F\n#21")
    with pytest.raises(ValueError, match="from 0 to 7"):
        puzzle.turned(8)


@pytest.mark.parametrize("data", [b"", b"\x02\x01#", b"\x01", b"\x01\x02#", b"\x01\x03#x#"])
def test_damaged_bytes_are_no_puzzle(data):
    with pytest.raises(ValueError, match=r"Unknown puzzle format|damaged"):
        Puzzle.unpack(data)


def test_making_is_seeded_and_bounded(monkeypatch):
    assert make_puzzle(KINDS[0], Random(0)) == made(KINDS[0])[0]
    with pytest.raises(ValueError, match="no single number"):
        make_puzzle(Technique.ONE_NUMBER)
    monkeypatch.setattr(making, "_DEALS", 2)
    monkeypatch.setattr(making, "MOST_NUMBERS", 1)
    with pytest.raises(RuntimeError, match="None of 2 boards"):
        make_puzzle(Technique.CHAIN, Random(0))


@each_source
def test_needless_guesses_and_hesitations_become_exact_puzzles(source):
    sides = []
    for board, entries in sample_logs(source):
        for number, lesson in review_game(board, entries).lessons.items():
            view = Playthrough(board, entries[: number - 1]).field.view()
            puzzle = puzzle_from(board, view, lesson.cell)
            assert_exact_on_screen(puzzle)
            assert is_window_of(puzzle, board, view, holding=lesson.cell)
            sides.append(max(puzzle.board.width, puzzle.board.height))
    assert len(sides) >= 10
    assert sum(side <= 9 for side in sides) >= 0.9 * len(sides)


def test_a_players_puzzle_drops_their_marks_and_keeps_the_place_of_their_guess():
    board = Board.from_text("....*.......\n............\n..........*.\n.*..........\n*.*.....*..*")
    game = Game(board)
    game.open(6, 2)
    game.mark(3, 4)
    game.mark(0, 0)
    puzzle = puzzle_from(board, game.view(), (11, 4))
    assert_exact_on_screen(puzzle)
    assert puzzle.technique is Technique.ONE_NUMBER
    assert is_window_of(puzzle, board, game.view(), holding=(11, 4))


def test_a_count_that_reads_both_ends_of_a_field_is_not_cropped():
    corner = {(0, 0), (0, 1), (1, 0), (1, 1)}
    far_corner = {(19 - x, y) for x, y in corner}
    board = Board(20, 5, (corner | far_corner) - {(0, 0), (19, 0)})
    view = draw(board, set(board.grid.cells) - corner - far_corner)
    puzzle = puzzle_from(board, view, (0, 0))
    assert (puzzle.board, puzzle.technique) == (board, Technique.MINE_COUNT)


def test_a_position_with_nothing_to_find_gives_no_puzzle():
    board = Board.from_text("*.\n..\n..")
    assert puzzle_from(board, "##\n11\n00", (0, 0)) is None
    with pytest.raises(ValueError, match="off the 2 × 3 board"):
        puzzle_from(board, "##\n11\n00", (2, 0))


def test_a_field_too_tangled_to_analyse_gives_no_puzzle():
    cells = list(product(range(50), repeat=2))
    board = Board(50, 50, Random(1).sample(cells, 600))
    assert puzzle_from(board, scattered(board), (25, 25)) is None
