"""What a moderator changes of a tournament. `moderation` checks the power and keeps the record."""

from django.db import transaction
from django.utils import timezone

from accounts.services import lock_player
from core.text import clean_title
from tournaments import prompts
from tournaments.models import LONGEST_NAME, Series, State, Tournament


def lock(tournament: Tournament) -> None:
    """Hold its series too, so that no next tournament is copied from it meanwhile."""
    owner_id = tournament.group.owner_id if tournament.group else None
    for player_id in sorted(filter(None, {tournament.organiser_id, owner_id})):
        lock_player(player_id)
    Series.objects.select_for_update(no_key=True).filter(pk=tournament.series_id or 0).exists()
    Tournament.objects.select_for_update(no_key=True).filter(pk=tournament.pk).exists()


def namesakes(tournament: Tournament) -> list[Tournament]:
    """Return it, and the others of its series that have its name."""
    if tournament.series_id is None:
        return [tournament]
    others = Tournament.objects.filter(series=tournament.series_id, name=tournament.name)
    return [tournament, *others.exclude(pk=tournament.pk)]


@transaction.atomic
def rename(*, tournaments: list[Tournament], name: str) -> None:
    """Give each this name, or raise `ValidationError`."""
    name = clean_title(name, longest=LONGEST_NAME)
    Tournament.objects.filter(pk__in=[each.pk for each in tournaments]).update(name=name)
    for tournament in tournaments:
        tournament.name = name
        prompts.redraw(tournament.pk)


def set_voided(*, tournament: Tournament, voided: bool) -> bool:
    """Take its result away, or give it back. Return False if that was so already.

    Scores and the window are left alone, so Same boards stay secret and nothing is lost.
    """
    stored = Tournament.objects.filter(pk=tournament.pk).exclude(voided=voided)
    changed = stored.update(voided=voided, due_at=timezone.now())
    tournament.voided = voided
    if changed and tournament.series and tournament.state is State.UPCOMING:
        # Its series made another in its place.
        later = tournament.series.tournaments.filter(starts_at__gt=tournament.starts_at)
        later.filter(entrants=None).delete()
    prompts.redraw(tournament.pk)
    return bool(changed)
