import time
from types import SimpleNamespace

import pytest
from channels.testing import WebsocketCommunicator
from django.core.exceptions import ValidationError

from core.db import probe
from core.ratelimits import TokenBucket, allow
from core.realtime import quotas
from core.realtime.consumers import MESSAGE_BURST, MESSAGES_A_SECOND, JsonConsumer
from core.realtime.origins import _from_this_site
from core.text import clean_title
from tests.support.waiting import PATIENCE


@pytest.mark.parametrize(
    ("origin", "welcome"),
    [
        (b"https://mines.example", True),
        (b"HTTPS://Mines.Example", True),
        (b"https://mines.example:8443", False),
        (b"https://mines.example.evil.example", False),
        (b"https://[", False),
        (b"", False),
    ],
)
def test_the_origin_must_be_the_host_even_when_every_host_is_allowed(settings, origin, welcome):
    settings.ALLOWED_HOSTS = ["*"]
    scope = {"headers": [(b"host", b"mines.example"), (b"origin", origin)]}
    assert _from_this_site(scope) is welcome


def test_twenty_clicks_a_second_with_a_cursor_and_heartbeats_never_meet_the_limit(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("core.ratelimits.time", type("Clock", (), {"monotonic": lambda: now[0]}))
    allowance = TokenBucket(rate=MESSAGES_A_SECOND, burst=MESSAGE_BURST)
    for _ in range(600):
        now[0] += 1
        assert all(allowance.take() for _ in range(20 + 20 + 1))
    assert not all(allowance.take() for _ in range(MESSAGE_BURST))


def test_a_rate_limit_counts_each_key_apart():
    assert [allow("x", "a b\n", limit=2, seconds=60) for _ in range(3)] == [True, True, False]
    assert allow("x", "other", limit=2, seconds=60)


def test_a_title_loses_stray_spaces_and_a_byte_order_mark():
    assert clean_title("\ufeff  The\u00a0 office\r\n", longest=10) == "The office"


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \u200d ", "Enter a name"), ("a\u202eb", "U\\+202E"), ("a\0", "U\\+0000"), ("a" * 11, "10")],
)
def test_a_bad_title_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValidationError, match=cause):
        clean_title(text, longest=10)


class Visiting(JsonConsumer):
    async def opened(self):
        name = self.scope["path"]
        self.count_as(name, is_guest=name.startswith("guest"))


async def test_guests_who_fill_an_address_shut_out_no_account_there(db, monkeypatch):
    monkeypatch.setattr(quotas, "GUEST_SOCKETS_AN_ADDRESS", 2)
    sockets, answers = [], []
    for name in ("guest 1", "guest 2", "guest 3", "ada"):
        sockets.append(socket := WebsocketCommunicator(Visiting.as_asgi(), name))
        await socket.connect(PATIENCE)
        await socket.send_json_to({"type": "ping"})
        answers.append(await socket.receive_json_from(PATIENCE))
    for socket in sockets:
        await socket.disconnect(timeout=PATIENCE)
    assert [answer.get("code") for answer in answers] == [None, None, "too_many", None]


async def test_a_failed_probe_is_forgotten_even_if_no_other_follows(monkeypatch):
    monkeypatch.setattr(probe, "_silent_until", 0.0)
    monkeypatch.setattr(probe, "_database_answers", lambda: False)
    assert (await probe.database_answers(), probe.has_just_failed()) == (False, True)
    later = time.monotonic() + probe.SILENT_FOR_SECONDS
    monkeypatch.setattr(probe, "time", SimpleNamespace(monotonic=lambda: later))
    assert not probe.has_just_failed()
