"""A player's finished games, as one viewer may see them."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.models import Player
from core.refusals import Refusal, uuid_field
from games import days
from games.models import CUSTOM, DailyBoard, Game, Outcome, Style
from games.modes import MODES, private_modes
from games.modes.practice import Practice
from games.visibility import Sight, perhaps_secret, sights
from replays.figures import Figures, figures_of
from stats.leaderboards.filters import no_flags_of
from stats.profiles.sorting import Sort
from stats.query_params import Options, level_of, one_of, tidied

PAGE_SIZE = 25
OUTCOMES = {"won": "Won", "lost": "Lost", "abandoned": "Unfinished"}


def title_of(game: Game) -> str:
    if game.platform:
        return f"Platform {game.platform}"
    size = f"{game.width} × {game.height}" if game.level == CUSTOM else game.get_level_display()
    return f"{size} {game.style if game.rules.has_best_times else game.rules.label}"


@dataclass(frozen=True)
class Line:
    game: Game
    figures: Figures | None
    """None while the board is a secret from the viewer."""

    @property
    def title(self) -> str:
        return title_of(self.game)

    @property
    def hidden_until(self) -> str | None:
        if self.game.daily_id:
            return "you have played it"
        return self.game.rules.secret_until if self.game.rules.keeps_secret(self.game) else None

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
    """All that the next page must carry, the sort included."""
    sort: Sort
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
    if name == "nf":
        return Q(no_flags=True)
    return Q(**{"status" if name == "outcome" else name: value})


def read_filters(options: Options) -> dict[str, str]:
    return tidied(
        {
            "mode": one_of(options, "mode", mode_labels()),
            "level": level_of(options, "", also=CUSTOM),
            "style": one_of(options, "style", Style.values),
            "outcome": one_of(options, "outcome", OUTCOMES),
            "nf": "1" if no_flags_of(options) else "",
        }
    )


def matching(filters: dict[str, str]) -> Q:
    return Q(*map(_condition, filters.items()))


def read_history(
    player: Player, viewer: Player | None, options: Options, *, size: int = PAGE_SIZE
) -> History:
    """Read a page. It starts after a game, so far pages cost no more than the first."""
    options = tidied(options)
    filters, sort = read_filters(options), Sort.read(options)
    last = uuid_field(options, "before") if "before" in options else None
    known = listed_games(player, viewer).select_related("daily")
    known = known.defer("layout", "packed_log", "daily__layout")
    hidden = _hidden_among(known, player, viewer, also=last) if sort.column.secret else set()
    while True:
        ordered = sort.apply(known, hidden=hidden)
        games = ordered.exclude(status=Outcome.PLAYING).filter(matching(filters))
        if last:
            if (last_game := ordered.filter(pk=last).first()) is None:
                raise Refusal("not_found", "before must be one of this player's games.")
            games = games.filter(sort.following(last_game))
        found = list(games[: size + 1])
        lines = [
            Line(game, figures_of(game) if seen is Sight.EVERYTHING else None)
            for game, seen in sights(viewer, found[:size])
        ]
        # `sight` has the last word: a game may have ended just now, or be secret for a new reason.
        missed = {line.game.pk for line in lines if line.figures is None} - hidden
        if not (missed and sort.column.secret):
            older = found[size - 1].pk if len(found) > size else None
            return History(lines, filters | sort.options, sort, older)
        hidden |= missed


def _hidden_among(
    games: QuerySet[Game], player: Player, viewer: Player | None, *, also: UUID | None
) -> set[UUID]:
    """Ask `sight` about the games of open Dailies, those that a mode may hide, and one more."""
    dailies = DailyBoard.objects.filter(date__gte=days.today() - days.ONE_DAY)
    doubtful = list(games.filter(Q(daily__in=dailies) | perhaps_secret(player) | Q(pk=also)))
    # `sights` is for finished games. Any other has nothing to show yet.
    seen = sights(viewer, [game for game in doubtful if not game.running])
    return {game.pk for game in doubtful} - {game.pk for game, s in seen if s is Sight.EVERYTHING}
