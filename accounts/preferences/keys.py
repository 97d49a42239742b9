"""Key bindings, written as `action:key` pairs with spaces between. An action may have several."""

from django.core.exceptions import ValidationError

ACTIONS = {
    "enter": "Open or mark, as the mode says",
    "dig": "Open a cell",
    "mark": "Set or lift a beacon",
    "chord": "Chord",
    "restart": "New field",
    "restart-twice": "New field, asking first",
    "hint": "Hint",
    "pause": "Pause or resume",
    "mode": "Switch between Dig and Beacon",
    "zoom": "Zoom in or out",
    "focus": "Focus mode",
    "keys": "List the keys",
    "up": "Move up",
    "left": "Move left",
    "down": "Move down",
    "right": "Move right",
}
DEFAULT_KEYS = (
    "enter:space enter:enter dig:d mark:f mark:b chord:c restart:f2 restart-twice:n "
    "hint:h pause:p mode:m zoom:z focus:f8 keys:?"
)
LONGEST_BINDINGS = 1000
# Besides single characters. The rest move the cursor or the focus, or are the browser's own.
NAMED_KEYS = ("space", "enter", "backspace", "delete", "insert", "f2", "f3", "f4", "f7", "f8", "f9")


def clean_bindings(text: str) -> str:
    """Return bindings as they are stored, or raise `ValidationError` with the first fault."""
    owners: dict[str, str] = {}
    for pair in text.lower().split():
        action, _, key = pair.partition(":")
        if action not in ACTIONS:
            raise ValidationError(f"“{action}” is not one of the actions: {', '.join(ACTIONS)}.")
        if key not in NAMED_KEYS and not (len(key) == 1 and key.isprintable()):
            raise ValidationError(
                f"“{ACTIONS[action]}” cannot have the key “{key}”. "
                f"Use one character, or one of: {', '.join(NAMED_KEYS)}."
            )
        if owners.setdefault(key, action) != action:
            raise ValidationError(
                f"{key.capitalize()} cannot be both “{ACTIONS[owners[key]]}” "
                f"and “{ACTIONS[action]}”."
            )
    pairs = (f"{action}:{key}" for action in ACTIONS for key in owners if owners[key] == action)
    return " ".join(pairs) or DEFAULT_KEYS
