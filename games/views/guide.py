"""The guide, and the referee of its lessons."""

import re

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.engine import LEVELS, Game, Status
from games.lessons import LESSONS, Attempt, Move
from games.live import messages

MOST_MOVES = 200
_MOVE = re.compile(r"hint|(open|chord|beacon|question|none)\.([0-9])\.([0-9])")
LOST = "That was a mine. Start again and take another look."


def read_moves(text: str) -> list[Move]:
    """Read `open.3.2,hint,beacon.1.1`."""
    words = text.split(",", MOST_MOVES) if text else []
    if len(words) > MOST_MOVES:
        raise ValueError(f"A lesson takes at most {MOST_MOVES} moves. Start it again.")
    moves = []
    for word in words:
        if not (match := _MOVE.fullmatch(word)):
            raise ValueError(f"{word[:40]!r} is not a move.")
        moves.append(Move(match[1], int(match[2]), int(match[3])) if match[1] else Move("hint"))
    return moves


def _text(attempt: Attempt) -> str:
    if attempt.has_failed:
        return LOST
    if step := attempt.step:
        game = attempt.game
        return step.text.format(left=game.board.mine_count - len(game.beacons))
    return attempt.lesson.moral


def ending(game: Game) -> dict[str, object] | None:
    if game.status is Status.PLAYING:
        return None
    return {
        "status": game.status,
        "mines": sorted(game.board.mines),
        "exploded": sorted(game.exploded),
        "wrong": sorted(game.wrong_beacons),
    }


def lesson_state(attempt: Attempt) -> dict[str, object]:
    game, step = attempt.game, attempt.step
    end = ending(game)
    return {
        "width": game.board.width,
        "height": game.board.height,
        "mines": game.board.mine_count,
        "view": game.view(),
        "end": end,
        "hint": attempt.hint and messages.hint(attempt.hint),
        "done": step is None and not attempt.has_failed,
        "text": _text(attempt),
        "numbers": step.numbers if step and not end else (),
    }


@require_safe
def guide(request: HttpRequest) -> HttpResponse:
    lessons = [(lesson, lesson_state(Attempt(lesson, []))) for lesson in LESSONS.values()]
    return render(request, "guide/guide.html", {"lessons": lessons, "levels": LEVELS.values()})


@require_safe
def lesson(request: HttpRequest, slug: str) -> JsonResponse:
    """Answer with a lesson's state after all of the `moves`."""
    if slug not in LESSONS:
        raise Http404
    try:
        attempt = Attempt(LESSONS[slug], read_moves(request.GET.get("moves", "")))
    except ValueError as error:
        return JsonResponse({"error": str(error)}, status=400)
    return JsonResponse(lesson_state(attempt))
