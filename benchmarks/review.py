"""Reviewing Hard games, beside a baseline that analyses the whole field before every open."""

import argparse
import json
import time
from random import Random
from statistics import median

from games.engine import LEVELS, Board, analyse, classic_board
from games.engine.log import Entry, Kind, Playthrough
from games.engine.review import review_game
from games.engine.review_packing import pack_review

HARD = LEVELS["hard"]
GAMES = 20


def lucky_game(rng: Random) -> tuple[Board, list[Entry]]:
    """Open a proven cell where there is one, and otherwise the safest that holds no mine."""
    cell = HARD.width // 2, HARD.height // 2
    board = classic_board(HARD.width, HARD.height, HARD.mines, first=cell, rng=rng)
    play, entries = Playthrough(board), []
    while True:
        entries.append(Entry(Kind.OPEN, *cell, play.at + int(rng.lognormvariate(5.7, 0.8))))
        play.apply(entries[-1])
        if play.over:
            return board, entries
        chances = analyse(play.field.view(), HARD.mines).probability
        cell = min(sorted(chances.keys() - board.mines), key=chances.__getitem__)


def measure() -> dict[str, float]:
    ours, baseline, sizes = [], [], []
    for seed in range(GAMES):
        board, entries = lucky_game(Random(seed))
        start = time.process_time()
        review = review_game(board, entries)
        middle = time.process_time()
        play = Playthrough(board, entries[:1])
        for entry in entries[1:]:
            analyse(play.field.view(), HARD.mines)
            play.apply(entry)
        ours.append(1000 * (middle - start))
        baseline.append(1000 * (time.process_time() - middle))
        sizes.append(len(pack_review(review, entries)))
    return {
        "review_median_ms": round(median(ours), 1),
        "review_slowest_ms": round(max(ours), 1),
        "baseline_median_ms": round(median(baseline), 1),
        "ratio": round(sum(ours) / sum(baseline), 2),
        "largest_review_bytes": max(sizes),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/bench review", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON object")
    as_json, figures = parser.parse_args().json, measure()
    print(json.dumps(figures, indent=None if as_json else 2))
