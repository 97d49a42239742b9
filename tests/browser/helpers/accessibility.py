"""Checks that everyone can use a page."""

from axe_playwright_python.base import AXE_SCRIPT

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# Only these few lines come back: axe's whole report is slow to carry over.
FIND_VIOLATIONS = """async (runOnly) => {
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}"""


def assert_accessible(page):
    """Fail on anything that axe finds against WCAG 2.2 AA."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = page.evaluate(FIND_VIOLATIONS, WCAG_22_AA)
    assert not found, f"{page.url} is not accessible:\n" + "\n".join(found)


def assert_fits_the_width(page):
    """Fail if the page scrolls sideways."""
    width, room = page.evaluate("document.documentElement.scrollWidth"), page.viewport_size["width"]
    assert width <= room, f"{page.url} is {width} px wide, in a window of {room}"
