"""Requests that are turned down, and the checks on a socket message's fields."""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

LARGEST_INTEGER = 2**53 - 1  # The largest that JavaScript holds exactly.
LONGEST_QUOTE = 40


class Refusal(Exception):
    """Something that was asked for will not be done. The message is written for the player.

    A socket sends `details` along, and then closes with the code `close`, if there is one.
    """

    def __init__(self, code: str, message: str, *, close: int = 0, **details: Any) -> None:
        super().__init__(message)
        self.close = close
        self.code = code
        self.message = message
        self.details = details

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.code, self.message), vars(self)


def quoted(value: object) -> str:
    text = repr(value)
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"


def _wrong(code: str, message: Mapping[str, Any], name: str, wanted: str) -> Refusal:
    if name not in message:
        return Refusal("malformed", f"{name} is missing; it must be {wanted}.")
    return Refusal(code, f"{name} must be {wanted}, not {quoted(message[name])}.")


def integer_field(message: Mapping[str, Any], name: str, least: int, most: int) -> int:
    value = message.get(name)
    # Not isinstance, which would take true for 1.
    if type(value) is int and least <= value <= most:
        return value
    code = "out_of_range" if type(value) is int else "malformed"
    raise _wrong(code, message, name, f"a whole number from {least} to {most}")


def text_field(message: Mapping[str, Any], name: str) -> str:
    value = message.get(name)
    if not isinstance(value, str) or "\0" in value:
        raise _wrong("malformed", message, name, "text")
    return value


def choice_field(message: Mapping[str, Any], name: str, choices: Collection[str]) -> str:
    """Return one of `choices`, which are in lower case, however it was cased or padded."""
    value = message.get(name)
    if isinstance(value, str) and (choice := value.strip().lower()) in choices:
        return choice
    raise _wrong("malformed", message, name, f"one of {', '.join(choices)}")


def uuid_field(message: Mapping[str, Any], name: str) -> UUID:
    try:
        return UUID(text_field(message, name).strip())
    except (Refusal, ValueError):
        raise _wrong("malformed", message, name, "a UUID") from None
