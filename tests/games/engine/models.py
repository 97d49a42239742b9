"""Slow and obvious versions of the rules, and positions to try them on."""

from fractions import Fraction
from itertools import combinations

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from games.engine import Board, Game, analyse


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def symbols_of(view):
    return {(x, y): s for y, row in enumerate(view.split()) for x, s in enumerate(row)}


def neighbours(cell, among):
    x, y = cell
    return {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy} & set(among)


def draw(board, opened):
    """The view in which just these cells are open."""
    return "\n".join(
        "".join(str(board.number(x, y)) if (x, y) in opened else "#" for x in range(board.width))
        for y in range(board.height)
    )


class NaiveGame:
    def __init__(self, board):
        self.mines = board.mines
        self.shown = {(x, y): "#" for x in range(board.width) for y in range(board.height)}
        self.exploded = set()

    @property
    def status(self):
        if self.exploded:
            return "lost"
        closed = {cell for cell, symbol in self.shown.items() if not symbol.isdigit()}
        return "won" if closed == self.mines else "playing"

    def play(self, move, cell):
        if self.status != "playing":
            return
        symbol, around = self.shown[cell], neighbours(cell, self.shown)
        if move == "open":
            self.open(cell)
        elif move == "chord":
            if symbol == str(sum(self.shown[other] == "F" for other in around)):
                for other in around:
                    self.open(other)
        elif not symbol.isdigit():
            toggled = "#" if symbol == "F" else "F"
            self.shown[cell] = {"mark": toggled, "beacon": "F", "question": "?", "none": "#"}[move]

    def open(self, cell):
        if self.shown[cell] not in "#?":
            return
        if cell in self.mines:
            self.exploded.add(cell)
            return
        self.shown[cell] = str(len(neighbours(cell, self.mines)))
        if self.shown[cell] == "0":
            for other in neighbours(cell, self.shown):
                self.open(other)


class BruteForce:
    """Lists every layout of a view's closed cells, with the numbers that each one satisfies."""

    def __init__(self, view, mines):
        symbols = symbols_of(view)
        self.mines = mines
        self.closed = [cell for cell, symbol in symbols.items() if not symbol.isdigit()]
        around = {c: neighbours(c, self.closed) for c, s in symbols.items() if s.isdigit()}
        self.numbers = set(around)
        self.layouts = [
            (layout, {c for c in around if len(around[c] & layout) == int(symbols[c])})
            for count in range(len(self.closed) + 1)
            for layout in map(set, combinations(self.closed, count))
        ]

    def fitting(self, numbers, with_count):
        return [
            layout
            for layout, satisfied in self.layouts
            if numbers <= satisfied and (not with_count or len(layout) == self.mines)
        ]

    def probability(self):
        """None if no layout fits."""
        if layouts := self.fitting(self.numbers, True):
            return {c: Fraction(sum(c in m for m in layouts), len(layouts)) for c in self.closed}
        return None

    def safe(self, numbers, with_count):
        return set(self.closed).difference(*self.fitting(set(numbers), with_count))

    def forced(self, numbers, with_count):
        return set(self.closed).intersection(*self.fitting(set(numbers), with_count))


@st.composite
def boards(draw_, most_side=8):
    width, height = draw_(st.integers(1, most_side)), draw_(st.integers(1, most_side))
    cells = [(x, y) for x in range(width) for y in range(height)]
    mines = draw_(st.sets(st.sampled_from(cells), max_size=len(cells) // 3))
    return Board(width, height, mines)


def small_position(rng):
    """A board, and a view of it with few enough closed cells to list every layout."""
    width, height = rng.randint(2, 6), rng.randint(2, 4)
    cells = [(x, y) for x in range(width) for y in range(height)]
    closed = rng.sample(cells, min(rng.randint(5, 10), len(cells) - 1))
    board = Board(width, height, rng.sample(closed, rng.randint(1, len(closed) - 1)))
    return board, draw(board, set(cells) - set(closed))


def scattered(board):
    """Isolated numbers all over the board, each sharing cells with the next."""
    cells = {(x, y) for x in range(1, board.width, 2) for y in range(1, board.height, 2)}
    return draw(board, {c for c in cells - board.mines if board.number(*c)})


def play_by_logic(board, first):
    """Open only what the solver proves from the view, for as long as it proves anything."""
    game = Game(board)
    game.open(*first)
    while game.status == "playing" and (safe := analyse(game.view(), board.mine_count).safe):
        for cell in safe:
            game.open(*cell)
    return game
