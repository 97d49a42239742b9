"""Games with a known mistake, and the requests that find and answer it."""

from django.utils import timezone

from games.engine.log import Entry, Kind
from learn.engine.position import Puzzle
from learn.mistakes.schedule import current_showing, puzzle_of
from learn.models import Mistake
from tests.games.support import end, start
from tests.replays.support import WALLED

PAGE = "/learn/mistakes/"
# On WALLED it hits a mine, while a 1-2 proves the cell beside it.
GUESS = Entry(Kind.OPEN, 0, 3, 500)


def blunder(player, field=0, **deal):
    """Lose by a needless guess. Each `field` has other mines in its last row."""
    last_row = f"{field:010b}".translate(str.maketrans("01", ".*"))
    drawing = f"{WALLED}\n{last_row[:5]}\n{last_row[5:]}"
    return end(start(player, drawing, **deal), [GUESS])


def examine(client, game=None):
    return client.post(f"{PAGE}examine/" + (f"?game={game.pk}" if game else "")).json()


def one_mistake(client, player):
    blunder(player)
    examine(client)
    return player.mistakes.get()


def fall_due(mistake):
    Mistake.objects.filter(pk=mistake.pk).update(due_at=timezone.now())


def shown(mistake) -> Puzzle:
    mistake.refresh_from_db()
    return puzzle_of(mistake, current_showing(mistake))


def wrong_cell(puzzle):
    rows = puzzle.view.splitlines()
    return min((x, y) for x, y in puzzle.board.mines if rows[y][x] == "#")


def open_mistake(client, mistake):
    """Open its page, and return a function that sends "right", "wrong", "nudge" or "give-up"."""
    question = client.get(mistake.get_absolute_url()).context["question"]
    puzzle = shown(mistake)
    assert puzzle.view == question["view"]

    def send(what):
        cell = {"right": min(puzzle.safe), "wrong": wrong_cell(puzzle)}.get(what)
        form = {"action": "answer", "x": cell[0], "y": cell[1]} if cell else {"action": what}
        reply = client.post(question["url"], form).json()
        mistake.refresh_from_db()
        return reply

    return send
