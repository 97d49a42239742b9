from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.visitors import player_of
from core.ratelimits import allow
from core.refusals import Refusal
from games.views.play import DEFAULTS, Choice, read_choice
from stats.tonight.figures import Tonight, tonight_of
from stats.view_helpers import options_of, page

# A page asks once a second at most, and only while it is in sight.
REQUESTS_A_MINUTE = 300


def _choice(request: HttpRequest) -> Choice:
    try:
        return read_choice(DEFAULTS | options_of(request))
    except ValueError as error:
        raise Refusal("malformed", str(error)) from None


@page
def panel(request: HttpRequest) -> HttpResponse:
    choice, player = _choice(request), player_of(request)
    if player and not allow("tonight", player.pk, limit=REQUESTS_A_MINUTE, seconds=60):
        raise Refusal("too_fast", f"Too many requests: the limit is {REQUESTS_A_MINUTE} a minute.")
    context = {"choice": choice, "tonight": tonight_of(player, choice) if player else Tonight()}
    return render(request, "stats/tonight/_panel.html", context)
