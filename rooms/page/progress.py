"""How far each racer has got. It is all that a rival is told."""

from contextlib import suppress

from core.broadcast import Message
from core.refusals import Refusal
from games.live import registry
from games.live.game import LiveGame
from rooms.models import Kind
from rooms.page.state import RoomState


class Progress:
    """Holds the race's games in this worker's memory, where the play path keeps them current."""

    def __init__(self) -> None:
        self._games: dict[int, LiveGame] = {}
        self._percent: dict[str, int] = {}
        self._state: RoomState | None = None

    async def follow(self, state: RoomState | None) -> None:
        racing = state.entrants if state and state.running and state.room.kind == Kind.RACE else []
        held = self._games
        self._games = {e.seat: registry.hold(e.game_id) for e in racing if e.game_id}
        for live in held.values():
            registry.release(live)
        if not set(self._games.values()) & set(held.values()):
            self._percent = {}
        self._state = state
        for live in tuple(self._games.values()):
            if not live.number:
                with suppress(Refusal):  # Deleted with its player.
                    await live.load()

    def measure(self) -> Message | None:
        """Return a `progress` message, or None outside a race."""
        race = self._state.round if self._state else None
        if race is None or not self._games:
            return None
        for seat, live in self._games.items():
            if live.number and live.number == live.play.number:  # No move is being committed.
                self._percent[str(seat)] = race.percent(live.play.field.opened)
        return {"type": "progress", "round": race.number, "percent": dict(self._percent)}
