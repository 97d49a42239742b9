"""The two formats, as modes of the one play path."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.access.sign_up import way_in
from accounts.models import Player
from accounts.visitors import Visitor
from core.broadcast import Message
from core.offload import pools
from core.private_apis.django_queries import compiled_once
from core.refusals import Refusal, integer_field, text_field
from games.dealing import cell_field, centre
from games.engine import Cell, Level
from games.models import Game, Outcome, Style
from games.modes import Deal, Mode, Reward, first_open, register
from games.modes.classic import level_field
from tournaments import boards
from tournaments.access import check_may_see
from tournaments.models import CODES, Attempt, Audience, Entrant, Format, State, Tournament

REMOVED = "The organiser has removed you from this tournament."
WHY_NOT_NOW = {
    State.UPCOMING: "This tournament has not started yet.",
    State.CLOSING: "This tournament has ended.",
    State.FINISHED: "This tournament has ended.",
    State.CANCELLED: "This tournament was cancelled.",
    State.VOID: "A moderator has voided this tournament.",
}
_SLOT = "tournament:"


def slot_of(tournament_id: int) -> str:
    return f"{_SLOT}{tournament_id}"


def tournament_of(game: Game) -> Tournament | None:
    entrant = entrant_for(game)
    return entrant.tournament if entrant else None


@compiled_once
def _entered_by_code(code: str, user_id: int) -> QuerySet[Entrant]:
    entered = Entrant.objects.filter(tournament__code=code, player__user=user_id)
    return entered.select_related("tournament").defer("parts")


@compiled_once
def _entered(tournament_id: int, player_id: int) -> QuerySet[Entrant]:
    entered = Entrant.objects.filter(tournament=tournament_id, player=player_id)
    return entered.select_related("tournament")


@compiled_once
def _attempts(entrant_id: int) -> QuerySet[Attempt, tuple[UUID, str]]:
    return Attempt.objects.filter(entrant=entrant_id).values_list("game", "game__status")


def tournament_id_of(game: Game) -> int | None:
    return int(game.slot.removeprefix(_SLOT)) if game.slot.startswith(_SLOT) else None


def entrant_for(game: Game) -> Entrant | None:
    """Return a tournament game's entrant, with the tournament, even before the game is saved."""
    if (tournament_id := tournament_id_of(game)) is None or game.player_id is None:
        return None
    return next(iter(_entered(tournament_id, game.player_id)), None)


def _playing(entrant: Entrant | None, mode: str, at: datetime) -> Entrant:
    """Return the entrant if they may start a game of this mode now, and refuse otherwise."""
    # An unknown code gets the same answer, so this is no way to try codes.
    if entrant is None:
        raise Refusal("forbidden", "Join the tournament to play in it.")
    if entrant.removed:
        raise Refusal("forbidden", REMOVED)
    tournament = entrant.tournament
    if reason := WHY_NOT_NOW.get(tournament.state_at(at)):
        raise Refusal("not_allowed", reason)
    if tournament.format != mode:
        raise Refusal("not_allowed", f"This tournament's mode is {tournament.format}.")
    return entrant


def _running_tournament(visitor: Visitor, options: Message, mode: str) -> Tournament:
    code = CODES.read(text_field(options, "tournament"))
    if visitor.user_id is None:
        raise Refusal("forbidden", f"A tournament needs an account. {way_in()} to enter.")
    found = next(iter(_entered_by_code(code, visitor.user_id)), None)
    entrant = _playing(found, mode, timezone.now())
    if entrant.tournament.audience == Audience.GROUP:
        check_may_see(entrant.player, entrant.tournament)
    return entrant.tournament


