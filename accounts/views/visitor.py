"""Pages for guests and accounts alike: settings and downloads."""

from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts import exports
from accounts.forms.preferences import PreferencesForm
from accounts.models import Player
from accounts.preferences import Preferences, preferences_of
from accounts.returning import return_path
from accounts.services import save_preferences
from accounts.views.forms import bound
from accounts.visitors import player_of, visitor_of
from core.addresses import client_address
from core.ratelimits import allow

NEW_GUESTS_AN_HOUR = 300  # From one address, by saving settings.
EXPORTS_AN_HOUR = 20


@never_cache
def preferences(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    data = Preferences().as_dict() if "defaults" in request.POST else bound(request)
    form = PreferencesForm(data, initial=preferences_of(player).as_dict())
    if form.is_valid():
        address = client_address(request)
        if not (player or allow("new-guest", address, limit=NEW_GUESTS_AN_HOUR, seconds=3600)):
            return render(request, "429.html", status=429)
        save_preferences(visitor=visitor_of(request), changes=form.cleaned_data)
        if path := return_path(request):
            # No notice there: the change shows, and a notice would push the board down.
            return HttpResponseRedirect(path)
        messages.success(request, "Your settings are saved.")
        return HttpResponseRedirect(request.path)
    context = {"form": form, "guest_days": settings.GUEST_DAYS, "has_data": player is not None}
    return render(request, "accounts/settings.html", context)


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
