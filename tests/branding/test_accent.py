import re

import pytest
from django.conf import settings
from hypothesis import example, given
from hypothesis import strategies as st

from branding.accent import DARK, DEFAULT_ACCENT, LIGHT, adjustment, shades, style_sheet
from branding.contrast import contrast, spelled

SITE_CSS = (settings.BASE_DIR / "core/static/core/site.css").read_text()


def variables(css):
    return dict(re.findall(r"(--[\w-]+): ([^;]+);", css))


def in_site_css(theme, *names):
    return tuple(re.findall(r"#\w{6}", variables(SITE_CSS)[f"--{n}"])[theme is DARK] for n in names)


def test_contrast_is_wcags():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.005)
    assert contrast("#0000ff", "#ffffff") == pytest.approx(8.59, abs=0.005)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_the_themes_are_those_of_the_style_sheet(theme):
    grounds = in_site_css(theme, "surface", "ground", "sunken", "raised")
    assert (theme.surface, *theme.other_grounds) == grounds
    assert theme.texts == in_site_css(theme, "ink", "muted", "link", "good", "bad")


@given(st.tuples(*[st.integers(0, 255)] * 3).map(spelled))
@example("#ffffff")
@example("#000000")
@example("#ffff00")
@example("#0000ff")
@example("#777777")
def test_any_colour_meets_aa_in_both_themes(colour):
    for theme in (LIGHT, DARK):
        made, grounds = shades(colour, theme), (theme.surface, *theme.other_grounds)
        assert contrast(made.on_fill, made.fill) >= 4.5
        assert all(contrast(made.ink, ground) >= 4.5 for ground in (*grounds, made.wash))
        assert all(contrast(text, made.wash) >= 4.5 for text in theme.texts)
        assert all(contrast(made.edge, ground) >= 3 for ground in grounds)
        [header] = in_site_css(theme, "night")
        assert contrast(shades(colour, DARK).ink, header) >= 4.5
        assert contrast(shades(colour, DARK).fill, header) >= 3


def test_a_colour_is_changed_only_where_it_must_be():
    assert adjustment("#2e9e6b") == adjustment(DEFAULT_ACCENT) == ""
    assert shades("#000080", LIGHT).fill == "#000080"
    assert re.fullmatch(
        r".*#000080 is lightened to #(..)\1ff in the dark theme.", adjustment("#000080")
    )
    assert "darkened" in adjustment("#ffffff")


def test_the_board_gets_back_every_colour_that_the_accent_replaces():
    sheet = style_sheet("#000080")
    replaced, restored = variables(sheet.split("}")[0]), variables(sheet.split(".table-slab")[1])
    assert replaced.keys() - restored.keys() == {"--accent-on-night"}
    assert restored.items() <= (variables(SITE_CSS) | {"--accent-edge": "#b9790a"}).items()


def test_no_text_on_the_accent_has_a_fixed_colour():
    rules = [
        rule
        for path in settings.BASE_DIR.glob("*/static/**/*.css")
        for rule in path.read_text().split("}")
        if "background: var(--accent);" in rule and re.search(r"\scolor: (?!var\(--on-acc)", rule)
    ]
    assert rules
    assert [rule for rule in rules if not re.search(r"\.table-(head|tools)|\.medal", rule)] == []
