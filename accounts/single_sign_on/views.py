"""Leaving for the provider to sign in, and coming back from it for any purpose."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET

from accounts.models import User
from accounts.redirects import return_path
from accounts.single_sign_on import linking, links, newcomers
from accounts.single_sign_on.identity import Identity
from accounts.single_sign_on.pages import failure, leave_for_provider, way_in
from accounts.single_sign_on.provider import Arrival, Trip
from core.refusals import Refusal


@way_in
def start(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect(return_path(request) or settings.LOGIN_REDIRECT_URL)
    if request.method != "POST":
        return redirect("account_login")
    trip = Trip(purpose="sign in", next=return_path(request))
    return leave_for_provider(request, trip, afresh="afresh" in request.POST)


@way_in
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    arrival = Arrival(request)
    try:
        trip, identity = arrival.identify()
        if trip.purpose == "sign in":
            return _sign_in(request, trip, identity)
        user = request.user
        if not (isinstance(user, User) and user.pk == trip.user_id):
            raise Refusal("state", "You are no longer signed in as the player who began this.")
        finish = linking.finish_link if trip.purpose == "link" else linking.finish_proof
        return finish(request, user, trip, identity)
    except Refusal as refusal:
        return failure(request, refusal, arrival.trip)


def _sign_in(request: HttpRequest, trip: Trip, identity: Identity) -> HttpResponse:
    owner = links.owner_of(identity)
    if request.user.is_authenticated:  # In another tab, meanwhile.
        if owner != request.user:
            raise Refusal("signed_in", f"You are signed in as {request.user}. Sign out first.")
        return redirect(trip.next or settings.LOGIN_REDIRECT_URL)
    if owner is None:
        return newcomers.welcome(request, trip, identity)
    links.note_use(identity)
    return newcomers.sign_in(request, owner, trip)
