"""Players who keep playing through a fault, as the page does: reconnect, and resend in order."""

import itertools
import json
import random
import threading
import time
import uuid
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from websockets.exceptions import WebSocketException

from games.engine import analyse
from games.engine.log import Playthrough
from games.models import Game
from stats.services import rebuild_stats
from tests.games.support import make_player
from tests.support.sites import session_cookies
from tests.support.waiting import PATIENCE, wait_until

MOVES_IN_FLIGHT = 4


class Bot:
    """Clears no-guess boards by logic, and now and then steps on a mine."""

    def __init__(self, site, number):
        self.site = site
        self.cookies = session_cookies(make_player(f"bot{number}").user)
        self.tab = number + 1
        self.rng = random.Random(number)
        self.ids = itertools.count(1)
        self.unanswered = {}
        self.acknowledged = defaultdict(list)
        self.seen = defaultdict(dict)
        self.endings = {}
        self.game = None
        self.rows = None
        self.stopped = None
        self.connections = 0

    @property
    def progress(self):
        return sum(map(len, list(self.acknowledged.values())))

    def play(self, stopping):
        while not (stopping.is_set() and not self.unanswered):
            try:
                with self.site.connect(f"/ws/play/?tab={self.tab}", cookies=self.cookies) as socket:
                    self.connections += 1
                    self._play_on(socket, stopping)
            except (OSError, WebSocketException):
                if stopping.gave_up:
                    return
                time.sleep(0.1)

    def _play_on(self, socket, stopping):
        if self.game and None not in self.unanswered:
            self.unanswered = {None: {"type": "join", "game": self.game}, **self.unanswered}
        batch = list(self.unanswered.values())
        while batch or not stopping.is_set():
            for message in batch or self._choose():
                socket.send(json.dumps(message))
            while self.unanswered:
                self._hear(json.loads(socket.recv(timeout=PATIENCE)))
            batch = []
            time.sleep(0.1)

    def _choose(self):
        if self.game is None or self.game in self.endings:
            self.game = str(uuid.uuid4())
            start = {"type": "start", "level": "easy", "style": "no-guess", "x": 4, "y": 4}
            self.unanswered[None] = {**start, "game": self.game}
        elif self.stopped:
            resume = {"type": "resume", "game": self.game, "id": next(self.ids)}
            self.unanswered[resume["id"]] = resume
        else:
            known = analyse("\n".join(map("".join, self.rows)), 10)
            moves = [("open", cell) for cell in sorted(known.safe)]
            unmarked = [(x, y) for x, y in sorted(known.mines) if self.rows[y][x] == "#"]
            moves += [("open" if self.rng.random() < 0.03 else "mark", cell) for cell in unmarked]
            for kind, (x, y) in self.rng.sample(moves, min(len(moves), MOVES_IN_FLIGHT)):
                move = {"type": kind, "game": self.game, "id": next(self.ids), "to": "beacon"}
                self.unanswered[move["id"]] = {**move, "x": x, "y": y}
        return list(self.unanswered.values())

    def _hear(self, message):
        if message["type"] == "error":
            assert message["code"] == "unavailable", message
            return
        if message.get("game") != self.game:
            return
        if message["type"] == "snapshot":
            self.unanswered.pop(None, None)
        elif self.unanswered.pop(message.get("id", 0), None) and message["type"] == "change":
            self.acknowledged[self.game].append(message["id"])
        if message["type"] in ("snapshot", "change"):
            self.stopped = message.get("stopped")
        if view := message.get("view") or (message.get("end") or {}).get("view"):
            self.rows = [list(row) for row in view.split()]
        for x, y, symbol in message.get("cells", ()):
            self.rows[y][x] = self.seen[self.game][x, y] = symbol
        if message.get("end"):
            self.endings[self.game] = message["end"]["status"]


class Crowd:
    def __init__(self, bots, runs):
        self.bots = bots
        self._runs = runs

    def plays_on(self):
        """Wait until every bot has had more moves acknowledged, and has finished another game."""
        goals = [(bot, bot.progress + 8, len(bot.endings) + 1) for bot in self.bots]

        def reached():
            for run in self._runs:
                if run.done():
                    run.result()
            return all(bot.progress >= n and len(bot.endings) >= ends for bot, n, ends in goals)

        wait_until(reached)

    def assert_nothing_was_lost_or_doubled(self):
        games = {str(game.pk): game for game in Game.objects.all()}
        for game in games.values():
            entries = game.entries()
            play = Playthrough(game.board, entries)
            assert play.status == game.status
            assert game.running or (play.time_ms(), play.clicks) == (game.time_ms, game.clicks)
            assert max(Counter(e.move_id for e in entries if e.move_id).values(), default=1) == 1
        for bot in self.bots:
            for name, acknowledged in bot.acknowledged.items():
                entries = games[name].entries()
                assert [e.move_id for e in entries if e.move_id in acknowledged] == acknowledged
                field = Playthrough(games[name].board, entries).field
                assert {cell: field.symbol(*cell) for cell in bot.seen[name]} == bot.seen[name]
            assert {name: games[name].status for name in bot.endings} == bot.endings
        assert rebuild_stats() == 0


@contextmanager
def crowd_playing(*sites, size=4):
    bots = [Bot(sites[number % len(sites)], number) for number in range(size)]
    stopping = threading.Event()
    stopping.gave_up = False
    with ThreadPoolExecutor(size) as pool:
        runs = [pool.submit(bot.play, stopping) for bot in bots]
        try:
            crowd = Crowd(bots, runs)
            crowd.plays_on()
            yield crowd
            crowd.plays_on()
        except BaseException:
            stopping.gave_up = True
            raise
        finally:
            stopping.set()
    for run in runs:
        run.result()
    crowd.assert_nothing_was_lost_or_doubled()
