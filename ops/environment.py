"""Reads settings from the environment, and refuses a bad one by name."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import SplitResult, unquote, urlsplit

import platformdirs
from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")

PERCENT_ENCODING = (
    "In a user's name or a password, percent-encode % / # ? and @ as %25 %2F %23 %3F and %40."
)


def text(name: str, default: str = "") -> str:
    """Return a variable without stray spaces. An empty one counts as unset."""
    return os.environ.get(name, "").strip() or default


def parsed(
    name: str, default: str, parse: Callable[[str], T], expected: str, *, secret: bool = False
) -> T:
    # A value read from a file that Windows saved may begin with a byte-order mark.
    value = text(name).removeprefix("\ufeff").strip() or default
    try:
        return parse(value)
    except (ValueError, LookupError, OSError):
        shown = "" if secret or "@" in value else f", not {value!r}"
        advice = f" {PERCENT_ENCODING}" if secret and "@" in value else ""
        raise ImproperlyConfigured(f"{name} must be {expected}{shown}.{advice}") from None


def flag(name: str) -> bool:
    answers = dict.fromkeys(("1", "true", "yes", "on"), True)
    answers |= dict.fromkeys(("0", "false", "no", "off"), False)
    return parsed(name, "0", lambda value: answers[value.lower()], "1 or 0")


def number(name: str, default: int, *, least: int) -> int:
    def parse(value: str) -> int:
        if int(value) < least:
            raise ValueError(value)
        return int(value)

    return parsed(name, str(default), parse, f"a whole number, {least} or more")


def choice(name: str, *options: str) -> str:
    """Return one of the options, in any letter case. The first is the default."""
    known = {option.lower(): option for option in options}
    expected = f"one of {', '.join(options)}"
    return parsed(name, options[0], lambda value: known[value.lower()], expected)


def words(value: str) -> list[str]:
    return value.replace(",", " ").split()


def _password_is_cut_short(parts: SplitResult) -> bool:
    """A bare / # or ? ends the host early, and what is left of the password may pass for a port."""
    has_host = parts.netloc.rpartition("@")[2]  # A socket's path may well hold an @.
    after_host = parts.path + parts.query.partition("=")[0] + parts.fragment
    return bool(has_host) and "@" in after_host


def address(name: str, *schemes: str, example: str) -> str:
    """Return a URL with one of the schemes, or "" if the variable is unset."""

    def parse(value: str) -> str:
        parts = urlsplit(value)
        if value and (parts.scheme not in schemes or parts.port == 0):
            raise ValueError(name)
        if _password_is_cut_short(parts):
            raise ValueError(name)
        unquote(parts.password or "", errors="strict")  # A bare % before two hex digits.
        return parts.scheme + value[len(parts.scheme) :]

    return parsed(name, "", parse, f"an address like {example}", secret=True)


def redis_url() -> str:
    return address("REDIS_URL", "redis", "rediss", "unix", example="redis://host:6379/0")


def pool_size() -> int:
    return number("BEACONFIELD_DATABASE_POOL", 16, least=4)


def data_directory() -> Path:
    if chosen := text("BEACONFIELD_DATA"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        return Path("/var/lib/beaconfield")
    return platformdirs.user_data_path("beaconfield")
