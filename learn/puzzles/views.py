"""The puzzles' page, and the reply to what a player does on it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import Player
from accounts.visitors import player_of, visitor_of
from core.addresses import client_address
from core.broadcast import Message
from core.refusals import Refusal, quoted
from games.admission import admit_player
from games.engine import Technique
from learn import solving
from learn.engine.making import KINDS
from learn.models.puzzles import PuzzleAttempt, StockPuzzle
from learn.puzzles import messages, ratings, services
from learn.puzzles.choosing import next_puzzle
from learn.puzzles.patterns import read_pattern
from learn.solving import Action, Ask, Result, Verdict
from stats.view_helpers import options_of, page, tabs

_PATTERNS = {kind: kind.label if kind else "Any" for kind in (None, *KINDS)}
_ACTIONS = {Verdict.NUDGED: Action.NUDGE, Verdict.GIVEN: Action.GIVE_UP}
_UNFINISHED = (Verdict.WRONG, Verdict.NUDGED)


def _pattern(request: HttpRequest) -> Technique | None:
    return read_pattern(options_of(request).get("pattern", "any"))


def _puzzle(code: str) -> StockPuzzle:
    tidy = code.strip().lower()
    if tidy.isalnum() and (found := StockPuzzle.objects.filter(code=tidy).first()):
        return found
    raise Refusal("not_found", f"This site has no puzzle {quoted(code)}. Check the link.")


def _attempt(player: Player | None, puzzle: StockPuzzle) -> PuzzleAttempt | None:
    return player.puzzle_attempts.filter(puzzle=puzzle).first() if player else None


@page
def puzzles(request: HttpRequest) -> HttpResponse:
    """Show the puzzle that the player has just left unfinished, or else their next."""
    pattern, player = _pattern(request), player_of(request)
    solving.check_pace(request)
    last = player and player.puzzle_attempts.select_related("puzzle").order_by("last_at").last()
    if (
        last
        and last.last_verdict in _UNFINISHED
        and messages.is_recent(last.last_at)
        and pattern in (None, last.puzzle.technique)
    ):
        return _show(request, last.puzzle, pattern)
    seed = _seed(request, last.puzzle if last else None)
    puzzle = next_puzzle(player, ratings.rating_of(player), pattern, seed=seed)
    return _show(request, puzzle, pattern)


@page
def puzzle(request: HttpRequest, code: str) -> HttpResponse:
    solving.check_pace(request)
    return _show(request, _puzzle(code), _pattern(request))


@solving.replies
def reply(request: HttpRequest, code: str) -> Message:
    puzzle, pattern, address = _puzzle(code), _pattern(request), client_address(request)
    position = puzzle.position
    ask = solving.read_ask(request, position)
    player = admit_player(visitor_of(request), address)
    result = solving.respond(position, ask)
    moves_puzzle = ask.action is Action.ANSWER and services.may_move_puzzle(
        player=player, puzzle=puzzle, address=address
    )
    attempt = services.record(
        player=player,
        puzzle=puzzle,
        verdict=result.verdict,
        cell=ask.cell,
        moves_puzzle=moves_puzzle,
    )
    return _reply(request, player, puzzle, pattern, attempt, result)


def _seed(request: HttpRequest, after: StockPuzzle | None) -> str:
    return f"{visitor_of(request).key} {after}"


def _reply(
    request: HttpRequest,
    player: Player,
    puzzle: StockPuzzle,
    pattern: Technique | None,
    attempt: PuzzleAttempt,
    result: Result,
) -> Message:
    rating = ratings.rating_of(player)
    message = {**result.message, **messages.outcome(attempt, rating)}
    if result.is_final:
        following = next_puzzle(player, rating, pattern, seed=_seed(request, puzzle))
        met = _attempt(player, following) is not None
        message["next"] = messages.question(following, pattern, met=met)
        # Only now, since a first estimate would tell the proof's size.
        message["note"] += f" This puzzle:\N{NO-BREAK SPACE}{puzzle.points}."
    return message


def _show(request: HttpRequest, puzzle: StockPuzzle, pattern: Technique | None) -> HttpResponse:
    player = player_of(request)
    attempt = _attempt(player, puzzle)
    question = messages.question(puzzle, pattern, met=attempt is not None)
    if player and attempt and messages.is_recent(attempt.last_at):
        action = _ACTIONS.get(Verdict(attempt.last_verdict), Action.ANSWER)
        cell = tuple(attempt.last_cell) if attempt.last_cell else None
        result = solving.respond(puzzle.position, Ask(action, cell))
        question["reply"] = _reply(request, player, puzzle, pattern, attempt, result)
    url = reverse("learn:puzzles")
    context = {
        "question": question,
        "rating": messages.standing(ratings.rating_of(player)),
        "patterns": tabs(_PATTERNS, pattern, lambda kind: messages.with_pattern(url, kind)),
    }
    return render(request, "learn/puzzles/puzzle.html", context)
