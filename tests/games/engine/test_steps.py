import re
from collections import Counter
from random import Random

import pytest

from games.engine import Game, Technique, analyse, no_guess_board, prove
from games.engine.proof import Study

from .models import BruteForce, neighbours, small_position, symbols_of
from .samples import each_source, sample_positions

COUNTS = {word: count for count, word in enumerate(["no", "one", "two", "three", "four", "five"])}
PLACES = {"left": (0, min), "right": (0, max), "upper": (1, min), "lower": (1, max)}


def assert_reads_true(proof, view, given=frozenset()):
    """Check each step's badges, shading and names against the view."""
    symbols = symbols_of(view)
    closed = {cell for cell, symbol in symbols.items() if not symbol.isdigit()}
    mines, safe = set(given), set()
    for step in proof.steps:
        assert re.fullmatch(r"[A-Z][^.]+\.", step.text)
        for x, y, need in step.needs:
            assert (x, y) in step.numbers
            assert need == int(symbols[x, y]) - len(neighbours((x, y), mines))
        assert step.shared | step.mines | step.safe <= closed - mines - safe
        assert all(neighbours(cell, step.numbers) for cell in step.shared)
        for word, cells in ("shaded", step.shared), ("crossed", step.mines), ("circled", step.safe):
            assert (word in step.text) == bool(cells)
        for place, digit in re.findall(r"[Tt]he (?:(\w+) )?(\d)\b", step.text):
            if step.needs:
                alike = [cell for cell in step.numbers if symbols[cell] == digit]
                assert (len(alike) > 1) == bool(place)
                assert alike
            if place in PLACES:
                axis, end = PLACES[place]
                assert end(alike, key=lambda cell: cell[axis]) in {need[:2] for need in step.needs}
        mines |= step.mines
        safe |= step.safe
    assert proof.cell in proof.steps[-1].safe
    return mines - given, safe


def test_each_step_follows_from_its_own_numbers_and_the_steps_before_it():
    rng, kinds = Random(3), Counter()
    for _ in range(150):
        board, view = small_position(rng)
        brute = BruteForce(view, board.mine_count)
        whole = brute.fitting(brute.numbers, True)
        for cell in brute.safe(brute.numbers, True):
            proof = prove(view, board.mine_count, cell)
            assert_reads_true(proof, view)
            assert proof.uses_mine_count == any(step.uses_mine_count for step in proof.steps)
            mines, safe = set(), set()
            for step in proof.steps:
                fitting = brute.fitting(set(step.numbers), step.uses_mine_count)
                for layout in (m for m in fitting if mines <= m and not safe & m):
                    assert step.mines <= layout
                    assert not step.safe & layout
                if said := re.findall(r"at (least|most) (\w+)", step.text):
                    held = [len(layout & step.shared) for layout in whole]
                    kind, count = said[-1][0], COUNTS[said[-1][1]]
                    assert min(held) >= count if kind == "least" else max(held) <= count
                    kinds[kind] += 1
                mines |= step.mines
                safe |= step.safe
            kinds[proof.technique] += 1
    assert min(kinds[kind] for kind in ("least", "most", "1-1", "1-2", "chain", "mine-count")) > 5


@each_source
def test_every_step_in_a_played_position_agrees_with_the_solver(source):
    rng, endings = Random(4), Counter()
    for record in list(sample_positions(source))[::4]:
        study = Study(record["view"], record["mines"])
        safe = sorted(study.analysis.safe)
        for cell in rng.sample(safe, min(2, len(safe))):
            proof = study.simplest([cell])
            mines, cleared = assert_reads_true(proof, record["view"])
            assert mines <= study.analysis.mines
            assert cleared <= study.analysis.safe
            endings[proof.steps[-1].text.startswith("No layout")] += 1
    assert endings[True] * 20 < endings[False]


def test_trusted_beacons_take_no_step_and_are_off_the_numbers():
    reduced = 0
    game = Game(no_guess_board(16, 16, 50, (0, 0), Random(2)))
    game.open(0, 0)
    while game.status == "playing":
        analysis = analyse(game.view(), 50)
        for cell in analysis.mines - game.beacons:
            game.mark(*cell)
        for cell in analysis.safe:
            proof = Study(game.view(), 50, trust_beacons=True).simplest([cell])
            assert assert_reads_true(proof, game.view(), game.beacons)[0] == set()
            reduced += "still needs" in proof.text
        for cell in analysis.safe:
            game.open(*cell)
    assert reduced


def test_more_beacons_than_mines_cannot_be_trusted():
    with pytest.raises(ValueError, match="More cells are marked"):
        Study("F1F#", 2, trust_beacons=True)


def test_a_reduced_two_is_never_called_a_one():
    proof = prove("01##1\n122#2\n#11##", 4, (3, 0))
    assert [step.text for step in proof.steps] == [
        "The 1 has only one cell for its mine, so the crossed cell is a mine.",
        "Take off the known mines: the 2 still needs one.",
        "The 1 must have its mine in the shaded cells, which fills the 2 too,"
        " so the circled cell is safe.",
    ]
    assert not re.search(r"(One|other) 1", proof.text)


@pytest.mark.parametrize(
    ("view", "mines", "cell", "technique", "steps"),
    [
        ("1#1#", 1, (3, 0), Technique.ONE_NUMBER, 2),
        ("####\n11##", 2, (2, 0), Technique.ONE_ONE, 1),
        ("#####\n11211", 2, (0, 0), Technique.ONE_TWO, 2),
        ("###\n22#\n###", 2, (2, 0), Technique.PAIR, 1),
        ("###\n121", 2, (1, 0), Technique.ONE_TWO_ONE, 2),
        ("####\n1221", 2, (0, 0), Technique.ONE_TWO_TWO_ONE, 2),
        ("1##11#\n1#2###", 3, (4, 1), Technique.CHAIN, 3),
        ("#1###", 1, (3, 0), Technique.MINE_COUNT, 2),
    ],
)
def test_each_technique_is_named_and_takes_few_steps(view, mines, cell, technique, steps):
    proof = prove(view, mines, cell)
    assert (proof.technique, len(proof.steps)) == (technique, steps)
