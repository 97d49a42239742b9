"""A room as it stands in the database, and what each visitor is shown of it."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Sum
from django.template.loader import render_to_string

from accounts.models import Player
from core.broadcast import Message
from games.engine import LEVELS
from games.services import MILLISECOND
from rooms.members import seating
from rooms.models import Access, Entrant, Kind, Member, Rating, Room
from rooms.page import wording
from rooms.races import arrivals
from rooms.races.bots import PACES
from rooms.races.deadlines import TIME_LIMITS

PARTS = ("head", "panel", "settings")
COLOURS = 8


@dataclass
class Row:
    """One line of the room's list: a member, an entrant of its latest round, or both."""

    player: Player | None
    member: Member | None = None
    entrant: Entrant | None = None
    score: int = 0
    rating: Rating | None = None
    is_host: bool = False

    @property
    def key(self) -> str | None:
        return self.player.key if self.player else None

    @property
    def name(self) -> str:
        return self.entrant.name if self.entrant else str(self.player)

    @property
    def seat(self) -> int:
        holder = self.entrant or self.member
        return (holder and holder.seat) or 0

    @property
    def colour(self) -> int:
        return self.seat % COLOURS


class RoomState:
    """Read once for all of a worker's sockets. Building and drawing it query the database."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.members = seating.seated(room)
        removed = room.members.filter(seat=None).select_related("player")
        self.removed = {member.player.key for member in removed}
        self.awaited = arrivals.awaited(room, self.members) if room.matched_at else []
        latest = room.rounds.order_by("pk").last()
        self.round = None if latest and latest.called_off else latest
        entrants = self.round.entrants.select_related("player__user") if self.round else ()
        self.entrants = list(entrants)
        self.running = self.round is not None and self.round.ended_at is None
        self.host = seating.host_of(room, self.members)
        self.rows = self._rows()
        self.cleared = any(entrant.finish == "cleared" for entrant in self.entrants)
        self.ready_count = len(seating.ready_racers(self.members))
        self.present_count = sum(member.present for member in self.members)

    def _rows(self) -> list[Row]:
        unplaced = {member.player_id: member for member in self.members}
        rows = [
            Row(entrant.player, unplaced.pop(entrant.player_id or 0, None), entrant)
            for entrant in sorted(self.entrants, key=lambda e: (e.place or 0, -e.opened))
        ]
        rows += [Row(member.player, member) for member in unplaced.values()]
        played = Entrant.objects.filter(round__room=self.room).order_by()
        totals = played.values_list("player", "bot_pace").annotate(Sum("points"))
        scores = {(player, pace): points for player, pace, points in totals}
        ratings = self._ratings()
        for row in rows:
            player_id = row.player.pk if row.player else None
            row.score = scores.get((player_id, row.entrant.bot_pace if row.entrant else ""), 0)
            row.rating = ratings.get(player_id or 0)
            row.is_host = row.member is not None and row.member == self.host
        return rows

    def _ratings(self) -> dict[int, Rating]:
        if self.room.access != Access.QUICK:
            return {}
        ratings = Rating.objects.filter(player__in=[member.player_id for member in self.members])
        return {rating.player_id: rating for rating in ratings}

    @cached_property
    def keys(self) -> set[str | None]:
        return {*self.removed, *(row.key for row in self.rows)}

    def row_of(self, key: str | None) -> Row | None:
        return next((row for row in self.rows if key and row.key == key), None)

    def is_alone(self, row: Row) -> bool:
        return row.member is not None and seating.is_alone(self.members, row.member)

    def lost_place_in_queue(self, member: Member | None) -> bool:
        """Say whether somebody came while this seeker was away, and waits in their place."""
        room = self.room
        if room.access != Access.QUICK or room.seeking or room.matched_at or self.round:
            return False
        return member is not None and member.ready and self.members == [member]

    def timing(self) -> Message:
        """The part of a message that changes with the clock alone."""
        played = self.round
        if self.room.closed_at:
            return {"phase": "closed"}
        if played is None or not self.running:
            return {"phase": "over" if played else "waiting"}
        now = played.now()
        return {
            "phase": "countdown" if now < played.starts_at else "playing",
            "starts_in_ms": max(0, (played.starts_at - now) // MILLISECOND),
            "ends_in_ms": played.deadline and max(0, (played.deadline - now) // MILLISECOND),
        }

    def context_for(self, key: str | None) -> dict[str, object]:
        room, me = self.room, self.row_of(key)
        member = me.member if me else None
        entrant = me.entrant if me else None
        is_race = room.kind == Kind.RACE
        return {
            "room": room,
            "round": self.round,
            "running": self.running,
            "rows": self.rows,
            "lanes": [(row, wording.lane(self, row, me)) for row in self.rows],
            "subtitle": wording.subtitle(self),
            "title": wording.title(room),
            "headline": wording.headline(self, me),
            "note": wording.note(self, me),
            "removed": key in self.removed,
            "awaited": self.awaited,
            "is_awaited": member in self.awaited,
            "resumes_search": self.lost_place_in_queue(member),
            "me": me,
            "member": member,
            "is_race": is_race,
            "is_quick": room.access == Access.QUICK,
            "is_host": me is not None and me.is_host,
            "alone": me is not None and self.is_alone(me),
            "may_start_early": member and seating.may_start_early(room, self.members, member),
            "still_racing": is_race and self.running and entrant and not entrant.finish,
            "ready_count": self.ready_count,
            "present_count": self.present_count,
            "cleared": self.cleared,
            "last_pace": next((e.bot_pace for e in self.entrants if e.bot_pace), ""),
            "paces": PACES,
            "levels": LEVELS.values(),
            "minutes": is_race and TIME_LIMITS[room.level].seconds // 60,
        }

    def page_for(self, key: str | None) -> Message:
        """Return a `room` message, but for its timing."""
        room, me, context = self.room, self.row_of(key), self.context_for(key)
        game_id = me.entrant.game_id if me and me.entrant and me.member else None
        names = [""] * room.capacity
        for row in self.rows:
            names[row.seat] = row.name
        return {
            "type": "room",
            "round": self.round.number if self.round else 0,
            "game": str(game_id) if game_id else None,
            "seated": bool(me and me.member),
            "racing": bool(
                game_id and self.running and me and me.entrant and not me.entrant.finish
            ),
            "field": {"width": room.width, "height": room.height, "mines": room.mines},
            "names": names,
            "parts": {part: render_to_string(f"rooms/_{part}.html", context) for part in PARTS},
        }
