"""Whole games and positions from them, recorded or generated, in the same two forms.

A game has `board`, `moves` as `(ms, "open" | "mark" | "chord", x, y)`, `result` and `three_bv`.
A position has `view`, `mines` and rows of `probability`, with None for an open cell.

Recorded ones are real people's, read in place from ../shared/data; without it their tests skip.
Generated ones need nothing. Their answers come from `NaiveGame` and ms-toollib, not the engine.
"""

import json
import math
from functools import cache
from pathlib import Path
from random import Random

import ms_toollib
import pytest

from games.engine import Board, analyse
from games.engine.log import Entry, Kind, Playthrough

from .models import NaiveGame, neighbours

SHARED = Path(__file__).resolve().parents[4] / "shared" / "data"
INPUTS = Path(__file__).resolve().parents[2] / "inputs"
SHARED_GAMES = SHARED / "games.jsonl"
SHARED_POSITIONS = SHARED / "positions.jsonl"
SIZES = [(9, 9, 10)] * 12 + [(16, 16, 40)] * 8 + [(30, 16, 99)] * 4
CLOSED_IN_TOOLLIB = 10

each_source = pytest.mark.parametrize("source", ["recorded", "generated"])


def sample_games(source):
    return _recorded(SHARED_GAMES) if source == "recorded" else _generated_games()


def sample_positions(source):
    return _recorded(SHARED_POSITIONS) if source == "recorded" else _generated_positions()


def sample_logs(source):
    """Give the board and the log of each game."""
    return map(log_of, sample_games(source))


def log_of(record):
    play, entries = Playthrough(Board.from_text(record["board"])), []
    for at, name, x, y in record["moves"]:
        mark = Kind.CLEAR if play.field.symbol(x, y) == "F" else Kind.BEACON
        entries.append(Entry(mark if name == "mark" else Kind[name.upper()], x, y, max(0, at)))
        play.apply(entries[-1])
    return play.field.board, entries


def _recorded(path):
    if not path.exists():
        pytest.skip(f"../shared/data/{path.name} is not here")
    return [json.loads(line) for line in path.read_text().splitlines()]


@cache
def _generated_games():
    games = [_honest_game(*size, Random(seed)) for seed, size in enumerate(SIZES)]
    assert {game["result"] for game in games} == {"won", "lost"}
    return games


@cache
def _generated_positions():
    positions = []
    for record in _generated_games():
        board, views = Board.from_text(record["board"]), record["views"]
        for view in views[1 :: len(views) // 3 + 1] + views[-1:]:
            rows = [[int(s) if s.isdigit() else CLOSED_IN_TOOLLIB for s in r] for r in view.split()]
            chances, _ = ms_toollib.cal_probability_onboard(rows, board.mine_count)
            probability = [
                [round(p, 7) if n == CLOSED_IN_TOOLLIB else None for n, p in zip(*row, strict=True)]
                for row in zip(rows, chances, strict=True)
            ]
            positions.append({"view": view, "mines": board.mine_count, "probability": probability})
    return positions


def _honest_game(width, height, mines, rng):
    """A quick player who never sees the layout, in a program that protects only the first cell."""
    cells = [(x, y) for y in range(height) for x in range(width)]
    last = rng.choice(cells)
    board = Board(width, height, rng.sample([cell for cell in cells if cell != last], mines))
    field, around = NaiveGame(board), {cell: sorted(neighbours(cell, cells)) for cell in cells}
    moves, views, at = [], [], 0

    def play(move, cell):
        nonlocal at, last
        # A hand takes longer to go further.
        reach_ms = 80 + 90 * math.log2(1 + math.dist(last, cell))
        at, last = at + round(reach_ms * rng.lognormvariate(0, 0.5)) if moves else 0, cell
        field.play(move, cell)
        moves.append((at, move, *cell))

    play("open", last)
    while field.status == "playing":
        views.append(_drawn(field.shown, width, height))
        if options := _plain_moves(field.shown, around, rng):
            play(*min(options, key=lambda option: math.dist(last, option[1])))
            continue
        chances = analyse(views[-1], mines).probability
        closed = [cell for cell in cells if field.shown[cell] == "#"]
        # Now and then the player gambles without looking for a proof.
        if rng.random() < 0.3:
            closed = rng.sample(closed, min(2, len(closed)))
        cell = min(closed, key=lambda cell: (chances[cell], math.dist(last, cell)))
        if rng.random() < 0.2:  # A beacon, thought better of.
            play("mark", cell)
            play("mark", cell)
        play("open", cell)

    numbers = {c: -1 if c in board.mines else len(board.mines & {*around[c]}) for c in cells}
    rows = [[numbers[x, y] for x in range(width)] for y in range(height)]
    return {
        "board": _drawn({c: "*" if c in board.mines else "." for c in cells}, width, height),
        "moves": moves,
        "views": views,
        "result": field.status,
        "three_bv": ms_toollib.cal_bbbv(rows),
    }


def _plain_moves(shown, around, rng):
    """The moves that one number is enough to prove."""
    options = []
    for cell, symbol in shown.items():
        if symbol not in "#F0" and (closed := [c for c in around[cell] if shown[c] == "#"]):
            missing = int(symbol) - sum(shown[c] == "F" for c in around[cell])
            if missing == len(closed):
                options += [("mark", other) for other in closed]
            elif missing == 0:
                options.append(("chord", cell) if rng.random() < 0.6 else ("open", closed[0]))
    return options


def _drawn(symbols, width, height):
    return "\n".join("".join(symbols[x, y] for x in range(width)) for y in range(height))
