"""What the page's scripts start from."""

from typing import Any

from games.engine import LEVELS, Level
from tournaments.live.feeds import describe, own_entry
from tournaments.models import State, Tournament
from tournaments.page.progress import Progress
from tournaments.standings import Standings

PAUSED = "The field is hidden, but stopped time counts in a tournament."


def _size(level: Level) -> dict[str, int]:
    return {"width": level.width, "height": level.height, "mines": level.mines}


def _level_to_show(tournament: Tournament, progress: Progress, asked: str) -> Level:
    if progress.running:
        return LEVELS[progress.running.level]
    if tournament.has_same_boards:
        return tournament.board_order[min(progress.board, tournament.most_wins) - 1][0]
    counted = {level.key: level for level in tournament.counts}
    return counted.get(asked.lower()) or progress.by_need[0].level


def table_config(tournament: Tournament, progress: Progress, *, level: str) -> dict[str, Any]:
    """The format's script keeps `start` and the veil true from then on."""
    shown = _level_to_show(tournament, progress, level)
    by_click = not tournament.has_same_boards and tournament.state is State.RUNNING
    return {
        **_size(shown),
        "start": {"mode": tournament.format, "tournament": tournament.code, "level": shown.key},
        "game": progress.running and progress.running.game,
        "firstClick": by_click,
        "ownRestart": not by_click,
        "paused": PAUSED,
    }


def page_config(tournament: Tournament, standings: Standings, *, organises: bool) -> dict[str, Any]:
    """`told` and `own` are as the socket will send them. A table is made for one `plan`."""
    levels = {level.key: {"name": level.name, "size": _size(level)} for level in tournament.counts}
    return {
        "told": describe(tournament, standings),
        "own": next((own_entry(row, standings) for row in standings.own.values()), None),
        "entrants": standings.entrants,
        "organises": organises,
        "plan": {
            "mode": tournament.format,
            "code": tournament.code,
            "levels": levels,
            "boards": [level.key for level, _ in tournament.board_order],
        },
    }
