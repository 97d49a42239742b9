"""Count the cheats that the fair-play check holds, and the real people's games that it does not.

Each cheat wins the same seeded no-guess boards, one after another, as one player would.
"""

import argparse
import json
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from benchmarks.solver import positive
from games.engine import LEVELS
from moderation.fairplay.luck import LONGEST_RUN
from tests.games.engine.samples import SHARED_GAMES
from tests.moderation.players import CHEATS, CONDITIONS, fresh_board, judge, people


def catch(cheat: Callable[..., Any], level: str, games: int) -> dict[str, Any]:
    boards, rng = random.Random(level), random.Random(1)
    held, signs, judged, costs = 0, Counter[str](), [], []
    for _ in range(games):
        board = fresh_board(level, boards)
        log = cheat(board, rng)
        began = time.process_time()
        assessment = judge(board, log)
        costs.append(1000 * (time.process_time() - began))
        held += bool(assessment.findings)
        signs.update({finding.sign.value for finding in assessment.findings})
        judged.append((board, log, assessment))
    runs = [judged[start : start + LONGEST_RUN] for start in range(0, games, LONGEST_RUN)]
    return {
        "held": held,
        "games": games,
        "signs": dict(signs),
        "runs_held": sum(map(run_is_held, runs)),
        "runs": len(runs),
        "check_ms": round(statistics.median(costs), 1),
    }


def run_is_held(run: list[Any]) -> bool:
    *earlier, (board, log, _) = run
    return any(assessment.findings for *_, assessment in run) or bool(
        judge(board, log, [assessment.luck for *_, assessment in earlier]).findings
    )


def honest() -> dict[str, Any]:
    if not SHARED_GAMES.exists():
        return {}
    rng, games = random.Random(1), list(people())
    return {
        name: {
            "held": sum(bool(judge(board, change(log, rng)).findings) for board, log in games),
            "games": len(games),
        }
        for name, change in CONDITIONS.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench fair_play", description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--games", type=positive, default=100, help="for each cheat and level")
    options = parser.parse_args()
    cheats = {
        f"{name}, {level}": catch(cheat, level, options.games)
        for name, cheat in CHEATS.items()
        for level in LEVELS
    }
    real = honest()
    if options.json:
        print(json.dumps({"cheats": cheats, "people": real}, indent=2))
    else:
        for name, row in cheats.items():
            print(
                f"{name:38} {row['held']:4} of {row['games']} held, {row['runs_held']:3} of "
                f"{row['runs']} runs, {row['check_ms']:5} ms a check  {row['signs']}"
            )
        for name, row in real.items():
            print(f"{'people, ' + name:44} {row['held']} of {row['games']} held")
        if not real:
            print(f"Real people's games were left out: there is no {SHARED_GAMES}.")
    if any(row["held"] for row in real.values()):
        sys.exit("A real person's game was held.")


if __name__ == "__main__":
    main()
