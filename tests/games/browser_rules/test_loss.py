import pytest

from games.engine.log import Kind
from tests.games.engine.logs import dead_fifty_fifty

FORCED = "This guess may have been forced."


@pytest.mark.parametrize(
    ("then", "text"),
    [
        ([(Kind.OPEN, 0, 0)], FORCED),
        ([(Kind.BEACON, 1, 0), (Kind.CHORD, 0, 1)], f"Your chord trusted a wrong beacon. {FORCED}"),
        ([(Kind.OPEN, 5, 5)], "No guess was needed: the highlighted cell was provably safe."),
    ],
)
def test_a_loss_is_called_needless_only_where_playing_on_would_have_settled_it(in_node, then, text):
    board, entries = dead_fifty_fifty(*then)
    log = [entry[:4] for entry in entries]
    record = {"width": 7, "height": 7, "mines": sorted(board.mines), "entries": log}
    [loss] = in_node("explanation", [{"record": record}])
    assert loss["text"].startswith(text)
