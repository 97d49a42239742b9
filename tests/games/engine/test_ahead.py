"""What is sent ahead, against the exact solver."""

from random import Random

from games.engine import Board, Game, analyse, classic_board
from games.engine.ahead import Ahead
from games.engine.log import MARKS, Entry, Kind, Playthrough

from .samples import each_source, sample_logs

SIZES = [(5, 5, 5), (9, 9, 10), (5, 14, 14), (13, 6, 18), (16, 16, 40)]


def careless_game(seed, length=30):
    """Return a board, and a log of lucky opens and of marks that are often wrong."""
    rng = Random(seed)
    width, height, mines = SIZES[seed % len(SIZES)]
    first = rng.randrange(width), rng.randrange(height)
    board = classic_board(width, height, mines, first=first, rng=rng)
    safe = [cell for cell in board.grid.cells if cell not in board.mines]
    play, entries, entry = Playthrough(board), [], Entry(Kind.OPEN, *first)
    for _ in range(length):
        play.apply(entry)
        if play.over:
            break
        entries.append(entry)
        if rng.random() < 0.4:
            entry = Entry(rng.choice(list(MARKS)), *rng.choice(board.grid.cells))
        else:
            entry = Entry(Kind.OPEN, *rng.choice(safe))
    return board, entries


def traffic(board, entries):
    """Yield the game after each entry, and the cells that are sent with it."""
    play = Playthrough(board)
    ahead = Ahead(play.field)
    for entry in entries:
        yield play.field, ahead.update(play.apply(entry))


def free_of_risk(game):
    """What a player would see by opening each cell that the exact solver proves safe."""
    analysis = analyse(game.view(), game.board.mine_count)
    assert analysis.complete
    copy = Game(game.board)
    seen = {change for cell in analysis.safe for change in copy.open(*cell)}
    return {(x, y, number) for x, y, number in seen if not game.symbol(x, y).isdigit()}


def test_every_cell_is_provably_safe_or_in_such_a_cells_cascade():
    sent = 0
    for seed in range(60):
        for game, news in traffic(*careless_game(seed)):
            assert set(news) <= free_of_risk(game), (seed, game.view())
            sent += len(news)
    assert sent > 1000


def test_the_cells_depend_on_the_open_numbers_and_not_on_marks_or_the_order_of_moves():
    for seed in range(40):
        told = set()
        for game, news in traffic(*careless_game(seed)):
            assert told.isdisjoint(news)
            told.update(news)
            still_closed = {cell for cell in told if not game.symbol(*cell[:2]).isdigit()}
            assert still_closed == set(Ahead(game).cells())


def twin_of(game, ahead, rng):
    """Move mines about, so long as no open number and no number sent ahead changes."""
    board = game.board
    shown = {cell for cell in board.grid.cells if game.symbol(*cell).isdigit()}
    shown |= {(x, y) for x, y, _ in ahead}
    touching = {
        (x, y): {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)} & shown
        for x, y in set(board.grid.cells) - shown
    }
    mines = set(board.mines)
    for _ in range(100):
        mine, other = rng.choice(sorted(mines)), rng.choice(sorted(touching))
        if other not in mines and touching[mine] == touching[other]:
            mines ^= {mine, other}
    return Board(board.width, board.height, mines)


def test_games_that_differ_only_beyond_those_cells_are_sent_the_same():
    twins = 0
    for seed in range(80):
        board, entries = careless_game(seed, length=1 + seed % 7)
        game = Playthrough(board, entries).field
        twin = twin_of(game, Ahead(game).cells(), Random(seed))
        twins += twin.mines != board.mines
        one, other = ([news for _, news in traffic(each, entries)] for each in (board, twin))
        assert one == other, seed
    assert twins > 50


def test_a_number_that_is_only_sent_ahead_proves_nothing():
    game = Game(Board.from_text("......\n......\n...*.*\n......\n...*.*\n......"))
    game.open(0, 0)
    ahead = Ahead(game)
    before = {(x, y) for x, y, _ in ahead.cells()}
    assert before == {(4, 2), (3, 3), (3, 5)}
    news = ahead.update(game.open(3, 3))
    assert {(x, y) for x, y, _ in news} == {(4, 3), (4, 4)}


@each_source
def test_nine_opens_in_ten_need_only_cells_that_were_sent(source):
    opens = known = 0
    for board, entries in sample_logs(source):
        play = Playthrough(board)
        ahead = Ahead(play.field)
        for entry in entries:
            sent, started = set(ahead.cells()), play.field.opened
            changes = play.apply(entry)
            if started and play.field.opened > started:
                opens += 1
                known += sent.issuperset(changes)
            ahead.update(changes)
    assert known > 0.9 * opens > 500
