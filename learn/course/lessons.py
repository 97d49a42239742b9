"""The course's lessons, in order. Slugs are stored with a player's progress: never change one."""

from collections.abc import Callable
from dataclasses import dataclass

from games import lessons as guide
from games.engine import Cell, Technique
from learn.engine.lessons.explaining import Explanation, best_guess, coin_toss, fewest_clicks
from learn.engine.position import Puzzle


@dataclass(frozen=True)
class Example:
    """A position, drawn as the guide's are, and the cell to prove safe or what explains it."""

    title: str
    drawing: str
    shows: Cell | Callable[[Puzzle], Explanation]


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """An idea, and the boards that ask for it.

    `kinds` name those boards in `learn.engine.lessons`, and come round in turn. Where the guide has
    a lesson with the same slug, that is played first.
    """

    slug: str
    title: str
    summary: str
    idea: tuple[str, ...]
    examples: tuple[Example, ...] = ()
    task: str
    kinds: tuple[str, ...]
    techniques: tuple[Technique, ...] = ()

    @property
    def boards(self) -> int:
        """How many must be solved at the first try."""
        return len(self.kinds)

    @property
    def in_guide(self) -> guide.Lesson | None:
        return guide.LESSONS.get(self.slug)


_LESSONS = (
    Lesson(
        slug="lone-one",
        title=guide.LESSONS["lone-one"].title,
        summary="Read a number, find a mine, and open what it makes safe.",
        idea=("Open every cell that has no mine, and you win. Beacons mark mines.",),
        task="A 1 with one closed neighbour shows you a mine. Leave it closed. Find another 1"
        " beside that mine, and open one of its other cells.",
        kinds=("lone one",) * 3,
    ),
    Lesson(
        slug="chording",
        title=guide.LESSONS["chording"].title,
        summary="Open several cells with one click.",
        idea=("Once a number has all its beacons, one click on it opens its other neighbours.",),
        task="Chord: click or tap a number that has all its beacons. You may have to set one"
        " first.",
        kinds=("ready chord", "chord", "chord"),
    ),
    Lesson(
        slug="known-mines",
        title="Taking known mines off a number",
        summary="A 3 with two beacons is really a 1.",
        idea=(
            "Count the beacons round a number, and subtract them from it. What is left is how many"
            " mines it still needs. A 3 with two beacons needs one more, so treat it as a 1.",
            "Do this first, every time. All the patterns in this course are about what a number"
            " still needs.",
            "In the steps below, the small figure in a number’s corner is what it still needs. The"
            " dashed square is the cell that will be proved safe.",
        ),
        examples=(Example("A 3 that needs only one", "......\n......\nFF*#*#\n#*####", (3, 2)),),
        task="Subtract the beacons from the numbers. One number then shows you a new mine. Open a"
        " cell that this mine makes safe.",
        kinds=("known mines",) * 3,
    ),
    Lesson(
        slug="one-one",
        title="The 1-1",
        summary="Two 1s share one mine.",
        idea=(
            "When no number helps by itself, read two together. Suppose that every closed cell of"
            " one 1 also touches a second 1. Then the first 1’s mine is the second 1’s mine too."
            " That fills the second 1, so its other cells are safe.",
            "Look for it where a wall of closed cells starts, such as at the edge of the board.",
        ),
        examples=(
            Example("At the edge", "......\n......\n*##**#\n###*##", (2, 2)),
            Example("Hidden by beacons", ".......\nF......\nF#*##*#\n#*####*", (3, 2)),
        ),
        task="Find a 1-1, and open a cell that it proves safe. Subtract any beacons first.",
        kinds=("plain 1-1", "plain 1-1", "hidden 1-1", "hidden 1-1"),
        techniques=(Technique.ONE_ONE,),
    ),
    Lesson(
        slug="one-two",
        title="The 1-2",
        summary="A mine past the 2, and a safe cell past the 1.",
        idea=(
            "A 1 and a 2 stand side by side along a wall. The two cells that they share can hold"
            " only one mine, because of the 1. So the 2’s other mine is in its third cell.",
            "The 2 still needs a mine in the shared cells. That fills the 1, so the 1’s third cell"
            " is safe.",
        ),
        examples=(Example("Along a wall", ".......\n.......\n*##**#*\n##*###*", (1, 2)),),
        task="Find a 1-2, and open the safe cell past the 1. Subtract any beacons first.",
        kinds=("plain 1-2", "plain 1-2", "hidden 1-2", "hidden 1-2"),
        techniques=(Technique.ONE_TWO,),
    ),
    Lesson(
        slug="other-pairs",
        title="Other pairs: 2-2, 1-3 and 2-3",
        summary="The same thinking works for any two numbers.",
        idea=(
            "For any two numbers, ask: how many mines must be in the cells that they share? Give"
            " one number as many mines as will fit outside those cells. The rest must go inside.",
            "If that is all that the other number needs, its other cells are safe.",
        ),
        examples=(
            Example("A 2-2", "##.**#\n#*....\n####..\n#*#*..", (1, 2)),
            Example("A 1-3", "##.*#*\n##....\n#*....\n##....\n***.#*", (1, 1)),
            Example("A 2-3", "#**###\n*#***#\n##....\n###...\n##*...", (1, 1)),
        ),
        task="Find two numbers that share cells, where one fills the other. Open a cell that they"
        " prove safe.",
        kinds=("2-2", "1-3", "2-3"),
        techniques=(Technique.PAIR,),
    ),
    Lesson(
        slug="corners",
        title="1-1 and 1-2 round corners",
        summary="The wall bends, and the patterns still work.",
        idea=(
            "A number in a corner touches closed cells on two sides. Nothing else changes. Once its"
            " neighbour puts a mine in the cells that they share, a 1 in the corner is full.",
            "All its other cells are safe, round the corner too.",
        ),
        examples=(
            Example("A 1-1 in a corner", "..*###\n..####\n..####\n*#####\n##*#*#", (2, 3)),
            Example("A 1-2 in a corner", "...*##\n...###\n...###\n*#*###\n####*#", (3, 3)),
        ),
        task="Find a 1-1 or a 1-2 where the wall turns a corner. Open a cell that it proves safe.",
        kinds=("corner 1-1", "corner 1-2") * 2,
        techniques=(Technique.ONE_ONE, Technique.ONE_TWO),
    ),
    Lesson(
        slug="holes",
        title="1-1 and 1-2 through holes",
        summary="One open cell in a wall lets you see behind it.",
        idea=(
            "Open one cell in a wall, and you have made a hole. The number in the hole and the"
            " number in front of it share the cells on each side.",
            "If the one in front puts a mine there, a 1 in the hole is full. The cells behind the"
            " hole are safe.",
        ),
        examples=(
            Example("A 1-1 through a hole", ".....\n.....\n#*.#*\n*###*\n##*##", (2, 3)),
            Example("A 1-2 through a hole", "####*#\n#*.###\n....**\n...*#*\n...###", (2, 0)),
        ),
        task="Find a hole in the wall, and read it with the number in front. Open a cell that they"
        " prove safe.",
        kinds=("hole 1-1", "hole 1-2") * 2,
        techniques=(Technique.ONE_ONE, Technique.ONE_TWO),
    ),
    Lesson(
        slug="one-two-one",
        title=guide.LESSONS["one-two-one"].title,
        summary="Mines beside the 1s, and a safe cell by the 2.",
        idea=("A 1-2-1 is two 1-2s back to back. Learn its shape, and you need not work it out.",),
        examples=(Example("Why it works", "...*##\n...###\n...*##\n....**\n*#*###", (3, 1)),),
        task="Find a 1-2-1, and open a cell that it proves safe. Subtract any beacons first.",
        kinds=("1-2-1",) * 3,
        techniques=(Technique.ONE_TWO_ONE,),
    ),
    Lesson(
        slug="one-two-two-one",
        title=guide.LESSONS["one-two-two-one"].title,
        summary="Mines beside the 2s, and safe cells by the 1s.",
        idea=("A 1-2-2-1 is two 1-2s that face each other. This time the mines are by the 2s.",),
        examples=(Example("Hidden by a beacon", "##....\n**....\n**....\n*#....\n#.F...", (1, 0)),),
        task="Find a 1-2-2-1, and open a cell that it proves safe. Subtract any beacons first.",
        kinds=("1-2-2-1",) * 3,
        techniques=(Technique.ONE_TWO_TWO_ONE,),
    ),
    Lesson(
        slug="chains",
        title="Chains of three or more numbers",
        summary="Pass what you know from one number to the next.",
        idea=(
            "Sometimes no pair gives a safe cell, but a pair still tells you something: that a"
            " cell is a mine, or that two cells hold one mine between them. Carry that on to a"
            " third number.",
            "Stuck? Pretend that a cell is a mine, and follow the numbers. If one of them ends up"
            " with too many mines or too few, that cell is safe.",
        ),
        examples=(Example("Two 1s fill a 2", "..*#*#\n..####\n#*####\n#*###*", (2, 2)),),
        task="No pair gives a safe cell here. Follow three or more numbers, and open a cell that"
        " they prove safe.",
        kinds=("short chain", "short chain", "long chain"),
        techniques=(Technique.CHAIN,),
    ),
    Lesson(
        slug="mine-count",
        title=guide.LESSONS["mine-count"].title,
        summary="The counter is one more number.",
        idea=(
            "The counter shows how many mines have no beacon yet. Near the end, work out how many"
            " the numbers need. If that uses them all up, the other closed cells are safe.",
        ),
        examples=(Example("Adding up", "######\n*#**#*\n*.....\n#*....\n##....", (0, 0)),),
        task="The numbers alone prove nothing here. Use the mines left, and open a cell that must"
        " be safe.",
        kinds=("mine count",) * 3,
        techniques=(Technique.MINE_COUNT,),
    ),
    Lesson(
        slug="fifty-fifty",
        title=guide.LESSONS["fifty-fifty"].title,
        summary="Know when thinking cannot help.",
        idea=(
            "Sometimes a mine could be in either of two cells, and nothing left to open touches"
            " one without touching the other. No later number can tell them apart.",
            "That is a true 50/50. Two mines in a square of four cells can make one too. Waiting"
            " will not help, so you may as well guess it at once.",
        ),
        examples=(Example("Two cells, one mine", "...*##\n...###\n..F.*#\n*#F.##", coin_toss),),
        task="Two cells here are a true 50/50. Click or tap either of them. It will not go off.",
        kinds=("50/50",) * 3,
    ),
    Lesson(
        slug="guessing",
        title="Choosing a guess",
        summary="When you must guess, take the smallest risk.",
        idea=(
            "A classic board can leave you with no safe cell. Even then, some cells are better"
            " than others. One mine in two cells is a 50% risk. One mine in five is only 20%.",
            "Do not forget the cells that touch no number. They share the mines that the numbers"
            " do not need. If 3 mines are left and the numbers need 2, those cells share 1.",
            "A good guess can still lose, so here only your choice counts. The figures on closed"
            " cells are their risks, in percent.",
        ),
        examples=(
            Example("Next to a number", "....F#\n.....*\n...FF#\n....**\n....##", best_guess),
            Example("Away from the numbers", "....#*\n....*#\n...FF#\n....F#\n.....*", best_guess),
        ),
        task="No cell is sure to be safe. Click or tap one with the lowest risk. It will not go"
        " off.",
        kinds=("guess by a number", "guess away", "guess by a number", "guess away"),
    ),
    Lesson(
        slug="saving-clicks",
        title="Saving clicks",
        summary="Chords, openings, the 1.5 click, and beacons that you can skip.",
        idea=(
            "Fast players click less. You win by opening the safe cells, so a beacon is only worth"
            " its click if it lets you chord. A beacon and a chord are two clicks: they save"
            " time when they open three cells or more.",
            "A cell that touches no mine is an opening: one click there opens all its neighbours"
            " too.",
            "With a mouse, try the 1.5 click. Press the right button to set a beacon, and keep it"
            " down. Slide to the number, press the left button, and let go. It counts as two"
            " clicks, but it is one movement.",
            "This lesson is only about clicks, so on your boards the mines are shown.",
        ),
        examples=(
            Example("A beacon that pays", "....**\n....##\n....##\n....*#\n....#*", fewest_clicks),
            Example("An opening", "......\n....**\n....##\n*#*###", fewest_clicks),
        ),
        task="The crossed cells are the mines. Open all the others, in par: the fewest clicks"
        " possible. A beacon is a click too.",
        kinds=("clicks by chord", "clicks by opening", "clicks by opens", "clicks mixed"),
    ),
)
LESSONS = {lesson.slug: lesson for lesson in _LESSONS}
