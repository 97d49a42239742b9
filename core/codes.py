"""Short codes that are read from a screen and typed: a room's, a tournament's."""

import secrets
import unicodedata

from django.core.cache import cache

from core.addresses import network_of
from core.ratelimits import allow
from core.refusals import Refusal
from core.text import normalized

# No 0, 1, I, L or O, which are misread, and no vowels, which would spell words.
ALPHABET = "23456789BCDFGHJKMNPQRSTVWXZ"
LONGEST_TYPED = 200
MISSES_A_MINUTE = 30


class Codes:
    """A code may be all that guards a thing, so an address that keeps missing must wait."""

    def __init__(self, noun: str, *, length: int) -> None:
        self.noun, self.length = noun, length

    def new(self) -> str:
        return "".join(secrets.choice(ALPHABET) for _ in range(self.length))

    def read(self, typed: str) -> str:
        """Return the code in what someone typed or pasted: any case, spaces, dashes, a link."""
        rule = f"{self.noun}'s code has {self.length} characters"
        if len(typed) > LONGEST_TYPED:
            raise Refusal("malformed", f"That is too long: a {rule}.")
        text = normalized("NFKC", typed).split("?")[0].split("#")[0]
        text = "".join(
            c for c in text if not c.isspace() and unicodedata.category(c) not in {"Cf", "Pd"}
        )
        code = text.rstrip("/").rpartition("/")[2].upper()
        if len(code) != self.length:
            raise Refusal("malformed", f"A {rule}; this has {len(code)}.")
        for character in code:
            if character not in ALPHABET:
                raise Refusal("malformed", f"No {self.noun}'s code has {character!r} in it.")
        return code

    def check_may_try(self, address: str) -> None:
        if cache.get(self._barred(address)):
            raise Refusal("too_fast", "Too many wrong codes. Try again in a minute.")

    def missed(self, code: str, address: str) -> Refusal:
        """Count a code that names nothing, and return what to raise."""
        if not allow(f"{self.noun}-code-misses", address, limit=MISSES_A_MINUTE, seconds=60):
            cache.set(self._barred(address), True, timeout=60)
        return Refusal("not_found", f"No {self.noun} has the code {code}.")

    def _barred(self, address: str) -> str:
        return f"{self.noun}-codes-barred:{network_of(address)}"
