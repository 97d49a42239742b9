"""What happens to the standings when a game starts, ends or is judged, and when a player changes.

A guest can neither enter nor organise, so a merge has nothing to hand over.
"""

from datetime import timedelta

from django.utils import timezone

from accounts import hooks as account_hooks
from accounts.models import Player
from core import broadcast
from games import hooks as game_hooks
from games.models import Game
from stats import hooks as stats_hooks
from tournaments import prompts, scoring
from tournaments.models import Attempt, Tournament
from tournaments.modes import entrant_for, tournament_id_of
from tournaments.results.podiums import podiums_json

stats_hooks.player_section("podiums", podiums_json)

# After this, a podium that changes because a player has gone sends nobody a notice.
NEWS_FOR = timedelta(weeks=1)


@game_hooks.on_start
def tell_projectors(*, game: Game) -> None:
    if game.rules.listed_to_watch and (tournament_id := tournament_id_of(game)):
        broadcast.publish_on_commit(prompts.starts_topic(tournament_id), {"player": game.player_id})


@game_hooks.on_finish
def score_game(*, game: Game) -> None:
    if (entrant := entrant_for(game)) is None:
        return
    if entrant.tournament.has_same_boards:
        Attempt.objects.filter(game=game).update(cells=scoring.cells_opened(game))
    elif not game.won:
        return
    if scoring.rescore(entrant):
        prompts.results_changed(entrant.tournament)


@game_hooks.on_ruling
def follow_ruling(*, game: Game) -> None:
    if entrant := entrant_for(game):
        scoring.rescore(entrant)
        prompts.results_changed(entrant.tournament)  # Even the same score may now be final.


@account_hooks.on_change
@account_hooks.on_delete
def follow_player(*, player: Player) -> None:
    """Standings read names, privacy and suspensions as they are, so pages only need a prompt."""
    for tournament in Tournament.objects.filter(entrants__player=player).only("closed_at"):
        if tournament.closed_at and tournament.closed_at < timezone.now() - NEWS_FOR:
            prompts.redraw(tournament.pk)
        else:
            prompts.results_changed(tournament)
