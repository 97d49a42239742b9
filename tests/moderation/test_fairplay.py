import json
import math
import random

import pytest

from games.engine import Board, Game, classic_board
from games.engine.log import Entry, Kind, Playthrough
from moderation.fairplay import Sign, assess, luck
from moderation.fairplay.steps import Step, steps_of
from moderation.fairplay.timing import LONGEST_SCATTER, scatter_length
from tests.games.engine.logs import dead_fifty_fifty
from tests.games.engine.samples import INPUTS, log_of
from tests.moderation import players
from tests.moderation.players import CONDITIONS, fresh_board, judge, people


def signs(board, entries, run=()):
    return {finding.sign for finding in judge(board, entries, run).findings}


def honest_wins(source):
    return [game for game in people(source) if Playthrough(*game).status == "won"]


def games_of(cheat, level, count=4):
    rng = random.Random(level)
    return [(board := fresh_board(level, rng), cheat(board, rng)) for _ in range(count)]


@pytest.mark.parametrize("condition", CONDITIONS)
def test_no_real_persons_game_is_held(condition):
    rng = random.Random(1)
    games = [(board, CONDITIONS[condition](log, rng)) for board, log in people()]
    assert len(games) >= 24
    assert [found for game in games if (found := judge(*game).findings)] == []


@pytest.mark.parametrize("condition", CONDITIONS)
def test_no_generated_honest_win_is_held(condition):
    rng = random.Random(1)
    games = [(board, CONDITIONS[condition](log, rng)) for board, log in honest_wins("generated")]
    assert {board.mine_count for board, _ in games} == {10, 40, 99}
    assert [found for game in games if (found := judge(*game).findings)] == []


@pytest.mark.parametrize(("source", "least_luck"), [("recorded", 0.5), ("generated", 0.3)])
def test_the_luckiest_honest_wins_in_a_row_are_not_held(source, least_luck):
    lucks = sorted((judge(*game).luck for game in honest_wins(source)), reverse=True)
    assert least_luck < lucks[0] < 1
    assert not list(luck.findings([10 ** -lucks[0]], run=[lucks[0]] * 100))


@pytest.mark.parametrize("condition", CONDITIONS)
def test_an_opening_of_quick_scattered_clicks_is_not_held(condition):
    board, log = log_of(json.loads((INPUTS / "fair-play-scatter-opening.jsonl").read_text()))
    log = CONDITIONS[condition]([e._replace(client_ms=e.at) for e in log], random.Random(1))
    assert judge(board, log).findings == []
    assert assess(board, log, None).findings == []


@pytest.mark.parametrize(("level", "clicks"), [("medium", 16), ("medium", 25), ("hard", 20)])
def test_scattered_openings_of_other_lengths_are_not_held(level, clicks):
    games = games_of(players.scattering(players.by_hand, clicks), level)
    assert not any(assess(board, log, None).findings for board, log in games)


def test_a_scattered_opening_does_not_excuse_the_solver_that_follows_it():
    games = games_of(players.scattering(players.by_script, 10), "hard", count=10)
    assert sum(bool(assess(board, log, None).findings) for board, log in games) >= 8


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_solvers_jumps_are_never_taken_for_a_scattered_opening(level):
    assert not any(scatter_length(steps_of(*g)) for g in games_of(players.delayed_solver, level))


def test_only_the_start_of_a_game_can_be_a_scattered_opening():
    jump, step = Step(9, 150, 150, blind=True), Step(1, 300, 300)
    assert scatter_length([jump] * 100) == LONGEST_SCATTER
    assert scatter_length([jump] * 8 + [step] * 2 + [jump] * 8 + [step] * 3 + [jump] * 8) == 18
    assert scatter_length([step] * 3 + [jump] * 20) == 0


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_an_instant_solver_is_held_for_speed(level):
    assert all(Sign.SPEED in signs(*game) for game in games_of(players.instant_solver, level))


@pytest.mark.parametrize(
    ("cheat", "level"), [(players.steady_solver, "medium"), (players.delayed_solver, "hard")]
)
def test_a_solver_that_waits_is_held_for_its_timing(cheat, level):
    assert [signs(*game) for game in games_of(cheat, level)] == [{Sign.TIMING}] * 4


def test_knowing_a_hard_layout_is_held_for_luck():
    assert [signs(*game) for game in games_of(players.layout_knower, "hard")] == [{Sign.LUCK}] * 4


