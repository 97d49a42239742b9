"""The solver and the no-guess generator beside ms-toollib, and a check of both by self-play.

It also times the trainer's puzzles and boards of each kind, which have no peer.

Times are CPU time. Ours and the peer's alternate, so a busy machine slows both alike.
"""

import argparse
import json
import math
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import Any, TypeVar

import ms_toollib

from games.engine import LEVELS, Board, Game, Status, analyse, classic_board, no_guess_board
from games.engine.bits import bit_grid_of
from games.engine.budget import Budget
from games.engine.playout import needs_no_guess
from learn.engine.making import KINDS, make_puzzle
from learn.engine.needing import RECIPES, SIDE, board_that_needs

HARD = LEVELS["hard"]
SIZE = (HARD.width, HARD.height, HARD.mines)
CENTRE = (HARD.width // 2, HARD.height // 2)
POSITIONS = Path(__file__).resolve().parents[2] / "shared" / "data" / "positions.jsonl"
NATURAL_WITHIN = 0.03
PEER_CLOSED, PEER_MINE = 10, -1

Figures = dict[str, Any]
Position = tuple[str, int]
T = TypeVar("T")


def timed(work: Callable[[], T], times: list[float]) -> T:
    start = time.process_time()
    result = work()
    times.append((time.process_time() - start) * 1000)
    return result


def p99(times: list[float]) -> float:
    return sorted(times)[math.ceil(len(times) * 0.99) - 1]


def compare(
    name: str, ours: list[float], peer: list[float], **summaries: Callable[[list[float]], float]
) -> Figures:
    """Summarise both sets of times. The headline ratio is the worst of the summaries'."""
    figures = {}
    for label, summary in summaries.items():
        figures[f"{name}_{label}_ms"] = summary(ours)
        figures[f"{name}_{label}_peer_ms"] = summary(peer)
        figures[f"{name}_{label}_ratio"] = summary(ours) / summary(peer)
    figures[f"{name}_ratio"] = max(figures[f"{name}_{label}_ratio"] for label in summaries)
    return figures


def race_generators(count: int) -> tuple[Figures, list[Board], list[Board]]:
    """Make Hard boards as the site does, from the operating system's randomness."""
    our_times: list[float] = []
    peer_times: list[float] = []
    ours, theirs = [], []
    peer = partial(ms_toollib.laymine_solvable, HARD.height, HARD.width, HARD.mines, *CENTRE[::-1])
    for _ in range(count):
        ours.append(timed(partial(no_guess_board, *SIZE, first=CENTRE), our_times))
        rows, _ = timed(peer, peer_times)
        mines = [(x, y) for y, row in enumerate(rows) for x, n in enumerate(row) if n == PEER_MINE]
        theirs.append(Board(HARD.width, HARD.height, mines))
    return compare("generate", our_times, peer_times, median=median, p99=p99), ours, theirs


def race_solvers(positions: list[Position]) -> Figures:
    """Time each position three times, and keep each solver's best."""
    ours, theirs = [], []
    for view, mines in positions:
        rows = [[int(s) if s.isdigit() else PEER_CLOSED for s in row] for row in view.splitlines()]
        our_times: list[float] = []
        peer_times: list[float] = []
        for _ in range(3):
            timed(partial(analyse, view, mines), our_times)
            timed(partial(ms_toollib.cal_probability_onboard, rows, mines), peer_times)
        ours.append(min(our_times))
        theirs.append(min(peer_times))
    return compare("analyse", ours, theirs, total=sum, worst=max)


def plain_rejection_board(rng: Random) -> Board:
    """Deal classic boards until one needs no guess, with none of the generator's short cuts."""
    grid = bit_grid_of(HARD.width, HARD.height)
    first = grid.spread(grid.mask([CENTRE]))
    while True:
        board = classic_board(*SIZE, first=CENTRE, rng=rng)
        if needs_no_guess(grid, grid.mask(board.mines), first, Budget(sys.maxsize)):
            return board


def border_share(board: Board) -> float:
    edge = sum(x in (0, board.width - 1) or y in (0, board.height - 1) for x, y in board.mines)
    return edge / board.mine_count


def naturalness(ours: list[Board], plain: list[Board], peer: list[Board]) -> Figures:
    figures = {}
    measures: dict[str, Callable[[Board], float]] = {
        "three_bv": lambda board: board.three_bv,
        "border_share": border_share,
    }
    for name, measure in measures.items():
        figures[name] = fmean(map(measure, ours))
        figures[f"{name}_plain"] = fmean(map(measure, plain))
        figures[f"{name}_peer"] = fmean(map(measure, peer))
        figures[f"{name}_gap"] = figures[name] / figures[f"{name}_plain"] - 1
    return figures


class SafestPlayer:
    """Opens every cell that is proven safe, and otherwise the least risky one."""

    def __init__(self) -> None:
        self.lost_on_safe = 0
        self.guesses = 0
        self.seen: list[Position] = []

    def wins(self, board: Board) -> bool:
        game = Game(board)
        game.open(*CENTRE)
        while game.status is Status.PLAYING:
            view = game.view()
            result = analyse(view, board.mine_count)
            for cell in result.safe:
                game.open(*cell)
            if result.safe:
                self.lost_on_safe += bool(game.exploded)
                continue
            self.guesses += 1
            self.seen.append((view, board.mine_count))
            closed = (c for c in board.grid.cells if game.symbol(*c) == "#")
            game.open(*min(closed, key=lambda cell: result.probability.get(cell, 0.5)))
        return game.status is Status.WON


def measure(boards: int, games: int, positions_file: Path) -> Figures:
    rng = Random(1)
    figures, ours, theirs = race_generators(boards)
    figures |= naturalness(ours, [plain_rejection_board(rng) for _ in range(boards)], theirs)

    player = SafestPlayer()
    figures["no_guess_boards"] = boards
    figures["no_guess_won"] = sum(map(player.wins, ours))
    figures["no_guess_guesses"] = player.guesses
    won = sum(player.wins(classic_board(*SIZE, first=CENTRE, rng=rng)) for _ in range(games))
    figures["classic_games"] = games
    figures["classic_share_won"] = won / games
    figures["lost_on_safe"] = player.lost_on_safe

    if positions_file.exists():
        records = map(json.loads, positions_file.read_text(encoding="utf-8").splitlines())
        positions = [(record["view"], record["mines"]) for record in records]
        figures["positions_from"] = positions_file.name
    else:
        positions = player.seen[:400]
        figures["positions_from"] = "self-play"
    figures["positions"] = len(positions)
    return figures | race_solvers(positions)


def time_trainer(count: int) -> Figures:
    """Make each kind of puzzle and of board as the site does, and see how easy a guess would be."""
    figures: Figures = {"puzzles": count}

    def make(name: str, work: Callable[[], T]) -> list[T]:
        times: list[float] = []
        made = [timed(work, times) for _ in range(count)]
        figures.update({f"{name}_median_ms": median(times), f"{name}_worst_ms": max(times)})
        return made

    for kind in KINDS:
        puzzles = make(f"puzzle_{kind}", partial(make_puzzle, kind))
        shares = (len(puzzle.safe) / puzzle.view.count("#") for puzzle in puzzles)
        figures[f"puzzle_{kind}_safe_share"] = fmean(shares)
    for kind in RECIPES:
        make(f"board_{kind}", partial(board_that_needs, kind, (SIDE // 2, SIDE // 2)))
    return figures


def faults(figures: Figures) -> list[str]:
    """List wrong results. A slow run is reported by its ratios, and is no fault."""
    found = []
    if figures["lost_on_safe"]:
        found.append("A cell that the solver called safe was a mine.")
    if figures["no_guess_guesses"] or figures["no_guess_won"] != figures["no_guess_boards"]:
        found.append("A no-guess board needed a guess.")
    gap = max(abs(figures["three_bv_gap"]), abs(figures["border_share_gap"]))
    # Fewer boards than this differ by more through chance alone.
    if figures["no_guess_boards"] >= 1000 and gap > NATURAL_WITHIN:
        found.append(f"No-guess boards differ from plain rejection sampling by {gap:.1%}.")
    return found


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError(f"must be 1 or more, not {number}")
    return number


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench solver", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON object")
    parser.add_argument("--boards", type=positive, default=1000, help="no-guess boards to make")
    parser.add_argument("--games", type=positive, default=2000, help="classic games to play")
    parser.add_argument(
        "--puzzles", type=positive, default=30, help="puzzles and lesson boards of each kind"
    )
    parser.add_argument(
        "--positions",
        type=Path,
        help="JSON lines of `view` and `mines` (default: ../shared/data/positions.jsonl if it is"
        " there, or else positions from self-play)",
    )
    options = parser.parse_args()
    if options.positions and not options.positions.is_file():
        parser.error(f"there is no file {options.positions}")
    figures = measure(options.boards, options.games, options.positions or POSITIONS)
    figures |= time_trainer(options.puzzles)
    shown = {k: round(v, 4) if isinstance(v, float) else v for k, v in figures.items()}
    if options.json:
        print(json.dumps(shown))
    else:
        print("\n".join(f"{name:28} {value}" for name, value in shown.items()))
    if found := faults(figures):
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
