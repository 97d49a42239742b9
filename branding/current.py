"""What every page shows of the branding, kept in each process so that no page asks for it.

`branding.jobs` keeps it fresh.
"""

import hashlib
import threading
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator, validate_email
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils.encoding import escape_uri_path

from branding import accent
from branding.models import Branding
from core.db.connections import DATABASE_ERRORS

DEFAULT_NAME = "Beaconfield"
SQUARE = 32  # The width of a square logo in the header.


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class CurrentBranding:
    """The row without its pages, and with the default name filled in."""

    name: str = DEFAULT_NAME
    logo: str = ""
    logo_width: int = SQUARE
    accent: str = ""
    contact: str = ""
    announcement: str = ""
    first_day: date | None = None
    last_day: date | None = None

    @cached_property
    def has_own_name_or_logo(self) -> bool:
        return self.name != DEFAULT_NAME or bool(self.logo)

    @cached_property
    def header_classes(self) -> str:
        """See frame.css. Capitals leave room for the default name beside a square logo."""
        is_long = len(self.name) > len(DEFAULT_NAME) or self.logo_width > SQUARE
        classes = {
            "brand": True,
            "own": self.has_own_name_or_logo,
            "logo": self.logo,
            "long": is_long,
        }
        return " ".join(name for name, applies in classes.items() if applies)

    def _logo_file(self, name: str, *, default: str) -> str:
        return reverse("branding:logo", args=[self.logo, name]) if self.logo else static(default)

    @cached_property
    def logo_url(self) -> str:
        return self._logo_file("logo", default="core/icon.svg")

    @cached_property
    def favicon_url(self) -> str:
        return self._logo_file("favicon", default="core/icon.svg")

    def icon_url(self, side: int, purpose: str = "any") -> str:
        """Return a square of 192 or 512 pixels, for a manifest's `purpose`."""
        return self._logo_file(f"{purpose}-{side}", default=f"core/icon-{side}.png")

    @cached_property
    def touch_icon_url(self) -> str:
        return self.icon_url(192)

    @cached_property
    def preview_url(self) -> str:
        return self.icon_url(512)

    @cached_property
    def style_url(self) -> str:
        if not self.accent:
            return ""
        return reverse("branding:accent", args=[fingerprint(accent.style_sheet(self.accent))])

    @cached_property
    def manifest_url(self) -> str:
        """Browsers keep the manifest for an hour, so a new name or logo gets a new address."""
        query = {"v": fingerprint(self.name + self.logo)} if self.has_own_name_or_logo else None
        return reverse("manifest", query=query)

    @cached_property
    def contact_url(self) -> str:
        """Return where the contact leads, or "" if it is plain words."""
        address = self.contact.removeprefix("mailto:")
        with suppress(ValidationError):
            validate_email(address)
            return f"mailto:{escape_uri_path(address)}"
        url = f"https://{self.contact}" if self.contact.lower().startswith("www.") else self.contact
        with suppress(ValidationError):
            URLValidator(["http", "https"])(url)
            return url
        return ""

    @cached_property
    def announcement_id(self) -> str:
        return fingerprint(self.announcement)

    def announces_on(self, day: date) -> bool:
        return bool(self.announcement) and (self.first_day or day) <= day <= (self.last_day or day)


DEFAULT = CurrentBranding()

_known: CurrentBranding | None = None
# So that a slow read cannot replace a later one.
_reading = threading.Lock()


def remember(branding: CurrentBranding) -> CurrentBranding:
    global _known
    if branding != _known:  # An equal one has its addresses worked out already.
        _known = branding
    return _known


def read_again() -> CurrentBranding:
    with _reading:
        row = Branding.objects.values(*(field.name for field in fields(CurrentBranding))).first()
        return remember(CurrentBranding(**{k: v for k, v in (row or {}).items() if v}))


def last_known() -> CurrentBranding:
    """Never asks the database, so it is safe on the event loop and in an outage."""
    return _known or DEFAULT


def current_branding() -> CurrentBranding:
    """Asks the database only the first time in a process."""
    if _known is None:
        with suppress(*DATABASE_ERRORS):
            read_again()
    return last_known()


def context(request: HttpRequest) -> dict[str, object]:
    return {"branding": current_branding()}
