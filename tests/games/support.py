"""Games for tests: stored through the services, or played over a real socket."""

import itertools
import json
import random
import threading
import time
import uuid
from contextlib import contextmanager, suppress

from websockets.exceptions import ConnectionClosed

from accounts.models import User
from accounts.visitors import GUEST_COOKIE, sign_guest_key
from games import services
from games.dealing import centre
from games.engine import LEVELS, Board, classic_board
from games.engine.log import Entry, Kind, Playthrough
from games.models import CUSTOM, Game
from games.modes import Deal, first_open
from tests.support.sites import session_cookies

# Opening (0, 0) leaves the two bottom rows closed.
SMALL = ".....\n.....\n.....\n*...*\n..*.."
HEARTBEAT = {"type": "ping", "t": -1}


def make_player(name, **fields):
    return User.objects.create(username=name, **fields).player


def level_board(level="easy", seed=1):
    """A classic board that opens at its centre and has enough 3BV to rank."""
    size, rng = LEVELS[level], random.Random(seed)
    first = centre(size.width, size.height)
    while True:
        board = classic_board(size.width, size.height, size.mines, first=first, rng=rng)
        if board.three_bv >= size.least_three_bv:
            return board


def start(player, drawing=None, *, level="easy", seed=1, started_at=None, **deal):
    """Store a running game: a drawn board opened at (0, 0), or a level's opened at its centre."""
    board = Board.from_text(drawing) if drawing else level_board(level, seed)
    deal = {
        "mode": "classic",
        "slot": "classic",
        "style": "classic",
        "level": CUSTOM if drawing else level,
        "board": board,
        "opening": first_open((0, 0) if drawing else centre(board.width, board.height)),
        **deal,
    }
    return services.start_game(player=player, deal=Deal(**deal), started_at=started_at)


def winning_cells(game):
    """The opens that clear a running game, in reading order."""
    field = Playthrough(game.board, game.entries()).field
    safe = [cell for cell in game.board.grid.cells if cell not in game.board.mines]
    return [cell for cell in safe if field.open(*cell)]


def end(game, entries):
    return services.finish(game_id=game.pk, number=len(game.entries()) + 1, entries=entries)


def win(game, *, ms=30_000, hinted=False):
    cells = winning_cells(game)
    kinds = [Kind.HINT if hinted else Kind.OPEN] + [Kind.OPEN] * len(cells)
    times = (ms * step // len(cells) for step in itertools.count(1))
    return end(game, [Entry(k, *c, at) for k, c, at in zip(kinds, cells, times, strict=False)])


def lose(game, *, ms=5_000):
    return end(game, [Entry(Kind.OPEN, *min(game.board.mines), ms)])


def guest_cookies():
    return {GUEST_COOKIE: sign_guest_key(uuid.uuid4().hex)}


class Client:
    """Speaks the play protocol. It folds the messages that it reads into `view`."""

    def __init__(self, socket):
        self.socket = socket
        self.heard = []
        self.game = None
        self.n = 0
        self.rows = None
        self.ids = itertools.count(1 + uuid.uuid4().int % 2**40)

    @property
    def view(self):
        return self.rows and "\n".join("".join(row) for row in self.rows)

    @property
    def stored(self):
        return Game.objects.get(pk=self.game)

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, "game": self.game, **fields}))

    def read(self):
        deadline = time.monotonic() + 60
        while True:
            message = json.loads(self.socket.recv(timeout=deadline - time.monotonic()))
            if message.get("t") != HEARTBEAT["t"]:
                break
        self.heard.append(message)
        if message["type"] == "snapshot" or (message["type"] == "change" and message["n"] > self.n):
            assert message["type"] == "snapshot" or message["n"] == self.n + 1
            self.n = message["n"]
            if view := message.get("view"):
                self.rows = [list(row) for row in view.split("\n")]
            for x, y, symbol in message.get("cells", ()):
                self.rows[y][x] = symbol
        return message

    def until(self, **wanted):
        """Read up to the first message with these fields. An unasked-for error fails the test."""
        while True:
            message = self.read()
            if wanted.items() <= message.items():
                return message
            assert message["type"] != "error", message

    def ask(self, kind, **fields):
        """Send `start`, `join` or `watch`, and return the snapshot or the error."""
        self.send(kind, **fields)
        while (message := self.read())["type"] not in ("snapshot", "error"):
            pass
        return message

    def start(self, **options):
        self.game = str(uuid.uuid4())
        return self.ask("start", **options)

    def join(self, game, kind="join"):
        self.game = str(getattr(game, "pk", game))
        return self.ask(kind)

    def watch(self, game):
        return self.join(game, "watch")

    def push(self, kind, *cell, **fields):
        """Send a move without waiting, and return its id."""
        fields = {"id": next(self.ids), **dict(zip("xy", cell, strict=False)), **fields}
        self.send(kind, **fields)
        return fields["id"]

    def move(self, kind, *cell, **fields):
        """Send a move, and return the change, ack or error that answers it."""
        return self.until(id=self.push(kind, *cell, **fields))

    def win(self):
        return [self.move("open", *cell) for cell in winning_cells(self.stored)][-1]


def _beat(socket, done):
    with suppress(ConnectionClosed):
        while not done.wait(5):
            socket.send(json.dumps(HEARTBEAT))


@contextmanager
def playing(site, who=None, *, tab=None, heartbeat=True, ahead=False):
    """A `Client` for an account's player, for a guest's cookies, or else for a new guest."""
    if not isinstance(who, dict):
        who = session_cookies(who.user) if who else guest_cookies()
    done = threading.Event()
    path = f"/ws/play/?tab={tab or ''}{'&ahead=1' if ahead else ''}"
    with site.connect(path, cookies=who) as socket:
        if heartbeat:
            threading.Thread(target=_beat, args=(socket, done), daemon=True).start()
        try:
            yield Client(socket)
        finally:
            done.set()
