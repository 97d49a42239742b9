"""What these views share: the way out to the provider, and the page of a failure."""

from functools import wraps
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.encoding import iri_to_uri
from django.views.decorators.cache import never_cache

from accounts.single_sign_on import provider
from accounts.single_sign_on.passwords import View
from accounts.single_sign_on.provider import Trip
from core.addresses import client_address
from core.ratelimits import allow
from core.refusals import Refusal

TRIPS_IN_FIVE_MINUTES = 600  # From one address, as for sign-ins by password.

_STATUSES = {
    # Not 502, which proxies and the service worker take to mean that this site is down.
    "provider": HTTPStatus.FAILED_DEPENDENCY,
    "state": HTTPStatus.BAD_REQUEST,
    "too_many": HTTPStatus.TOO_MANY_REQUESTS,
}


def way_in(view: View) -> View:
    """Open a page to strangers, on a site that has a provider."""

    @login_not_required
    @never_cache
    @wraps(view)
    def page(request: HttpRequest) -> HttpResponse:
        if not settings.OIDC_ISSUER:
            raise Http404("This site has no single sign-on.")
        response: HttpResponse = view(request)
        return response

    return page


def failure(request: HttpRequest, refusal: Refusal, trip: Trip | None = None) -> HttpResponse:
    context = {"refusal": refusal, "trip": trip}
    status = _STATUSES.get(refusal.code, HTTPStatus.FORBIDDEN)
    return render(request, "accounts/single_sign_on/failed.html", context, status=status)


def leave_for_provider(request: HttpRequest, trip: Trip, *, afresh: bool) -> HttpResponse:
    """Answer with a page that moves on at once.

    A redirect would count as the form's action, which the CSP keeps to this site. Nor could the
    CSP list the provider, which may pass the browser on to hosts of its own choosing.
    """
    try:
        if not allow("sso", client_address(request), limit=TRIPS_IN_FIVE_MINUTES, seconds=300):
            wait = "Too many sign-ins from your network. Wait 5 minutes, then try again."
            raise Refusal("too_many", wait)
        address = iri_to_uri(provider.begin(request, trip, afresh=afresh))
    except Refusal as refusal:
        return failure(request, refusal, trip)
    response = render(request, "accounts/single_sign_on/leaving.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response
