"""Stopping the clock of a player who has gone."""

import time

from games.engine.log import Entry, Kind, Playthrough
from games.live.audience import Follower
from games.live.game import LONGEST_LOG, LiveGame
from games.services import SILENCE_MS, last_heard_ms

# Clients ping every 3 seconds. One that was heard within this was there until its socket closed.
MISSED_HEARTBEAT_SECONDS = 4


def _is_running(live: LiveGame, play: Playthrough) -> bool:
    return live.mode.pausable and not play.stopped and play.number < LONGEST_LOG


def _heard_ms(live: LiveGame) -> int:
    if live.keeper:
        return live.now() - int((time.monotonic() - live.keeper.heard_at) * 1000)
    return last_heard_ms(live.record, live.play.at)


def seems_deserted(live: LiveGame) -> bool:
    """Say whether the clock runs with no sign of its keeper, whose worker may have died."""
    if live.keeper or not _is_running(live, live.play):
        return False
    return live.now() - _heard_ms(live) > SILENCE_MS


async def stop_if_deserted(live: LiveGame, *, arriving: Follower | None = None) -> None:
    """Stop a freshly loaded game at its last heartbeat, if its keeper has gone without a word.

    The controlling tab arriving on a new socket is proof that its old one has died.
    """

    def choose(play: Playthrough) -> Entry | None:
        is_back = arriving and arriving is not live.keeper and arriving.tab == play.tab
        if seems_deserted(live) or (is_back and _is_running(live, play)):
            return Entry(Kind.AWAY, at=_heard_ms(live))
        return None

    await live.append(choose)


async def stop_if_keeper(live: LiveGame, leaving: Follower) -> None:
    def choose(play: Playthrough) -> Entry | None:
        if live.keeper is not leaving or not _is_running(live, play):
            return None
        fell_silent = time.monotonic() - leaving.heard_at > MISSED_HEARTBEAT_SECONDS
        return Entry(Kind.AWAY, at=_heard_ms(live) if fell_silent else live.now())

    if live.keeper is leaving:
        try:
            await live.append(choose)
        finally:
            if live.keeper is leaving:
                live.keeper = None
