"""The settings page's form."""

from collections.abc import Mapping
from typing import Any

from django import forms

from accounts.preferences import Preferences
from accounts.preferences.keys import (
    ACTIONS,
    DEFAULT_KEYS,
    LONGEST_BINDINGS,
    NAMED_KEYS,
    clean_bindings,
)

CELL_SIZES = (16, 20, 24, 28, 32, 36, 40, 44, 48, 56, 64)
LONG_PRESS_DELAYS = (150, 200, 250, 300, 350, 400, 450, 500, 600, 700, 800, 1000)
# The first release's form had none of these, so a request may leave them out.
LATER_FIELDS = ("skin", "niches", "focus_mode", "tenths", "quick_restart", "keys")


def with_later_fields(data: Mapping[str, Any], saved: Mapping[str, Any]) -> dict[str, Any]:
    """Fill in what a request written for an older form does not know of.

    A browser leaves out a box that is not ticked, so it is `skin` that tells today's form.
    """
    kept = {name: saved[name] for name in LATER_FIELDS}
    if "skin" in data:
        kept = {name: value for name, value in kept.items() if not isinstance(value, bool)}
    return kept | dict(data.items())


def _switch(label: str, help_text: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class PreferencesForm(forms.Form):
    key_actions = ACTIONS
    default_keys = DEFAULT_KEYS
    named_keys = " ".join(NAMED_KEYS)

    skin = forms.ChoiceField(
        label="Skin",
        help_text="Classic has grey bevels and red flags, and calls them flags.",
        choices=[("stone", "Stone"), ("classic", "Classic")],
        widget=forms.RadioSelect,
    )
    niches = forms.ChoiceField(
        label="Niches",
        help_text="The pattern beside each digit. Automatic shows it in Stone only.",
        choices=[("auto", "Automatic"), ("on", "On"), ("off", "Off")],
        widget=forms.RadioSelect,
    )
    theme = forms.ChoiceField(
        label="Theme",
        choices=[("system", "As my device"), ("light", "Light"), ("dark", "Dark")],
        widget=forms.RadioSelect,
    )
    cell_size = forms.TypedChoiceField(
        label="Cell size",
        help_text="A board that is too wide for the window scrolls in its own box.",
        choices=[(0, "Automatic"), *((size, f"{size} px") for size in CELL_SIZES)],
        coerce=int,
    )
    hard_layout = forms.ChoiceField(
        label="Hard board",
        help_text="Automatic stands it upright on a screen that is taller than it is wide.",
        choices=[("auto", "Automatic"), ("upright", "Upright"), ("sideways", "Sideways")],
        widget=forms.RadioSelect,
    )
    question_marks = _switch("Question marks", "Marking a beacon again makes it a question mark.")
    chord_on_left = _switch(
        "Chord on left click",
        "A click on a number with all its beacons opens its other neighbours.",
    )
    hide_clock = _switch("Hide the clock", "It still runs, and the result shows your time.")
    tenths = _switch("Tenths on the clock", "It shows 0:12.3 instead of 0:12.")
    focus_mode = _switch("Focus mode", "Only the board, counter and clock. Esc leaves it.")
    quick_restart = _switch("Quick restart", "After a loss, Space or a middle click starts again.")
    sound = _switch("Sound", "Short sounds for moves, wins and losses.")
    long_press_ms = forms.TypedChoiceField(
        label="Long-press delay",
        help_text="How long to hold a cell for the other mode's action.",
        choices=[(delay, f"{delay} ms") for delay in LONG_PRESS_DELAYS],
        coerce=int,
    )
    tap_to_zoom = _switch(
        "Tap to zoom", "While cells are too small to hit, a tap zooms in instead of digging."
    )
    keys = forms.CharField(
        label="Keys",
        help_text="Choose an action, then press its new key. The arrows always move.",
        max_length=LONGEST_BINDINGS,
        required=False,
        widget=forms.HiddenInput,
    )

    def __init__(self, data: Mapping[str, Any] | None = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(data, *args, **kwargs)
        if data is not None:
            self.data = with_later_fields(data, Preferences().as_dict() | dict(self.initial))

    def clean_keys(self) -> str:
        return clean_bindings(self.cleaned_data["keys"])

    def sections(self) -> dict[str, list[forms.BoundField]]:
        names = {
            "Look": ("skin", "theme", "niches", "hard_layout", "cell_size"),
            "Play": (
                "focus_mode",
                "tenths",
                "hide_clock",
                "quick_restart",
                "chord_on_left",
                "question_marks",
                "sound",
            ),
            "Touch": ("long_press_ms", "tap_to_zoom"),
            "Keys": ("keys",),
        }
        return {title: [self[name] for name in fields] for title, fields in names.items()}
