"""Reading the options that pages, the socket and the API share."""

from collections.abc import Collection, Mapping
from datetime import date
from typing import Any

from core.refusals import Refusal, choice_field, quoted, text_field
from core.text import BYTE_ORDER_MARK
from games import days
from games.modes.classic import level_field

FIRST_DAY = date(2000, 1, 1)
LAST_PAGE = 1_000_000

Options = Mapping[str, Any]


def tidied(options: Options) -> dict[str, Any]:
    """Trim the texts, and drop those that are empty, as a form's unused fields are."""
    trimmed = {
        name: value.replace(BYTE_ORDER_MARK, "").strip() if isinstance(value, str) else value
        for name, value in options.items()
    }
    return {name: value for name, value in trimmed.items() if value not in ("", None)}


def one_of(options: Options, name: str, choices: Collection[str], default: str = "") -> str:
    return choice_field(options, name, choices) if name in options else default


def level_of(options: Options, default: str = "easy", *, also: str = "") -> str:
    if "level" not in options:
        return default
    if also and text_field(options, "level").lower() == also:
        return also
    return level_field(dict(options)).key


def page_of(options: Options) -> int:
    text = str(options.get("page", 1))
    if text.isascii() and text.isdigit() and len(text) < 10 and 1 <= int(text) <= LAST_PAGE:
        return int(text)
    raise Refusal(
        "malformed", f"page must be a whole number from 1 to {LAST_PAGE}, not {quoted(text)}."
    )


def day_of(options: Options) -> date:
    return _past_date(options, "date", example="2027-01-31")


def month_of(options: Options) -> date:
    """Return the first day of the month that is asked for."""
    return _past_date(options, "month", example="2027-01", rest="-01").replace(day=1)


def _past_date(options: Options, name: str, *, example: str, rest: str = "") -> date:
    if name not in options:
        return days.today()
    text = text_field(options, name)
    try:
        day = date.fromisoformat(text + rest)
    except ValueError:
        raise Refusal("malformed", f"{name} must be like {example}, not {quoted(text)}.") from None
    if not FIRST_DAY <= day <= days.today():
        when = "has not begun yet" if day > FIRST_DAY else "is before this site's time"
        raise Refusal("not_found", f"{text} {when}.")
    return day
