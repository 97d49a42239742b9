"""A player's finished games, as one viewer may see them."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.models import Player
from core.refusals import Refusal, uuid_field
from games.models import CUSTOM, Game, Outcome, Style
from games.modes import MODES, private_modes
from games.modes.practice import Practice
from games.visibility import Sight, sights
from replays.figures import Figures, figures_of
from stats.query_params import Options, level_of, one_of, tidied

PAGE_SIZE = 25
OUTCOMES = {"won": "Won", "lost": "Lost", "abandoned": "Unfinished"}


@dataclass(frozen=True)
class Line:
    game: Game
    figures: Figures | None
    """None while the board is a secret from the viewer."""

    @property
    def title(self) -> str:
        game, mode = self.game, self.game.rules
        if game.platform:
            return f"Platform {game.platform}"
        size = f"{game.width} × {game.height}" if game.level == CUSTOM else game.get_level_display()
        return f"{size} {game.style if mode.has_best_times else mode.label}"

    @property
    def notes(self) -> list[str]:
        applies = {"practice": self.game.practice, "hinted": self.game.hints}
        return [note for note in applies if applies[note]]

    @property
    def outcome(self) -> str:
        return OUTCOMES[self.game.status]


@dataclass(frozen=True)
class History:
    lines: list[Line]
    filters: dict[str, str]
    older: UUID | None
    """What to pass as `before` for the next page, if there is one."""


def mode_labels() -> dict[str, str]:
    """Return the modes that a history can hold, with those that earn nothing last."""
    owned = [mode for mode in MODES.values() if not mode.shared]
    owned.sort(key=lambda mode: (not mode.rewards, mode.rewards.value))
    return {mode.key: mode.label for mode in owned}


def may_see_profile(viewer: Player | None, player: Player) -> bool:
    return not player.is_private or viewer == player


def listed_games(player: Player, viewer: Player | None) -> QuerySet[Game]:
    """Return the player's games that this viewer may know of. Every list starts here."""
    return player.games.exclude(mode__in=[] if viewer == player else private_modes())


def _condition(choice: tuple[str, str]) -> Q:
    name, value = choice
    if choice == ("mode", Practice.key):  # A Daily's retry is practice too.
        return Q(practice=True)
    return Q(**{"status" if name == "outcome" else name: value})


def read_history(
    player: Player, viewer: Player | None, options: Options, *, size: int = PAGE_SIZE
) -> History:
    """Read a page, the newest first. It starts after a game, so old pages cost no more than new."""
    options = tidied(options)
    filters = tidied(
        {
            "mode": one_of(options, "mode", mode_labels()),
            "level": level_of(options, "", also=CUSTOM),
            "style": one_of(options, "style", Style.values),
            "outcome": one_of(options, "outcome", OUTCOMES),
        }
    )
    known = listed_games(player, viewer)
    games = known.exclude(status=Outcome.PLAYING).filter(*map(_condition, filters.items()))
    if "before" in options:
        last = uuid_field(options, "before")
        at = known.filter(pk=last).values_list("started_at", flat=True).first()
        if at is None:
            raise Refusal("not_found", "before must be one of this player's games.")
        games = games.filter(Q(started_at__lt=at) | Q(pk__lt=last), started_at__lte=at)
    light = games.select_related("daily").defer("layout", "daily__layout")
    found = list(light.order_by("-started_at", "-pk")[: size + 1])
    lines = [
        Line(game, figures_of(game) if seen is Sight.EVERYTHING else None)
        for game, seen in sights(viewer, found[:size])
    ]
    return History(lines, filters, found[size - 1].pk if len(found) > size else None)
