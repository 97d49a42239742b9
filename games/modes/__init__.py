"""A mode is one class: which board a game gets, who may be there, and what its end earns.

Every mode plays the same way. docs/development.md says how to add one.
"""

from games.modes.base import (
    MODES,
    Deal,
    Mode,
    Reward,
    first_open,
    modes_with,
    private_modes,
    register,
)

__all__ = [
    "MODES",
    "Deal",
    "Mode",
    "Reward",
    "first_open",
    "modes_with",
    "private_modes",
    "register",
]
