"""The front page: a board that is ready to click. Viewing it stores nothing on the server."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import parse_qsl, urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.visitors import player_of
from core.text import BYTE_ORDER_MARK
from games.engine import LEVELS, check_size, parse_level
from games.engine.levels import GREATEST_SIDE, LEAST_SIDE
from games.models import CUSTOM, Game, Style
from games.modes.classic import Classic
from games.selectors import running_game
from games.views.access import practice_in_address

COOKIE = "last_field"
COOKIE_AGE = timedelta(days=365)
SIZE = ("width", "height", "mines")
DEFAULTS = {"level": "easy", "style": "classic", "width": "20", "height": "14", "mines": "45"}


@dataclass(frozen=True)
class Choice:
    level: str
    style: str
    width: int
    height: int
    mines: int

    @classmethod
    def of(cls, game: Game) -> "Choice":
        return cls(game.level, game.style, game.width, game.height, game.mines)

    @property
    def name(self) -> str:
        return "Custom" if self.level == CUSTOM else LEVELS[self.level].name

    @property
    def size(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in SIZE}

    @property
    def size_options(self) -> dict[str, object]:
        return {"level": self.level, **(self.size if self.level == CUSTOM else {})}

    @property
    def options(self) -> dict[str, object]:
        return {**self.size_options, "style": self.style}

    @property
    def query(self) -> str:
        return urlencode(self.options)

    @property
    def new_field_url(self) -> str:
        """The front page with a closed field, even while such a game is running."""
        return f"{reverse('play')}?{self.query}&new=1"


def _whole_number(name: str, text: str) -> int:
    if not re.fullmatch(r"[+-]?\d{1,9}", text):
        raise ValueError(f"The {name} must be a whole number, not {text[:40]!r}.")
    return int(text)


def read_choice(fields: Mapping[str, str]) -> Choice:
    """Raise `ValueError`, in words for the player, unless the fields name a playable board."""
    style = re.sub(r"^no[\s_-]*guess$", "no-guess", fields["style"].casefold())
    if style not in Style.values:
        raise ValueError(f"There is no style {fields['style'][:40]!r}. Choose classic or no-guess.")
    if fields["level"].casefold() != CUSTOM:
        level = parse_level(fields["level"])
        return Choice(level.key, style, level.width, level.height, level.mines)
    width, height, mines = (_whole_number(name, fields[name]) for name in SIZE)
    check_size(width, height, mines)
    return Choice(CUSTOM, style, width, height, mines)


def _fields(query: str) -> dict[str, str]:
    tidied = (
        (name.casefold(), value.replace(BYTE_ORDER_MARK, "").strip())
        for name, value in parse_qsl(query)
    )
    return {name: value for name, value in tidied if name in DEFAULTS and value}


def _remembered(request: HttpRequest) -> dict[str, str]:
    """The last choice, and the last Custom size even if a level was chosen since."""
    fields = DEFAULTS | _fields(request.COOKIES.get(COOKIE, ""))
    with suppress(ValueError):
        read_choice(fields)
        read_choice(fields | {"level": CUSTOM})
        return fields
    return DEFAULTS


@require_safe
@never_cache
def play(request: HttpRequest) -> HttpResponse:
    remembered, asked = _remembered(request), _fields(request.GET.urlencode())
    if asked.keys() & SIZE:
        asked.setdefault("level", CUSTOM)
    fields, error = remembered | asked, None
    try:
        choice = read_choice(fields)
    except ValueError as problem:
        choice, error = read_choice(remembered), str(problem)

    running = running_game(player_of(request), Classic.key)
    game = practice_in_address(request)
    # An address that names a board gets that board; a bare one gets back to the running game.
    if running and not game and "new" not in request.GET:
        game = running if not asked or Choice.of(running) == choice else None
    if game:
        choice = Choice.of(game)
    custom = fields if error and fields["level"].casefold() == CUSTOM else None

    context = {
        "choice": choice,
        "levels": LEVELS.values(),
        "sides": (LEAST_SIDE, GREATEST_SIDE),
        "custom": custom or (choice.size if choice.level == CUSTOM else None),
        "error": error,
        "other_game": None if game else running,
        "config": {
            **choice.size,
            "start": {"mode": Classic.key, **choice.options},
            "game": game and game.pk,
        },
    }
    response = render(request, "games/play.html", context)
    if asked and not error:
        response.set_cookie(
            COOKIE,
            urlencode(remembered | choice.options),
            max_age=COOKIE_AGE,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    return response
