"""The browser's hints, judged by the exact solver."""

from dataclasses import replace

import pytest

from games.engine import Board, analyse
from games.engine.clues import Position
from games.engine.patterns import describe
from games.engine.solver import SOLVER_STEPS, analyse_position, deduce

# Wins by hints alone, among beacons that are set at random.
PLAY = """async (request) => {
  const { width, height, mines, x, y } = request;
  const layout = new Set(await deal(request, random));
  const field = { width, height, mines, cells: Array(width * height).fill("#") };
  const under = (index) => String(neighbours(field, index).filter((at) => layout.has(at)).length);
  const open = (x, y) => {
    field.cells[y * width + x] = "#";
    for (const [at, cell] of outcome(field, { type: "open", x, y }, under)) field.cells[at] = cell;
  };
  const closed = () => [...field.cells.keys()].filter((at) => !isOpen(field.cells[at]));
  const turns = [];
  open(x, y);
  while (closed().length > mines) {
    for (const at of closed()) if (random() < 0.05) field.cells[at] = "F?#"[at % 3];
    let peeked = false;
    const given = hint(field, (at) => (peeked = true) && layout.has(at));
    turns.push({ cells: field.cells.join(""), peeked, ...given });
    open(...given.cell);
  }
  return { layout: [...layout], turns };
}"""
LIFTED = " Your beacon there was wrong, so it has been lifted."
SIZES = [(6, 5, 7)] * 20 + [(9, 9, 17)] * 5 + [(16, 12, 38)]


def hints_of(in_node, style):
    requests = [
        {"width": width, "height": height, "mines": mines, "x": 2, "y": 2, "style": style}
        for width, height, mines in SIZES
    ]
    for (width, height, _), game in zip(SIZES, in_node(PLAY, requests), strict=True):
        board = Board(width, height, [(cell % width, cell // width) for cell in game["layout"]])
        for turn in game["turns"]:
            yield board, board.grid.draw(turn["cells"]), turn


def assert_proven(view, mine_count, hint):
    """Its numbers alone prove it, and the server would explain them in the same words."""
    position = Position.from_view(view, mine_count)
    bits = {cell: bit for bit, cell in position.grid.cell_at.items()}
    numbers = frozenset(bits[x, y] for x, y in hint["numbers"])
    part = replace(position, clues={bit: position.clues[bit] for bit in numbers})
    found = deduce(part.clues.values(), SOLVER_STEPS)
    safe, mines = part.grid.cells(found.safe), part.grid.cells(found.mines)
    if with_count := hint["pattern"] == "mine count":
        safe = analyse_position(part, found, SOLVER_STEPS).safe
    cell = tuple(hint["cell"])
    assert cell in safe
    assert set(map(tuple, hint["mines"])) <= mines
    words = hint["pattern"], hint["text"].removesuffix(LIFTED)
    assert words == describe(position, bits[cell], numbers, with_count=with_count)


@pytest.mark.parametrize("style", ["classic", "no-guess"])
def test_a_hint_is_safe_and_says_only_what_is_true(in_node, style):
    patterns, unproven = set(), 0
    for board, view, hint in hints_of(in_node, style):
        x, y = hint["cell"]
        shown = view.splitlines()[y][x]
        assert (x, y) not in board.mines
        assert shown in "#F?"
        assert hint["text"].endswith(LIFTED) == (shown == "F")
        assert hint["peeked"] == (not hint["numbers"])
        if hint["guess"] or "guess" in hint["text"]:
            assert not analyse(view, board.mine_count).safe
        if hint["numbers"]:
            assert_proven(view, board.mine_count, hint)
            patterns.add(hint["pattern"])
        else:
            assert "there may be a deduction that the hint missed" in hint["text"]
            unproven += 1
    assert patterns >= {None, "1-1", "1-2", "mine count"}
    assert bool(unproven) == (style == "classic")


def test_a_hint_names_its_pattern_and_takes_a_beacons_cell_last(in_node):
    drawn = [
        ("###\n121\n000", 2, [1, 0], "1-2-1"),
        ("#10\n#20\n#10", 2, [0, 1], "1-2-1"),
        ("###F\n1221\n0000", 2, [0, 0], "1-2-2-1"),
        ("F###\n1221\n0000", 2, [3, 0], "1-2-2-1"),
        ("F0#", 0, [2, 0], None),
        ("F01##", 1, [4, 0], "mine count"),
        ("F01#", 1, [0, 0], None),
    ]
    ask = """([rows, mines]) =>
      hint({ width: rows[0].length, height: rows.length, mines, cells: [...rows.join("")] })"""
    hints = in_node(ask, [(view.splitlines(), mines) for view, mines, *_ in drawn])
    for (view, mines, cell, pattern), hint in zip(drawn, hints, strict=True):
        assert (hint["cell"], hint["pattern"]) == (cell, pattern), view
        assert_proven(view, mines, hint)
