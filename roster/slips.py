"""What is printed for each link: its address, and a QR code of it."""

from dataclasses import dataclass
from textwrap import wrap

from django.http import HttpRequest
from django.urls import reverse

from core.qr_codes import QRCode, qr_code
from roster.links import token_of
from roster.models import SignInLink
from stats.daily.sharing import absolute_url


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
