"""The worked examples with which a lesson shows its idea."""

from functools import cache

from core.broadcast import Message
from games.lessons import drawn_game
from games.live.messages import deduction
from learn.course.judging import shown
from learn.course.lessons import Example
from learn.engine.position import Puzzle


def puzzle_of(example: Example) -> Puzzle:
    game = drawn_game(example.drawing)
    return Puzzle(game.board, game.view())


@cache
def worked(example: Example) -> Message:
    """Give the position and its steps. There are few, all tiny, so each is solved here, once."""
    puzzle = puzzle_of(example)
    if callable(example.shows):
        steps = shown(example.shows(puzzle))
    else:
        steps = {"proof": {**deduction(puzzle.proof(example.shows)), "lesson": None}}
    board = puzzle.board
    size = {"width": board.width, "height": board.height, "mines": board.mine_count}
    return {**size, "view": puzzle.view, **steps}
