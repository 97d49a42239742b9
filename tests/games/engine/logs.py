"""Logs for tests: seeded games with every kind of entry, and careful wins."""

import random

from games.engine import Board, analyse, classic_board
from games.engine.log import Entry, Kind, Playthrough
from tests.games.engine.samples import INPUTS


def log_of(*moves):
    """Entries from `(kind, x, y)` or `(kind, x, y, at)`; by default they are 100 ms apart."""
    return [Entry(*(*move, 100 * place)[:4]) for place, move in enumerate(moves)]


def dead_fifty_fifty(*then):
    """Nothing can settle (0, 0) and (1, 0), and safe cells wait in the far corner."""
    board = Board.from_text((INPUTS / "dead-fifty-fifty.txt").read_text())
    opens = [(Kind.OPEN, *cell) for cell in [(6, 0), (0, 2), (1, 2), (0, 1), (1, 1)]]
    return board, log_of(*opens, *then)


def messy_game(seed, size=None, *, litter=0):
    """A player who knows the layout, and does everything that a log can hold.

    `litter` beacons are scattered first, to stand in the way of cascades.
    """
    rng = random.Random(seed)
    width, height, mines = size or rng.choice([(9, 9, 10), (8, 6, 9), (16, 16, 40), (14, 7, 8)])
    first = rng.randrange(width), rng.randrange(height)
    board = classic_board(width, height, mines, first=first, rng=rng)
    scattered = rng.sample([cell for cell in board.grid.cells if cell != first], litter)
    entries = [*(Entry(Kind.BEACON, *cell) for cell in scattered), Entry(Kind.OPEN, *first)]
    play = Playthrough(board, entries)
    recklessness = rng.choice([0, 0, 0.02])
    while not play.over:
        kind, cell = _messy_move(play, rng, reckless=rng.random() < recklessness)
        entries.append(Entry(kind, *cell, play.at + rng.choice([0, 40, 200, 700, 1500])))
        play.apply(entries[-1])
    return board, entries


def _messy_move(play, rng, *, reckless):
    field, board = play.field, play.field.board
    cells = board.grid.cells
    if play.stopped:
        return Kind.RESUME, (0, 0)
    if reckless:
        return rng.choice([Kind.OPEN, Kind.OPEN, Kind.RESIGN]), rng.choice(sorted(board.mines))
    safe = [c for c in cells if c not in board.mines and not field.symbol(*c).isdigit()]
    aim = rng.choice(safe)
    choices = {
        (Kind.CLEAR if field.symbol(*aim) == "F" else Kind.OPEN, aim): 25,
        (Kind.BEACON, rng.choice(sorted(board.mines))): 20,
        (Kind.CHORD, rng.choice(cells)): 30,
        (Kind.CLEAR, rng.choice(safe)): 15,
        (rng.choice([Kind.BEACON, Kind.QUESTION]), rng.choice(safe)): 6,
        (rng.choice([Kind.QUESTION, Kind.CLEAR]), rng.choice(cells)): 6,
        (Kind.OPEN, rng.choice([c for c in cells if field.symbol(*c) not in "#?"])): 4,
        (Kind.HINT, aim): 2 if play.hints < 3 else 0,
        (rng.choice([Kind.PAUSE, Kind.HIDDEN, Kind.AWAY]), (0, 0)): 2,
    }
    return rng.choices(list(choices), list(choices.values()))[0]


def careful_game(seed, size=(30, 16, 99), *, guess_rate=0.0):
    """A win by logic, with beacons and a human pace. Its guesses are always lucky."""
    rng = random.Random(seed)
    width, height, mines = size
    first = width // 2, height // 2
    board = classic_board(width, height, mines, first=first, rng=rng)
    entries = [Entry(Kind.OPEN, *first)]
    play = Playthrough(board, entries)

    def move(kind, cell):
        at = play.at + int(rng.lognormvariate(5.7, 0.8))
        entries.append(Entry(kind, *cell, at, len(entries), at + rng.randrange(40)))
        play.apply(entries[-1])

    while not play.over:
        analysis = analyse(play.field.view(), mines)
        for cell in sorted(analysis.mines - play.field.beacons):
            move(Kind.BEACON, cell)
        lucky = sorted(analysis.probability.keys() - board.mines)
        guessing = not analysis.safe or rng.random() < guess_rate
        for cell in [rng.choice(lucky)] if guessing else sorted(analysis.safe):
            if play.field.symbol(*cell) == "#":
                move(Kind.OPEN, cell)
    return board, entries
