"""The Expedition's stair, and the table of one platform."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.visitors import player_of
from games.selectors import running_game
from games.views.access import practice_in_address
from stats.expedition.platforms import Step, stair_of, stars_on
from stats.modes import Expedition
from stats.query_params import one_of
from stats.view_helpers import options_of, page

PRACTICE = "Practice: it unlocks nothing and earns no star."


def _verb(upcoming: Step, cleared: int) -> str:
    if upcoming.best:
        return "Replay"
    return "Climb to" if cleared else "Start at"


@page
def expedition(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    stair, running = stair_of(player), running_game(player, Expedition.key)
    asked = one_of(options_of(request), "platform", [str(step.number) for step in stair])
    open_steps = [step for step in stair if not step.locked]
    # The highest platform that is open; from the summit, the first that still has a star to give.
    wanting = [step for step in open_steps[::-1] if not step.best]
    wanting += [step for step in open_steps if step.best and not step.best.star]
    upcoming = (wanting or stair[-1:])[0]
    if running and running.platform:
        upcoming = stair[running.platform - 1]
    cleared = sum(step.best is not None for step in stair)
    context = {
        "stair": stair,
        "stars": stars_on(stair),
        "cleared": cleared,
        "upcoming": upcoming,
    }
    step = stair[int(asked) - 1] if asked else None
    if step is None or step.locked:
        context |= {"locked": step, "verb": "Resume" if running else _verb(upcoming, cleared)}
        return render(request, "stats/expedition/expedition.html", context)
    here = running if running and running.platform == step.number else None
    game = practice_in_address(request) or here
    config = {
        "width": step.width,
        "height": step.height,
        "mines": step.mines,
        "start": {"mode": Expedition.key, "platform": step.number},
        "game": game and str(game.pk),
        "practice": PRACTICE,
    }
    context |= {"step": step, "config": config, "other_game": None if game else running}
    return render(request, "stats/expedition/platform.html", context)
