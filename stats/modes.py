"""The Expedition, as a mode of the one play path."""

from django.db.models import Max
from django.urls import reverse

from accounts.models import Player
from accounts.visitors import Visitor, find_player
from core.broadcast import Message
from core.offload import pools
from core.refusals import Refusal, integer_field
from games.dealing import cell_field, lay_mines
from games.engine import PLATFORMS
from games.models import CUSTOM, Game, Style
from games.modes import Deal, Mode, Reward, first_open, register
from stats.expedition.platforms import SUMMIT


def _check_unlocked(player: Player | None, number: int) -> None:
    highest = player.platforms.aggregate(top=Max("number"))["top"] if player else None
    if number > (reach := (highest or 0) + 1):
        raise Refusal("forbidden", f"Platform {number} is locked. Win platform {reach} first.")


def _check_unlocked_for(visitor: Visitor, number: int) -> None:
    _check_unlocked(find_player(visitor), number)


@register
class Expedition(Mode):
    key = "expedition"
    label = "Expedition"
    rewards = Reward.STARS

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        number = integer_field(options, "platform", 1, SUMMIT)
        width, height, mines = PLATFORMS[number - 1]
        first = cell_field(options, width, height)
        # Also asked here, so that a locked platform costs no board and makes no guest.
        await pools.admission.run(_check_unlocked_for, visitor, number)
        return Deal(
            mode=self.key,
            slot=self.key,
            board=await lay_mines(width, height, mines, style=Style.NO_GUESS, first=first),
            opening=first_open(first),
            level=CUSTOM,
            style=Style.NO_GUESS,
            platform=number,
        )

    def admit(self, game: Game) -> None:
        _check_unlocked(game.player, game.platform or 1)

    def title(self, game: Game) -> str:
        return f"{self.label}, platform {game.platform}"

    def name_unfinished(self, game: Game) -> str:
        return f"an unfinished game on platform {game.platform}"

    def page_url(self, game: Game) -> str:
        return reverse("stats:expedition", query={"platform": game.platform or 1})
