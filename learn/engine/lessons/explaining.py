"""The answers of the boards that have no safe cell to prove, in steps as a proof is."""

from dataclasses import dataclass, field
from itertools import accumulate

from games.engine import Cell, Game, ProofStep, analyse
from games.engine.bits import bits_of
from games.engine.clues import cells_of
from learn.engine.position import Puzzle

from .par import Action, best_ways
from .positions import as_field, filled, full_numbers, halves, is_coin_toss

_NONE: frozenset[Cell] = frozenset()


@dataclass(frozen=True)
class Explanation:
    """`right` holds the cells that answer the question, and `numbers` those to look at."""

    steps: tuple[ProofStep, ...]
    right: frozenset[Cell] = _NONE
    numbers: frozenset[Cell] = _NONE
    odds: dict[Cell, float] = field(default_factory=dict)
    views: tuple[str, ...] = ()
    """What the board shows at each step, if it changes."""


def _shading(
    cells: frozenset[Cell], text: str, number: Cell | None = None, need: int = 0
) -> ProofStep:
    if number is None:
        return ProofStep(_NONE, _NONE, _NONE, text, shared=cells)
    return ProofStep(frozenset([number]), _NONE, _NONE, text, cells, ((*number, need),))


def percent(risk: float) -> str:
    return f"{int(risk * 100 + 0.5)}%"  # Halves go up, as on the board.


def coin_toss(puzzle: Puzzle) -> Explanation:
    position = as_field(puzzle)
    grid, found = position.grid, halves(position)
    bit = next(bit for bit, cells in found.items() if is_coin_toss(position, cells))
    number, cells = grid.cell_at[bit], grid.cells(found[bit])
    digit = puzzle.board.number(*number)
    steps = (
        _shading(cells, f"The lit {digit} needs one mine in the two shaded cells.", number, 1),
        _shading(
            cells,
            "Every number that could ever touch one of them touches the other too, so nothing can"
            " tell them apart.",
        ),
    )
    return Explanation(steps, cells, frozenset(map(grid.cell_at.__getitem__, found)))


def best_guess(puzzle: Puzzle) -> Explanation:
    position = as_field(puzzle)
    grid, clues = position.grid, position.clues()
    chances = analyse(puzzle.view, puzzle.board.mine_count).probability
    odds = {cell: chances[cell] for cell in sorted(grid.cells(position.undecided))}
    least = min(odds.values())
    right = frozenset(cell for cell, risk in odds.items() if risk == least)

    steps = []
    for (cells, need), bit in {clue: bit for bit, clue in clues.items()}.items():
        number, size = grid.cell_at[bit], cells.bit_count()
        text = (
            f"The lit {puzzle.board.number(*number)} needs {need} of the {size} shaded cells to be"
            f" {'a mine' if need == 1 else 'mines'}. By itself, that is a {percent(need / size)}"
            " risk."
        )
        steps.append(_shading(grid.cells(cells), text, number, need))
    if away := position.undecided & ~cells_of(clues.values()):
        risk = percent(odds[grid.cell_at[bits_of(away)[0]]])
        text = f"The mines that no number needs lie away from the numbers: a {risk} risk there."
        steps.append(_shading(grid.cells(away), text))
    which = "cell is" if len(right) == 1 else "cells are"
    text = (
        "The board shows the exact risks, from all the numbers and the counter together. The"
        f" shaded {which} the best guess, at {percent(least)}."
    )
    steps.append(_shading(right, text))
    return Explanation(tuple(steps), right, frozenset().union(*(s.numbers for s in steps)), odds)


def game_of(puzzle: Puzzle) -> Game:
    game = Game(puzzle.board)
    for cell, symbol in zip(puzzle.board.grid.cells, puzzle.view.replace("\n", ""), strict=True):
        if symbol == "F":
            game.mark(*cell)
        elif symbol != "#":
            game.open(*cell)
    return game


def first_chord(puzzle: Puzzle) -> Explanation:
    """Show the chord that opens the most, after one more beacon at most."""
    position = as_field(puzzle)
    grid = position.grid
    lone = {bit: mine for bit, mine in full_numbers(position).items() if mine.bit_count() == 1}
    chords = (
        (cells, number, mine, source)
        for source, mine in [(0, 0), *lone.items()]
        for number, cells in filled(position, mine).items()
    )
    cells, number, mine, source = max(chords, key=lambda chord: chord[0].bit_count())
    steps = []
    if mine:
        cell = grid.cell_at[source]
        text = (
            f"The lit {puzzle.board.number(*cell)} needs one mine, and has one closed cell left."
            " Set a beacon on the crossed cell."
        )
        steps.append(ProofStep(frozenset([cell]), grid.cells(mine), _NONE, text))
    cell = grid.cell_at[number]
    text = (
        f"The lit {puzzle.board.number(*cell)} has all its beacons. A click or tap on it opens the"
        " circled cells."
    )
    return Explanation((*steps, ProofStep(frozenset([cell]), _NONE, grid.cells(cells), text)))


def fewest_clicks(puzzle: Puzzle) -> Explanation:
    way = min(best_ways(as_field(puzzle)), key=lambda way: way.beacons)
    game = game_of(puzzle)
    steps, views = [], []
    totals = accumulate(1 + len(action.beacons) for action in way.actions)
    for action, total in zip(way.actions, totals, strict=True):
        views.append(game.view())
        for beacon in action.beacons:
            game.mark(*beacon)
        changes = (game.chord if action.is_chord else game.open)(*action.cell)
        opened = frozenset((x, y) for x, y, _ in changes)
        text = _describe(action, puzzle.board.number(*action.cell), len(opened))
        text += f" That makes {total} {'click' if total == 1 else 'clicks'}."
        here = frozenset([action.cell])
        if action.is_chord:
            steps.append(ProofStep(here, action.beacons, _NONE, text, shared=opened))
        else:
            steps.append(ProofStep(_NONE, _NONE, here, text, shared=opened - here))
    return Explanation(tuple(steps), views=tuple(views))


def _describe(action: Action, digit: int, opened: int) -> str:
    if not action.is_chord:
        if opened == 1:
            return "Open the circled cell."
        return "Open the circled cell. It touches no mine, so the shaded cells open too."
    chord = f"the lit {digit} to open the shaded {'cell' if opened == 1 else 'cells'}."
    if not action.beacons:
        return f"Chord {chord}"
    where = "the crossed cell" if len(action.beacons) == 1 else "each crossed cell"
    return f"Set a beacon on {where}, and chord {chord}"
