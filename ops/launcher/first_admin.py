"""What a start says on a site that has no administrator."""

import shlex
from contextlib import suppress

from django.conf import settings
from django.db import OperationalError

from ops import environment


def notes(address: str = "", *, demo: bool = False) -> list[str]:
    from moderation.first_admin import services  # It needs the apps, and this module does not.

    if services.has_administrator():
        return []
    lines = []
    site = settings.SITE_URL or address.rstrip("/")
    where = "" if site else ", after the site's address"
    with suppress(OperationalError):  # A full disk must not keep the site from starting.
        link = f"{site}{services.new_link()}"
        lines.append(f"To become the administrator, open this within an hour{where}: {link}")
    if not demo:  # The command would run on the real site's data.
        command = shlex.quote(environment.text("BEACONFIELD_COMMAND", "beaconfield"))
        lines.append(f"Or, in a shell, create the first administrator: {command} createsuperuser")
    return lines
