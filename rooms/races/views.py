"""The ladder of ratings, and the notice of a race under way."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.visitors import player_of
from rooms.models import SETTLED_AFTER, Rating
from rooms.races import ratings, under_way

LADDER_PAGE = 50


def own_rating(request: HttpRequest) -> Rating | None:
    player = player_of(request)
    return ratings.ladder().filter(player=player).first() if player else None


@never_cache
@require_safe
def ladder(request: HttpRequest) -> HttpResponse:
    settled = ratings.ladder().filter(races__gte=SETTLED_AFTER)
    rating = own_rating(request)
    context = {
        "page": Paginator(settled, LADDER_PAGE).get_page(request.GET.get("page")),
        "newcomers": ratings.ladder().filter(races__lt=SETTLED_AFTER)[:LADDER_PAGE],
        "rating": rating,
        "rank": rating and 1 + settled.filter(mu__gt=rating.mu).count(),
        "settled_after": SETTLED_AFTER,
    }
    return render(request, "rooms/ladder.html", context)


@never_cache
@require_safe
def race_under_way(request: HttpRequest) -> HttpResponse:
    """Redraw the notice for an open page. 204 while it is still the one that is `shown`."""
    here = request.GET.get("here", "")
    race = under_way.race_of(request, but=here)
    if request.GET.get("shown") == (race.key if race else ""):
        return HttpResponse(status=204)
    return render(request, "rooms/_race_notice.html", {"race": race, "here": here})
