"""Which tournaments a visitor may know of, and what a list says of each."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import Player
from tournaments.models import Audience, Entrant, Tournament
from tournaments.organising.cancelling import is_open, still_open, upcoming
from tournaments.standings import listed_entrants


class Item(NamedTuple):
    tournament: Tournament
    entrants: int
    entered: bool


def known_to(viewer: Player | None) -> QuerySet[Tournament]:
    everything = Tournament.objects.all()
    site_wide = everything.filter(audience=Audience.SITE)
    if viewer is None:
        return site_wide
    private = everything.filter(audience=Audience.PRIVATE)
    entries = viewer.tournament_entries.filter(tournament__series__isnull=False)
    following = still_open(private).filter(series__in=entries.values("tournament__series"))
    # A union, so that each part reads its own index and none reads other people's tournaments.
    known = site_wide.values("pk").union(
        everything.filter(group__memberships__player=viewer).values("pk"),
        everything.filter(group=None, entrants__player=viewer).values("pk"),
        private.filter(organiser=viewer).values("pk"),
        following.exclude(
            series__in=entries.filter(removed=True).values("tournament__series")
        ).values("pk"),
    )
    return everything.filter(pk__in=known)


def _with_names(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    return tournaments.select_related("group", "series")


def running(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    started = still_open(tournaments).filter(starts_at__lte=timezone.now())
    return _with_names(started).order_by("ends_at", "pk")


def coming(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    return _with_names(upcoming(tournaments)).order_by("starts_at", "pk")


def open_ones(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    return _with_names(still_open(tournaments)).order_by("starts_at", "pk")


def over(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    latest_first = Coalesce("closed_at", "ends_at").desc()
    return _with_names(tournaments.exclude(is_open())).order_by(latest_first, "-pk")


def worth_listing(tournaments: QuerySet[Tournament], viewer: Player | None) -> QuerySet[Tournament]:
    """One that is over with no result is listed only for those who had a part in it."""
    # Not `Exists`, which PostgreSQL answers inside an OR by reading every entrant of the site.
    anybody = Entrant.objects.filter(tournament=OuterRef("pk")).order_by("player").values("player")
    wanted = Q(anybody__isnull=False, cancelled=False, voided=False)
    if viewer:
        entered = viewer.tournament_entries.values("tournament")
        wanted |= Q(organiser=viewer, series=None) | Q(pk__in=entered)
    return tournaments.alias(anybody=Subquery(anybody[:1])).filter(wanted)


def described(tournaments: Iterable[Tournament], viewer: Player | None) -> list[Item]:
    """One query, however many they are."""
    shown = list(tournaments)
    own = Count("pk", filter=Q(player=viewer.pk if viewer else 0))
    entrants = listed_entrants().filter(tournament__in=shown).values_list("tournament")
    counts = {
        pk: (total, bool(entered))
        for pk, total, entered in entrants.annotate(total=Count("pk"), entered=own)
    }
    return [Item(each, *counts.get(each.pk, (0, False))) for each in shown]
