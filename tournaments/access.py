"""Who may see, enter and run a tournament. What they see of its games is up to `sight`."""

from accounts.models import Player
from core.refusals import Refusal
from stats.models import Membership
from tournaments.models import CODES, Audience, Entrant, Tournament

GROUP_ONLY = "This tournament is for the members of a group. Ask its owner for an invitation."


def may_organise(viewer: Player | None, tournament: Tournament) -> bool:
    """Any of the staff runs a site-wide one, and a group's goes with the group's ownership."""
    if viewer is None or viewer.user is None or viewer.user.is_suspended:
        return False
    if tournament.audience == Audience.SITE:
        return viewer.user.is_staff
    if tournament.audience == Audience.GROUP:
        return tournament.group is not None and tournament.group.owner_id == viewer.pk
    return tournament.organiser_id == viewer.pk


def group_viewers(tournament: Tournament) -> set[int] | None:
    """Return the only players who may see it, or None if anyone may who has its code."""
    if tournament.audience != Audience.GROUP:
        return None
    if tournament.group_id is None:  # The group has gone.
        return set(tournament.entrants.values_list("player", flat=True))
    members = Membership.objects.filter(group=tournament.group_id)
    return set(members.values_list("player", flat=True))


def check_may_see(viewer: Player | None, tournament: Tournament) -> None:
    viewers = group_viewers(tournament)
    if viewers is not None and (viewer is None or viewer.pk not in viewers):
        raise Refusal("forbidden", GROUP_ONLY)


def find_tournament(typed: str, *, viewer: Player | None, address: str) -> Tournament:
    """Return the tournament that a code or a link names, if this viewer may see it."""
    code = CODES.read(typed)
    tournament = Tournament.objects.filter(code=code).first()
    if tournament is None:
        CODES.check_may_try(address)
        raise CODES.missed(code, address)
    if tournament.audience == Audience.PRIVATE:
        try:
            CODES.check_may_try(address)
        except Refusal:
            # A class shares an address, so one pupil's guesses must not shut out the entrants.
            if not takes_part(viewer, tournament):
                raise
    check_may_see(viewer, tournament)
    return tournament


def takes_part(viewer: Player | None, tournament: Tournament) -> bool:
    return may_organise(viewer, tournament) or entrant_of(viewer, tournament) is not None


def entrant_of(player: Player | None, tournament: Tournament) -> Entrant | None:
    """A removed entrant is returned too."""
    if player is None or player.is_guest:
        return None
    return next(iter(Entrant.objects.filter(tournament=tournament, player=player)), None)
