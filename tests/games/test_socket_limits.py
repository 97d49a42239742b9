import json
import re
import uuid
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus

from core.realtime.consumers import MESSAGE_BURST
from games.consumers import COSTLY_BURST, PlayConsumer
from games.models import Game
from games.modes import MODES
from tests.games.support import SMALL, Client, guest_cookies, make_player, playing, start

pytestmark = pytest.mark.either_database

PROTOCOL = Path(__file__).parents[2] / "docs" / "protocol.md"


@pytest.fixture
def tab(site):
    ada = make_player("ada")
    with playing(site, ada) as client:
        client.join(start(ada, SMALL))
        yield client


@pytest.mark.parametrize("origin", ["https://example.com", "http://127.0.0.1:1", "null", None])
def test_a_page_from_another_origin_cannot_connect(site, origin):
    with pytest.raises(InvalidStatus, match="403"):
        site.connect("/ws/play/", cookies=guest_cookies(), origin=origin).__enter__()


def test_an_unknown_socket_path_is_refused_without_a_traceback(site):
    with pytest.raises(InvalidStatus, match="403"):
        site.connect("/ws/nowhere/").__enter__()
    assert "No route found" not in site.log


@pytest.mark.parametrize("cookies", [{}, {"guest": "forged"}, {"sessionid": "expired"}])
def test_a_socket_without_a_valid_cookie_is_told_so_and_closed(site, cookies):
    with playing(site, cookies) as client:
        assert "cookie" in client.read()["message"]
        with pytest.raises(ConnectionClosed, match="4401"):
            client.read()


def test_a_bad_message_names_its_cause_and_changes_nothing(tab):
    move = {"type": "open", "game": tab.game, "id": 5, "x": 0, "y": 3}
    custom = {"type": "start", "game": str(uuid.uuid4()), "level": "custom", "x": 0, "y": 0}
    for frame, code, cause in [
        ("{", "malformed", "not JSON"),
        ("[1]", "malformed", "JSON object"),
        ("[" * 1000, "malformed", "not JSON"),
        (b"\x00", "malformed", "text frame"),
        (" " * 1025, "too_large", "1,024 bytes"),
        ('"' + "é" * 600 + '"', "too_large", "1,024 bytes"),
        (move | {"type": "dig"}, "malformed", "not 'dig'"),
        (move | {"x": 5}, "out_of_range", "x must be a whole number from 0 to 4, not 5"),
        (move | {"y": -1}, "out_of_range", "y must be"),
        (move | {"x": True}, "malformed", "not True"),
        (move | {"x": 0.5}, "malformed", "not 0.5"),
        (move | {"id": 0}, "out_of_range", "id must be"),
        (move | {"id": 2**53}, "out_of_range", "id must be"),
        (move | {"t": -1}, "out_of_range", "t must be"),
        (move | {"game": "mine"}, "malformed", "UUID"),
        (move | {"game": str(uuid.uuid4())}, "not_found", "no such game"),
        (move | {"type": "mark"}, "malformed", "to is missing"),
        (move | {"type": "mark", "to": "toggle"}, "malformed", "beacon, question, none"),
        (custom | {"level": "insane"}, "malformed", "Expert"),
        (custom | {"mode": "chess"}, "malformed", "not 'chess'"),
        (custom | {"width": 51, "height": 9, "mines": 9}, "out_of_range", "5 to 50"),
        (custom | {"width": 5, "height": 5, "mines": 17}, "out_of_range", "1 to 16 mines"),
    ]:
        tab.socket.send(json.dumps(frame) if isinstance(frame, dict) else frame)
        error = tab.read()
        assert (error["type"], error["code"]) == ("error", code), frame
        assert cause in error["message"]
    assert tab.move("mark", 0, 3, to="beacon")["n"] == 2
    assert Game.objects.count() == 1


def test_ordinary_variation_reads_as_the_clean_message(tab):
    move = {"type": " Mark", "game": tab.game.upper(), "id": 9, "x": 0, "y": 3, "to": "BEACON "}
    tab.socket.send(f"\ufeff {json.dumps(move)}\r\n")
    assert tab.read()["cells"] == [[0, 3, "F"]]


def test_a_resend_of_five_hundred_moves_meets_no_limit(tab):
    sent = [tab.push("chord", 0, 0) for _ in range(500)]
    assert tab.until(id=sent[-1])["n"] == 501


def test_a_flood_is_refused_and_then_closed(tab):
    with pytest.raises(ConnectionClosed, match="4429"):  # noqa: PT012
        for _ in range(20):
            with suppress(ConnectionClosed):  # What came before the close is still to be read.
                for _ in range(MESSAGE_BURST):
                    tab.send("ping")
            for _ in range(MESSAGE_BURST):
                tab.read()
    refusal = next(message for message in tab.heard if message["type"] == "error")
    assert (refusal["code"], "60 a second" in refusal["message"]) == ("too_fast", True)
    assert tab.heard.index(refusal) >= MESSAGE_BURST


def test_costly_messages_have_a_lower_limit(tab):
    tab.game = str(uuid.uuid4())
    codes = [tab.ask("join")["code"] for _ in range(COSTLY_BURST - 1)]
    assert set(codes) == {"not_found"}
    assert any(tab.ask("join")["code"] == "too_fast" for _ in range(300))


def test_the_manual_has_an_example_of_every_message():
    examples = [json.loads(line) for line in re.findall(r'^\{"type".*', PROTOCOL.read_text(), re.M)]
    sent = {"snapshot", "change", "ack", "pong", "explanation", "viewers", "error"}
    assert {example["type"] for example in examples} >= {*PlayConsumer.accepts, *sent}


def test_the_manuals_snapshot_and_change_have_the_fields_of_real_ones(tab):
    tab.move("chord", 0, 2)
    for real in tab.heard:
        example = re.search(rf'^\{{"type": "{real["type"]}".*', PROTOCOL.read_text(), re.M)
        assert json.loads(example[0]).keys() == real.keys()


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


def near_misses(game):
    """Messages that are right but for a few fields, since those get furthest."""
    small = st.integers(-1, 12)
    right = {
        "type": st.sampled_from(PlayConsumer.accepts) | st.just("start"),
        "game": st.just(game) | st.uuids().map(str),
        "mode": st.sampled_from(sorted(MODES)),
        "level": st.sampled_from(["easy", "custom"]),
        "date": st.dates().map(str),
        "source": st.just(game),
        "to": st.just("beacon"),
        **dict.fromkeys(["id", "t", "x", "y", "width", "height", "mines", "platform"], small),
    }
    spoiled = st.dictionaries(
        st.sampled_from([*right, "style", "reason", "upto", "board"]), VALUES, max_size=2
    )
    return st.builds(lambda a, b: json.dumps(a | b), st.fixed_dictionaries(right), spoiled)


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_message_gets_a_clean_answer(site, data):
    cookies = guest_cookies()
    with site.connect("/ws/play/", cookies=cookies) as socket:
        client = Client(socket)
        client.start(level="easy", x=0, y=0)
        frames = near_misses(client.game) | st.text(min_size=1) | st.binary(min_size=1)
        for frame in data.draw(st.lists(frames, min_size=10, max_size=20)):
            socket.send(frame)
        client.send("ping", t=0.25)
        while (answer := json.loads(socket.recv(timeout=30))).get("t") != 0.25:
            assert answer["type"] != "error" or answer["message"].strip()
            assert answer.get("code") != "unavailable"
