"""A tournament's projectors share a feed. docs/protocol.md lists its messages."""

from dataclasses import dataclass

from django.template.loader import render_to_string

from core.broadcast import Message
from core.offload import pools
from core.realtime.frames import encode
from stats.formatting import clock
from tournaments import prompts
from tournaments.access import group_viewers
from tournaments.live.feeds import Drawing, TournamentFeed, describe
from tournaments.models import State, Tournament
from tournaments.projector.leader import Choice, choose_board
from tournaments.standings import PODIUM, Row, Standings, listed_entrants, read_standings

# More would take minutes to turn through.
ROWS_ON_THE_WALL = 100


@dataclass(frozen=True)
class WallDrawing(Drawing):
    awaited: frozenset[int] = frozenset()


def _read(tournament: Tournament) -> Standings:
    offset = 0
    if tournament.state is State.UPCOMING:  # Whoever has just joined looks for their name.
        offset = max(0, listed_entrants().filter(tournament=tournament).count() - ROWS_ON_THE_WALL)
    return read_standings(tournament, offset=offset, limit=ROWS_ON_THE_WALL)


def _line(tournament: Tournament, row: Row) -> Message:
    # Without a win, it is the cells that order Same boards.
    score = clock(row.time_ms, digits=3) if row.wins else f"{row.cells:,} cells"
    return {
        "player_id": row.player_id,
        "place": row.place,
        "name": row.name,
        "wins": f"{row.wins}/{tournament.most_wins}" if row.place else "",
        "score": score if row.place else "",
    }


def _drawn(part: str, **context: object) -> Message:
    html = render_to_string(f"tournaments/projector/_{part}.html", context)
    return {"type": part, "html": html.strip()}


def _leader(choice: Choice) -> Message:
    row = choice.row
    player = row and {"player_id": row.player_id, "name": row.name, "place": row.place}
    return {"type": "leader", "game": choice.game, "player": player}


def wall_messages(tournament: Tournament) -> tuple[list[Message], Choice]:
    """Return all that a projector shows, for its page's first paint and for its socket."""
    standings = _read(tournament)
    choice = choose_board(tournament, standings.rows)
    winners = [row for row in standings.rows[:PODIUM] if row.place and tournament.closed_at]
    rows = [_line(tournament, row) for row in standings.rows]
    return [
        {**describe(tournament, standings), "format": tournament.format},
        _drawn("heading", tournament=tournament),
        {"type": "rows", "rows": rows, "entrants": standings.entrants},
        _drawn(
            "podium",
            state=tournament.state,
            winners=rows[: len(winners)],
            provisional=standings.provisional,
        ),
        _leader(choice),
    ], choice


def draw(tournament_id: int) -> WallDrawing:
    if (tournament := Tournament.objects.filter(pk=tournament_id).first()) is None:
        return WallDrawing(viewers=set())
    messages, choice = wall_messages(tournament)
    shared = tuple(encode(message) for message in messages)
    return WallDrawing(shared, viewers=group_viewers(tournament), awaited=choice.awaited)


class ProjectorFeed(TournamentFeed):
    def __init__(self, tournament_id: int) -> None:
        self._awaited: frozenset[int] = frozenset()
        self._started: set[int] = set()
        super().__init__(tournament_id)

    def topics(self) -> list[str]:
        return [*super().topics(), prompts.starts_topic(self.tournament_id)]

    def concerns(self, message: Message) -> bool:
        if message.keys() != {"player"}:
            return super().concerns(message)
        self._started.add(message["player"])
        return message["player"] in self._awaited

    async def draw(self, viewer_ids: frozenset[int]) -> Drawing:
        self._started.clear()
        drawing = await pools.feeds.run(draw, self.tournament_id)
        self._awaited = drawing.awaited
        # A new leader may have started a game after the database was read.
        if self._started & self._awaited:
            self._prompted({})
        return drawing
