"""What pages and sockets ask for on a visitor's behalf, within the rate limits."""

from collections.abc import Mapping

from accounts.visitors import Visitor
from core.ratelimits import allow
from core.refusals import Refusal
from games.admission import admit_player
from games.engine import Level
from games.views.play import DEFAULTS, read_choice
from rooms import services
from rooms.members.quick_match import quick_match
from rooms.models import Room
from rooms.races import starting
from rooms.services import Field

LIMIT_SECONDS = 600
ROOMS_A_VISITOR = 10
SEARCHES_A_VISITOR = 60
# A guest can drop their cookie, and a school is one address.
VISITORS_AN_ADDRESS = 20


def read_field(fields: Mapping[str, object]) -> Field:
    """Read a level, or a Custom size, and a style, as the front page does."""
    typed = {name: str(fields.get(name, "")).replace("\ufeff", "").strip() for name in DEFAULTS}
    try:
        choice = read_choice({**typed, "style": typed["style"] or "no-guess"})
    except ValueError as error:
        raise Refusal("malformed", str(error)) from None
    return Field(choice.level, choice.width, choice.height, choice.mines, choice.style)


def _spend(what: str, visitor: Visitor, address: str, limit: int) -> None:
    for key, most in ((visitor.key, limit), (address, limit * VISITORS_AN_ADDRESS)):
        if not allow(what.replace(" ", "-"), key, limit=most, seconds=LIMIT_SECONDS):
            raise Refusal(
                "too_fast",
                f"Too many {what}: the limit is {most} in {LIMIT_SECONDS // 60} minutes.",
            )


def open_room(
    visitor: Visitor,
    address: str,
    *,
    kind: str,
    access: str,
    field: Field,
    name: str = "",
    pace: str = "",
) -> Room:
    """With a `pace`, a race with that bot starts at once."""
    _spend("new rooms", visitor, address, ROOMS_A_VISITOR)
    player = admit_player(visitor, address)
    room = services.create_room_once(
        player=player, kind=kind, access=access, field=field, name=name, pace=pace
    )
    if pace:
        starting.race_bot(room_id=room.pk, by=player, pace=pace)
    return room


def seek_rival(visitor: Visitor, address: str, level: Level, leaving: int | None = None) -> Room:
    _spend("quick matches", visitor, address, SEARCHES_A_VISITOR)
    return quick_match(player=admit_player(visitor, address), level=level, leaving=leaving)


def take_seat(visitor: Visitor, address: str, room_id: int) -> None:
    services.join_room(room_id=room_id, player=admit_player(visitor, address))
