"""Names what is wrong with the proxy in front, for the visitor and now and then for the log.

Anyone can send these headers, so they are only ever quoted, and decide nothing but the words.
"""

import logging
import math
import re
import time

from core.asgi import Scope, header
from ops.http.refusal_page import quoted

logger = logging.getLogger(__name__)

QUIET_SECONDS = 600
_ORIGIN = re.compile(r"https?://([\w.:\[\]-]+)", re.ASCII)
_logged_at: dict[str, float] = {}


def _report(fault: str, cause: str, cure: str) -> str:
    now = time.monotonic()
    if now - _logged_at.get(fault, -math.inf) >= QUIET_SECONDS:
        _logged_at[fault] = now
        logger.warning("%s %s See docs/proxy.md.", cause, cure)
    return cause


def wrong_host(origin: str, host: str) -> str | None:
    """Report a request that came from a page at `origin`, unless it named that page's host."""
    page = _ORIGIN.fullmatch(origin.lower())
    if not page or page[1] == host.lower():
        return None
    return _report(
        "host",
        f"The page is at {quoted(page[1])}, but the site was asked for {quoted(host)}. "
        "A proxy must pass the Host header unchanged, port and all.",
        "In nginx: proxy_set_header Host $http_host. If that page is another site's, all is well.",
    )


def unknown_host(host: str) -> str:
    return _report(
        "allowed",
        f"This site does not answer to {quoted(host)}. "
        "A proxy must pass the Host header unchanged.",
        "In nginx: proxy_set_header Host $http_host. "
        "BEACONFIELD_URL or BEACONFIELD_ALLOWED_HOSTS must name that host.",
    )


def wrong_scheme() -> str:
    return _report(
        "scheme",
        "The site takes HTTPS requests for plain HTTP. A proxy must set the X-Forwarded-Proto "
        "header, and its address must be in BEACONFIELD_TRUSTED_PROXIES.",
        "In nginx: proxy_set_header X-Forwarded-Proto $scheme.",
    )


def no_upgrade() -> str:
    return _report(
        "upgrade",
        "WebSockets do not reach the site. A proxy must pass the Upgrade and Connection headers.",
        "In nginx: proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; "
        "proxy_set_header Connection upgrade.",
    )


def answer_at_socket(scope: Scope) -> tuple[int, str] | None:
    """Answer plain HTTP at a socket's address: a stripped handshake, or socket.js asking why."""
    host = header(scope, b"host")
    if header(scope, b"sec-websocket-key"):
        causes = [wrong_host(header(scope, b"origin"), host), no_upgrade()]
        return 400, " ".join(filter(None, causes))
    if not (origin := header(scope, b"x-page-origin")):
        return None
    causes = [wrong_host(origin, host)]
    # HTTP/1.0, which nginx speaks unless told otherwise, has no upgrades.
    if scope["http_version"] == "1.0" or (scope["query_string"] == b"again" and not causes[0]):
        causes.append(no_upgrade())
    if not any(causes):
        return 200, ""
    return 200, " ".join(["Cannot connect. Tell whoever runs this site:", *filter(None, causes)])
