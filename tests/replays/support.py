"""Finished games whose reviews are known."""

from django.test import Client

from games.engine.log import Entry, Kind
from tests.games.support import end, start

# Opening (0, 0) shows 1 2 1 2 1 over the three closed rows.
WALLED = ".....\n.....\n.....\n*.*.*\n.....\n....*"


def store(player, board, entries, **deal):
    return end(start(player, board=board, opening=entries[:1], **deal), entries[1:])


def eventful_loss(player):
    """A proven open after a long think, a lucky guess, a wasted chord and a fatal wrong beacon."""
    return end(
        start(player, WALLED),
        [
            Entry(Kind.OPEN, 1, 3, 4_000),
            Entry(Kind.OPEN, 0, 5, 4_300),
            Entry(Kind.CHORD, 0, 2, 4_500),
            Entry(Kind.BEACON, 3, 3, 4_700),
            Entry(Kind.CHORD, 4, 2, 4_900),
        ],
    )


def client_of(player):
    client = Client()
    if player:
        client.force_login(player.user)
    return client
