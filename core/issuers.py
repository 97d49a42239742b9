"""The addresses of an OpenID Connect provider. The settings use this, so it needs no Django."""

from urllib.parse import urlsplit

LONGEST_ISSUER = 200  # What allauth's table holds.
DISCOVERY_PATH = "/.well-known/openid-configuration"


def is_protected(url: str) -> bool:
    """Say whether nobody on the way could read or change what goes to this address."""
    parts = urlsplit(url)
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    return url.isprintable() and bool(parts.hostname) and (parts.scheme == "https" or is_local)


def tidy_issuer(text: str) -> str:
    """Return the one spelling under which an issuer's links are kept, or raise `ValueError`."""
    parts = urlsplit(text.strip())
    path = parts.path.rstrip("/").removesuffix(DISCOVERY_PATH).rstrip("/")
    issuer = f"{parts.scheme}://{parts.netloc.lower()}{path}"
    has_extras = parts.query or parts.fragment or "@" in parts.netloc or " " in issuer
    if has_extras or parts.port == 0 or len(issuer) > LONGEST_ISSUER or not is_protected(issuer):
        raise ValueError(f"{text!r} is not an issuer's address")
    return issuer
