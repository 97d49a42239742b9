"""rules.js and the engine agree on every move."""

from collections import Counter
from random import Random

from games.engine import Game, Mark, classic_board
from games.engine.board import MINE

PLAY = """({ width, height, under, moves }) => {
  const field = { width, height, cells: under.map(() => "#") };
  return moves.map((move) => {
    const changes = [...outcome(field, move, (index) => under[index])];
    for (const [index, cell] of changes) if (cell !== "*") field.cells[index] = cell;
    return { changes, cells: field.cells.join("") };
  });
}"""


def next_move(game, rng):
    """Mostly sound, so that games last, and with enough wrong beacons for a chord to hit a mine."""
    x, y = cell = rng.choice(game.board.grid.cells)
    kind = rng.choice(["open", "chord", "chord", "mark"])
    if kind == "open" and cell in game.board.mines and rng.random() < 0.95:
        return {"type": "mark", "x": x, "y": y, "to": "beacon"}
    return {"type": kind, "x": x, "y": y, "to": rng.choice(list(Mark))}


def play(game, move):
    """Return what the move did in the form of rules.js, where a mine that goes off is a `*`."""
    x, y = move["x"], move["y"]
    if move["type"] == "mark":
        changed = game.set_mark(x, y, move["to"])
    else:
        changed = getattr(game, move["type"])(x, y)
    width = game.board.width
    changes = [[y * width + x, "*" if (x, y) in game.exploded else s] for x, y, s in changed]
    return {"changes": changes, "cells": game.view().replace("\n", "")}


def mines_first(step):
    return step | {"changes": sorted(step["changes"], key=lambda change: change[1] != "*")}


def test_the_same_moves_change_the_same_cells_in_the_same_order(in_node):
    rng, games, expected, seen = Random(1), [], [], Counter()
    for _ in range(100):
        width, height = rng.randint(5, 12), rng.randint(5, 9)
        board = classic_board(width, height, width * height // rng.randint(5, 12), (0, 0), rng)
        game, moves, steps = Game(board), [], []
        while game.status == "playing" and len(moves) < 200:
            before, move = game.view().replace("\n", ""), next_move(game, rng)
            moves.append(move)
            steps.append(play(game, move))
            changes = dict(steps[-1]["changes"])
            seen[move["type"], game.status if changes else "nothing"] += 1
            for index in (index for index, cell in changes.items() if cell == "0"):
                seen.update(("cascade", before[other]) for other in board.grid.around[index])
        under = ["*" if number == MINE else str(number) for number in board.numbers]
        games.append({"width": width, "height": height, "under": under, "moves": moves})
        expected.append(steps)

    for played, steps in zip(in_node(PLAY, games), expected, strict=True):
        assert list(map(mines_first, played)) == steps
    outcomes = ("nothing", "playing", "won", "lost")
    wanted = {(kind, end) for kind in ("open", "chord") for end in outcomes}
    assert seen.keys() >= wanted | {("mark", "nothing"), ("cascade", "F"), ("cascade", "?")}


def test_a_move_that_needs_an_unknown_cell_has_no_outcome(in_node):
    open_first = """(under) => outcome(
      { width: 3, height: 1, cells: [..."###"] }, { type: "open", x: 0, y: 0 }, (at) => under[at],
    )?.size ?? null"""
    assert in_node(open_first, ["", "0", "00", "01", "1"]) == [None, None, None, 2, 1]
