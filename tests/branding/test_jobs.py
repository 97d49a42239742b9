from branding import current, jobs
from core.offload import pools
from core.outages import Unavailable
from ops.http import handler


async def test_the_workers_busy_page_takes_the_name_that_its_helper_read(monkeypatch):
    async def read_in_the_helper(work):
        return current.CurrentBranding(name="Club")

    async def busy(*_):
        raise Unavailable

    async def receive():
        return {"type": "http.request"}

    async def send(event):
        sent.append(event.get("body", b""))

    sent = []
    monkeypatch.setattr(pools.feeds, "run", read_in_the_helper)
    monkeypatch.setattr(pools.pages, "run_unless", busy)
    request = {"method": "GET", "headers": []}
    for name in (b"Beaconfield", b"Club"):
        for _ in range(20):  # Enough to meet a page that was drawn before.
            await handler.pages(request, receive, send)
            assert name + b"</title>" in sent[-1]
        await jobs.refresh()
