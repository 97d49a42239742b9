"""Tells a group's open pages when there is something new to fetch."""

import hashlib
from uuid import UUID

from django.db.models import Count, Sum

from games import days
from games.engine import LEVELS
from stats.daily.months import Month
from stats.groups.points import scoring_placings
from stats.models import Group, Membership


def version_of(group_id: UUID) -> str:
    """Return a text that changes with the group's name, link, owner, members or latest points."""
    members = Membership.objects.filter(group=group_id).order_by("player")
    month = Month(days.today().replace(day=1))
    # Yesterday's ranking closes after midnight, and may be last month's.
    scored = {*month.days_so_far, days.today() - days.ONE_DAY}
    shown = (
        Group.objects.filter(pk=group_id).values_list("name", "invite", "owner").first(),
        list(members.values_list("player__user__username", "player__user__suspended_until")),
        scoring_placings(members.values("player"), scored, LEVELS).aggregate(
            places=Count("*"), total=Sum("score")
        ),
    )
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]
