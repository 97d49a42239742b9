"""A player's reasoning on sets of cells, slow and obvious, which shares no code with the engine."""

from itertools import combinations, permutations

from tests.games.engine.models import neighbours, symbols_of


def clues_in(symbols, marked=frozenset()):
    """Each number's closed cells that are not marked, and the mines that it still needs there."""
    closed = {cell for cell, symbol in symbols.items() if not symbol.isdigit()}
    around = {cell: neighbours(cell, closed) for cell in symbols.keys() - closed}
    return {
        (frozenset(cells - marked), int(symbols[cell]) - len(cells & marked))
        for cell, cells in around.items()
        if cells - marked
    }


def layouts(clues):
    """List every way to lay mines in the cells of these clues."""
    found, laid = [frozenset()], set()
    for cells, need in sorted(clues, key=lambda clue: sorted(clue[0])):
        found = [
            layout.union(more)
            for layout in found
            if len(layout & cells) <= need
            for more in combinations(cells - laid, need - len(layout & cells))
        ]
        laid |= cells
    return found


def certain(clues, closed=None, mines=None):
    """Give the safe cells and the mines; with `closed` and `mines`, by the count as well."""
    touched = frozenset().union(*(cells for cells, _ in clues))
    fitting = layouts(clues)
    if closed is None:
        return touched.difference(*fitting), touched.intersection(*fitting)
    inland = closed - touched
    fitting = [layout for layout in fitting if 0 <= mines - len(layout) <= len(inland)]
    left = {mines - len(layout) for layout in fitting}
    return (
        touched.difference(*fitting) | (inland if left == {0} else set()),
        touched.intersection(*fitting) | (inland if left == {len(inland)} else set()),
    )


def certain_in(view, mines):
    """Beacons count as closed cells."""
    symbols = symbols_of(view)
    closed = {cell for cell, symbol in symbols.items() if not symbol.isdigit()}
    return certain(clues_in(symbols), closed, mines)


def one_number(clues, *_):
    return (certain([clue]) for clue in clues if clue[1] in (0, len(clue[0])))


def pairs_of(*needs):
    def step(clues, *_):
        for one, other in permutations(clues, 2):
            if one[0] & other[0] and (not needs or (one[1], other[1]) in needs):
                yield certain([one, other])

    return step


def three_numbers(clues, *_):
    return (certain(three) for three in combinations(clues, 3))


def all_numbers(clues, *_):
    yield certain(clues)


def with_the_count(clues, closed, mines):
    yield certain(clues, closed, mines)


def clears(board, first, steps):
    """Play from the first cell with these steps alone."""
    symbols, marked = dict.fromkeys(board.grid.cells, "#"), set()
    safe = {first}
    while True:
        assert not safe & board.mines
        symbols |= {cell: str(len(neighbours(cell, board.mines))) for cell in safe}
        closed = {cell for cell, symbol in symbols.items() if symbol == "#"}
        if closed == board.mines:
            return True
        known = clues_in(symbols, marked), closed - marked, board.mine_count - len(marked)
        for step in steps:
            if found := [each for each in step(*known) if any(each)]:
                break
        else:
            return False
        safe = set().union(*(cells for cells, _ in found))
        marked.update(*(cells for _, cells in found))
