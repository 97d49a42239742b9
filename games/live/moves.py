"""What each of a player's messages adds to the log. Each returns whether it added the move."""

from core.broadcast import Message
from core.refusals import Refusal
from games import analysis, engine
from games.dealing import pool_for
from games.engine.log import Entry, Kind, Playthrough
from games.live import messages
from games.live.audience import Follower
from games.live.game import LiveGame


async def move(live: LiveGame, by: Follower, entry: Entry, *, hint: Message | None = None) -> bool:
    """Make a move on the field, resuming the game first if it is stopped."""
    chosen: Entry | None = None

    def choose(play: Playthrough) -> Entry | None:
        nonlocal chosen
        if entry.move_id in play.move_ids:
            chosen = None
        elif play.stopped:
            chosen = Entry(Kind.RESUME, at=entry.at, seat=entry.seat, tab=entry.tab)
        elif hint and not _hint_is_due(live, play, entry):
            chosen = None
        else:
            chosen = entry
        return chosen

    while await live.append(choose, by=by, hint=hint):
        if chosen is entry:
            return True
    return False


def _check_hints_left(live: LiveGame, play: Playthrough) -> None:
    if not live.mode.hints:
        raise Refusal("not_allowed", "This kind of game has no hints.")
    if play.hints >= live.mode.hints:
        raise Refusal("not_allowed", f"You have used all {live.mode.hints} hints of this game.")


def _hint_is_due(live: LiveGame, play: Playthrough, entry: Entry) -> bool:
    _check_hints_left(live, play)
    return not play.field.symbol(entry.x, entry.y).isdigit()


async def take_hint(live: LiveGame, by: Follower, entry: Entry) -> bool:
    """The solver works without the game's lock, so it holds up no partner's move."""
    while True:
        await live.settle()
        play, game = live.play, live.record
        if play.over or entry.move_id in play.move_ids:
            return False
        _check_hints_left(live, play)
        hint = await pool_for(game.width, game.height, game.mines).run(
            engine.choose_hint, game.board, play.field.view()
        )
        x, y = hint.cell
        if await move(live, by, entry._replace(x=x, y=y), hint=messages.hint(hint)):
            return True


async def stop(live: LiveGame, by: Follower, entry: Entry) -> bool:
    if not live.mode.pausable:
        raise Refusal("not_allowed", "This kind of game cannot be paused.")

    def choose(play: Playthrough) -> Entry | None:
        if entry.move_id in play.move_ids or play.stopped is Kind.PAUSE:
            return None
        if entry.kind is Kind.HIDDEN and (play.stopped or play.tab != by.tab):
            return None
        return entry

    return await live.append(choose, by=by)


async def resume(live: LiveGame, by: Follower, entry: Entry) -> bool:
    def choose(play: Playthrough) -> Entry | None:
        if entry.move_id in play.move_ids or not live.mode.pausable:
            return None
        return entry if play.stopped or live.keeper is not by else None

    return await live.append(choose, by=by)


async def resume_after_drop(
    live: LiveGame, by: Follower, entry: Entry, *, in_sight_ms: int
) -> bool:
    """End a stop as much earlier as the field was in sight, unless it is another tab's pause."""

    def choose(play: Playthrough) -> Entry | None:
        is_ours = play.stopped is Kind.AWAY or (play.stopped and play.tab == by.tab)
        if entry.move_id in play.move_ids or not is_ours:
            return None
        return entry._replace(at=max(play.at, entry.at - in_sight_ms))

    return await live.append(choose, by=by)


async def resign(live: LiveGame, by: Follower, entry: Entry) -> bool:
    if live.mode.shared:
        raise Refusal("not_allowed", "One player cannot give up a shared board.")
    return await live.append(lambda play: None if entry.move_id in play.move_ids else entry, by=by)


async def explain(live: LiveGame) -> Message:
    """Say why a lost game was lost."""
    await live.load()
    game = live.record
    if game.status != engine.Status.LOST:
        raise Refusal("not_allowed", "Only a game that ended on a mine has a loss to explain.")
    if not live.released:
        raise Refusal("forbidden", f"The mines are hidden until {live.mode.secret_until}.")
    pool = pool_for(game.width, game.height, game.mines)
    loss = await pool.run(analysis.why_lost, game.board, game.log_bytes)
    return messages.explanation(game, loss)
