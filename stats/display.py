"""A leaderboard's table, as pages and the live feed draw it."""

from typing import Any

from stats.choices import Choice, circle_of
from stats.leaderboards import SUM
from stats.standings import PAGE_SIZE, Row, Standings, read_for_all, read_page


def read_choice(choice: Choice, viewer_id: int | None) -> Standings:
    circle = circle_of(choice, viewer_id)
    if circle is None:
        return read_page(choice.board, page=choice.page, viewer_id=viewer_id)
    viewers = [viewer_id] if viewer_id else []
    return read_for_all(choice.board, page=choice.page, viewer_ids=viewers, among=circle)


def off_the_page(choice: Choice, standings: Standings) -> list[tuple[Row, str]]:
    """Return the viewers' rows that the page lacks, each with the address of its own page."""
    pages = [(row, (row.position - 1) // PAGE_SIZE + 1) for row in standings.own.values()]
    urls = {page: choice.url(page=page) for page in {page for _, page in pages}}
    return [(row, urls[page]) for row, page in pages if page != standings.page]


def table_context(choice: Choice, standings: Standings) -> dict[str, Any]:
    page, pages = standings.page, standings.pages
    return {
        "choice": choice,
        "standings": standings,
        "shape": SUM if choice.board.level == SUM else choice.board.kind.value,
        "own_rows": off_the_page(choice, standings),
        "previous_url": choice.url(page=min(page - 1, pages)) if page > 1 else None,
        "next_url": choice.url(page=page + 1) if page < pages else None,
    }


def live_table(choice: Choice, viewer_id: int | None) -> dict[str, Any]:
    """Return the context for `stats/_live_table.html`."""
    return {
        **table_context(choice, read_choice(choice, viewer_id)),
        "viewer_id": viewer_id,
        "follow": {"type": "follow", "board": choice.board.kind, **choice.options},
    }
