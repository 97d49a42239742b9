"""The parts of the offline page, which is drawn for nobody and with no context."""

from dataclasses import asdict
from typing import Any

from django import template

from accounts.preferences import Preferences
from accounts.preferences.forms import PreferencesForm
from games.engine import Technique
from games.engine.levels import FIRST_CLICK_CELLS, GREATEST_SIDE, LEAST_SIDE, LEVELS
from games.lesson_links import lesson_url
from games.views.play import DEFAULTS, read_choice

register = template.Library()


@register.simple_tag
def lesson_addresses() -> dict[str, str]:
    return {technique: lesson_url(technique) for technique in Technique}


@register.simple_tag
def default_preferences() -> Preferences:
    return Preferences()


@register.inclusion_tag("offline/_chooser.html")
def offline_chooser() -> dict[str, Any]:
    """Draw every part of the chooser, and give its script the limits that the server keeps."""
    levels, sides = [asdict(level) for level in LEVELS.values()], (LEAST_SIDE, GREATEST_SIDE)
    return {
        "choice": read_choice(DEFAULTS),
        "levels": levels,
        "sides": sides,
        "custom": DEFAULTS,
        "limits": {
            "levels": levels,
            "sides": sides,
            "first_click_cells": FIRST_CLICK_CELLS,
            "defaults": DEFAULTS,
        },
    }


@register.inclusion_tag("offline/_table.html")
def offline_table() -> dict[str, Any]:
    """The page's script gives each copy of this table its own config."""
    return {"config": read_choice(DEFAULTS).size}


@register.inclusion_tag("offline/_settings.html")
def offline_settings() -> dict[str, Any]:
    return {"form": PreferencesForm(initial=Preferences().as_dict())}
