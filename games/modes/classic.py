"""A fresh board of any level, size and style."""

from accounts.visitors import Visitor
from core.broadcast import Message
from core.refusals import Refusal, choice_field, integer_field, text_field
from games.dealing import cell_field, lay_mines
from games.engine import Level, check_size, parse_level
from games.engine.levels import GREATEST_SIDE, LEAST_SIDE
from games.models import CUSTOM, Game, Style
from games.modes import Deal, Mode, Reward, first_open, register


def level_field(options: Message) -> Level:
    try:
        return parse_level(text_field(options, "level"))
    except ValueError as error:
        raise Refusal("malformed", str(error)) from None


def _size(options: Message) -> tuple[str, int, int, int]:
    if text_field(options, "level").strip().lower() != CUSTOM:
        level = level_field(options)
        return level.key, level.width, level.height, level.mines
    width = integer_field(options, "width", LEAST_SIDE, GREATEST_SIDE)
    height = integer_field(options, "height", LEAST_SIDE, GREATEST_SIDE)
    mines = integer_field(options, "mines", 1, GREATEST_SIDE**2)
    try:
        check_size(width, height, mines)
    except ValueError as error:
        raise Refusal("out_of_range", str(error)) from None
    return CUSTOM, width, height, mines


@register
class Classic(Mode):
    key = "classic"
    label = "Free play"
    rewards = Reward.TOTALS | Reward.BEST_TIMES

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        level, width, height, mines = _size(options)
        style = choice_field({"style": Style.CLASSIC, **options}, "style", Style.values)
        first = cell_field(options, width, height)
        return Deal(
            mode=self.key,
            slot=self.key,
            board=await lay_mines(width, height, mines, style=style, first=first),
            opening=first_open(first),
            level=level,
            style=style,
        )

    def title(self, game: Game) -> str:
        return f"{game.get_level_display()} {'practice' if game.practice else game.style}"
