from itertools import combinations
from random import Random

import pytest

from games.engine import Game, analyse, no_guess_board, prove

from .models import BruteForce, neighbours, small_position, symbols_of
from .samples import each_source, sample_positions


def assert_minimal(proof, brute):
    assert proof.minimal
    assert proof.cell in brute.safe(proof.numbers, proof.uses_mine_count)
    for number in proof.numbers:
        assert proof.cell not in brute.safe(proof.numbers - {number}, proof.uses_mine_count)
    assert proof.mines == brute.forced(proof.numbers, proof.uses_mine_count)


def test_the_proof_is_valid_minimal_and_the_shortest_there_is():
    rng = Random(1)
    kinds = set()
    for _ in range(400):
        board, view = small_position(rng)
        brute, proof = BruteForce(view, board.mine_count), prove(view, board.mine_count)
        assert (proof is None) == (not brute.safe(brute.numbers, True))
        if proof is None:
            continue
        assert_minimal(proof, brute)
        assert proof.uses_mine_count == (not brute.safe(brute.numbers, False))
        if proof.numbers:
            for fewer in combinations(brute.numbers, len(proof.numbers) - 1):
                assert not brute.safe(fewer, proof.uses_mine_count)
        kinds.add((proof.uses_mine_count, len(proof.numbers)))
    assert kinds >= {(False, 1), (False, 2), (False, 3), (True, 1), (True, 2)}


@pytest.mark.parametrize("steps", [600_000, 400])
def test_any_safe_cell_can_be_proven_and_no_other(steps):
    rng = Random(2)
    for _ in range(120):
        board, view = small_position(rng)
        brute = BruteForce(view, board.mine_count)
        safe = analyse(view, board.mine_count, steps=steps).safe
        for cell in brute.closed:
            proof = prove(view, board.mine_count, cell, steps=steps)
            assert (proof and proof.cell) == (cell if cell in safe else None)
            if proof and proof.minimal:
                assert_minimal(proof, brute)
            elif proof:
                assert steps == 400
                assert cell in brute.safe(proof.numbers, proof.uses_mine_count)


@each_source
def test_every_position_in_play_with_a_safe_cell_has_a_minimal_proof(source):
    for record in sample_positions(source):
        proof = prove(record["view"], record["mines"])
        assert (proof is not None) == any(0 in row for row in record["probability"])
        if proof:
            assert proof.minimal
            assert record["probability"][proof.cell[1]][proof.cell[0]] == 0


def test_proofs_alone_clear_a_hard_no_guess_board():
    game = Game(no_guess_board(30, 16, 99, (0, 0), Random(1)))
    game.open(0, 0)
    while game.status == "playing":
        symbols, proof = symbols_of(game.view()), prove(game.view(), 99)
        assert proof.minimal
        assert proof.mines <= game.board.mines
        assert all(symbols[number].isdigit() for number in proof.numbers)
        assert proof.uses_mine_count or neighbours(proof.cell, proof.numbers)
        assert game.open(*proof.cell)
    assert game.status == "won"


@pytest.mark.parametrize(
    ("view", "mines", "cell", "pattern", "words"),
    [
        ("0#1#", 1, (1, 0), None, "0 touches no mine"),
        ("1#1#", 1, (3, 0), None, "gives the other 1 its mine"),
        ("####\n11##", 2, (2, 0), "1-1", "fills the other 1"),
        ("####\n1221", 2, (0, 0), "1-2-2-1", "fills the far 1"),
        ("####\n1221", 2, (3, 0), "1-2-2-1", "fills the far 1"),
        ("###\n121", 2, (1, 0), "1-2-1", "one beside each 1"),
        ("#1\n#2\n#1", 2, (0, 1), "1-2-1", "one beside each 1"),
        ("#####\n11211", 2, (0, 0), "1-2", "The 2 has room for only one mine away from the 1"),
        ("#1###", 1, (3, 0), "mine count", "holds 1 mine, and the highlighted number accounts"),
        ("#1#1#", 2, (2, 0), "mine count", "no layout that fits"),
        ("####\n22##", 3, (2, 0), None, "gives the other 2 all its mines"),
        ("###\n22#\n###", 2, (2, 0), None, "One 2 must have all its mines in the cells"),
    ],
)
def test_a_proof_names_its_pattern_and_explains_the_step(view, mines, cell, pattern, words):
    proof = prove(view, mines, cell)
    assert proof.pattern == pattern
    assert words in proof.text
    assert not pattern or pattern in proof.text


def test_a_pattern_is_seen_through_mines_that_are_plain_to_see():
    proof = prove("01##1\n122#2\n#11##", 4, (3, 0))
    assert proof.pattern == "1-1"
    assert "Take that mine off the other numbers, and a 1-1 is left" in proof.text


def test_a_cell_off_the_board_cannot_be_proven():
    with pytest.raises(ValueError, match="off the 3 × 1 board"):
        prove("#1#", 1, (3, 0))
