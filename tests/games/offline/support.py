"""Records as the offline page keeps them."""

import time
import uuid

from django.test import Client
from django.urls import reverse

from games.engine import Board
from games.engine.log import Kind
from tests.games.support import SMALL

# What clears SMALL, once (0, 0) is open.
WINNING = [(1, 3), (2, 3), (3, 3), (0, 4), (1, 4), (3, 4), (4, 4)]
FIRST = [Kind.OPEN, 0, 0, 0]


def record(*moves, board=None, **fields):
    """A game of SMALL that opens at (0, 0). Without moves, it is won in 7 seconds."""
    board = board or Board.from_text(SMALL)
    won = [[Kind.OPEN, x, y, 1000 * number] for number, (x, y) in enumerate(WINNING, 1)]
    return {
        "id": str(uuid.uuid4()),
        "level": "custom",
        "style": "classic",
        "width": board.width,
        "height": board.height,
        "mines": [list(mine) for mine in sorted(board.mines)],
        "started_at": int(time.time() - 3600) * 1000,
        "entries": [FIRST, *(moves or won)],
        "over": True,
        **fields,
    }


class Browser(Client):
    """Uploads as the owner that its last page named."""

    def __init__(self, player=None):
        super().__init__()
        if player:
            self.force_login(player.user)
        self.look()

    def look(self):
        self.owner = self.get(reverse("accounts:settings")).context["owner"]

    def upload(self, fields, to="upload-game"):
        body = {"owner": self.owner, **fields}
        return self.post(reverse(to), body, content_type="application/json")
