"""Cheats, and the recorded games of real people, as logs. The fair-play benchmark uses them too."""

import math

from games.engine import LEVELS, Game, analyse, no_guess_board
from games.engine.log import Entry, Kind
from games.engine.review import review_game
from moderation.fairplay import assess
from tests.games.engine.samples import sample_logs


def people(source="recorded"):
    """Yield the board and the log of each honest game, timed by both clocks."""
    for board, entries in sample_logs(source):
        yield board, [entry._replace(client_ms=entry.at) for entry in entries]


def judge(board, entries, run=()):
    return assess(board, entries, review_game(board, entries), run=run)


def fresh_board(level, rng):
    size = LEVELS[level]
    return no_guess_board(
        size.width,
        size.height,
        size.mines,
        first=(size.width // 2, size.height // 2),
        least_three_bv=size.least_three_bv,
        rng=rng,
    )


def _play(board, choose, delay):
    """Open the cells that `choose(field, last)` names, `delay(distance)` milliseconds apart."""
    field, last, at = Game(board), (board.width // 2, board.height // 2), 0
    field.open(*last)
    entries = [Entry(Kind.OPEN, *last)]
    while field.status == "playing":
        for cell in choose(field, last):
            if field.open(*cell):
                at += round(delay(math.dist(last, cell)))
                entries.append(Entry(Kind.OPEN, *cell, at, client_ms=at))
                last = cell
    return entries


def _proven(field, last):
    return sorted(analyse(field.view(), field.board.mine_count).safe, key=lambda cell: cell[::-1])


def _nearest(cells, last):
    return [min(cells, key=lambda cell: (math.dist(last, cell), cell))]


def _nearest_proven(field, last):
    return _nearest(_proven(field, last), last)


def _nearest_needed(field, last):
    """Go straight for the opens that the board needs, as only someone who knows it can."""
    cells = field.board.grid.cells
    needed = (cells[indices[0]] for indices in field.board.needed_opens())
    return _nearest([cell for cell in needed if field.symbol(*cell) == "#"], last)


def _hand(rng):
    """Delays that grow with distance, and vary as a good player's do."""
    return lambda cells: (170 + 130 * math.log2(1 + cells)) * rng.lognormvariate(0, 0.5)


def instant_solver(board, rng):
    return _play(board, _proven, lambda cells: rng.uniform(1, 30))


def steady_solver(board, rng):
    return _play(board, _proven, lambda cells: 400 + rng.uniform(-8, 8))


def delayed_solver(board, rng):
    """Its gaps are drawn as the recorded experts' are spread, wherever the next cell lies."""
    return _play(board, *by_script(rng))


def careful_solver(board, rng):
    return _play(board, *by_hand(rng))


def layout_knower(board, rng):
    return _play(board, _nearest_needed, _hand(rng))


def scattering(player, clicks):
    """Open with that many quick clicks on safe cells far apart, then play on as `player` does."""

    def play(board, rng):
        choose, delay = player(rng)
        made = 0

        def scatter_first(field, last):
            nonlocal made
            made += 1
            closed = (cell for cell in board.grid.cells if field.symbol(*cell) == "#")
            far = [cell for cell in closed if cell not in board.mines and math.dist(last, cell) > 6]
            return [rng.choice(far)] if made <= clicks and far else choose(field, last)

        return _play(
            board,
            scatter_first,
            lambda cells: rng.uniform(130, 200) if made <= clicks else delay(cells),
        )

    return play


def by_hand(rng):
    return _nearest_proven, _hand(rng)


def by_script(rng):
    return _proven, lambda cells: 220 * rng.lognormvariate(0, 0.55)


CHEATS = {
    "instant solver": instant_solver,
    "solver with a fixed delay": steady_solver,
    "solver with human-like delays": delayed_solver,
    "player who knows the layout": layout_knower,
    "careful solver": careful_solver,
}


def _arriving(entries, arrival):
    at, moved = 0, [entries[0]]
    for entry in entries[1:]:
        at = max(at, round(arrival(entry.at)))
        moved.append(entry._replace(at=at))
    return moved


def _lagging(entries, ms):
    """The player waits out a round trip before every move."""
    return [
        entry._replace(at=entry.at + place * ms, client_ms=entry.client_ms + place * ms)
        for place, entry in enumerate(entries)
    ]


def _faster(entries, times):
    return [e._replace(at=round(e.at / times), client_ms=round(e.at / times)) for e in entries]


def _unstamped(entries):
    return [entry._replace(client_ms=None) for entry in entries]


def _in_batches(entries, ms):
    return _arriving(entries, lambda at: math.ceil(at / ms) * ms)


# What can happen to an honest game on its way to the server, and a better player than any recorded.
CONDITIONS = {
    "as recorded": lambda log, rng: log,
    "without the browser's times": lambda log, rng: _unstamped(log),
    "half as fast again": lambda log, rng: _faster(log, 1.5),
    "up to 300 ms of jitter": lambda log, rng: _arriving(log, lambda at: at + rng.uniform(0, 300)),
    "delivered every 250 ms": lambda log, rng: _in_batches(log, 250),
    "delivered every 2 s": lambda log, rng: _in_batches(log, 2000),
    "delivered every 2 s, without times": lambda log, rng: _unstamped(_in_batches(log, 2000)),
    "waiting 600 ms for each answer": lambda log, rng: _lagging(log, 600),
    "a browser clock in steps of 100 ms": lambda log, rng: [
        entry._replace(client_ms=entry.client_ms // 100 * 100) for entry in log
    ],
}
