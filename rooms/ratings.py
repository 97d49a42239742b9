"""Ratings for quick matches, and the ladder."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from openskill.models import BradleyTerryFull

from accounts.models import Player, not_suspended
from rooms.models import Access, Entrant, Rating, Room, Round

# Bounds what a second account can give away.
RATED_A_DAY_FOR_A_PAIR = 10

# PlackettLuce, the library's first choice, rewards a loser like the winners after a tie.
_model = BradleyTerryFull()


def would_be_rated(room: Room, players: Sequence[Player]) -> bool:
    if room.access != Access.QUICK or len(players) < 2 or any(p.is_guest for p in players):
        return False
    meetings = Round.objects.filter(rated=True, starts_at__gt=timezone.now() - timedelta(days=1))
    for player in players:
        meetings = meetings.filter(entrants__player=player)
    return meetings.count() < RATED_A_DAY_FOR_A_PAIR


def rate(entrants: Sequence[Entrant]) -> None:
    """Move the ratings by the entrants' places, and note the changes on them, unsaved."""
    rows = Rating.objects.filter(player__in=[entrant.player_id for entrant in entrants])
    locked = {row.player_id: row for row in rows.order_by("pk").select_for_update()}
    if len(locked) < len(entrants):  # An account was deleted during the race.
        return
    ratings = [locked[entrant.player_id or 0] for entrant in entrants]
    teams = [[_model.rating(mu=rating.mu, sigma=rating.sigma)] for rating in ratings]
    rated = _model.rate(teams, ranks=[float(entrant.place or 0) for entrant in entrants])
    for entrant, rating, (new,) in zip(entrants, ratings, rated, strict=True):
        before = rating.points
        rating.mu, rating.sigma = new.mu, new.sigma
        rating.races += 1
        rating.wins += entrant.place == 1 and entrant.points > 0
        rating.save(update_fields=["mu", "sigma", "races", "wins"])
        entrant.rating, entrant.rating_change = rating.points, rating.points - before


def ladder() -> QuerySet[Rating]:
    """Return everyone who has been rated, the strongest first."""
    rated = Rating.objects.filter(not_suspended("player__user"), races__gt=0)
    return rated.select_related("player__user").order_by("-mu", "pk")
