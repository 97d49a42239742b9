import pytest

from games.engine import analyse, prove
from games.lessons import LESSONS, Attempt, Move

each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


def solved(game):
    return analyse(game.view(), game.board.mine_count)


def moves_for(step):
    if step.takes_hint:
        return [Move("hint")]
    return [Move("beacon", *c) for c in step.mines] + [Move("open", *c) for c in step.safe]


@each_lesson
def test_a_lesson_opens_as_it_is_drawn(lesson):
    shown = lesson.begin().view().translate(str.maketrans("012345678", "." * 9))
    assert shown == lesson.drawing.replace("*", "#")


@each_lesson
def test_the_solver_proves_what_each_step_claims(lesson):
    moves = []
    for step in lesson.steps:
        attempt = Attempt(lesson, moves)
        assert attempt.step is step
        analysis = solved(attempt.game)
        assert set(step.mines) <= analysis.mines
        assert set(step.safe) <= analysis.safe
        assert all(attempt.game.symbol(*cell) in "12" for cell in step.numbers)
        moves += moves_for(step)
    assert (Attempt(lesson, moves).step is None) != lesson.steps[-1].takes_guess


@pytest.mark.parametrize(
    ("slug", "pattern"), [("one-two-one", "121"), ("one-two-two-one", "1221"), ("lone-one", "1")]
)
def test_a_lesson_highlights_the_pattern_that_it_names(slug, pattern):
    lesson = LESSONS[slug]
    assert "".join(lesson.begin().symbol(*cell) for cell in lesson.steps[0].numbers) == pattern


def test_the_first_lessons_hint_is_a_proof_that_uses_its_mine():
    hint = Attempt(LESSONS["lone-one"], [Move("beacon", 3, 2), Move("hint")]).hint
    assert not hint.guess
    assert hint.mines == {(3, 2)}


def test_one_chord_finishes_the_chording_lesson():
    assert Attempt(LESSONS["chording"], [Move("beacon", 2, 2), Move("chord", 3, 2)]).step is None


def test_the_mine_count_lesson_cannot_be_solved_without_the_count():
    game = LESSONS["mine-count"].begin()
    assert prove(game.view(), game.board.mine_count).uses_mine_count
    assert not analyse(game.view(), game.board.mine_count + 1).safe


def test_the_fifty_fifty_gives_every_closed_cell_even_odds():
    analysis = solved(LESSONS["fifty-fifty"].begin())
    assert not analysis.safe
    assert [analysis.probability[x, y] for x in (3, 4) for y in (3, 4)] == [0.5] * 4


@pytest.mark.parametrize("cell", [(3, 3), (4, 3)])
def test_either_guess_finishes_the_fifty_fifty(cell):
    assert Attempt(LESSONS["fifty-fifty"], [Move("open", *cell)]).step is None


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("dance.1.1", "'dance.1.1' is not a move"),
        ("open.9.9", "(9, 9)"),
        (",".join(["hint"] * 201), "at most 200 moves"),
    ],
    ids=["unknown", "off the board", "too many"],
)
def test_a_bad_lesson_move_is_refused_with_its_cause(client, moves, cause):
    response = client.get("/guide/lessons/chording/", {"moves": moves})
    assert response.status_code == 400
    assert cause in response.json()["error"]


def answer(client, slug, moves):
    return client.get(f"/guide/lessons/{slug}/", {"moves": moves}).json()


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("slug", "finishing", "mine"),
    [
        ("lone-one", "beacon.3.2,hint", "open.5.2"),
        ("chording", "beacon.2.2,chord.3.2", "open.4.0"),
        ("fifty-fifty", "open.3.3", "open.4.3"),
    ],
)
def test_a_mine_undoes_a_finished_lesson(client, slug, finishing, mine):
    assert answer(client, slug, finishing)["done"]
    after = answer(client, slug, f"{finishing},{mine}")
    assert not after["done"]
    assert after["text"].startswith("That was a mine")


@pytest.mark.django_db
def test_a_lost_guess_still_finishes_the_lesson_that_asks_for_one(client):
    assert answer(client, "fifty-fifty", "open.4.3")["done"]


@pytest.mark.django_db
@pytest.mark.parametrize(("moves", "left"), [("beacon.3.2", 2), ("beacon.4.2,beacon.3.2", 1)])
def test_the_first_lesson_quotes_the_counter_as_it_reads(client, moves, left):
    assert f"from 3 to {left}:" in answer(client, "lone-one", moves)["text"]
