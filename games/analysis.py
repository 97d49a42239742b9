"""The solver's work on a finished game's packed log, for helpers that have no Django."""

from games.engine import Board, LossExplanation, Proof, analyse, explain_loss
from games.engine.log import Kind, Playthrough
from games.engine.packing import unpack_log
from games.engine.review import Lesson, review_game, spell_out, steps_of
from games.engine.review_packing import pack_review

ODDS_STEPS = 150_000


def why_lost(board: Board, packed_log: bytes) -> LossExplanation:
    *earlier, fatal = unpack_log(packed_log)
    play = Playthrough(board, earlier)
    view = play.field.view()
    (step,) = steps_of(play, [fatal])
    grid = board.grid
    chorded = {grid.cells[index] for index in grid.around[grid.index(fatal.x, fatal.y)]}
    to_blame = play.field.wrong_beacons & chorded if fatal.kind is Kind.CHORD else set()
    return explain_loss(view, board.mine_count, play.field.exploded, to_blame, opened=step.chosen)


def packed_review(board: Board, packed_log: bytes) -> bytes:
    entries = unpack_log(packed_log)
    return pack_review(review_game(board, entries), entries)


def odds_after(board: Board, packed_log: bytes, upto: int) -> dict[str, object]:
    """Give the chance of a mine in each closed cell. Raise `IndexError` past the log's end."""
    entries = unpack_log(packed_log)
    if upto > len(entries):
        raise IndexError(f"This game has {len(entries)} moves.")
    view = Playthrough(board, entries[:upto]).field.view()
    analysis = analyse(view, board.mine_count, steps=ODDS_STEPS)
    chances = [(x, y, chance) for (x, y), chance in sorted(analysis.probability.items())]
    return {"odds": chances, "complete": analysis.complete}


def proof_before(board: Board, packed_log: bytes, number: int, lesson: Lesson) -> Proof:
    """Spell out a review's lesson, on the field as it stood before that entry."""
    view = Playthrough(board, unpack_log(packed_log)[: number - 1]).field.view()
    return spell_out(lesson, view, board.mine_count)
