"""The codes and names of rooms."""

import secrets
import unicodedata

from django.core.cache import cache

from core.addresses import network_of
from core.ratelimits import allow
from core.refusals import Refusal
from core.text import normalized
from rooms.models import Room

# No 0, 1, I, L or O, which are misread, and no vowels, which would spell words.
ALPHABET = "23456789BCDFGHJKMNPQRSTVWXZ"
LENGTH = 6
LONGEST_TYPED = 200
MISSES_A_MINUTE = 30

_QUALITIES = "Amber Basalt Copper Dusk Ember Flint Granite Lantern Marble Mossy Slate Windy"
_PLACES = "Arch Bastion Causeway Court Gate Harbour Quarry Ridge Stair Terrace Tower Vault"


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def new_name() -> str:
    """It names no player, so a rename, a deletion or a private profile leaves nothing behind."""
    return f"{secrets.choice(_QUALITIES.split())} {secrets.choice(_PLACES.split())}"


def is_made_up(name: str) -> bool:
    quality, _, place = name.partition(" ")
    return quality in _QUALITIES.split() and place in _PLACES.split()


def read_code(typed: str) -> str:
    """Return the code in what someone typed or pasted: any case, spaces, dashes, a whole link."""
    if len(typed) > LONGEST_TYPED:
        raise Refusal("malformed", f"That is too long: a room's code has {LENGTH} characters.")
    text = normalized("NFKC", typed).split("?")[0].split("#")[0]
    text = "".join(
        c for c in text if not c.isspace() and unicodedata.category(c) not in {"Cf", "Pd"}
    )
    code = text.rstrip("/").rpartition("/")[2].upper()
    if len(code) != LENGTH:
        raise Refusal("malformed", f"A room's code has {LENGTH} characters; this has {len(code)}.")
    for character in code:
        if character not in ALPHABET:
            raise Refusal("malformed", f"No room's code has {character!r} in it.")
    return code


def find_room(typed: str, *, address: str) -> Room:
    """A code is all that guards a private room, so an address that keeps missing must wait."""
    barred = f"room-codes-barred:{network_of(address)}"
    if cache.get(barred):
        raise Refusal("too_fast", "Too many wrong codes. Try again in a minute.")
    code = read_code(typed)
    if room := Room.objects.filter(code=code).first():
        return room
    if not allow("room-code-misses", address, limit=MISSES_A_MINUTE, seconds=60):
        cache.set(barred, True, timeout=60)
    raise Refusal("not_found", f"No room has the code {code}.")