def test_a_careful_solver_cannot_be_told_from_a_person():
    assert not any(signs(*game) for game in games_of(players.careful_solver, "medium"))


@pytest.mark.parametrize("cheat", [players.instant_solver, players.steady_solver])
def test_forged_or_missing_browser_times_excuse_nothing(cheat):
    [(board, log)] = games_of(cheat, "medium", 1)
    rng, clock = random.Random(1), 0
    forged = [e._replace(client_ms=(clock := clock + rng.randrange(100, 900))) for e in log]
    missing = [entry._replace(client_ms=None) for entry in log]
    assert signs(board, forged) >= signs(board, missing) != set()


def test_the_browsers_times_expose_a_beat_that_the_network_hid():
    [(board, log)] = games_of(players.steady_solver, "medium", 1)
    [finding] = judge(board, CONDITIONS["delivered every 2 s"](log, None)).findings
    assert finding.text.startswith("By the browser's clock, the moves keep a machine's beat")


def test_a_solver_that_sends_its_moves_in_bursts_is_held():
    [(board, log)] = games_of(players.careful_solver, "hard", 1)
    times = (place // 40 * 20_000 + place % 40 * (place % 7) // 9 for place in range(len(log)))
    bursts = [e._replace(at=at, client_ms=at) for e, at in zip(log, sorted(times), strict=True)]
    assert any("within one second" in finding.text for finding in judge(board, bursts).findings)


def test_a_pause_neither_hides_a_beat_nor_counts_as_speed():
    [(board, log)] = games_of(players.steady_solver, "medium", 1)
    later = [entry._replace(at=entry.at + 60_000) for entry in log[9:]]
    pause = [Entry(Kind.PAUSE, at=log[8].at), Entry(Kind.RESUME, at=log[8].at + 60_000)]
    assert signs(board, [*log[:9], *pause, *later]) == {Sign.TIMING}


def test_forced_guesses_are_no_evidence():
    board = Board.from_text("...*\n....")
    log = [Entry(Kind.OPEN, 0, 0), Entry(Kind.OPEN, 3, 1, 900)]
    assert Playthrough(board, log).status == "won"
    assert judge(board, log).luck == 0


def test_nor_is_a_dead_fifty_fifty_taken_before_the_safe_cells():
    then = [(Kind.OPEN, *cell) for cell in [(1, 0), (6, 5), (5, 6), (6, 6)]]
    board, log = dead_fifty_fifty(*then)
    assert Playthrough(board, log).status == "won"
    assessment = judge(board, log)
    assert (assessment.luck, dict(assessment.figures)["Needless guesses"]) == (0, "0")


def test_luck_is_the_product_of_the_odds_of_surviving():
    assert luck.luck_of([0.5, 0.2, 0.1]) == pytest.approx(2)
    assert not list(luck.findings([0.5] * 26, run=[]))
    [finding] = luck.findings([0.5] * 27, run=[])
    assert "27 moves" in finding.text
    assert "is 1 in 134 million. The limit is 1 in 100 million." in finding.text


def test_luck_adds_up_over_ten_wins_in_a_row_and_no_more():
    [finding] = luck.findings([0.1], run=[0.8] * 9)
    assert "the last of 10 wins in a row" in finding.text
    assert not list(luck.findings([0.1], run=[0.7] * 30))


def test_reckless_honest_play_is_no_luckier_than_the_odds_say():
    """The limit's promise, at a size that can be sampled: 1 in N is reached once in N at most."""
    rng, games, lucky = random.Random(3), 600, 0
    for _ in range(games):
        board = classic_board(6, 6, 6, first=(2, 2), rng=rng)
        field, log = Game(board), []
        for cell in [(2, 2), *rng.sample(board.grid.cells, 36)]:
            if field.open(*cell):
                log.append(Entry(Kind.OPEN, *cell))
        survived = log if field.status == "won" else log[:-1]
        lucky += judge(board, survived).luck > math.log10(5)
    assert 0 < lucky < games / 5


def test_a_win_at_the_first_click_can_be_judged():
    assessment = assess(Board.from_text("...\n...\n..*"), [Entry(Kind.OPEN, 0, 0)], None)
    assert dict(assessment.figures)["Needless guesses"] == "unknown"
