import json
import re
from urllib.parse import parse_qs, urlsplit

from learn.course.boards import read_board
from learn.course.lessons import LESSONS
from learn.engine.lessons import dealing, explaining
from learn.engine.lessons.par import best_ways
from learn.engine.lessons.positions import as_field


def open_board(client, slug):
    page = client.get(f"/learn/{slug}/boards/").text
    return json.loads(re.search(r'<script type="application/json">(.*?)</script>', page)[1])


def board_of(question):
    url = urlsplit(question["url"])
    return read_board(LESSONS[url.path.split("/")[2]], parse_qs(url.query)["board"][0])


def right_cells(board):
    if board.kind in dealing.GUESSES:
        return explaining.best_guess(board.puzzle).right
    if board.kind in dealing.COIN_TOSSES:
        return explaining.coin_toss(board.puzzle).right
    return board.puzzle.safe


def closed_cells(puzzle):
    rows = puzzle.view.splitlines()
    return {(x, y) for x, y in puzzle.board.grid.cells if rows[y][x] == "#"}


def right_moves(board):
    """List `(kind, x, y)` for each click that solves a board."""
    if board.kind in dealing.CHORDS:
        *before, last = explaining.first_chord(board.puzzle).steps
        beacons = [("beacon", *mine) for step in before for mine in step.mines]
        return [*beacons, ("chord", *min(last.numbers))]
    if board.kind in dealing.CLICKS:
        return [
            move
            for action in best_ways(as_field(board.puzzle))[0].actions
            for move in (
                *(("beacon", *mine) for mine in action.beacons),
                ("chord" if action.is_chord else "open", *action.cell),
            )
        ]
    return [("open", *min(right_cells(board)))]


def play(client, question, moves):
    _, x, y = moves[-1]
    spelt = ",".join("{}.{}.{}".format(*move) for move in moves)
    return client.post(question["url"], {"action": "answer", "x": x, "y": y, "moves": spelt}).json()


def solve(client, question):
    return play(client, question, right_moves(board_of(question)))
