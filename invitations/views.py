"""Where an invitation's link leads. Only making an account spends a use."""

from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import held_links
from accounts.access import sign_up
from accounts.models import User
from core.addresses import client_address
from core.ratelimits import allow
from core.refusals import Refusal
from invitations import services
from invitations.joining import join_and_say_so
from invitations.models import Invitation, Use

VISITS_A_MINUTE = 1000  # A whole school may scan one code, from one address.
STATUSES = {
    "closed": HTTPStatus.FORBIDDEN,
    "not_found": HTTPStatus.NOT_FOUND,
    "too_fast": HTTPStatus.TOO_MANY_REQUESTS,
}


def _count(request: HttpRequest) -> None:
    if not allow("invitations", client_address(request), limit=VISITS_A_MINUTE, seconds=60):
        raise Refusal("too_fast", "Too many visits from your network. Wait a minute, then reload.")


def _refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    status = STATUSES.get(refusal.code, HTTPStatus.GONE)
    return render(request, "invitations/refused.html", {"reason": refusal.message}, status=status)


@login_not_required
@require_safe
@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    try:
        _count(request)
        if isinstance(request.user, User):
            return _for_a_member(request, request.user, token)
        return _for_a_newcomer(request, token)
    except Refusal as refusal:
        return _refused(request, refusal)


def _for_a_newcomer(request: HttpRequest, token: str) -> HttpResponse:
    if settings.SIGN_UP == "closed":
        raise Refusal("closed", sign_up.CLOSED)
    context = {"invitation": services.live_invitation(token), "by_provider": settings.OIDC_ONLY}
    response = render(request, "invitations/newcomer.html", context)
    sign_up.hold_invitation(response, token)
    return held_links.hold(request, response)


def _for_a_member(request: HttpRequest, user: User, token: str) -> HttpResponse:
    if (found := services.find(token)) and (place := _where_it_took(user, found)):
        return redirect(place)
    context = {"invitation": services.live_invitation(token), "token": token}
    return held_links.hold(request, render(request, "invitations/member.html", context))


def _where_it_took(user: User, found: Invitation) -> str | None:
    """Sign-up returns to the link, which by then may be used up."""
    if found.group and found.group.memberships.filter(player__user=user).exists():
        return found.group.get_absolute_url()
    return reverse("play") if Use.objects.filter(invitation=found, user=user).exists() else None


@require_POST
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Put somebody who has an account already into the invitation's group."""
    back = reverse("invitations:invitation", args=[token])
    if not request.user.is_authenticated:
        return redirect(back)  # That page offers the sign-in.
    try:
        _count(request)
        group = services.live_invitation(token).group
    except Refusal as refusal:
        return _refused(request, refusal)
    joined = group and join_and_say_so(request, group, request.user)
    return redirect(group if group and joined else back)
