import io
import struct
import zlib

import pytest
from PIL import Image, ImageDraw, PngImagePlugin

from branding.logos import BadLogo, make_logo
from tests.branding.support import picture, saved_as

RED, BLUE = (255, 0, 0), (0, 0, 255)
SVG = '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><script>f()</script></svg>'


def opened(logo, name="logo"):
    return Image.open(io.BytesIO(logo.files[name]))


def colour_at(image, x=0.5, y=0.5):
    return pytest.approx(image.getpixel((int(image.width * x), int(image.height * y)))[:3], abs=6)


def claiming(width, height):
    """A PNG whose header alone has this size."""
    data = picture()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("PNG", "RGB"),
        ("PNG", "P"),
        ("JPEG", "RGB"),
        ("JPEG", "CMYK"),
        ("WEBP", "RGBA"),
        ("GIF", "P"),
    ],
)
def test_each_kind_of_picture_gives_the_same_files(kind, mode):
    logo = make_logo(saved_as(Image.new("RGB", (50, 50), RED).convert(mode), kind))
    sizes = {name: opened(logo, name).size[0] for name in logo.files}
    assert sizes == {
        **{"logo": 96, "favicon": 64},
        **{f"{purpose}-{side}": side for purpose in ("any", "maskable") for side in (192, 512)},
    }
    for name in logo.files:
        assert (opened(logo, name).format, colour_at(opened(logo, name))) == ("PNG", RED)


def test_sixteen_bit_grey_stays_grey():
    logo = make_logo(saved_as(Image.new("I;16", (9, 9), 0x8000)))
    assert colour_at(opened(logo)) == (128, 128, 128)


def test_a_photograph_is_turned_upright():
    photo = Image.new("RGB", (60, 120), BLUE)
    photo.paste(RED, (0, 0, 60, 60))
    (exif := Image.Exif())[0x0112] = 6
    logo = make_logo(saved_as(photo, "JPEG", exif=exif))
    assert logo.width == 64
    assert (colour_at(opened(logo), x=0.1), colour_at(opened(logo), x=0.9)) == (BLUE, RED)


@pytest.mark.parametrize(("size", "width"), [((900, 300), 96), ((5000, 1), 128), ((1, 900), 32)])
def test_a_logo_of_any_shape_fits_the_header_and_a_square(size, width):
    logo = make_logo(picture(size))
    assert (logo.width, opened(logo).size) == (width, (width * 3, 96))
    assert opened(logo, "any-192").size == (192, 192)
    assert make_logo(logo.source) == logo


@pytest.mark.parametrize(
    ("ink", "corner"), [("black", (250, 245, 233, 255)), ("white", (0, 0, 0, 0))]
)
def test_only_a_dark_drawing_gets_a_light_ground(ink, corner):
    drawing = Image.new("RGBA", (200, 200))
    ImageDraw.Draw(drawing).ellipse((50, 50, 150, 150), outline=ink, width=9)
    assert opened(make_logo(saved_as(drawing))).getpixel((0, 0)) == corner


def test_nothing_but_pixels_is_kept():
    (notes := PngImagePlugin.PngInfo()).add_text("note", "<script>")
    data = saved_as(Image.new("RGB", (9, 9)), pnginfo=notes, icc_profile=b"<script>")
    logo = make_logo(data + b"<script>")
    assert logo == make_logo(picture((9, 9), "black"))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (SVG.encode(), "SVG file can carry script"),
        (SVG.encode("utf-16"), "SVG file can carry script"),
        (b"<html>", "cannot read this kind"),
        (picture(kind="TIFF"), "cannot read this kind"),
        (picture((300, 300))[:200], "damaged or cut short"),
        (picture(kind="JPEG")[:300], "damaged or cut short"),
        (claiming(5001, 5000), "25 megapixels; this is 5,001 × 5,000"),
        (claiming(10_000, 10_000), "25 megapixels"),
        (claiming(2**30, 2**30), "25 megapixels"),
        (bytes(5_000_001), "at most 5 MB; this has 5.1 MB"),
        (saved_as(Image.new("RGBA", (9, 9))), "wholly transparent"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, reason):
    with pytest.raises(BadLogo, match=reason):
        make_logo(data)
