"""The standings, a page at a time, as the results page and the API read them."""

from dataclasses import dataclass

from accounts.models import Player
from stats.leaderboards.queries import PAGE_SIZE
from tournaments.models import Tournament
from tournaments.standings import Row, Standings, read_standings


def pages_for(total: int) -> int:
    return max(1, -(-total // PAGE_SIZE))


@dataclass(frozen=True)
class ResultsPage:
    number: int
    standings: Standings
    own: Row | None
    """The viewer's row with its games, on whichever page it stands."""
    own_page: int | None

    @property
    def pages(self) -> int:
        return pages_for(self.standings.entrants)


def read_page(tournament: Tournament, number: int, viewer: Player | None) -> ResultsPage:
    standings = read_standings(
        tournament,
        offset=(number - 1) * PAGE_SIZE,
        limit=PAGE_SIZE,
        own=[viewer.pk] if viewer else [],
    )
    if viewer is None or viewer.pk not in standings.own:
        return ResultsPage(number, standings, own=None, own_page=None)
    parts = tournament.entrants.filter(player=viewer).values_list("parts", flat=True).first()
    own = standings.own[viewer.pk]._replace(parts=parts or [])
    return ResultsPage(number, standings, own, pages_for(standings.own_index[viewer.pk] + 1))
