"""Whole boards that need a lesson's step. They are practice, and earn nothing."""

from django.urls import reverse

from accounts.visitors import Visitor
from core.broadcast import Message
from core.offload import pools
from core.offload.fair_queue import caller
from core.ratelimits import allow
from core.refusals import Refusal, choice_field
from games.dealing import cell_field
from games.engine import Technique
from games.models import CUSTOM, Game, Style
from games.modes import Deal, first_open, register
from games.modes.practice import Practice
from learn.engine.needing import RECIPES, SIDE, board_that_needs

BOARDS_A_MINUTE = 20
BOARDS_A_MINUTE_AT_ONE_ADDRESS = 600

_SLOT_PREFIX = "lesson-"


def slot_of(technique: Technique) -> str:
    """Each lesson has a slot of its own, which also records the lesson of a finished game."""
    return f"{_SLOT_PREFIX}{technique}"


def technique_of(game: Game) -> Technique:
    return Technique(game.slot.removeprefix(_SLOT_PREFIX))


def _count_board(visitor: Visitor) -> None:
    for name, key, limit, whose in (
        ("lesson-boards", visitor.key, BOARDS_A_MINUTE, ""),
        ("lesson-boards-at", caller.get().address, BOARDS_A_MINUTE_AT_ONE_ADDRESS, " on a network"),
    ):
        if not allow(name, key, limit=limit, seconds=60):
            raise Refusal(
                "not_allowed", f"The limit is {limit} such boards a minute{whose}. Try again soon."
            )


@register
class LessonBoard(Practice):
    key = "lesson"
    label = "Lesson board"
    result_template = "learn/practice/_result.html"

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        technique = Technique(choice_field(options, "technique", RECIPES))
        first = cell_field(options, SIDE, SIDE)
        await pools.admission.run(_count_board, visitor)
        return Deal(
            mode=self.key,
            slot=slot_of(technique),
            board=await pools.reviews.run(board_that_needs, technique, first),
            opening=first_open(first),
            level=CUSTOM,
            style=Style.NO_GUESS,
            practice=True,
        )

    def title(self, game: Game) -> str:
        return f"{technique_of(game).label} practice"

    def page_url(self, game: Game) -> str:
        return reverse("learn:board", args=[technique_of(game)])
