"""The course's pages, and the referee of its boards."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.visitors import player_of, visitor_of
from core.broadcast import Message
from core.refusals import Refusal, integer_field
from games.lessons import Attempt
from games.views.guide import lesson_state
from learn import solving
from learn.course import judging
from learn.course.boards import LessonBoard, deal_board, read_board
from learn.course.examples import worked
from learn.course.lessons import LESSONS, Lesson
from learn.course.progress import progress_in, progress_of, record_answer
from learn.models import LessonProgress

MOST_BOARDS = 1_000_000
_SLUGS = list(LESSONS)


@dataclass(frozen=True)
class Row:
    lesson: Lesson
    solved: int
    is_done: bool


def _lesson(slug: str) -> Lesson:
    if slug.lower() not in LESSONS:
        raise Http404
    return LESSONS[slug.lower()]


def _context(lesson: Lesson, progress: LessonProgress) -> dict[str, Any]:
    place = _SLUGS.index(lesson.slug) + 1
    return {
        "lesson": lesson,
        "place": place,
        "lessons": len(_SLUGS),
        "following": LESSONS[_SLUGS[place]] if place < len(_SLUGS) else None,
        "is_done": progress.finished_at is not None,
        "solved": progress.solved % lesson.boards,
    }


@never_cache
@require_safe
def course(request: HttpRequest) -> HttpResponse:
    begun = progress_of(player_of(request))
    rows = []
    for slug, lesson in LESSONS.items():
        progress = begun.get(slug) or LessonProgress()
        rows.append(Row(lesson, progress.solved, progress.finished_at is not None))
    # Somebody who skipped the first lessons goes on from their furthest, and then fills the gaps.
    furthest = max((at for at, row in enumerate(rows) if row.solved), default=0)
    upcoming = next((row for row in rows[furthest:] + rows if not row.is_done), None)
    context = {"rows": rows, "upcoming": upcoming, "done": sum(row.is_done for row in rows)}
    return render(request, "learn/course/course.html", context)


@never_cache
@require_safe
def idea(request: HttpRequest, slug: str) -> HttpResponse:
    lesson = _lesson(slug)
    context = {
        **_context(lesson, progress_in(player_of(request), lesson)),
        "state": lesson.in_guide and lesson_state(Attempt(lesson.in_guide, [])),
        "examples": [(example.title, worked(example)) for example in lesson.examples],
    }
    return render(request, "learn/course/idea.html", context)


@never_cache
@require_safe
def boards(request: HttpRequest, slug: str) -> HttpResponse:
    lesson = _lesson(slug)
    progress = progress_in(player_of(request), lesson)
    try:
        board = deal_board(request, lesson, number=progress.next_board, solved=progress.solved)
    except Refusal:
        return render(request, "429.html", status=429)
    context = {
        **_context(lesson, progress),
        "question": _question(board, progress.solved, missed=progress.missed_board == board.number),
        "in_moves": judging.is_played_in_moves(board.kind),
    }
    return render(request, "learn/course/boards.html", context)


@never_cache
@require_safe
def done(request: HttpRequest, slug: str) -> HttpResponse:
    lesson = _lesson(slug)
    context = _context(lesson, progress_in(player_of(request), lesson))
    if not context["is_done"]:
        return redirect("learn:lesson", lesson.slug)
    return render(request, "learn/course/done.html", context)


@solving.replies
def deal(request: HttpRequest, slug: str) -> Message:
    """Deal a board ahead of its turn, so that it is there when the one before is over."""
    lesson = _lesson(slug)
    fields = solving.posted(request)
    number, solved = (integer_field(fields, name, 0, MOST_BOARDS) for name in ("number", "solved"))
    return _question(deal_board(request, lesson, number=number, solved=solved), solved)


@solving.replies
def reply(request: HttpRequest, slug: str) -> Message:
    lesson = _lesson(slug)
    board = read_board(lesson, request.GET.get("board", "").strip())
    outcome = judging.judge(request, board)
    if not (outcome.missed or outcome.over):
        return outcome.message
    progress = record_answer(
        visitor=visitor_of(request),
        lesson=lesson,
        board=board.number,
        missed=outcome.missed,
        over=outcome.over,
    )
    upcoming = {"number": max(progress.next_board, board.number + 1), "solved": progress.solved}
    message = {**outcome.message, "solved": progress.solved % lesson.boards, "upcoming": upcoming}
    if not outcome.over:
        return message
    if outcome.missed or progress.missed_board == board.number:
        note = "" if outcome.missed else "Only a first try counts, so here comes another."
        message.update(note=note, nextLabel="Another board")
    elif progress.solved and not message["solved"]:
        finish = reverse("learn:lesson-done", args=[lesson.slug])
        message.update(solved=lesson.boards, upcoming=None, nextLabel="Finish the lesson")
        return {**message, "nextUrl": finish}
    following = reverse("learn:lesson-boards", args=[lesson.slug])
    return {"nextLabel": "Next board", **message, "nextUrl": following}


def _question(board: LessonBoard, solved: int, *, missed: bool = False) -> Message:
    lesson = board.lesson
    url = reverse("learn:lesson-reply", args=[lesson.slug], query={"board": board.signed()})
    upcoming = {"number": board.number + 1, "solved": solved + (not missed)}
    is_last = not missed and (solved + 1) % lesson.boards == 0
    question = solving.question(board.puzzle, url=url, upcoming=None if is_last else upcoming)
    if board.par:
        question.update(par=board.par, shownMines=sorted(board.puzzle.board.mines))
    return question
