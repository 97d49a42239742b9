"""What is printed for each link: its address, and a QR code of it."""

from dataclasses import dataclass
from ipaddress import ip_address
from itertools import groupby
from textwrap import wrap
from urllib.parse import urlsplit

import qrcode
from django.http import HttpRequest
from django.urls import reverse

from roster.links import token_of
from roster.models import SignInLink
from stats.daily.sharing import absolute_url


@dataclass(frozen=True)
class QRCode:
    size: int
    path: str
    """For an SVG path with a stroke one module wide."""


def qr_code(text: str) -> QRCode:
    # Every mask scans. Trying all eight for the best takes six times as long.
    code = qrcode.QRCode(mask_pattern=2)
    code.add_data(text)
    matrix = code.get_matrix()
    # The library's own SVG has a square for each module, which comes to megabytes on a sheet.
    rows = (
        f"M0 {y}.5" + "".join(_run(dark, len(list(run))) for dark, run in groupby(row))
        for y, row in enumerate(matrix)
    )
    return QRCode(len(matrix), "".join(rows))


def _run(dark: bool, length: int) -> str:
    return f"h{length}" if dark else f"m{length} 0"


@dataclass(frozen=True)
class Slip:
    link: SignInLink
    address: str
    """All that comes before the token."""
    token: str
    code: QRCode


def slip_of(link: SignInLink, *, seed: str, origin: str) -> Slip:
    token = "-".join(wrap(token_of(link.user_id, seed, link.made_at), 4))
    url = origin + reverse("roster:welcome", args=[token])
    return Slip(link, url.rpartition(token)[0], token, qr_code(url))


def origin_of(request: HttpRequest) -> str:
    return absolute_url(request, "/").removesuffix("/")


def reaches_only_this_machine(origin: str) -> bool:
    host = urlsplit(origin).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
