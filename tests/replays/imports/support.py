"""Replay files, made up or real, and the page that takes them."""

import json
import struct

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from games.engine import Board
from games.engine.formats import Recording, write_evf
from games.models import Game
from tests.games.engine.samples import SHARED
from tests.games.support import SMALL

BOARD = Board.from_text(SMALL)
WIN = "lc 0 0, lr 0 0, lc 0 4, lr 0 4, lc 1 4, lr 1 4, lc 3 4, lr 3 4, lc 4 4, lr 4 4"
STARTED_S = 1_600_000_000

_EVF_CODES = "mv lc lr rc rr mc mr pf cc l r m".split()  # noqa: SIM905
_AVF_CODES = {"lc": 3, "lr": 5, "rc": 9, "rr": 17}


def _events(script):
    """Read "lc 0 0, lr 0 0". The first two are at time 0, and the others 100 ms apart."""
    for place, words in enumerate(script.split(",")):
        action, x, y = words.split()
        yield action, max(0, place - 1) * 100, int(x) * 16 + 8, int(y) * 16 + 8


def _last_ms(script):
    return list(_events(script))[-1][1]


def evf(script=WIN, *, board=BOARD, mode=0, won=False, ms=None, started_s=STARTED_S):
    """EVF 3, as Metasweeper writes it."""
    size = (board.height, board.width, board.mine_count)
    header = struct.pack(">5BHBHH", 3, won * 0x80, 0, *size, 16, mode, board.three_bv)
    texts = ("元3.2.0", "Zebedee", "Zebedee's cup", "", *[started_s * 10**6] * 2, "", "")
    bits = "".join("01"[cell in board.mines] for cell in board.grid.cells)
    length = (len(bits) + 7) // 8
    return b"".join(
        (
            header,
            (_last_ms(script) if ms is None else ms).to_bytes(3),
            *(f"{text}\0".encode() for text in texts),
            int(bits.ljust(8 * length, "0"), 2).to_bytes(length),
            *(
                bytes([_EVF_CODES.index(action) + 1]) + at.to_bytes(3) + struct.pack(">HH", x, y)
                for action, at, x, y in _events(script)
            ),
            b"\xff",
        )
    )


def rmv(script=WIN, *, question_marks=False):
    """RMV 2, of a game that was not won."""
    player = b"\0\1\7Zebedee"
    board = struct.pack(">IBBH", STARTED_S, 5, 5, 3) + b"".join(map(bytes, BOARD.mines))
    settings = bytes([question_marks, 0, 0, 3, 5, 0, 16])
    lengths = struct.pack(">6H", 0, len(player), len(board), 0, len(settings), 2)
    events = b"".join(
        struct.pack(">BIHH", _EVF_CODES.index(action) + 1, at << 8, x, y)
        for action, at, x, y in _events(script)
    )
    header = b"*rmv\0\2\1\5" + bytes(4) + lengths + bytes(6)
    return header + player + board + settings + b"\0\0" + events + b"\x0f"


def avf(script=WIN, *, question_marks=False):
    mines = b"".join(bytes([y + 1, x + 1]) for x, y in BOARD.mines)
    summary = f"[3|W5H5M3|13.9.2020.12:26:40:0000|13.12:26:41:000|B5T{_last_ms(script) / 1000 + 1}]"
    events = b"".join(
        bytes([_AVF_CODES[action], 0, at // 1000 + 1, x, at % 1000 // 10, 0, 0, y])
        for action, at, x, y in _events(script)
    )
    return b"".join(
        (
            b"4\0\0\0\0\6\4\4\0\3" + mines + bytes(20),
            b"\x11 " if question_marks else b"\x7f ",
            summary.encode() + events + bytes(8) + b"Skin: x\rZebedee\r",
        )
    )


def own_evf(board, entries, **recording):
    return write_evf(Recording(board=board, entries=entries, **recording))


def real_files():
    """Return each line of `expected.jsonl` with its file's content."""
    folder = SHARED / "replays"
    if not folder.exists():
        pytest.skip("../shared/data/replays is not here")
    lines = map(json.loads, (folder / "expected.jsonl").read_text().splitlines())
    return [(line, (folder / line["file"]).read_bytes()) for line in lines]


def upload(client, *files):
    """Send contents, or pairs of a name and a content."""
    pairs = (file if isinstance(file, tuple) else ("game.evf", file) for file in files)
    sent = [SimpleUploadedFile(*pair) for pair in pairs]
    return client.post(reverse("import-replays"), {"file": sent})


def imported(client, data=None):
    answer = upload(client, evf() if data is None else data)
    assert answer.status_code == 302, answer.context["results"]
    return Game.objects.get(pk=answer.url.split("/")[-2])
