"""The lobby, and the ways into a room."""

from collections.abc import Callable, Mapping

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.visitors import Visitor, player_of, visitor_of
from core.addresses import client_address
from core.refusals import Refusal, choice_field, text_field
from core.text import BYTE_ORDER_MARK, clean_title
from games.engine import LEVELS
from games.modes.classic import level_field
from games.views.play import DEFAULTS
from rooms import codes
from rooms.lobby.consumers import listing
from rooms.members import admission
from rooms.models import LONGEST_ROOM_NAME, SETTLED_AFTER, Access, Kind, Room
from rooms.races import ratings
from rooms.races.bots import PACES
from rooms.races.views import own_rating
from rooms.services import Field

LADDER_IN_LOBBY = 5
OWN_ROOMS = 5

Fields = Mapping[str, str]


def _name(fields: Fields) -> str:
    typed = fields.get("name", "")
    if not typed.replace(BYTE_ORDER_MARK, "").strip():
        return ""
    try:
        return clean_title(typed, longest=LONGEST_ROOM_NAME)
    except ValidationError as error:
        raise Refusal("malformed", f"That name will not do. {error.messages[0]}") from None


def _quick(visitor: Visitor, address: str, fields: Fields) -> Room:
    return admission.seek_rival(visitor, address, level_field(dict(fields)))


def _bot(visitor: Visitor, address: str, fields: Fields) -> Room:
    field, pace = Field.of(level_field(dict(fields))), choice_field(fields, "pace", PACES)
    return admission.open_room(
        visitor, address, kind=Kind.RACE, access=Access.PRIVATE, field=field, pace=pace
    )


def _race(visitor: Visitor, address: str, fields: Fields) -> Room:
    field = Field.of(level_field(dict(fields)))
    access = choice_field(fields, "access", (Access.PRIVATE, Access.OPEN))
    return admission.open_room(
        visitor, address, kind=Kind.RACE, access=access, field=field, name=_name(fields)
    )


def _coop(visitor: Visitor, address: str, fields: Fields) -> Room:
    field = admission.read_field(fields)
    return admission.open_room(
        visitor, address, kind=Kind.COOP, access=Access.PRIVATE, field=field, name=_name(fields)
    )


def _join(visitor: Visitor, address: str, fields: Fields) -> Room:
    room = codes.find_room(text_field(fields, "code"), address=address)
    admission.take_seat(visitor, address, room.pk)
    return room


_WAYS_IN: dict[str, Callable[[Visitor, str, Fields], Room]] = {
    "quick": _quick,
    "bot": _bot,
    "race": _race,
    "coop": _coop,
    "join": _join,
}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def lobby(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _lobby_page(request, {})
    fields = {name: str(value) for name, value in request.POST.items()}
    try:
        way_in = _WAYS_IN[choice_field(fields, "do", _WAYS_IN)]
        return redirect(way_in(visitor_of(request), client_address(request), fields))
    except Refusal as refusal:
        response = _lobby_page(request, fields, refusal.message)
        response.status_code = 429 if refusal.code == "too_fast" else 400
        return response


def _lobby_page(request: HttpRequest, typed: Fields, error: str = "") -> HttpResponse:
    player = player_of(request)
    seated = (
        Room.objects.filter(members__player=player.pk, members__seat__gte=0) if player else None
    )
    own_rooms = seated.order_by("-pk")[:OWN_ROOMS] if seated is not None else ()
    failed = typed.get("do", "")
    forms = {way: {**DEFAULTS, "style": "no-guess", "pace": "steady"} for way in _WAYS_IN}
    forms.get(failed, {}).update(typed)
    context = {
        **listing(),
        "own_rooms": own_rooms,
        "levels": LEVELS.values(),
        "paces": PACES,
        "forms": forms,
        "error": error,
        "ladder": ratings.ladder().filter(races__gte=SETTLED_AFTER)[:LADDER_IN_LOBBY],
        "rating": own_rating(request),
        "settled_after": SETTLED_AFTER,
    }
    return render(request, "rooms/lobby.html", context)