class _InTournament(Mode):
    rewards = Reward.OWN_RANKING
    hints = 0
    times_stops = True
    result_template = "tournaments/page/_result.html"

    def admit(self, game: Game) -> None:
        entrant = _playing(entrant_for(game), self.key, game.started_at)
        # Its foreign key is checked at the commit, when the game has been saved.
        Attempt.objects.create(game_id=game.pk, entrant=entrant, number=self.number(game, entrant))

    def number(self, game: Game, entrant: Entrant) -> int | None:
        """Return which of the tournament's boards a new game is, or refuse the game."""
        return None

    def could_rank(self, game: Game) -> bool:
        return True

    def is_ranked(self, game: Game) -> bool:
        entrant = entrant_for(game)
        return bool(entrant and game.ended_at and game.ended_at <= entrant.tournament.ends_at)

    def title(self, game: Game) -> str:
        """It leaves out the tournament's name, which may be private."""
        return f"{game.get_level_display()} tournament"

    def name_unfinished(self, game: Game) -> str:
        return f"an unfinished {game.get_level_display()} game in this tournament"

    def page_url(self, game: Game) -> str | None:
        tournament = tournament_of(game)
        return tournament.get_absolute_url() if tournament else None


@register
class BestTimes(_InTournament):
    key = Format.BEST_TIMES.value
    label = "Best times tournament"

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        level = level_field(options)
        first = cell_field(options, level.width, level.height)
        tournament = await pools.admission.run(_running_tournament, visitor, options, self.key)
        if level not in tournament.counts:
            raise Refusal("not_allowed", f"This tournament counts no {level.name} wins.")
        return await deal_best_times(tournament, level, first)


async def deal_best_times(tournament: Tournament, level: Level, first: Cell) -> Deal:
    return Deal(
        mode=BestTimes.key,
        slot=slot_of(tournament.pk),
        board=await boards.fresh_board(level, style=tournament.style, first=first),
        opening=first_open(first),
        level=level.key,
        style=tournament.style,
    )


def deal_same_board(tournament: Tournament, number: int) -> Deal:
    level, within_level = tournament.board_order[number - 1]
    return Deal(
        mode=SameBoards.key,
        slot=slot_of(tournament.pk),
        board=boards.same_board(tournament, level, within_level),
        opening=first_open(centre(level.width, level.height)),
        level=level.key,
        style=Style.NO_GUESS,
    )


def _deal_same_board(visitor: Visitor, options: Message) -> Deal:
    tournament = _running_tournament(visitor, options, SameBoards.key)
    return deal_same_board(tournament, integer_field(options, "board", 1, tournament.most_wins))


@register
class SameBoards(_InTournament):
    """A start names its board, so a second click or a stale tab cannot spend the next one."""

    key = Format.SAME_BOARDS.value
    label = "Same boards tournament"
    one_attempt = True
    places_losses = True
    listed_to_watch = False
    secret_until = "its tournament has closed"
    exports_secret_log = False

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        return await pools.admission.run(_deal_same_board, visitor, options)

    def number(self, game: Game, entrant: Entrant) -> int:
        attempts = _attempts(entrant.pk)
        for game_id, status in attempts:
            if status == Outcome.PLAYING:
                message = "You are already playing a board of this tournament."
                raise Refusal("already_running", message, running=str(game_id))
        tournament, number = entrant.tournament, len(attempts) + 1
        if number > tournament.most_wins:
            raise Refusal("not_allowed", "You have played every board of this tournament.")
        if game.board != boards.laid_board(tournament, *tournament.board_order[number - 1]):
            message = f"Each board is played once, in order. Your next is board {number}."
            raise Refusal("not_allowed", message)
        return number

    def may_watch(self, game: Game, viewer: Player | None) -> bool:
        return not self.keeps_secret(game)

    def keeps_secret(self, game: Game) -> bool:
        entrant = entrant_for(game)
        return entrant is not None and entrant.tournament.closed_at is None

    def may_be_secret(self, player: Player) -> Q:
        unclosed = Attempt.objects.filter(
            entrant__player=player, entrant__tournament__closed_at=None
        )
        return Q(mode=self.key, pk__in=unclosed.values("game"))

    def no_longer_hidden(self, games: Sequence[Game]) -> set[UUID]:
        closed = Attempt.objects.filter(
            game__in=games, entrant__tournament__closed_at__isnull=False
        )
        return set(closed.values_list("game", flat=True))
