"""Fingers, through the browser's own touch pipeline."""

from tests.browser.helpers.pages import next_frame
from tests.browser.helpers.table import centre_of


class Fingers:
    def __init__(self, page):
        self.page = page
        self.session = page.context.new_cdp_session(page)

    def _send(self, kind, points):
        touches = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def down(self, *points):
        self.points = points
        self._send("touchStart", points)

    def slide(self, *targets, steps=5):
        for step in range(1, steps + 1):
            pairs = zip(self.points, targets, strict=True)
            part_way = step / steps
            points = [(x + (u - x) * part_way, y + (v - y) * part_way) for (x, y), (u, v) in pairs]
            self._send("touchMove", points)
            next_frame(self.page)
        self.points = targets

    def up(self):
        self._send("touchEnd", [])
        next_frame(self.page)

    def tap(self, x, y):
        self.down(centre_of(self.page, x, y))
        self.up()
