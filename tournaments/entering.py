"""Joining a tournament, leaving it, and being removed. Refusals are `Refusal`s."""

from django.db import transaction

from accounts.access.sign_up import way_in
from accounts.models import Player
from accounts.services import lock_player
from core.refusals import Refusal
from games import services as games
from games.selectors import running_games
from tournaments import hooks, prompts
from tournaments.access import check_may_see, entrant_of, may_organise
from tournaments.models import Audience, Entrant, State, Tournament
from tournaments.modes import REMOVED, WHY_NOT_NOW, slot_of
from tournaments.notices import STARTED

MOST_ENTRANTS = 5_000


@transaction.atomic
def join(*, tournament: Tournament, player: Player) -> Entrant:
    """A repeat returns the same entrant."""
    if player.is_guest or not lock_player(player.pk):
        raise Refusal("forbidden", f"A tournament needs an account. {way_in()} to enter.")
    check_may_see(player, tournament)
    if entrant := entrant_of(player, tournament):
        if entrant.removed:
            raise Refusal("not_allowed", REMOVED)
        return entrant
    if not tournament.is_open:
        raise Refusal("not_allowed", WHY_NOT_NOW[tournament.state])
    if _was_removed_from_series(player, tournament):
        raise Refusal("not_allowed", "The organiser has removed you from this series.")
    if tournament.entrants.count() >= MOST_ENTRANTS:
        raise Refusal("not_allowed", f"This tournament is full: it has {MOST_ENTRANTS:,} entrants.")
    prompts.redraw(tournament.pk)
    told = STARTED if tournament.state is State.RUNNING else ""
    return Entrant.objects.create(tournament=tournament, player=player, told=told)


def _shuts_series(tournament: Tournament) -> bool:
    """A private series keeps its link, so removal is the only way to keep someone out of it."""
    return tournament.series_id is not None and tournament.audience == Audience.PRIVATE


def _was_removed_from_series(player: Player, tournament: Tournament) -> bool:
    in_series = player.tournament_entries.filter(tournament__series=tournament.series_id)
    return _shuts_series(tournament) and in_series.filter(removed=True).exists()


@transaction.atomic
def leave(*, tournament: Tournament, player: Player) -> None:
    """Only before a first game, or else Same boards could be entered again, knowing them."""
    lock_player(player.pk)
    entrant = entrant_of(player, tournament)
    if entrant is None or entrant.removed:
        return
    if entrant.attempts.exists():
        raise Refusal("not_allowed", "You have played in this tournament, so your entry stays.")
    entrant.delete()
    prompts.redraw(tournament.pk)


@transaction.atomic
def set_removed(*, tournament: Tournament, player_id: int, removed: bool, by: Player) -> None:
    """Take an entrant out of the standings and end their game, or let them back in as they were."""
    if not may_organise(by, tournament):
        raise Refusal("forbidden", "Only the organiser can remove an entrant.")
    lock_player(player_id)
    entrant = tournament.entrants.filter(player=player_id).select_related("player").first()
    if entrant is None:
        raise Refusal("not_found", "That player is not in this tournament.")
    if entrant.removed == removed:
        return
    action: hooks.Action = "remove" if removed else "readmit"
    hooks.audit(action, tournament=tournament, by=by, entrant=entrant.player)
    theirs = entrant.player.tournament_entries
    entries = theirs.filter(pk=entrant.pk)
    if _shuts_series(tournament):
        entries |= theirs.filter(tournament__series=tournament.series, tournament__closed_at=None)
    for each in entries.exclude(removed=removed).select_related("tournament", "player"):
        _store_removed(each, removed=removed)


def _store_removed(entrant: Entrant, *, removed: bool) -> None:
    tournament = entrant.tournament
    entrant.removed = removed
    entrant.save(update_fields=["removed"])
    if removed:
        for game in running_games(entrant.player).filter(slot=slot_of(tournament.pk)):
            games.abandon(game_id=game.pk)
    text = f"The organiser {'removed you from' if removed else 'let you back into'} “{tournament}”."
    hooks.notify(tournament, {entrant.player_id: text}, good=not removed)
    prompts.results_changed(tournament)
