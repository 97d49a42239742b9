"""What the pages share."""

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


def tournament_for(request: HttpRequest, code: str) -> Tournament:
    """Return the tournament if the visitor may see it, or raise a `Refusal`."""
    return find_tournament(code, viewer=account_of(request), address=client_address(request))


def form_page(view: View) -> View:
    """Serve a page that also takes its own form."""
    return require_http_methods(["GET", "HEAD", "POST"])(never_cache(explains_refusals(view)))


def limit_pages(request: HttpRequest) -> None:
    """For the pages that read every entrant. A class arrives as guests, at one address."""
    limit = PAGES_A_MINUTE if request.user.pk else GUESTS_PAGES_A_MINUTE
    who = request.user.pk or client_address(request)
    if not allow("tournament-pages", who, limit=limit, seconds=60):
        raise Refusal("too_fast", f"Too many pages: the limit is {limit} a minute.")
