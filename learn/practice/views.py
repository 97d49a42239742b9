"""The table on which a lesson's whole boards are played. Viewing it stores nothing."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.visitors import player_of
from games.engine import Technique
from games.lesson_links import lesson_url
from games.selectors import running_games
from games.views.access import practice_in_address
from learn.engine.needing import RECIPES, SIDE
from learn.modes import LessonBoard, slot_of
from learn.practice.words import NEEDS


@require_safe
@never_cache
def board(request: HttpRequest, technique: str) -> HttpResponse:
    if technique.lower() not in RECIPES:
        raise Http404("That lesson has no whole boards.")
    kind = Technique(technique.lower())
    running = running_games(player_of(request)).filter(slot=slot_of(kind))
    game = practice_in_address(request) or running.first()
    context = {
        "needs": NEEDS[kind],
        "lesson_url": lesson_url(kind),
        "config": {
            "width": SIDE,
            "height": SIDE,
            "mines": RECIPES[kind].mines,
            "start": {"mode": LessonBoard.key, "technique": kind},
            "game": game and game.pk,
        },
    }
    return render(request, "learn/practice/board.html", context)
