"""How a player likes the board. A player's row holds only what they have saved."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from accounts.models import Player
from accounts.preferences.keys import DEFAULT_KEYS
from accounts.visitors import player_of


@dataclass(frozen=True)
class Preferences:
    question_marks: bool = False
    theme: Literal["system", "light", "dark"] = "system"
    cell_size: int = 0  # In CSS pixels; 0 fits the board to the window.
    long_press_ms: int = 350
    sound: bool = False
    chord_on_left: bool = True
    hide_clock: bool = False
    hard_layout: Literal["auto", "upright", "sideways"] = "auto"
    tap_to_zoom: bool = True
    skin: Literal["stone", "classic"] = "stone"
    niches: Literal["auto", "on", "off"] = "auto"  # Stone has them, and Classic does not.
    focus_mode: bool = False
    tenths: bool = False
    quick_restart: bool = True
    keys: str = DEFAULT_KEYS

    @property
    def needs_extras(self) -> bool:
        """Whether a board needs the files in `games/settings/`, which a first load leaves out."""
        return self.skin == "classic" or self.focus_mode or self.keys != DEFAULT_KEYS

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def preferences_of(player: Player | None) -> Preferences:
    saved = player.preferences if player else {}
    return Preferences(**{f.name: saved[f.name] for f in fields(Preferences) if f.name in saved})


def context(request: HttpRequest) -> dict[str, object]:
    """Give templates `preferences`, read on first use."""

    def read() -> Preferences:
        # An error page may be drawn before the middleware has run.
        return preferences_of(player_of(request) if hasattr(request, "visitor") else None)

    return {"preferences": SimpleLazyObject(read)}
