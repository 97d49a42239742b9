import pytest

from core.realtime import memory


@pytest.mark.parametrize(
    ("counts", "collected_at"),
    [
        ([100, 0, 0, 0], [2]),
        ([1000, 500, 500, 400, 400, 250, 250], [2, 6]),
        ([1000, 600, 600, 1000], []),
        ([1000, 0, 1000], []),
        ([40, 0, 0], []),
    ],
)
async def test_a_full_collection_waits_until_half_of_a_crowd_has_gone(
    monkeypatch, counts, collected_at
):
    ticks = []
    monkeypatch.setattr(memory, "_peak", 0)
    monkeypatch.setattr(memory, "_last_count", 0)
    for tick, count in enumerate(counts):
        monkeypatch.setattr(memory, "open_sockets", range(count))
        monkeypatch.setattr(memory.gc, "collect", lambda tick=tick: ticks.append(tick))
        await memory.collect_after_a_crowd()
    assert ticks == collected_at
