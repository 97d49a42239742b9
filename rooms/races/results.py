"""How races end. Everything here but `follow_ruling` runs with the room locked.

A result is written in the transaction that ends its game, and a game ends once. So places, scores
and ratings are applied exactly once, whoever or whatever ends it.
"""

from collections.abc import Callable
from functools import partial

from django.db import transaction
from django.utils import timezone

from core import broadcast
from games import services
from games.engine import Status
from games.engine.log import Entry, Playthrough
from games.engine.packing import unpack_log
from games.models import Game, Move, Standing
from rooms.locks import announce
from rooms.models import Entrant, Finish, Kind, Round
from rooms.races import ratings
from rooms.races.deadlines import LAST_CALL

_FINISHES = {Status.WON: Finish.CLEARED, Status.LOST: Finish.MINE}


def record_racer(race: Round, game: Game) -> None:
    limit_ms = race.limit_ms or 0
    # A deadline is enforced a moment late, or after an outage. Moves in between do not count.
    play = Playthrough(game.board, (entry for entry in game.entries() if entry.at <= limit_ms))
    time_ms = min(game.ranked_ms or 0, limit_ms)
    finish = _FINISHES.get(play.field.status, Finish.TIME if time_ms == limit_ms else Finish.LEFT)
    race.entrants.filter(game=game).update(finish=finish, opened=play.field.opened, time_ms=time_ms)
    if finish == Finish.CLEARED and game.player_id and game.ended_at and race.deadline:
        race.deadline = min(race.deadline, game.ended_at + LAST_CALL[race.level])
        race.save(update_fields=["deadline"])
    conclude_if_done(race)


def abandon_games(running: Round) -> None:
    # In the order in which a countdown locks players, who may sit in another room as well.
    people = running.entrants.filter(bot_pace="").order_by("player")
    for game_id in dict.fromkeys(people.values_list("game", flat=True)):
        if game_id:
            services.abandon(game_id=game_id)
    if running.kind == Kind.RACE:
        conclude_if_done(running)


def conclude_if_done(race: Round) -> None:
    race.entrants.filter(finish="", game=None).update(finish=Finish.LEFT)  # Deleted with a player.
    racing = list(race.entrants.filter(finish=""))
    if not racing:
        _conclude(race)
    elif all(entrant.bot_pace for entrant in racing):
        # Nobody should wait for a bot. The end of its game comes back here.
        play_bot(race, racing[0], until_ms=race.limit_ms or 0)


def _as_raced(entrant: Entrant) -> tuple[int, ...]:
    """Lower is better: the quickest to clear, then the most cells, then not having left."""
    if entrant.finish == Finish.CLEARED:
        return 0, entrant.time_ms or 0
    return 1, -entrant.opened, entrant.finish == Finish.LEFT


def _as_ruled(entrant: Entrant) -> tuple[int, ...]:
    return (2,) if entrant.disqualified else _as_raced(entrant)


def _place(entrants: list[Entrant], merit: Callable[[Entrant], tuple[int, ...]]) -> None:
    merits = [merit(entrant) for entrant in entrants]
    for entrant, own in zip(entrants, merits, strict=True):
        entrant.place = 1 + sum(other < own for other in merits)
        entrant.points = sum(other > own for other in merits)


def _conclude(race: Round) -> None:
    if not Round.objects.filter(pk=race.pk, ended_at=None).update(ended_at=timezone.now()):
        return
    race.entrants.update(bot_plan=None)
    entrants = list(race.entrants.all())
    if race.rated:
        _place(entrants, _as_raced)
        ratings.rate(entrants)
        Entrant.objects.bulk_update(entrants, ["rating", "rating_change", "rating_step"])
    _settle(race, entrants)
    announce(race.room_id)


def _settle(race: Round, entrants: list[Entrant]) -> None:
    """Place a finished race. Its ratings count only while its winner's game does."""
    if race.called_off:
        return
    _place(entrants, _as_ruled)
    Entrant.objects.bulk_update(entrants, ["place", "points"])
    if race.rated:
        best = min(map(_as_raced, entrants))
        winners = [entrant for entrant in entrants if _as_raced(entrant) == best]
        in_doubt = any(winner.standing != Standing.COUNTED for winner in winners)
        ratings.set_annulled(race, entrants, annulled=in_doubt)


def follow_ruling(*, game: Game) -> None:
    """Bring a race into line with the new standing of one of its games.

    The player is locked by now, so the room cannot be. The round's row orders this with the end.
    """
    entered = Entrant.objects.filter(game=game)
    races = Round.objects.filter(pk__in=entered.values("round"), kind=Kind.RACE)
    if race := races.select_for_update(no_key=True).first():
        entered.update(standing=game.standing)
        if race.ended_at:
            _settle(race, list(race.entrants.all()))
        transaction.on_commit(partial(announce, race.room_id), robust=True)


def play_bot(race: Round, bot: Entrant, *, until_ms: int) -> None:
    """Add the planned moves that are due to the bot's log. Their times are the plan's."""
    if bot.game is None or bot.bot_plan is None:
        return
    limit_ms = race.limit_ms or 0
    plan = unpack_log(bot.bot_plan)
    stored = bot.game.moves.count()
    due = [entry for entry in plan[stored - 1 :] if entry.at <= min(until_ms, limit_ms)]
    if stored - 1 + len(due) == len(plan):
        services.finish(game_id=bot.game.pk, number=stored + 1, entries=due)
        return
    _append(bot.game, stored, due)
    if until_ms >= limit_ms:
        services.abandon(game_id=bot.game.pk, ended_at=race.deadline)


def _append(game: Game, stored: int, entries: list[Entry]) -> None:
    if entries:
        Move.objects.bulk_create(
            Move(game=game, number=number, **entry._asdict())
            for number, entry in enumerate(entries, stored + 1)
        )
        reached = {"reached": stored + len(entries)}
        broadcast.publish_on_commit(services.game_topic(game.pk), reached)
