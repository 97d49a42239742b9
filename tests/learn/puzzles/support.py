import json
import re

from games.engine import Board, Technique
from learn.engine.position import Puzzle
from learn.models import StockPuzzle
from learn.puzzles import ratings, stock

# From either wall a 1-1 clears (2, 1). No other cell is certain, though (1, 1) has no mine.
POSITION = Puzzle(Board.from_text(".....\n*..*.\n..*.."), "11111\n#####\n#####")
SAFE, MINE, LUCKY = (2, 1), (0, 1), (1, 1)


def stocked():
    return stock.add(POSITION, POSITION.technique, POSITION.size)


def shelve(points, technique=Technique.ONE_ONE):
    """Stock a copy of the position for each of these ratings."""
    return StockPuzzle.objects.bulk_create(
        StockPuzzle(
            code=f"{list(Technique).index(technique)}x{number}",
            packed=POSITION.pack(),
            technique=technique,
            first_estimate=mu,
            mu=mu,
            sigma=ratings.PUZZLE_DOUBT,
        )
        for number, mu in enumerate(points)
    )


def question_on(page):
    assert page.status_code == 200
    screen = page.text.partition("data-solving")[2]
    return json.loads(re.search(r"<script[^>]*>(.*?)</script>", screen)[1])


def ask(client, puzzle, action, cell=(), query="", **options):
    fields = {"action": action, **dict(zip("xy", cell, strict=False))}
    return client.post(f"/learn/puzzles/{puzzle.code}/reply/{query}", fields, **options)


def answer(client, puzzle, cell, **options):
    return ask(client, puzzle, "answer", cell, **options).json()
