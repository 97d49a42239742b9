"""A tournament as an iCalendar file (RFC 5545)."""

import re
from datetime import UTC, datetime

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from stats.daily.sharing import absolute_url
from stats.view_helpers import page
from tournaments.models import Tournament
from tournaments.standings import has_places
from tournaments.view_helpers import tournament_for

LONGEST_LINE = 75  # In bytes.


def _text(value: str) -> str:
    escaped = re.sub(r"([\\;,])", r"\\\1", "\n".join(value.splitlines()))
    return escaped.replace("\n", r"\n")


def _moment(value: datetime) -> str:
    return f"{value.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _folded(line: str) -> str:
    """Break between characters, never inside one."""
    pieces = [""]
    for character in line:
        if len((pieces[-1] + character).encode()) > LONGEST_LINE:
            pieces.append(" ")
        pieces[-1] += character
    return "".join(f"{piece}\r\n" for piece in pieces)


def calendar_file(tournament: Tournament, url: str) -> str:
    now = timezone.now()
    counts = ", ".join(f"{count} {level.name}" for level, count in tournament.counts.items())
    about = f"Minesweeper tournament. {tournament.get_format_display()}: {counts}.\n{url}"
    lines = (
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Beaconfield//Tournaments//EN",
        "BEGIN:VEVENT",
        f"UID:beaconfield-tournament-{tournament.code}",
        f"DTSTAMP:{_moment(now)}",
        # A calendar takes a second copy only if this has grown, and edits are not counted.
        f"SEQUENCE:{max(int((now - tournament.created_at).total_seconds()), 0)}",
        f"DTSTART:{_moment(tournament.starts_at)}",
        f"DTEND:{_moment(tournament.ends_at)}",
        f"SUMMARY:{_text(tournament.name)}",
        f"DESCRIPTION:{_text(about)}",
        f"URL:{url}",
        f"STATUS:{'CONFIRMED' if has_places(tournament) else 'CANCELLED'}",
        "TRANSP:TRANSPARENT",  # A week's window must not mark the week as busy.
        "END:VEVENT",
        "END:VCALENDAR",
    )
    return "".join(map(_folded, lines))


@page
def download(request: HttpRequest, code: str) -> HttpResponse:
    found = tournament_for(request, code)
    return HttpResponse(
        calendar_file(found, absolute_url(request, found.get_absolute_url())),
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="tournament-{found.code}.ics"'},
    )
