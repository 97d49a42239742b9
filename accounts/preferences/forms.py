"""The settings page's form."""

from django import forms

CELL_SIZES = (16, 20, 24, 28, 32, 36, 40, 44, 48, 56, 64)
LONG_PRESS_DELAYS = (150, 200, 250, 300, 350, 400, 450, 500, 600, 700, 800, 1000)


def _switch(label: str, help_text: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class PreferencesForm(forms.Form):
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

    def sections(self) -> dict[str, list[forms.BoundField]]:
        names = {
            "Look": ("theme", "hard_layout", "cell_size"),
            "Play": ("chord_on_left", "question_marks", "hide_clock", "sound"),
            "Touch": ("long_press_ms", "tap_to_zoom"),
        }
        return {title: [self[name] for name in fields] for title, fields in names.items()}
