"""The sizes of board that can be played."""

from dataclasses import dataclass

LEAST_SIDE = 5
GREATEST_SIDE = 50
FIRST_CLICK_CELLS = 9


@dataclass(frozen=True, slots=True)
class Level:
    key: str
    name: str
    alias: str
    width: int
    height: int
    mines: int
    least_three_bv: int


LEVELS: dict[str, Level] = {
    level.key: level
    for level in (
        Level("easy", "Easy", "Beginner", 9, 9, 10, 10),
        Level("medium", "Medium", "Intermediate", 16, 16, 40, 30),
        Level("hard", "Hard", "Expert", 30, 16, 99, 100),
    )
}

PLATFORMS: tuple[tuple[int, int, int], ...] = (
    (8, 8, 7),
    (9, 9, 10),
    (10, 10, 14),
    (12, 12, 21),
    (14, 14, 29),
    (16, 16, 40),
    (18, 16, 47),
    (20, 16, 55),
    (22, 16, 63),
    (24, 16, 72),
    (27, 16, 85),
    (30, 16, 99),
)
"""The width, height and mines of each platform of the Expedition, in order."""


def parse_level(text: str) -> Level:
    """Find a level by either of its names, in any letter case."""
    wanted = text.replace("\ufeff", "").strip()
    for level in LEVELS.values():
        if wanted.casefold() in (level.name.casefold(), level.alias.casefold()):
            return level
    choices = ", ".join(f"{level.name} ({level.alias})" for level in LEVELS.values())
    raise ValueError(f"There is no level {wanted[:40]!r}. Choose one of {choices}.")


def check_size(width: int, height: int, mines: int) -> None:
    """Refuse a board outside the limits of Custom."""
    for name, side in (("width", width), ("height", height)):
        if not LEAST_SIDE <= side <= GREATEST_SIDE:
            raise ValueError(
                f"The {name} must be from {LEAST_SIDE} to {GREATEST_SIDE}, not {side}."
            )
    most = width * height - FIRST_CLICK_CELLS
    if not 1 <= mines <= most:
        raise ValueError(f"A {width} × {height} board takes from 1 to {most} mines, not {mines}.")
