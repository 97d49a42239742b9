"""Colours as `#rrggbb`, and their contrast as WCAG 2 measures it."""

import colorsys
from collections.abc import Iterable

BLACK, WHITE = "#000000", "#ffffff"
AA_TEXT, AA_SHAPE = 4.5, 3.0
_STEPS = 100


def spelled(channels: Iterable[float]) -> str:
    """Spell red, green and blue, each from 0 to 255."""
    return "#" + bytes(map(round, channels)).hex()


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in _channels(colour))
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def mixed(colour: str, into: str, share: float) -> str:
    pairs = zip(_channels(colour), _channels(into), strict=True)
    return spelled(own * share + other * (1 - share) for own, other in pairs)


def standing_out(colour: str, *grounds: str, ratio: float) -> str:
    """Return the nearest shade of the colour that has this contrast with every ground.

    The grounds are all light or all dark.
    """
    hue, lightness, saturation = colorsys.rgb_to_hls(*(c / 255 for c in _channels(colour)))
    goal = float(contrast(WHITE, grounds[0]) > contrast(BLACK, grounds[0]))
    for step in range(_STEPS + 1):
        moved = lightness + (goal - lightness) * step / _STEPS
        shade = spelled(255 * share for share in colorsys.hls_to_rgb(hue, moved, saturation))
        if all(contrast(shade, ground) >= ratio for ground in grounds):
            break
    return shade
