"""The guide's lessons: small positions played by the real engine. Nothing is stored."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from games.engine import Board, Cell, Change, Game, Hint, Mark, Status, choose_hint


@dataclass(frozen=True)
class Step:
    """One thing to do. `numbers` are highlighted, and prove the `mines` and the `safe` cells.

    In `text`, `{left}` is what the counter reads.
    """

    text: str
    numbers: tuple[Cell, ...] = ()
    mines: tuple[Cell, ...] = ()
    safe: tuple[Cell, ...] = ()
    takes_hint: bool = False
    takes_guess: bool = False


def drawn_game(drawing: str) -> Game:
    """In `drawing`, `.` is open, `#` closed and safe, `*` a mine and `F` a mine with a beacon."""
    game = Game(Board.from_text(drawing.replace("#", ".").replace("F", "*")))
    for y, row in enumerate(drawing.splitlines()):
        for x, symbol in enumerate(row):
            if symbol == ".":
                game.open(x, y)
            elif symbol == "F":
                game.mark(x, y)
    return game


@dataclass(frozen=True)
class Lesson:
    slug: str
    title: str
    drawing: str
    steps: tuple[Step, ...]
    moral: str

    def begin(self) -> Game:
        return drawn_game(self.drawing)


class Move(NamedTuple):
    kind: str  # "open", "chord", "hint", or the mark that the cell should get.
    x: int = 0
    y: int = 0

    def play(self, game: Game) -> list[Change]:
        """Make any move but a hint."""
        if self.kind == "open":
            return game.open(self.x, self.y)
        if self.kind == "chord":
            return game.chord(self.x, self.y)
        return game.set_mark(self.x, self.y, Mark(self.kind))


class Attempt:
    """A lesson after some moves."""

    def __init__(self, lesson: Lesson, moves: Iterable[Move]) -> None:
        self.lesson = lesson
        self.game = lesson.begin()
        self.hint: Hint | None = None
        self._opened_at_start = self.game.opened
        self._hinted = False
        for move in moves:
            self._play(move)

    def _play(self, move: Move) -> None:
        game = self.game
        if game.status is not Status.PLAYING:
            return
        self.hint = None
        if move.kind == "hint":
            self.hint, self._hinted = choose_hint(game.board, game.view()), True
            game.set_mark(*self.hint.cell, Mark.NONE)
            game.open(*self.hint.cell)
        else:
            move.play(game)

    def _is_done(self, step: Step) -> bool:
        game = self.game
        if step.takes_guess:
            return game.status is Status.LOST or game.opened > self._opened_at_start
        return game.status is Status.WON or (
            game.beacons.issuperset(step.mines)
            and all(game.symbol(*cell).isdigit() for cell in step.safe)
            and (self._hinted or not step.takes_hint)
        )

    @property
    def has_failed(self) -> bool:
        """Whether a mine went off, unless it was in the guess that the lesson asks for."""
        guessed = self.lesson.steps[-1].takes_guess and self.game.opened == self._opened_at_start
        return self.game.status is Status.LOST and not guessed

    @property
    def step(self) -> Step | None:
        """The first thing left to do."""
        return next((step for step in self.lesson.steps if not self._is_done(step)), None)


_LESSONS = (
    Lesson(
        "lone-one",
        "A 1 with one closed neighbour",
        "......\n......\n...*#*\n...###\n...*##",
        (
            Step(
                "A number counts the mines in the eight cells around it. The highlighted 1 touches"
                " only one closed cell, so that is its mine. Set a beacon on it: right click, long"
                " press, or F unless you have changed that key.",
                numbers=((2, 1),),
                mines=((3, 2),),
            ),
            Step(
                "The counter went from 3 to {left}: it shows mines minus beacons. Now press Hint,"
                " and see what that mine proves.",
                takes_hint=True,
            ),
        ),
        "Those two steps clear most of any board: find a mine, then open what it makes safe.",
    ),
    Lesson(
        "chording",
        "Chording",
        "....*#\n....##\n..*.##\n..####\n..*#*#",
        (
            Step(
                "The highlighted 1 has a single closed neighbour. Set a beacon on it.",
                numbers=((1, 1),),
                mines=((2, 2),),
            ),
            Step(
                "This 1 now has its beacon, so its five other closed neighbours are safe. Click or"
                " tap the 1 itself to open them all at once.",
                numbers=((3, 2),),
                safe=((4, 1), (4, 2), (2, 3), (3, 3), (4, 3)),
            ),
        ),
        "That was a chord. It trusts your beacons, so a wrong one makes it open a mine.",
    ),
    Lesson(
        "one-two-one",
        "The 1-2-1",
        ".....\n.....\n#*#*#\n##*##\n*####",
        (
            Step(
                "The 2 needs two of the three cells below it. Two side by side would give one of"
                " the 1s too many, so they are the outer two. Set a beacon under each"
                " highlighted 1.",
                numbers=((1, 1), (2, 1), (3, 1)),
                mines=((1, 2), (3, 2)),
            ),
            Step(
                "All three numbers have their mines. Open the other three cells of that row.",
                numbers=((1, 1), (2, 1), (3, 1)),
                safe=((0, 2), (2, 2), (4, 2)),
            ),
        ),
        "Along a flat wall, a 1-2-1 has its mines beside the 1s, and the cell by the 2 is safe.",
    ),
    Lesson(
        "one-two-two-one",
        "The 1-2-2-1",
        "........\n........\n*##**##*\n#*####*#\n########",
        (
            Step(
                "Each 2 shares two cells with the 1 beside it, and they hold one mine at most. So"
                " its third cell, under the other 2, is a mine. Set a beacon under each 2.",
                numbers=((2, 1), (3, 1), (4, 1), (5, 1)),
                mines=((3, 2), (4, 2)),
            ),
            Step(
                "Each highlighted 1 touches one of those mines. Open the two other closed cells"
                " that each of them touches.",
                numbers=((2, 1), (5, 1)),
                safe=((1, 2), (2, 2), (5, 2), (6, 2)),
            ),
        ),
        "Along a flat wall, a 1-2-2-1 has its mines beside the 2s.",
    ),
    Lesson(
        "mine-count",
        "The mine count",
        ".....\n.....\n..F..\n...*#\n...##",
        (
            Step(
                "The numbers alone cannot settle this corner, but the counter began at 1: one mine"
                " is left. Only one closed cell touches both highlighted 1s, so it must be that"
                " one. Open the other three.",
                numbers=((4, 2), (2, 4)),
                safe=((4, 3), (3, 4), (4, 4)),
            ),
        ),
        "Near the end, read the counter as one more number, which touches every closed cell.",
    ),
    Lesson(
        "fifty-fifty",
        "A true 50/50",
        ".....\n.....\n..F..\n...#*\n...*#",
        (
            Step(
                "Two mines are left in this corner. They lie on one diagonal or on the other,"
                " and both fit every number and the counter. Pick a cell and open it.",
                numbers=((4, 2), (2, 4)),
                takes_guess=True,
            ),
        ),
        "However that went, it was luck: every cell had even odds. No-guess boards never do this.",
    ),
)
LESSONS = {lesson.slug: lesson for lesson in _LESSONS}
