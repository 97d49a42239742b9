"""Games that a browser refereed. They arrive whole, through `games.offline`."""

from accounts.visitors import Visitor
from core.broadcast import Message
from core.refusals import Refusal
from games.models import Game
from games.modes import Deal, Mode, Reward, register
from games.modes.practice import OfflineTry


@register
class Offline(Mode):
    key = "offline"
    label = "Offline"
    rewards = Reward.NOTHING
    private = True
    tried_as = OfflineTry.key

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        raise Refusal("forbidden", "An offline game is dealt by the browser, and uploaded.")

    def title(self, game: Game) -> str:
        return f"{game.get_level_display()} offline practice"
