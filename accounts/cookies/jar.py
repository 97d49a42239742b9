"""Which of a browser's cookies are this site's. Cookies ignore ports, so sites on a host meet.

The first site that a browser visits keeps the plain names, and signs for them in the cookie
`beaconfield`. Any other ends its names with `-<its id>`. The cookies that share
a suffix are a set. A site writes only to its own, but may begin by copying one that names a
visitor it knows, which is how a moved, copied or restored site keeps its players.
"""

import functools
import re

from django.conf import settings
from django.db import connection
from django.utils.crypto import salted_hmac

from accounts.auth.sessions import SessionStore
from accounts.cookies.guest import GUEST_COOKIE, read_guest_key
from accounts.models import Player

MARK = "beaconfield"
PLAIN = ""
# A spare of cookies that bore no mark. A site and its copy both know those, and the one that the
# browser visits second may find the plain ones changed.
SPARE = "-earlier"
# What a site copies. `messages` is left out, since those were meant for one page.
LASTING = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME, GUEST_COOKIE, "last_field")
MOST_SETS = 8  # Each may cost two queries.

_SUFFIXED_MARK = re.compile(rf"{MARK}(-[0-9a-f]{{8}})")
_SESSION_KEY = re.compile(r"[a-z0-9]{32}")
_SIGNED_KEY = re.compile(r"[0-9a-f]{32}:\w+:[\w-]{43}")


@functools.cache
def site_id() -> str:
    """Return a name that a site keeps on any port or machine, and that its copy does not share."""
    database = connection.settings_dict
    place = str(database["NAME"])  # For SQLite, the file's path.
    # Every private database has one name. An outside one may serve several data directories.
    if str(database["HOST"] or "/").startswith("/") and (settings.DATA_DIR / "postgres").exists():
        place = str(settings.DATA_DIR)
    secret = salted_hmac("accounts.cookies", place.encode(errors="replace"), algorithm="sha256")
    return secret.hexdigest()[:8]


class Jar:
    """The cookies of one request.

    `own` holds this site's, by their plain names, and `suffix` is what their names end with in the
    browser. `posted` is for a form, which a browser sends only once a page has marked its cookies.
    """

    def __init__(self, cookies: dict[str, str], *, posted: bool = False) -> None:
        self.all = {name: value for name, value in cookies.items() if value}
        # So that asking whether a session exists costs no query of its own.
        self._store = functools.cache(SessionStore)
        owner, own_suffix = self.all.get(MARK), f"-{site_id()}"
        self.is_marked = owner == site_id() or MARK + own_suffix in self.all
        if MARK + own_suffix in self.all:
            self.suffix, self.own = own_suffix, self._with_suffix(own_suffix)
        elif owner == site_id() or (not owner and (posted or not self._plain_are_another_sites())):
            self.suffix, self.own = PLAIN, cookies
        else:
            self.suffix, self.own = own_suffix, self._inheritance()

    @property
    def session(self) -> SessionStore:
        return self._session_in(self.own)

    def spare(self) -> dict[str, str]:
        """Return what to keep of unmarked plain cookies, if they name somebody."""
        return self._lasting(PLAIN) if self._names_somebody(self.own) else {}

    def _with_suffix(self, suffix: str) -> dict[str, str]:
        names = [name for name in self.all if name.endswith(suffix)]
        return {name.removesuffix(suffix): self.all[name] for name in names}

    def _lasting(self, suffix: str) -> dict[str, str]:
        found = {name: self.all.get(name + suffix, "") for name in LASTING}
        # These are sent back, and a header cannot hold every character that a cookie can spell.
        return {name: value for name, value in found.items() if re.fullmatch("[ -~]+", value)}

    def _session_in(self, cookies: dict[str, str]) -> SessionStore:
        return self._store(cookies.get(settings.SESSION_COOKIE_NAME))

    def _has_session(self, cookies: dict[str, str]) -> bool:
        return bool(self._session_in(cookies).keys())

    def _names_somebody(self, cookies: dict[str, str]) -> bool:
        return self._has_session(cookies) or bool(read_guest_key(cookies))

    def _has_player(self, cookies: dict[str, str]) -> bool:
        if self._has_session(cookies):
            return True
        key = read_guest_key(cookies)
        return bool(key) and Player.objects.filter(guest_key=key).exists()

    def _plain_are_another_sites(self) -> bool:
        """Judge cookies that bear no mark: from before there was one, or from a program."""
        plain = self._lasting(PLAIN)
        session, guest = plain.get(settings.SESSION_COOKIE_NAME, ""), plain.get(GUEST_COOKIE, "")
        genuine = _SESSION_KEY.fullmatch(session) or _SIGNED_KEY.fullmatch(guest)
        return bool(genuine) and not self._names_somebody(plain)

    def _inheritance(self) -> dict[str, str]:
        # Browsers list their oldest cookies first.
        others = [
            found[1] for name in reversed(self.all) if (found := _SUFFIXED_MARK.fullmatch(name))
        ]
        sets = [self._lasting(suffix) for suffix in (*others[:MOST_SETS], PLAIN, SPARE)]
        for knows in (self._has_player, self._names_somebody):
            if cookies := next(filter(knows, sets), None):
                return cookies
        # A program that sends only the plain names must be able to post the form that it gets.
        token = self._lasting(PLAIN).get(settings.CSRF_COOKIE_NAME)
        return {settings.CSRF_COOKIE_NAME: token} if token and MARK not in self.all else {}
