"""What the solver tells a player: a hint during a game, and what went wrong after a loss."""

from collections.abc import Iterable
from dataclasses import dataclass

from .board import MINE, Board
from .enclosure import forced_guesses
from .grid import Cell, read_drawing
from .proof import Proof, Study
from .solver import SOLVER_STEPS, Analysis
from .steps import ProofStep
from .techniques import Technique

IN_THE_ENCLOSURE = " in that part of the field"


@dataclass(frozen=True, slots=True)
class Hint:
    """A safe cell to open, and why.

    ``guess`` is true only where a guess is known to be needed. A search that was cut short and
    proved nothing leaves both it and ``complete`` false.
    """

    cell: Cell
    numbers: frozenset[Cell]
    mines: frozenset[Cell]
    uses_mine_count: bool
    pattern: str | None
    lifts_beacon: bool
    guess: bool
    complete: bool
    text: str
    steps: tuple[ProofStep, ...] = ()
    technique: Technique | None = None


@dataclass(frozen=True, slots=True)
class LossExplanation:
    """What could be known just before the fatal move.

    ``risk`` is the chance that the opened cell was a mine (the highest, if a chord set off
    several), and ``best_risk`` the lowest on the field; either is None if it is not known.

    A guess in an enclosure is ``forced`` even if cells were safe elsewhere. Those could not have
    helped, so ``safe`` is empty, and ``best_risk`` is the lowest in the enclosure.
    """

    safe: frozenset[Cell]
    proof: Proof | None
    forced: bool
    risk: float | None
    best_risk: float | None
    wrong_beacons: frozenset[Cell]
    complete: bool
    text: str


def choose_hint(board: Board, view: str, *, steps: int = SOLVER_STEPS) -> Hint:
    """Pick the cell that is simplest to prove safe, preferring one without a beacon.

    The layout is consulted only when nothing can be proven.
    """
    grid, symbols = read_drawing(view, "012345678#F?")
    if (grid.width, grid.height) != (board.width, board.height):
        raise ValueError("The view is not the size of the board.")
    shown = dict(zip(grid.cells, symbols, strict=True))
    study = Study(view, board.mine_count, steps)
    analysis = study.analysis
    unmarked = [cell for cell in analysis.safe if shown[cell] != "F"]
    proof = study.simplest(unmarked or analysis.safe)
    if proof:
        cell, text = proof.cell, proof.text
    else:
        cell = _best_guess(board, symbols, analysis)
        text = (
            "No cell could be proven safe, so a guess was needed. The hint opened a safe one."
            if analysis.complete
            else "This position is too tangled to search in full, so there may be a deduction"
            " that the hint missed. It opened a safe cell."
        )
    lifts_beacon = shown[cell] == "F"
    if lifts_beacon:
        text += " Your beacon there was wrong, so it has been lifted."
    return Hint(
        cell=cell,
        numbers=proof.numbers if proof else frozenset(),
        mines=proof.mines if proof else frozenset(),
        uses_mine_count=bool(proof and proof.uses_mine_count),
        pattern=proof.pattern if proof else None,
        lifts_beacon=lifts_beacon,
        guess=proof is None and analysis.complete,
        complete=analysis.complete,
        text=text,
        steps=proof.steps if proof else (),
        technique=proof.technique if proof else None,
    )


def _best_guess(board: Board, symbols: str, analysis: Analysis) -> Cell:
    """Pick a truly safe cell that helps: beside the open area, and one a good guess would try."""
    grid = board.grid

    def rank(index: int) -> tuple[bool, bool, float]:
        inland = not any(symbols[i].isdigit() for i in grid.around[index])
        return symbols[index] == "F", inland, analysis.probability.get(grid.cells[index], 1.0)

    closed = [i for i, n in enumerate(board.numbers) if n != MINE and not symbols[i].isdigit()]
    if not closed:
        raise ValueError("Every safe cell is open already.")
    return grid.cells[min(closed, key=rank)]


def explain_loss(
    view: str,
    mines: int,
    exploded: Iterable[Cell],
    wrong_beacons: Iterable[Cell] = (),
    *,
    opened: Iterable[Cell] = (),
    steps: int = SOLVER_STEPS,
) -> LossExplanation:
    """Judge a fatal move from the view just before it.

    ``wrong_beacons`` are those around a fatal chord, and ``opened`` all the cells that it chose.
    A plain open needs neither.
    """
    study = Study(view, mines, steps)
    analysis, wrong = study.analysis, frozenset(wrong_beacons)
    chances, exploded = analysis.probability, frozenset(exploded)
    risk = max((chances[cell] for cell in exploded if cell in chances), default=None)
    known = analysis.complete or analysis.safe
    best_risk = min(chances.values(), default=None) if known else None
    safe, where = analysis.safe, ""
    guessed = exploded.union(opened) - safe
    # A chord that trusts a beacon on a provably safe cell is a slip, whatever it opens.
    if safe and not wrong & safe:
        enclosed = forced_guesses(study.position, analysis, guessed, steps)
        if enclosed and enclosed.keys() == guessed:
            safe, best_risk, where = frozenset(), min(enclosed.values()), IN_THE_ENCLOSURE
    forced = analysis.complete and not safe

    sentences = []
    if len(wrong) == 1:
        sentences.append("Your chord trusted a wrong beacon.")
    elif wrong:
        sentences.append(f"Your chord trusted {len(wrong)} wrong beacons.")
    if where:
        sentences.append("No safe move could ever have settled this, so it was a forced guess.")
    elif forced:
        sentences.append("No cell could be proven safe, so this was a forced guess.")
    if risk is not None:
        sentences.append(
            "The cell that went off could be proven to be a mine."
            if risk == 1
            else f"The chance of a mine in the cell that went off was {percent(risk)}."
        )
    if safe:
        count = len(safe)
        cells = "the highlighted cell was" if count == 1 else f"the {count} highlighted cells were"
        sentences.append(f"No guess was needed: {cells} provably safe.")
    elif best_risk is None:
        sentences.append("The position was too tangled to tell whether a safe cell could be found.")
    elif risk == best_risk:
        sentences.append(f"No cell{where} had better odds.")
    else:
        close = risk is not None and percent(risk) == percent(best_risk)
        odds = "only slightly better odds" if close else f"a risk of {percent(best_risk)}"
        sentences.append(f"The safest cell{where} had {odds}.")
    return LossExplanation(
        safe=safe,
        # Proving a wrong beacon's cell safe shows the very mistake that lost the game.
        proof=study.simplest(wrong & safe or safe),
        forced=forced,
        risk=risk,
        best_risk=best_risk,
        wrong_beacons=wrong,
        complete=analysis.complete,
        text=" ".join(sentences),
    )


def percent(chance: float) -> str:
    """Round a chance, but never to a certainty."""
    if chance < 0.01:
        return "under 1%"
    return "over 99%" if chance > 0.99 else f"{chance:.0%}"
