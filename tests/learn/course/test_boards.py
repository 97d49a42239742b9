"""Each kind of board needs its idea. These read the view and the solver, not the dealer's rules."""

from itertools import product

import pytest

from games.engine import Status, Technique, analyse, prove
from games.lesson_links import LESSON_SLUGS
from games.lessons import LESSONS as GUIDE
from games.lessons import Move
from learn.course.examples import puzzle_of, worked
from learn.course.lessons import LESSONS
from learn.engine.lessons import dealing, explaining
from learn.engine.position import Puzzle
from tests.learn.course.support import closed_cells


def boards(kind, many=4):
    return [dealing.deal(kind, bytes([seed]))[0] for seed in range(many)]


def around(cell):
    x, y = cell
    return {(x + dx, y + dy) for dx, dy in product((-1, 0, 1), repeat=2)} - {cell}


def needs(puzzle, number):
    return len(around(number) & closed_cells(puzzle) & puzzle.board.mines)


def shape(puzzle, proof):
    """Name the wall at which a proof's two numbers stand."""
    closed = closed_cells(puzzle)
    touched = closed & set().union(*map(around, proof.numbers))
    if any(len({cell[axis] for cell in touched}) == 1 for axis in (0, 1)):
        return "flat"
    [(x, y)] = (
        proof.numbers & around(proof.cell) & {n for n in proof.numbers if needs(puzzle, n) == 1}
    )
    walls = [
        (dx, dy) for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)) if (x + dx, y + dy) in closed
    ]
    if len(walls) == 3:
        return "hole"
    (ax, ay), (bx, by) = walls
    return "corner" if (x + ax + bx, y + ay + by) in closed else None


def test_the_course_has_every_lesson_that_a_proof_or_the_guide_names_and_every_kind_of_board():
    assert {*LESSON_SLUGS.values(), *GUIDE} <= LESSONS.keys()
    assert {kind for lesson in LESSONS.values() for kind in lesson.kinds} == dealing.DEALERS.keys()
    assert all(lesson.in_guide or lesson.examples for lesson in LESSONS.values())


@pytest.mark.parametrize("pattern", ["1-1", "1-2"])
@pytest.mark.parametrize("kind", ["plain", "hidden", "corner", "hole"])
def test_a_pair_stands_at_the_wall_that_its_lesson_names(kind, pattern):
    for puzzle in boards(f"{kind} {pattern}"):
        proof = puzzle.proof()
        assert proof.technique == pattern
        assert shape(puzzle, proof) == {"plain": "flat", "hidden": "flat"}.get(kind, kind)
        as_shown = all(needs(puzzle, n) == puzzle.board.number(*n) for n in proof.numbers)
        assert as_shown == {"plain": True, "hidden": False}.get(kind, as_shown)


@pytest.mark.parametrize("kind", ["2-2", "1-3", "2-3"])
def test_another_pair_needs_what_its_name_says(kind):
    for puzzle in boards(kind):
        assert "-".join(sorted(str(needs(puzzle, n)) for n in puzzle.proof().numbers)) == kind


@pytest.mark.parametrize("slug", ["one-two-one", "one-two-two-one", "chains", "mine-count"])
def test_a_longer_pattern_is_the_simplest_proof_on_its_boards(slug):
    for kind in set(LESSONS[slug].kinds):
        [puzzle] = boards(kind, 1)
        assert LESSON_SLUGS[puzzle.technique] == slug
        if slug == "chains":
            assert puzzle.size == {"short chain": 3, "long chain": 4}[kind]


@pytest.mark.parametrize("kind", ["lone one", "known mines"])
def test_a_first_board_needs_a_new_mine_before_its_safe_cell(kind):
    for puzzle in boards(kind):
        proof = puzzle.proof()
        assert (proof.technique, len(proof.numbers)) == (Technique.ONE_NUMBER, 2)
        [full] = [n for n in proof.numbers if around(n) & closed_cells(puzzle) <= proof.mines]
        digit = puzzle.board.number(*full)
        assert digit == 1 if kind == "lone one" else digit > needs(puzzle, full)


def test_a_coin_toss_is_all_that_logic_leaves():
    for puzzle in boards("50/50"):
        game, count = explaining.game_of(puzzle), puzzle.board.mine_count
        while safe := (found := analyse(game.view(), count)).safe:
            for cell in safe:
                game.open(*cell)
        unsure = {cell for cell, risk in found.probability.items() if risk < 1}
        assert unsure == explaining.coin_toss(puzzle).right != closed_cells(puzzle)


@pytest.mark.parametrize("kind", dealing.GUESSES)
def test_a_guess_has_no_safe_cell_and_a_clear_best(kind):
    for puzzle in boards(kind, 2):
        found = explaining.best_guess(puzzle)
        assert prove(puzzle.view, puzzle.board.mine_count) is None
        least, following, *_ = sorted(set(found.odds.values()))
        assert following - least >= dealing.LEAST_RISK_GAP
        numbers = set(puzzle.board.grid.cells) - closed_cells(puzzle) - puzzle.board.mines
        assert {not around(cell) & numbers for cell in found.right} == {kind == "guess away"}


def fewest_clicks_by_trying(puzzle):
    """Try every click on the real game, a level at a time."""
    cells = puzzle.board.grid.cells
    views, seen = {puzzle.view}, set()
    for clicks in range(1, 10):
        seen |= views
        following = set()
        for view in views:
            position, game = Puzzle(puzzle.board, view), None
            for cell in cells:
                game = game or explaining.game_of(position)
                kind = "chord" if game.symbol(*cell).isdigit() else "open"
                if Move("beacon" if cell in puzzle.board.mines else kind, *cell).play(game):
                    if game.status is Status.WON:
                        return clicks
                    following.add(game.view())
                    game = None
        views = following - seen
    return None


@pytest.mark.parametrize("kind", dealing.CLICKS)
def test_par_is_the_fewest_clicks_and_only_chords_beat_the_3bv(kind):
    puzzle, par = dealing.deal(kind, b"")
    assert par == fewest_clicks_by_trying(puzzle)
    by_opens = puzzle.board.three_bv - explaining.game_of(puzzle).solved_three_bv
    if kind == "clicks by opening":
        assert par < len(closed_cells(puzzle) - puzzle.board.mines)
    else:
        assert (par == by_opens) == (kind == "clicks by opens")


def test_each_example_opens_as_drawn_and_shows_its_lessons_idea():
    for lesson in LESSONS.values():
        for example in lesson.examples:
            puzzle = puzzle_of(example)
            assert puzzle.pack()[2:].decode() == example.drawing.replace("\n", ""), example.title
            assert worked(example)["proof"]["steps"]
            if lesson.techniques:
                proof = puzzle.proof(example.shows)
                assert proof.technique in lesson.techniques, example.title
                if lesson.slug in ("corners", "holes"):
                    assert f"{shape(puzzle, proof)}s" == lesson.slug
