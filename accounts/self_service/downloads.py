"""A player's data as files, for guests and accounts alike."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts import exports
from accounts.models import Player
from accounts.visitors import player_of
from core.ratelimits import allow

EXPORTS_AN_HOUR = 20


def _download(
    request: HttpRequest, file: str, build: Callable[[Player], HttpResponse]
) -> HttpResponse:
    player = player_of(request)
    if player is None:
        raise Http404("The site keeps nothing about you.")
    if not allow("export", player.key, limit=EXPORTS_AN_HOUR, seconds=3600):
        return render(request, "429.html", status=429)
    response = build(player)
    name = f"beaconfield-{timezone.localdate()}-{file}"
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response


@require_GET
@never_cache
def export_json(request: HttpRequest) -> HttpResponse:
    def build(player: Player) -> HttpResponse:
        return HttpResponse(exports.everything_as_json(player), content_type="application/json")

    return _download(request, "data.json", build)


@require_GET
@never_cache
def export_csv(request: HttpRequest) -> HttpResponse:
    def build(player: Player) -> HttpResponse:
        return HttpResponse(exports.games_csv(player), content_type="text/csv; charset=utf-8")

    return _download(request, "games.csv", build)
