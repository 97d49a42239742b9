"""Double clicks and taps, 200 ms apart by their stamps however busy the machine is."""

import time

GAP_SECONDS = 0.2
# Later than any page that the first half may load, whose clock cannot go below 0.
AHEAD_SECONDS = 60
# Longer than SECOND_CLICK_MS in second-click.js.
SEPARATE_CLICK_MS = 450


def middle_of(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def _press(session, point, timestamp, touch):
    at = dict(zip("xy", point, strict=True))
    if touch:
        for kind, points in (("touchStart", [at]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points, "timestamp": timestamp}
            session.send("Input.dispatchTouchEvent", event)
        return
    for kind in ("mousePressed", "mouseReleased"):
        event = {"type": kind, **at, "button": "left", "clickCount": 1, "timestamp": timestamp}
        session.send("Input.dispatchMouseEvent", event)


def double_click(page, point, *, between, touch=False, gap=GAP_SECONDS):
    """`between` waits for what the first half does, which is when a second does most harm."""
    session = page.context.new_cdp_session(page)
    began = time.time() + AHEAD_SECONDS
    _press(session, point, began, touch)
    between()
    _press(session, point, began + gap, touch)
    session.detach()


def double_enter(page, *, between):
    session = page.context.new_cdp_session(page)
    began = time.time()
    for timestamp, then in ((began, between), (began + GAP_SECONDS, session.detach)):
        key = {"key": "Enter", "windowsVirtualKeyCode": 13, "timestamp": timestamp}
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", "text": "\r", **key})
        session.send("Input.dispatchKeyEvent", {"type": "keyUp", **key})
        then()


def wait_out_double_click(page):
    """Call before a press near the last one, which a fast machine would make a second half."""
    page.wait_for_timeout(SEPARATE_CLICK_MS)
