import pytest
from django.core.exceptions import ValidationError

from core.limits import Allowance, allow
from core.sockets import MESSAGE_BURST, MESSAGES_A_SECOND, _from_this_site
from core.text import clean_title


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
    monkeypatch.setattr("core.limits.time", type("Clock", (), {"monotonic": lambda: now[0]}))
    allowance = Allowance(rate=MESSAGES_A_SECOND, burst=MESSAGE_BURST)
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
