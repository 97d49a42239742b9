"""The shades that stand for an accent colour in each theme, and their style sheet."""

from dataclasses import dataclass
from functools import lru_cache

from django.template.loader import render_to_string

from branding.contrast import AA_SHAPE, AA_TEXT, BLACK, WHITE, contrast, mixed, standing_out

DEFAULT_ACCENT = "#f7b32b"


@dataclass(frozen=True)
class Theme:
    """The colours of site.css that an accent meets. A test holds the two together."""

    surface: str
    other_grounds: tuple[str, ...]
    texts: tuple[str, ...]
    fill_ratio: float


# By day a fill has a dark edge, so it need only be as plain to see as the default amber.
LIGHT = Theme(
    "#faf5e9",
    ("#ece2cf", "#e2d6bd", "#fffcf4"),
    ("#1f2a31", "#5a5546", "#0a5a68", "#1a6134", "#a3231b"),
    fill_ratio=1.25,
)
DARK = Theme(
    "#1a262f",
    ("#0f171d", "#0b1116", "#293a47"),
    ("#efe8d8", "#a9b6bd", "#7fd3dc", "#86d9a0", "#ff9e92"),
    fill_ratio=AA_SHAPE,
)


@dataclass(frozen=True)
class Shades:
    fill: str
    on_fill: str
    edge: str
    ink: str
    """Text in the accent colour."""
    wash: str
    """A ground for ordinary text, such as one's own row in a table."""


def shades(colour: str, theme: Theme) -> Shades:
    grounds = theme.surface, *theme.other_grounds
    fill = standing_out(colour, *grounds, ratio=theme.fill_ratio)
    wash = standing_out(mixed(fill, theme.surface, 0.16), *theme.texts, ratio=AA_TEXT)
    return Shades(
        fill=fill,
        on_fill=max(BLACK, WHITE, key=lambda text: contrast(text, fill)),
        edge=standing_out(colour, *grounds, ratio=AA_SHAPE),
        ink=standing_out(colour, *grounds, wash, ratio=AA_TEXT),
        wash=wash,
    )


def adjustment(colour: str) -> str:
    """Say how buttons will differ from the colour that was chosen, if they will."""
    changes = [
        f"{change} to {fill} in the {name} theme"
        for theme, name, change in ((LIGHT, "light", "darkened"), (DARK, "dark", "lightened"))
        if colour and (fill := shades(colour, theme).fill) != colour
    ]
    return f"To stay readable, {colour} is {', and '.join(changes)}." if changes else ""


@lru_cache(maxsize=4)
def style_sheet(colour: str) -> str:
    context = {"light": shades(colour, LIGHT), "dark": shades(colour, DARK)}
    return render_to_string("branding/accent.css.txt", context)
