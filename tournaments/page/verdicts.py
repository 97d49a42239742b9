"""What a finished game did to its player's score, in words for them."""

from django.template.defaultfilters import pluralize

from games.engine import LEVELS
from games.models import Game, Outcome, Standing
from stats.formatting import clock
from tournaments.models import Attempt, Entrant
from tournaments.modes import REMOVED, WHY_NOT_NOW
from tournaments.standings import has_places


def verdict_on(game: Game, attempt: Attempt) -> str:
    entrant = attempt.entrant
    if reason := _why_left_out(game, entrant):
        return reason
    if not entrant.tournament.has_same_boards:
        return _of_best_times(game, entrant)
    if game.won:
        return f"It counts. {_total(entrant, 'board')}"
    cells = f"{attempt.cells} cell{pluralize(attempt.cells)}"
    return f"Board {attempt.number} is not cleared. The {cells} that you opened can break a tie."


def _why_left_out(game: Game, entrant: Entrant) -> str | None:
    tournament = entrant.tournament
    if not has_places(tournament):
        return f"{WHY_NOT_NOW[tournament.state]} No game counts."
    if entrant.removed:
        return f"{REMOVED} No game of yours counts."
    if game.ended_at and game.ended_at > tournament.ends_at:
        return "It does not count: the tournament had ended."
    if game.standing == Standing.HELD:
        return "It is held for review, and out of your score until a moderator has cleared it."
    if game.standing == Standing.DISQUALIFIED:
        return "It does not count: a moderator disqualified it."
    return None


def _total(entrant: Entrant, noun: str) -> str:
    return f"You have {entrant.wins} {noun}{pluralize(entrant.wins)} in {clock(entrant.time_ms)}."


def _of_best_times(game: Game, entrant: Entrant) -> str:
    if not game.won:
        return "Only wins count, so your score stays as it was."
    level = LEVELS[game.level]
    count = entrant.tournament.counts[level]
    if all(part["game"] != str(game.pk) for part in entrant.parts):
        best = f"among your {count} best" if count > 1 else "your best"
        return f"It is not {best} on {level.name}, so your score stays as it was."
    earlier = Game.objects.filter(
        tournament_attempt__entrant=entrant,
        level=game.level,
        status=Outcome.WON,
        standing=Standing.COUNTED,
        ended_at__lt=game.ended_at,
    )
    times = list(earlier.order_by("ranked_ms").values_list("ranked_ms", flat=True)[:count])
    instead = f", in place of your {clock(times[-1] or 0)}" if len(times) == count else ""
    return f"It counts{instead}. {_total(entrant, 'win')}"
