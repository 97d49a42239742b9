"""What any page needs: its buttons, links and forms, its frames and its reloads."""

NEXT_FRAME = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
CLIPBOARD = ["clipboard-read", "clipboard-write"]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    button(page, name).click()


def navigate_by(page, name, role="button"):
    """Click a button or a link in the page's content, and wait for the page that it leads to."""
    with page.expect_navigation():
        page.get_by_role("main").get_by_role(role, name=name, exact=True).click()


def fill_in(page, fields):
    for label, value in fields.items():
        page.get_by_label(label, exact=True).fill(value)


def submit(page, button_name, fields):
    fill_in(page, fields)
    navigate_by(page, button_name)


def next_frame(page):
    page.evaluate(NEXT_FRAME)


def clipboard_text(page):
    """The page must have been opened with `permissions=CLIPBOARD`."""
    return page.evaluate("navigator.clipboard.readText()")


def watch_for_reload(page):
    page.evaluate("window.neverReloaded = true")


def assert_never_reloaded(page):
    assert page.evaluate("window.neverReloaded"), f"{page.url} was loaded again"


def set_hidden(page, hidden):
    """Headless Chromium keeps every page visible, so this one fact is stood in for."""
    page.evaluate(
        """(value) => {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )
