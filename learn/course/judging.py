"""What an answer on a lesson's board is worth, and the words for it."""

from dataclasses import dataclass

from django.http import HttpRequest

from core.broadcast import Message
from core.offload import pools
from core.refusals import Refusal
from games.engine import Cell, Game, Status, analyse
from games.lessons import Move
from games.live.messages import proof_step
from games.views.guide import ending, read_moves
from learn import solving
from learn.course.boards import LessonBoard
from learn.engine.lessons import dealing, explaining
from learn.engine.lessons.explaining import Explanation, percent
from learn.solving import Action, Ask, Verdict
from stats.query_params import one_of, tidied


@dataclass(frozen=True)
class Outcome:
    """After a miss the board no longer counts. Once it is `over`, the next one is offered."""

    message: Message
    missed: bool = False
    over: bool = False


def is_played_in_moves(kind: str) -> bool:
    """The other boards take one cell as their answer, on the solving screen."""
    return kind in dealing.CHORDS or kind in dealing.CLICKS


def judge(request: HttpRequest, board: LessonBoard) -> Outcome:
    if board.kind in dealing.CHORDS:
        return _judge_chord(board, _moves(request, board))
    if board.kind in dealing.CLICKS:
        return _judge_clicks(board, _moves(request, board))
    ask = solving.read_ask(request, board.puzzle)
    if board.kind in dealing.PROOFS:
        return _judge_proof(board, ask)
    return _judge_choice(board, ask)


def shown(explanation: Explanation) -> Message:
    """Give what the stepper and the board take."""
    steps = [proof_step(step) for step in explanation.steps]
    for step, view in zip(steps, explanation.views, strict=False):
        step["view"] = view
    odds = [[*cell, risk] for cell, risk in explanation.odds.items()]
    return {"proof": {"steps": steps}, "odds": odds}


def _judge_proof(board: LessonBoard, ask: Ask) -> Outcome:
    result = solving.respond(board.puzzle, ask)
    if proof := result.message.get("proof"):
        proof["lesson"] = None
    missed = result.verdict in (Verdict.WRONG, Verdict.GIVEN)
    return Outcome(result.message, missed, result.is_final)


def _judge_choice(board: LessonBoard, ask: Ask) -> Outcome:
    """Judge a guess or a 50/50. The layout plays no part, so luck does not."""
    is_guess = board.kind in dealing.GUESSES
    explain = explaining.best_guess if is_guess else explaining.coin_toss
    found = pools.reviews.run_blocking(explain, board.puzzle)
    if ask.action is Action.NUDGE:
        text = (
            "For each lit number, compare the mines that it needs with its closed cells. Where do"
            " the other mines go?"
            if is_guess
            else "Each lit number has one mine in two cells. Which two can never be told apart?"
        )
        return Outcome({"verdict": Verdict.NUDGED, "text": text, "numbers": sorted(found.numbers)})
    if ask.cell is None:
        verdict, text = Verdict.GIVEN, "Here is the answer."
    elif ask.cell in found.right:
        verdict, text = Verdict.RIGHT, "Right: that is a true 50/50."
        if is_guess:
            text = f"Right: {percent(found.odds[ask.cell])} is the lowest risk here."
    else:
        verdict, text = Verdict.WRONG, "That cell can wait: the numbers will settle it."
        if is_guess:
            risk, least = percent(found.odds[ask.cell]), percent(min(found.odds.values()))
            text = f"Your cell has a {risk} risk. The best has only {least}."
    message = {"verdict": verdict, "text": text, **shown(found)}
    return Outcome(message, missed=verdict is not Verdict.RIGHT, over=True)


def _moves(request: HttpRequest, board: LessonBoard) -> list[Move] | None:
    """Read all the moves so far; None if the player gives up."""
    fields = tidied(request.POST.dict())
    if one_of(fields, "action", (Action.ANSWER, Action.GIVE_UP)) == Action.GIVE_UP:
        return None
    try:
        moves = read_moves("".join(fields.get("moves", "").lower().split()))
        for move in moves:
            board.puzzle.board.grid.index(move.x, move.y)
    except ValueError as error:
        raise Refusal("malformed", str(error)) from None
    if any(move.kind == "hint" for move in moves):
        raise Refusal("malformed", "This board has no hints.")
    return moves


def _played(game: Game, text: str, verdict: Verdict | None = None, **more: object) -> Message:
    return {"verdict": verdict, "text": text, "view": game.view(), "end": ending(game), **more}


def _judge_chord(board: LessonBoard, moves: list[Move] | None) -> Outcome:
    """The first move that would open a cell decides, unless it opens a safe one by itself."""
    game = explaining.game_of(board.puzzle)
    if moves is None:
        found = pools.reviews.run_blocking(explaining.first_chord, board.puzzle)
        message = _played(game, "Here is a chord.", Verdict.GIVEN, **shown(found))
        return Outcome(message, missed=True, over=True)
    text, safe = "", None
    for move in moves:
        text, symbol = "", game.symbol(move.x, move.y)
        if move.kind == "open" and symbol in "#?":
            safe = safe or _safe_cells(board)
            if (move.x, move.y) not in safe:
                return Outcome(_refuted(board, (move.x, move.y)), missed=True)
            text = "That cell is safe, but this board asks for a chord. Click or tap a number."
        elif move.kind == "chord" and symbol in "12345678":
            if changes := move.play(game):
                return _after_chord(board, game, move, [(x, y) for x, y, _ in changes])
            text = "A chord needs a number with all its beacons, and a closed cell left to open."
        elif board.puzzle.view.splitlines()[move.y][move.x] == "#":
            move.play(game)
    return Outcome(_played(game, text))


def _after_chord(board: LessonBoard, game: Game, chord: Move, opened: list[Cell]) -> Outcome:
    dug = {(x, y) for x, y in opened if max(abs(x - chord.x), abs(y - chord.y)) == 1}
    if unproven := dug - _safe_cells(board):
        text = "Check your beacons. The mines shown fit every number, and that chord opens one."
        return Outcome({**_refuted(board, min(unproven)), "text": text}, missed=True)
    cells = f"{len(opened)} cells" if len(opened) > 1 else "a cell"
    return Outcome(_played(game, f"Right: that chord opened {cells}.", Verdict.RIGHT), over=True)


def _safe_cells(board: LessonBoard) -> frozenset[Cell]:
    puzzle = board.puzzle
    return pools.reviews.run_blocking(analyse, puzzle.view, puzzle.board.mine_count).safe


def _refuted(board: LessonBoard, cell: Cell) -> Message:
    return solving.respond(board.puzzle, Ask(Action.ANSWER, cell)).message


def _judge_clicks(board: LessonBoard, moves: list[Move] | None) -> Outcome:
    """Trying again costs nothing: no luck can make par."""
    game = explaining.game_of(board.puzzle)
    if moves is None:
        found = pools.reviews.run_blocking(explaining.fewest_clicks, board.puzzle)
        message = _played(game, "Here is a way to make par.", Verdict.GIVEN, **shown(found))
        return Outcome(message, missed=True, over=True)
    clicks = sum(bool(move.play(game)) for move in moves)
    if game.status is Status.PLAYING:
        return Outcome(_played(game, "", clicks=clicks))
    if game.status is Status.WON and clicks <= board.par:
        text = f"Right: {clicks} clicks. Nobody can do it in fewer."
        return Outcome(_played(game, text, Verdict.RIGHT, clicks=clicks), over=True)
    text = f"That took {clicks} clicks. It can be done in {board.par}."
    if game.status is Status.LOST:
        text = "That opened a mine. The crossed cells are the mines: open only the others."
    return Outcome(_played(game, text, Verdict.WRONG, clicks=clicks))
