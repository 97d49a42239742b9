"""A leaderboard's table, as pages and the live feed draw it."""

from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize

from games import days
from stats.formatting import clock
from stats.leaderboards.figures import RankedFigures
from stats.leaderboards.filters import Choice, players_among
from stats.leaderboards.keys import RUNS, SUM, Kind
from stats.leaderboards.queries import PAGE_SIZE, Row, Standings, read_for_all, read_page
from stats.models import MASTERY_GAMES

# The headings after the rank and the name, each with its classes. Figures go before the last.
COLUMNS: dict[str, list[tuple[str, str]]] = {
    Kind.DAILY: [("Time", "num")],
    Kind.TIMES: [("Date", "num when"), ("Time", "num")],
    SUM: [("Easy, Medium, Hard", "num parts"), ("Sum", "num")],
    Kind.SPEED: [("Date", "num when"), ("3BV/s", "num")],
    Kind.EFFICIENCY: [("Date", "num when"), ("Efficiency", "num")],
    Kind.WIN_STREAKS: [("Until", "num when"), ("In a row", "num")],
    Kind.MASTERY: [("Until", "num when"), (f"Of {MASTERY_GAMES}", "num")],
    Kind.STREAKS: [("Until", "num when"), ("Streak", "num")],
    Kind.STARS: [("Date", "num when"), ("Stars", "num")],
}


class Figure(NamedTuple):
    heading: str
    unit: str
    """It follows the number where a narrow table has no room for the heading."""
    write: Callable[[RankedFigures], str]


TIME = Figure("Time", "", lambda win: clock(win.ranked_ms))
THREE_BV = Figure("3BV", "3BV", lambda win: str(win.three_bv))
SPEED = Figure("3BV/s", "3BV/s", lambda win: f"{win.speed:.2f}")
EFFICIENCY = Figure("Efficiency", "eff.", lambda win: f"{win.efficiency:.0%}")

FIGURES = {
    Kind.DAILY: (THREE_BV, SPEED, EFFICIENCY),
    Kind.TIMES: (THREE_BV, SPEED, EFFICIENCY),
    Kind.SPEED: (TIME, THREE_BV, EFFICIENCY),
    Kind.EFFICIENCY: (TIME, THREE_BV, SPEED),
}


class ReportLink(NamedTuple):
    board: str
    next: str


class TableRow(NamedTuple):
    """All that `_row.html` shows, and so the key under which its HTML is cached."""

    player_id: int
    name: str
    rank: int | None
    is_own: bool
    page_url: str
    """Where the row stands, if that is on another page."""
    score: str
    is_outcome: bool
    game_url: str
    parts: tuple[tuple[int, str], ...]
    day: date | None
    still_burning: bool
    report: ReportLink | None
    figures: tuple[tuple[str, str], ...]
    """The text and the unit of each of the table's figures. A row may have no text for them."""
    no_flags: bool


def read_choice(choice: Choice, viewer_id: int | None) -> Standings:
    among_ids = players_among(choice, viewer_id)
    if among_ids is None:
        return read_page(choice.board, page=choice.page, viewer_id=viewer_id)
    viewers = [viewer_id] if viewer_id else []
    return read_for_all(choice.board, page=choice.page, viewer_ids=viewers, among=among_ids)


def _score(row: Row, kind: Kind) -> str:
    if row.rate is not None:
        return f"{row.rate:.3f}" if kind is Kind.SPEED else f"{row.rate:.1%}"
    if row.value is None:
        return row.outcome
    if kind is Kind.STREAKS or kind in RUNS:
        return f"{row.value} {'win' if kind in RUNS else 'day'}{pluralize(row.value)}"
    return f"{row.value} ★" if kind is Kind.STARS else clock(row.value)


def _day(row: Row, kind: Kind) -> date | None:
    if kind is Kind.DAILY:
        return None
    return row.run.last if kind is Kind.STREAKS else days.day_of(row.achieved_at)


def _figures_of(standings: Standings) -> tuple[Figure, ...]:
    return FIGURES[standings.board.kind] if standings.has_figures else ()


def _table_row(
    row: Row, standings: Standings, report: ReportLink, is_own: bool, page_url: str
) -> TableRow:
    kind, parts, outcome, win = standings.board.kind, tuple(row.parts), row.outcome, row.figures
    return TableRow(
        player_id=row.player_id,
        name=row.name,
        rank=row.rank,
        is_own=is_own,
        page_url=page_url,
        score=_score(row, kind),
        is_outcome=bool(outcome),
        game_url=row.game_url,
        parts=parts,
        day=_day(row, kind),
        still_burning=kind is Kind.STREAKS and row.run.alive,
        report=report if row.private and not outcome and not parts else None,
        figures=tuple((one.write(win) if win else "", one.unit) for one in _figures_of(standings)),
        no_flags=bool(win and win.no_flags),
    )


def off_the_page(choice: Choice, standings: Standings) -> list[tuple[Row, str]]:
    """Return the viewers' rows that the page lacks, each with the address of its own page."""
    pages = [(row, (row.position - 1) // PAGE_SIZE + 1) for row in standings.own.values()]
    urls = {page: choice.url(page=page) for page in {page for _, page in pages}}
    return [(row, urls[page]) for row, page in pages if page != standings.page]


def table_context(
    choice: Choice, standings: Standings, viewer_id: int | None = None
) -> dict[str, Any]:
    page, pages, kind = standings.page, standings.pages, choice.board.kind
    shape = SUM if choice.board.level == SUM else kind.value
    report = ReportLink(choice.board.key, choice.url())
    *first, last = COLUMNS[shape]
    figures = [(figure.heading, "num figure") for figure in _figures_of(standings)]
    return {
        "choice": choice,
        "standings": standings,
        "viewer_id": viewer_id,
        "shape": shape,
        "columns": [*first, *figures, last],
        "rows": [
            _table_row(row, standings, report, is_own=row.player_id == viewer_id, page_url="")
            for row in standings.rows
        ],
        "own_rows": [
            (row, _table_row(row, standings, report, is_own=True, page_url=url))
            for row, url in off_the_page(choice, standings)
        ],
        "previous_url": choice.url(page=min(page - 1, pages)) if page > 1 else None,
        "next_url": choice.url(page=page + 1) if page < pages else None,
    }


def live_table(choice: Choice, viewer_id: int | None) -> dict[str, Any]:
    """Return the context for `stats/leaderboards/_live_table.html`."""
    return {
        **table_context(choice, read_choice(choice, viewer_id), viewer_id),
        "follow": {"type": "follow", "board": choice.board.kind, **choice.options},
    }
