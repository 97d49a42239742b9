"""Boards that the player could have seen before. They earn nothing."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from django.urls import reverse

from accounts.visitors import Visitor, find_player
from core.broadcast import Message
from core.offload import pools
from core.offload.fair_queue import caller
from core.ratelimits import allow
from core.refusals import Refusal, integer_field, uuid_field
from games import days
from games.engine import LEVELS, Board
from games.engine.log import Entry, Kind, Playthrough
from games.models import Game
from games.modes import Deal, Mode, Reward, register
from games.modes.daily import deal_daily
from games.visibility import Sight, sight, why_hidden

# Each entry is stored again at every start, and a log at its limit would hold a worker for seconds.
LONGEST_HEAD_START = 3_000
LONG_HEAD_START = 500
LONG_HEAD_STARTS_A_MINUTE = 20


def _moves_that_counted(board: Board, entries: Sequence[Entry]) -> Iterator[Entry]:
    """Strip a log down to what changed the field, with each hint as a plain open."""
    play = Playthrough(board)
    for entry in entries:
        changed = play.apply(entry)
        if changed and entry.kind is Kind.HINT:
            yield Entry(Kind.CLEAR, entry.x, entry.y)
            yield Entry(Kind.OPEN, entry.x, entry.y)
        elif changed:
            yield Entry(entry.kind, entry.x, entry.y)


def first_click(board: Board, entries: Sequence[Entry]) -> list[Entry]:
    """Return the first entry that opened a cell, if there is one, as a log of its own."""
    opens = (move for move in _moves_that_counted(board, entries) if move.kind is Kind.OPEN)
    return list(islice(opens, 1))


def _deal_again(visitor: Visitor, options: Message) -> Deal:
    player = find_player(visitor)
    source = Game.objects.filter(pk=uuid_field(options, "source")).first()
    if source is None:
        raise Refusal("not_found", "There is no such game to play again.")
    if sight(player, source) < Sight.EVERYTHING:
        raise Refusal("forbidden", why_hidden(player, source))
    if source.daily and source.daily.date == days.today() and "upto" not in options:
        return deal_daily(player, source.daily.date, LEVELS[source.level])
    entries = source.entries()
    upto = integer_field({"upto": 1, **options}, "upto", 1, max(1, len(entries) - 1))
    if LONG_HEAD_START < upto <= LONGEST_HEAD_START:
        _count_long_head_start()
    return deal_from(source, entries[:upto])


def _count_long_head_start() -> None:
    address = caller.get().address
    if not allow("long-head-starts", address, limit=LONG_HEAD_STARTS_A_MINUTE, seconds=60):
        raise Refusal(
            "not_allowed",
            f"The limit is {LONG_HEAD_STARTS_A_MINUTE} tries a minute from later than move "
            f"{LONG_HEAD_START}.",
        )


def deal_from(source: Game, played: Sequence[Entry]) -> Deal:
    """Deal a game's mines again, with the first entries of its log already played.

    An imported game can begin with beacons. Up to its first open, it is dealt that open alone.
    """
    if len(played) > LONGEST_HEAD_START:
        raise Refusal(
            "not_allowed",
            f"A game can be tried from any of its first {LONGEST_HEAD_START:,} moves.",
        )
    if not first_click(source.board, played):
        played = first_click(source.board, source.entries())
    return Deal(
        mode=source.rules.tried_as,
        slot=Practice.key,
        board=source.board,
        opening=list(_moves_that_counted(source.board, played)),
        level=source.level,
        style=source.style,
        practice=True,
        daily=source.daily,
    )


DEALERS: dict[str, Callable[[Visitor, Message], Deal]] = {"source": _deal_again}
"""By the option that names the board. The apps above this one add theirs."""


@register
class Practice(Mode):
    key = "practice"
    label = "Practice"
    rewards = Reward.NOTHING

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        dealer = next((DEALERS[name] for name in DEALERS if name in options), _deal_again)
        return await pools.admission.run(dealer, visitor, options)

    def name_unfinished(self, game: Game) -> str:
        return "an unfinished practice game"

    def page_url(self, game: Game) -> str:
        return reverse("practice-game", args=[game.pk])


@register
class OfflineTry(Practice):
    """A try of an offline game shows its mines and moves, so it is as private as they are."""

    key = "offline-try"
    label = "Offline try"
    private = True
    tried_as = key
