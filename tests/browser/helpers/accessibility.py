"""Checks that everyone can use a page."""

from axe_playwright_python.sync_playwright import Axe

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def assert_accessible(page):
    """Fail on anything that axe finds against WCAG 2.2 AA."""
    results = Axe().run(page, options={"runOnly": WCAG_22_AA, "resultTypes": ["violations"]})
    found = [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in results.response["violations"]
        for node in violation["nodes"]
    ]
    assert not found, f"{page.url} is not accessible:\n" + "\n".join(found)


def assert_fits_the_width(page):
    """Fail if the page scrolls sideways."""
    width, room = page.evaluate("document.documentElement.scrollWidth"), page.viewport_size["width"]
    assert width <= room, f"{page.url} is {width} px wide, in a window of {room}"
