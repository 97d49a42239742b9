"""The server's side of the solving screen, which any page can use with two views of its own.

The page's template extends `learn/base.html`, includes `learn/_solving_head.html` in `learn_head`,
and includes `learn/_solving.html` with a `question`::

    def page(request):
        question = solving.question(puzzle, url=reverse("reply", ...))
        return render(request, "page.html", {"question": question})

    @solving.replies
    def reply(request):
        ask = solving.read_ask(request, puzzle)  # An answer, a nudge, or giving up.
        result = solving.respond(puzzle, ask)    # Uses a pool: call it outside a transaction.
        ...                                      # Record `result.verdict`, and only then reply.
        return {**result.message, "note": "It returns tomorrow.", "next": another_question}

A question may also have `note`, a sentence under the task; `address`, which becomes the page's;
and `reply`, a reply to show at once, as after a reload. A reply may also have `note`, and for the
Next button either `next`, a question that is shown with no request, or `nextUrl`, a page to go to.
`nextLabel` renames that button, and `odds` are written on the cells. The screen fires
`solving:question` and `solving:reply`, which bubble with those objects as `detail`, so a page can
add fields of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.models import Player
from accounts.services import lock_player
from accounts.visitors import visitor_of
from core.addresses import client_address
from core.broadcast import Message
from core.offload import pools
from core.ratelimits import allow
from core.refusals import Refusal, choice_field, integer_field
from core.text import is_id
from games.engine import Cell, Proof
from games.live.messages import deduction
from learn.engine.judging import judge
from learn.engine.position import Puzzle
from stats.query_params import tidied
from stats.view_helpers import STATUSES

ASKS_A_MINUTE = 120
ASKS_A_MINUTE_FOR_AN_ADDRESS = 6_000
_STATUSES = STATUSES | {"not_allowed": 403}


class Action(StrEnum):
    ANSWER = "answer"
    NUDGE = "nudge"
    GIVE_UP = "give-up"


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    NUDGED = "nudged"
    GIVEN = "given"


@dataclass(frozen=True)
class Ask:
    """What the player did. Only an answer has a cell."""

    action: Action
    cell: Cell | None = None


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    message: Message

    @property
    def is_final(self) -> bool:
        """Whether the proof has been shown."""
        return self.verdict in (Verdict.RIGHT, Verdict.GIVEN)


def question(puzzle: Puzzle, *, url: str, **extras: object) -> Message:
    """Return all that a browser may know before it answers. `url` takes the answer."""
    board = puzzle.board
    return {
        "width": board.width,
        "height": board.height,
        "mines": board.mine_count,
        "view": puzzle.view,
        "url": url,
        **extras,
    }


def check_pace(request: HttpRequest) -> None:
    """Count a request that may need the solver, and raise `Refusal` past the limits."""
    address = client_address(request)
    if not (
        allow("solving", visitor_of(request).key, limit=ASKS_A_MINUTE, seconds=60)
        and allow("solving-address", address, limit=ASKS_A_MINUTE_FOR_AN_ADDRESS, seconds=60)
    ):
        raise Refusal("too_fast", "That is too many puzzles at once. Try again in a minute.")


def replies(view: Callable[..., Message]) -> Callable[..., HttpResponse]:
    """Make a view take only POSTs, within the limits, and answer in JSON, a `Refusal` too."""

    @never_cache
    @require_POST
    @wraps(view)
    def answered(request: HttpRequest, **parts: Any) -> HttpResponse:
        try:
            check_pace(request)
            return JsonResponse(view(request, **parts))
        except Refusal as refusal:
            error = {"code": refusal.code, "message": refusal.message}
            return JsonResponse({"error": error}, status=_STATUSES.get(refusal.code, 400))

    return answered


def posted(request: HttpRequest) -> Message:
    """Give the form's fields, trimmed, and with whole numbers as such."""
    typed = tidied(request.POST.dict())
    return {name: int(text) if is_id(text) else text for name, text in typed.items()}


def read_ask(request: HttpRequest, puzzle: Puzzle) -> Ask:
    """Read the form's `action`, and an answer's `x` and `y`, or raise `Refusal`."""
    fields = posted(request)
    action = Action(choice_field(fields, "action", list(Action)))
    if action is not Action.ANSWER:
        return Ask(action)
    x = integer_field(fields, "x", 0, puzzle.board.width - 1)
    y = integer_field(fields, "y", 0, puzzle.board.height - 1)
    if puzzle.view.splitlines()[y][x] != "#":
        raise Refusal("not_closed", "That cell is open or marked already. Choose a closed one.")
    return Ask(action, (x, y))


def respond(puzzle: Puzzle, ask: Ask) -> Result:
    """Judge an answer, give a nudge, or give the answer away."""
    found = pools.reviews.run_blocking(judge, puzzle, ask.cell)
    if not isinstance(found, Proof):
        text = "Not safe to open. The mines shown fit every number, and one is on your cell."
        return _result(Verdict.WRONG, text, cell=ask.cell, layout=sorted(found))
    if ask.action is Action.NUDGE:
        return _result(Verdict.NUDGED, _nudge(found), numbers=sorted(found.numbers))
    if ask.action is Action.GIVE_UP:
        return _result(Verdict.GIVEN, "Here is a safe cell.", proof=deduction(found))
    return _result(Verdict.RIGHT, "Right: that cell is safe.", proof=deduction(found))


def lock_answerer(player: Player) -> None:
    """Begin to record an answer: another tab's waits here, as do a merge and a deletion."""
    if not lock_player(player.pk):
        raise Refusal("forbidden", "You have signed in or out meanwhile. Reload the page.")


def _nudge(proof: Proof) -> str:
    if not proof.numbers:
        return "Count the mines that are left."
    lit = "the lit number" if len(proof.numbers) == 1 else "the lit numbers"
    if proof.uses_mine_count:
        return f"Compare {lit} with the count of mines left."
    return f"Look at {lit}. Nothing else is needed."


def _result(verdict: Verdict, text: str, **shown: object) -> Result:
    return Result(verdict, {"verdict": verdict, "text": text, **shown})
