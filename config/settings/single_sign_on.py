"""Signing in through an OpenID Connect provider. docs/single-sign-on.md explains the choices."""

import re
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from core.issuers import tidy_issuer
from ops import environment


def _domains(value: str) -> list[str]:
    domains = [word.removeprefix("@") for word in environment.words(value)]
    if not all(re.fullmatch(r"[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*", domain) for domain in domains):
        raise ValueError(value)
    return [domain.lower() for domain in domains]


def _printable(name: str, *, secret: bool = False) -> str:
    def parse(value: str) -> str:
        if not value.isprintable():
            raise ValueError(name)
        return value

    return environment.parsed(name, "", parse, "one line of text", secret=secret)


OIDC_ISSUER = environment.parsed(
    "BEACONFIELD_OIDC_ISSUER",
    "",
    lambda value: value and tidy_issuer(value),
    "an https address of up to 200 characters, like https://id.example.org/realms/school",
)
OIDC_CLIENT_ID = _printable("BEACONFIELD_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = _printable("BEACONFIELD_OIDC_CLIENT_SECRET", secret=True)
_name = _printable("BEACONFIELD_OIDC_NAME")
OIDC_NAME = _name or urlsplit(OIDC_ISSUER).hostname or "single sign-on"
OIDC_DOMAINS = environment.parsed(
    "BEACONFIELD_OIDC_DOMAINS",
    "",
    _domains,
    "whole domains in ASCII, like example.org,pupils.example.org",
)
OIDC_EVERYONE = environment.flag("BEACONFIELD_OIDC_EVERYONE")
OIDC_ONLY = environment.flag("BEACONFIELD_OIDC_ONLY")

_required = {
    "BEACONFIELD_OIDC_ISSUER": OIDC_ISSUER,
    "BEACONFIELD_OIDC_CLIENT_ID": OIDC_CLIENT_ID,
    "BEACONFIELD_OIDC_CLIENT_SECRET": OIDC_CLIENT_SECRET,
}
_optional = {
    "BEACONFIELD_OIDC_NAME": _name,
    "BEACONFIELD_OIDC_DOMAINS": OIDC_DOMAINS,
    "BEACONFIELD_OIDC_EVERYONE": OIDC_EVERYONE,
    "BEACONFIELD_OIDC_ONLY": OIDC_ONLY,
}
_given = [name for name, value in [*_required.items(), *_optional.items()] if value]
_missing = [name for name, value in _required.items() if not value]
if _given and _missing:
    raise ImproperlyConfigured(f"{_given[0]} needs {' and '.join(_missing)}.")
if OIDC_DOMAINS and OIDC_EVERYONE:
    raise ImproperlyConfigured(
        "BEACONFIELD_OIDC_EVERYONE admits people outside BEACONFIELD_OIDC_DOMAINS. Set only one."
    )

SOCIALACCOUNT_REQUESTS_TIMEOUT = 5
