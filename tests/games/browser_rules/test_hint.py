"""The browser's hints, judged by the exact solver."""

from dataclasses import replace

import pytest

from games.engine import Board, analyse, step_text
from games.engine.clues import Position, reduced
from games.engine.patterns import describe, technique_of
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
    const lessons = new Proxy({}, { get: (_, technique) => technique });
    const given = hint(field, (at) => (peeked = true) && layout.has(at), lessons);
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
    assert hint["lesson"] in (None, technique_of(position, bits[cell], numbers, hint["pattern"]))
    assert_steps_follow(view, mine_count, hint)


def assert_steps_follow(view, mine_count, hint):
    """Each step follows from its numbers and the steps before it, and has the server's words."""
    position = Position.from_view(view, mine_count)
    grid = position.grid
    bits = {cell: bit for bit, cell in grid.cell_at.items()}
    known = mines = 0
    for step in hint["steps"]:
        lit = [tuple(cell) for cell in step["numbers"]]
        shared, crossed, circled = (
            grid.mask(map(tuple, step[name])) for name in ("shared", "mines", "safe")
        )
        clues = {cell: reduced(position.clues[bits[cell]], known, mines) for cell in lit}
        found = deduce(clues.values(), SOLVER_STEPS)
        if lit:
            assert (crossed & ~found.mines, circled & ~found.safe) == (0, 0)
        else:
            assert (mines.bit_count(), circled) == (mine_count, position.closed & ~known)
        assert all(need == clues[x, y][1] for x, y, need in step["needs"])
        assert all(shared & ~cells == 0 for cells, _ in clues.values())
        digits = {cell: position.digit(bits[cell]) for cell in lit}
        assert step["text"] == sentence_for(clues, digits, shared, crossed, circled)
        known, mines = known | crossed | circled, mines | crossed
    assert hint["cell"] in hint["steps"][-1]["safe"]


def sentence_for(clues, digits, shared, crossed, circled):
    def number(cell):
        alike = [other for other in clues if other != cell and digits[other] == digits[cell]]
        name = step_text.name_of(cell, digits[cell], alike)
        return step_text.Number(name, digits[cell], clues[cell][1])

    found = crossed | circled
    count = found.bit_count()
    if not clues:
        return step_text.count_safe(0, count)
    if shared:
        giver, taker = map(number, sorted(clues, key=lambda cell: bool(clues[cell][0] & found)))
        return (step_text.pair_mines if crossed else step_text.pair_safe)(giver, taker, count)
    numbers = [number(cell) for cell in sorted(clues, key=lambda cell: cell[::-1])]
    if not found:
        return step_text.known_mines_off(numbers)
    if len(numbers) > 1:
        return step_text.plain_mines(count)
    [only] = numbers
    return step_text.one_number_mines(only) if crossed else step_text.one_number_safe(only, count)


@pytest.mark.parametrize("style", ["classic", "no-guess"])
def test_a_hint_is_safe_and_says_only_what_is_true(in_node, style):
    patterns, unproven = set(), 0
    for board, view, hint in hints_of(in_node, style):
        x, y = hint["cell"]
        shown = view.splitlines()[y][x]
        assert (x, y) not in board.mines
        assert shown in "#F?"
        assert hint["text"].endswith(LIFTED) == hint["lifts_beacon"] == (shown == "F")
        assert hint["peeked"] == (not hint["numbers"])
        if hint["guess"] or "guess" in hint["text"]:
            assert not analyse(view, board.mine_count).safe
        if hint["numbers"]:
            assert_proven(view, board.mine_count, hint)
            assert hint["lesson"]
            patterns.add(hint["pattern"])
        else:
            assert "there may be a deduction that the hint missed" in hint["text"]
            assert (hint["steps"], hint["lesson"]) == ([], None)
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
