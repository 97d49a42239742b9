"""The codes and names of rooms."""

import secrets

from core.codes import Codes
from rooms.models import Room

_CODES = Codes("room", length=6)
new_code, read_code = _CODES.new, _CODES.read

_QUALITIES = "Amber Basalt Copper Dusk Ember Flint Granite Lantern Marble Mossy Slate Windy"
_PLACES = "Arch Bastion Causeway Court Gate Harbour Quarry Ridge Stair Terrace Tower Vault"


def new_name() -> str:
    """It names no player, so a rename, a deletion or a private profile leaves nothing behind."""
    return f"{secrets.choice(_QUALITIES.split())} {secrets.choice(_PLACES.split())}"


def is_made_up(name: str) -> bool:
    quality, _, place = name.partition(" ")
    return quality in _QUALITIES.split() and place in _PLACES.split()


def find_room(typed: str, *, address: str) -> Room:
    _CODES.check_may_try(address)
    code = read_code(typed)
    if room := Room.objects.filter(code=code).first():
        return room
    raise _CODES.missed(code, address)
