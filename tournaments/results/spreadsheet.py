"""The results as a CSV file: a row for each entrant, and a column for each game that can count."""

from zoneinfo import ZoneInfo

from django.utils.text import slugify

from accounts.exports import as_csv
from tournaments.models import LONGEST_NAME, State, Tournament
from tournaments.standings import Row, Standings, read_standings


def file_name(tournament: Tournament) -> str:
    """In ASCII, and without the code, since a file is passed on and a code lets people in."""
    name = slugify(tournament.name)[:LONGEST_NAME].strip("-_") or "tournament"
    return f"{name}-{tournament.starts_at.astimezone(ZoneInfo(tournament.time_zone)).date()}.csv"


def _status(tournament: Tournament, standings: Standings) -> str:
    state = tournament.state
    if state is State.CLOSING or standings.provisional:
        return "provisional"
    return "final" if state is State.FINISHED else state.value


def _boards(tournament: Tournament, row: Row) -> list[int | None]:
    """A board that was lost has cells and no time. One that was not played has neither."""
    times: list[int | None] = [None] * tournament.most_wins
    cells = times.copy()
    for part in row.parts:
        index = (part["number"] or 0) - 1
        times[index] = part["time_ms"] if part["won"] else None
        cells[index] = part["cells"]
    return times + cells


def _best_times(tournament: Tournament, row: Row) -> list[int | None]:
    columns: list[int | None] = []
    for level, count in tournament.counts.items():
        times = [part["time_ms"] for part in row.parts if part["level"] == level.key]
        columns += [*times, *[None] * (count - len(times))]
    return columns


def _game_headings(tournament: Tournament) -> list[str]:
    if not tournament.has_same_boards:
        return [f"{level.key}_{number}_ms" for level, number in tournament.board_order]
    boards = [f"board_{n}_{level.key}" for n, (level, _) in enumerate(tournament.board_order, 1)]
    return [f"{board}_{unit}" for unit in ("ms", "cells") for board in boards]


def results_csv(tournament: Tournament) -> str:
    standings = read_standings(tournament)
    status = _status(tournament, standings)
    games = _boards if tournament.has_same_boards else _best_times
    cells = ["cells"] if tournament.has_same_boards else []
    header = ["place", "player", "wins", "time_ms", *cells, "finished_at", "status"]
    rows = (
        [
            *(row.place, row.name, row.wins, row.time_ms if row.wins else None),
            *([row.cells] if cells else []),
            *(row.finished_at, status, *games(tournament, row)),
        ]
        for row in standings.rows
    )
    return as_csv(([*header, *_game_headings(tournament)], rows))
