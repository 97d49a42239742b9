"""What a room's page says of its state, to one visitor."""

from typing import TYPE_CHECKING, NamedTuple

from games.models import Standing
from rooms.models import Access, CalledOff, Kind, Room
from rooms.races.deadlines import ARRIVE_WITHIN

if TYPE_CHECKING:
    from rooms.page.state import RoomState, Row


class Lane(NamedTuple):
    """What is shown beside one player's name."""

    status: str
    may_watch: bool
    may_report: bool


def title(room: Room) -> str:
    if room.access == Access.QUICK:
        return "Quick match"
    return f"{room.name}, a {room.get_kind_display().lower()} room"


def subtitle(state: "RoomState") -> str:
    room = state.room
    if room.kind != Kind.RACE:
        return "Co-op"
    if room.access != Access.QUICK:
        return f"{room.get_access_display()} race"
    if state.round is None:
        return "Head to head"
    return "Rated" if state.round.rated and not state.round.annulled else "Unrated"


def headline(state: "RoomState", me: "Row | None") -> str:
    member = me.member if me else None
    if member and state.awaited:
        if member in state.awaited:
            return "Your rival is waiting"
        return f"Waiting for {state.awaited[0].player.name}"
    if member and member.called_off:
        return "Rematch called off" if state.round else "Called off"
    if state.round is None:
        return _before_the_first_round(state, me)
    if state.room.kind != Kind.RACE:
        if state.running:
            return f"Board {state.round.number}"
        return "Cleared together!" if state.cleared else "That board is lost"
    entrant = me.entrant if me else None
    if state.running:
        if entrant and entrant.finish:
            if entrant.disqualified:
                return "You are out"
            return "You cleared it!" if entrant.finish == "cleared" else "You are out"
        return "Somebody is home" if state.cleared else f"Race {state.round.number}"
    winners = [one for one in state.entrants if one.place == 1]
    if len(winners) != 1:
        return "A dead heat"
    return "You win!" if winners[0] == entrant else f"{winners[0].name} wins"


def note(state: "RoomState", me: "Row | None") -> str:
    """Return what the headline leaves unexplained."""
    member = me.member if me else None
    if member and state.awaited:
        return (
            "The race starts when you are both looking at this page. "
            f"It is called off if that takes more than {ARRIVE_WITHIN.seconds} seconds."
        )
    if member and member.called_off:
        who = "You were" if member.called_off == CalledOff.SELF else "Your rival was"
        shown = " The result below is the last race’s." if state.round else ""
        return f"{who} not there for the start, so nothing was won or lost.{shown}"
    if state.round and state.round.annulled:
        if any(entrant.disqualified for entrant in state.entrants):
            return "The winning game was disqualified, so the race is unrated."
        if any(entrant.standing == Standing.HELD for entrant in state.entrants):
            return "The winning game is held for review. The race is unrated unless it is cleared."
    return ""


def _before_the_first_round(state: "RoomState", me: "Row | None") -> str:
    room = state.room
    is_quick, is_race = room.access == Access.QUICK, room.kind == Kind.RACE
    if room.seeking or state.lost_place_in_queue(me.member if me else None):
        return "Looking for a rival"
    if me is None or me.member is None:
        return "Somebody else’s match" if is_quick else "You are invited"
    if is_quick:
        return "The search has stopped" if state.is_alone(me) else "A rival is here"
    if state.is_alone(me):
        return "Invite your rivals" if is_race else "Invite your partners"
    if is_race:
        return f"{state.ready_count} of {state.present_count} ready"
    return f"{state.present_count} of you are here"


def lane(state: "RoomState", row: "Row", me: "Row | None") -> Lane:
    theirs, mine = row.entrant, me.entrant if me else None
    may_watch = may_report = False
    if state.round and mine and theirs and theirs.game_id and row is not me:
        is_open = state.room.access == Access.PRIVATE and not (row.player and row.player.is_private)
        may_watch = state.running and bool(mine.finish) and is_open
        may_report = state.round.rated and theirs.place == 1 and not theirs.disqualified
    return Lane(_status(state, row), may_watch, may_report)


def _status(state: "RoomState", row: "Row") -> str:
    member, room = row.member, state.room
    if member is None:
        return "" if row.entrant and row.entrant.bot_pace else "Gone"
    if member in state.awaited:
        return "Not here yet"
    if not member.present:
        return "Away"
    if state.running and row.entrant is None:
        return "Next race"
    if room.seeking or state.lost_place_in_queue(member):
        return ""
    if member.ready:
        return "Ready"
    return "Not ready" if room.kind == Kind.RACE and state.round is None else ""
