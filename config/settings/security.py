"""The site's public address, its secret, and what browsers are told to refuse."""

import secrets
from ipaddress import ip_network
from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from ops import environment

# The launcher passes the data directory's key. Tools that only read the settings get a throwaway.
SECRET_KEY = environment.text("BEACONFIELD_SECRET_KEY") or secrets.token_urlsafe(50)

SITE_URL = environment.address(
    "BEACONFIELD_URL", "http", "https", example="https://mines.example.org"
).rstrip("/")
_site = urlsplit(SITE_URL)
if SITE_URL and (not _site.hostname or _site.path or _site.query or _site.fragment):
    raise ImproperlyConfigured(
        f"BEACONFIELD_URL must be a scheme and a host with no path, not {SITE_URL!r}."
    )
_host = f"[{_site.hostname}]" if ":" in (_site.hostname or "") else _site.hostname
ALLOWED_HOSTS = environment.words(environment.text("BEACONFIELD_ALLOWED_HOSTS", _host or "*"))

TRUSTED_PROXIES = environment.parsed(
    "BEACONFIELD_TRUSTED_PROXIES",
    "",
    lambda value: [ip_network(word, strict=False) for word in environment.words(value)],
    "addresses or networks like 127.0.0.1,10.0.0.0/8",
)

_https = _site.scheme == "https"
if _https and not TRUSTED_PROXIES:
    # Every request would look like plain HTTP, and be redirected for ever.
    raise ImproperlyConfigured(
        "An https BEACONFIELD_URL needs BEACONFIELD_TRUSTED_PROXIES: "
        "the address of the proxy that ends TLS, such as 127.0.0.1."
    )
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _https

CSRF_FAILURE_VIEW = "ops.http.proxy_pages.csrf_failure"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
