"""The settings page, for guests and accounts alike."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from accounts.forms import bound
from accounts.preferences import Preferences, preferences_of
from accounts.preferences.forms import PreferencesForm
from accounts.redirects import return_path
from accounts.services import save_preferences
from accounts.visitors import player_of, visitor_of
from core.addresses import client_address
from core.ratelimits import allow

NEW_GUESTS_AN_HOUR = 300  # From one address, by saving settings.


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
