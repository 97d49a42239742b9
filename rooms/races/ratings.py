"""Ratings for quick matches, and the ladder."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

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


class Step(NamedTuple):
    """What one race did to one rating. Steps give the same rating in any order."""

    mu_gain: float
    sigma_factor: float
    won: bool

    def apply(self, rating: Rating, *, times: int) -> None:
        """Take the step once, or back with -1."""
        rating.mu += times * self.mu_gain
        rating.sigma *= self.sigma_factor**times
        rating.races += times
        rating.wins += times * self.won
        rating.save(update_fields=["mu", "sigma", "races", "wins"])


def _locked_ratings(entrants: Sequence[Entrant]) -> dict[int | None, Rating]:
    rows = Rating.objects.filter(player__in=[entrant.player_id for entrant in entrants])
    return {row.player_id: row for row in rows.order_by("pk").select_for_update()}


def rate(entrants: Sequence[Entrant]) -> None:
    """Move the ratings by the entrants' places, and note the changes on them, unsaved."""
    locked = _locked_ratings(entrants)
    if len(locked) < len(entrants):  # An account was deleted during the race.
        return
    ratings = [locked[entrant.player_id] for entrant in entrants]
    teams = [[_model.rating(mu=rating.mu, sigma=rating.sigma)] for rating in ratings]
    rated = _model.rate(teams, ranks=[float(entrant.place or 0) for entrant in entrants])
    for entrant, rating, (new,) in zip(entrants, ratings, rated, strict=True):
        before, won = rating.points, entrant.place == 1 and entrant.points > 0
        step = Step(new.mu - rating.mu, new.sigma / rating.sigma, won)
        step.apply(rating, times=1)
        entrant.rating_step = step._asdict()
        entrant.rating, entrant.rating_change = rating.points, rating.points - before


def set_annulled(race: Round, entrants: Sequence[Entrant], *, annulled: bool) -> None:
    """Take back what a race did to its entrants' ratings, or do it again. Later races stand."""
    if Round.objects.filter(pk=race.pk, annulled=not annulled).update(annulled=annulled):
        locked = _locked_ratings(entrants)
        for entrant in entrants:
            if entrant.rating_step and (rating := locked.get(entrant.player_id)):
                Step(**entrant.rating_step).apply(rating, times=-1 if annulled else 1)


def ladder() -> QuerySet[Rating]:
    """Return everyone who has been rated, the strongest first."""
    rated = Rating.objects.filter(not_suspended("player__user"), races__gt=0)
    return rated.select_related("player__user").order_by("-mu", "pk")
