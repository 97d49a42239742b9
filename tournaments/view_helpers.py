"""What the pages share."""

from django.http import HttpRequest

from core.addresses import client_address
from stats.view_helpers import account_of
from tournaments.access import find_tournament
from tournaments.models import Tournament


def tournament_for(request: HttpRequest, code: str) -> Tournament:
    """Return the tournament if the visitor may see it, or raise a `Refusal`."""
    return find_tournament(code, viewer=account_of(request), address=client_address(request))
