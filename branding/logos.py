"""Turns an uploaded picture into the PNG files that the site serves. It needs no Django.

Only pixels are carried over, so nothing that the upload held beside them reaches a visitor.
"""

import hashlib
import io
import math
import warnings
from dataclasses import dataclass

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from branding.contrast import AA_SHAPE, contrast, spelled

MOST_MEGABYTES = 5
MOST_MEGAPIXELS = 25
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
NIGHT, PLATE = "#16222b", "#faf5e9"
LARGEST_SIDE = 512
# In CSS pixels. The file has three times as many, for dense screens.
HEADER_HEIGHT, HEADER_WIDEST, DENSITY = 32, 128, 3

_WANTED = "Use a PNG, JPEG, WebP or GIF picture."
_TOO_MANY_PIXELS = f"Use a picture of at most {MOST_MEGAPIXELS} megapixels"


class BadLogo(Exception):
    """The message is for the administrator."""


@dataclass(frozen=True)
class Logo:
    files: dict[str, bytes]
    width: int
    """In the header."""
    source: bytes
    """A small PNG that gives the same logo again."""

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(b"".join(self.files.values())).hexdigest()[:12]


def check_size(size: int) -> None:
    if size > MOST_MEGABYTES * 10**6:
        has = math.ceil(size / 10**5) / 10
        raise BadLogo(f"Use a file of at most {MOST_MEGABYTES} MB; this has {has} MB.")


def _opened(data: bytes) -> Image.Image:
    """Read the header alone."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(data), formats=FORMATS)
    except Image.DecompressionBombError:
        raise BadLogo(f"{_TOO_MANY_PIXELS}.") from None
    except UnidentifiedImageError:
        if b"<svg" in data[:4096].replace(b"\0", b"").lower():
            raise BadLogo(f"An SVG file can carry script, so it is refused. {_WANTED}") from None
        raise BadLogo(f"The site cannot read this kind of file. {_WANTED}") from None
    if picture.width * picture.height > MOST_MEGAPIXELS * 10**6:
        raise BadLogo(f"{_TOO_MANY_PIXELS}; this is {picture.width:,} × {picture.height:,}.")
    return picture


def _decoded(data: bytes) -> Image.Image:
    """Return the first frame, upright."""
    try:
        picture = _opened(data)
        picture.draft(None, (LARGEST_SIDE, LARGEST_SIDE))
        ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode == "I;16":  # Converting would make all but its darkest greys white.
            picture = picture.point(lambda grey: grey / 256)
        return picture.convert("RGBA")
    except BadLogo:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise BadLogo("This picture is damaged or cut short. Save it again.") from error


def _trimmed(picture: Image.Image) -> Image.Image:
    if not (visible := picture.getchannel("A").getbbox()):
        raise BadLogo("This picture is wholly transparent.")
    return picture.crop(visible)


def _fitted(picture: Image.Image, width: float, height: float) -> Image.Image:
    scale = min(width / picture.width, height / picture.height)
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return picture.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)


def _centred(picture: Image.Image, size: tuple[int, int], ground: str, share: float) -> Image.Image:
    canvas = Image.new("RGBA", size, ground)
    small = _fitted(picture, size[0] * share, size[1] * share)
    canvas.alpha_composite(small, ((size[0] - small.width) // 2, (size[1] - small.height) // 2))
    return canvas


def _png(picture: Image.Image) -> bytes:
    picture.info.clear()
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _needs_a_plate(picture: Image.Image) -> bool:
    """Dark lines on nothing, as drawn for paper, would vanish in the dark header."""
    alpha = picture.getchannel("A")
    average = spelled(ImageStat.Stat(picture.convert("RGB"), alpha).mean)
    return ImageStat.Stat(alpha).mean[0] < 240 and contrast(average, NIGHT) < AA_SHAPE


def make_logo(data: bytes) -> Logo:
    check_size(len(data))
    picture = _trimmed(_decoded(data))
    if max(picture.size) > LARGEST_SIDE:
        picture = _trimmed(_fitted(picture, LARGEST_SIDE, LARGEST_SIDE))
    plated = _needs_a_plate(picture)
    ground, clear, share = (PLATE, PLATE, 0.86) if plated else (NIGHT, "#00000000", 1)
    width = round(HEADER_HEIGHT * picture.width / picture.height)
    width = min(max(width, HEADER_HEIGHT), HEADER_WIDEST)
    # A launcher may cut a maskable icon to a circle of four fifths of its side.
    in_circle = 0.8 * max(picture.size) / math.hypot(*picture.size)
    pictures = {
        "logo": _centred(picture, (width * DENSITY, HEADER_HEIGHT * DENSITY), clear, share),
        "favicon": _centred(picture, (64, 64), clear, share),
    }
    for side in (192, 512):
        pictures[f"any-{side}"] = _centred(picture, (side, side), ground, 0.86)
        pictures[f"maskable-{side}"] = _centred(picture, (side, side), ground, in_circle)
    return Logo({name: _png(each) for name, each in pictures.items()}, width, _png(picture))
