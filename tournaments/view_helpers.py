"""What the pages share."""

from django.contrib import messages
from django.http import HttpRequest
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from core.addresses import client_address
from core.ratelimits import allow
from core.refusals import Refusal
from stats.view_helpers import View, account_of, explains_refusals
from tournaments.access import find_tournament
from tournaments.models import Tournament

PAGES_A_MINUTE = 120
GUESTS_PAGES_A_MINUTE = 600
GROUP_SIGN_IN = (
    "That tournament is for the members of a group. If you are one, sign in. If not, ask the "
    "group's owner for its invitation link: an account alone does not let you in."
)


def tournament_for(request: HttpRequest, code: str) -> Tournament:
    """Return the tournament if the visitor may see it, or raise a `Refusal`."""
    try:
        return find_tournament(code, viewer=account_of(request), address=client_address(request))
    except Refusal as refusal:
        # A guest is sent on to sign in, where a new account would not help them.
        is_page = "text/html" in request.headers.get("Accept", "")
        if refusal.code == "forbidden" and is_page and not request.user.is_authenticated:
            messages.info(request, GROUP_SIGN_IN)
        raise


def form_page(view: View) -> View:
    """Serve a page that also takes its own form."""
    return require_http_methods(["GET", "HEAD", "POST"])(never_cache(explains_refusals(view)))


def limit_pages(request: HttpRequest) -> None:
    """For the pages that read every entrant. A class arrives as guests, at one address."""
    limit = PAGES_A_MINUTE if request.user.pk else GUESTS_PAGES_A_MINUTE
    who = request.user.pk or client_address(request)
    if not allow("tournament-pages", who, limit=limit, seconds=60):
        raise Refusal("too_fast", f"Too many pages: the limit is {limit} a minute.")
