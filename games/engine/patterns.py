"""The name of a deduction, and the paragraph that sums it up."""

from .clues import Clue, Position, settle
from .step_text import spell, spell_mines
from .techniques import Technique

MINE_COUNT = "mine count"


def describe(
    position: Position, target: int, numbers: frozenset[int], *, with_count: bool
) -> tuple[str | None, str]:
    """Return the pattern by which these numbers prove the target safe, and its explanation."""
    if with_count:
        return MINE_COUNT, _explain_count(position, target, numbers)
    clues = {bit: position.clues[bit] for bit in sorted(numbers)}
    # A number with no more closed neighbours than mines shows where they are. Players take those
    # mines off the other numbers, and then see the pattern in what is left.
    full = [bit for bit, (cells, need) in clues.items() if cells.bit_count() == need]
    mines = settle(clues[bit] for bit in full)[1]
    core = {
        bit: (cells & ~mines, need - (cells & mines).bit_count())
        for bit, (cells, need) in clues.items()
        if bit not in full
    }
    lead = _explain_full([clues[bit][1] for bit in full], mines.bit_count())

    if len(core) == 1:
        if not full:
            return None, "The highlighted 0 touches no mine, so this cell is safe."
        shown = clues[next(iter(core))][1]
        which = "other " if all(need == shown for _, need in clues.values()) else ""
        filled = "its mine" if shown == 1 else "all its mines"
        return None, f"{lead}That gives the {which}{shown} {filled}, so this cell is safe."

    pattern, step = _explain_core(position, target, core, mines)
    taken = "that mine" if mines.bit_count() == 1 else "those mines"
    if not step:
        return None, (
            f"{lead}A mine in this cell would leave no way to give every highlighted number its"
            " mines, so it is safe."
        )
    if full:
        left = f", and a {pattern} is left" if pattern else ""
        # The pattern's own sentences would call a 2 that needs one more mine "the 1".
        return pattern, (
            f"{lead}Take {taken} off the other numbers{left}."
            " What they still need leaves no mine for this cell, so it is safe."
        )
    if pattern:
        return pattern, f"The highlighted numbers follow the {pattern} pattern. {step}"
    return None, f"Compare the highlighted numbers. {step}"


def technique_of(
    position: Position, target: int, numbers: frozenset[int], pattern: str | None
) -> Technique:
    if pattern:
        return Technique(pattern.replace(" ", "-"))
    clues = [position.clues[bit] for bit in numbers]
    if settle(clues)[0] >> target & 1:
        return Technique.ONE_NUMBER
    compared = sum(cells.bit_count() > need for cells, need in clues)
    return Technique.PAIR if compared == 2 else Technique.CHAIN


def _explain_full(values: list[int], mines: int) -> str:
    if not values:
        return ""
    if len(values) > 1:
        return (
            f"{spell(len(values)).capitalize()} of the highlighted numbers touch only as many"
            " closed cells as they have mines, so those cells are mines. "
        )
    if mines == 1:
        return "One highlighted 1 touches only one closed cell, so that cell is a mine. "
    return (
        f"One highlighted {values[0]} touches only {spell(mines)} closed cells, so they are mines. "
    )


def _explain_core(
    position: Position, target: int, core: dict[int, Clue], mines: int
) -> tuple[str | None, str]:
    """Name and explain a step that has a short explanation; give no text for any other."""
    touches = {bit: bool(cells >> target & 1) for bit, (cells, _) in core.items()}
    if len(core) == 2:
        far, near = sorted(core, key=touches.__getitem__)
        if core[near][1] and not touches[far]:
            return _explain_pair(core[near][1], core[far][1])
    if [need for _, need in core.values()] == [1, 2, 1]:
        first, two, last = core
        for step in (1, position.grid.stride):
            gaps = (two - first, last - two)
            if gaps == (step, step):
                return "1-2-1", (
                    "Each 1 allows the 2 only one mine on its side, so the 2's mines lie apart,"
                    " one beside each 1, and this cell is safe."
                )
            # One of the 2s of a 1-2-2-1 is never needed, so a minimal proof leaves it out.
            far_one = {(step, 2 * step): last, (2 * step, step): first}.get(gaps)
            cells, need = position.clues.get(first + last - two, (0, 0))
            if far_one is not None and touches[far_one] and need - (cells & mines).bit_count() == 2:
                return "1-2-2-1", (
                    "The 1 next to the highlighted 2 allows it only one mine, so its other"
                    " mine lies beside the far 1. That fills the far 1, so this cell is safe."
                )
    return None, ""


def _explain_pair(near: int, far: int) -> tuple[str | None, str]:
    """Explain how the far number puts all the near one's mines into the cells that they share."""
    pattern = {(1, 1): "1-1", (1, 2): "1-2"}.get((near, far))
    if near == far:
        held = "its mine" if far == 1 else "all its mines"
        return pattern, (
            f"One {far} must have {held} in the cells that both touch."
            f" That fills the other {near} too, so this cell is safe."
        )
    return pattern, (
        f"The {far} has room for only {spell_mines(far - near)} away from the {near}, so the cells"
        f" that both touch hold {spell_mines(near)}. That fills the {near}, so this cell is safe."
    )


def _explain_count(position: Position, target: int, numbers: frozenset[int]) -> str:
    total = position.mines
    holds = f"Use the mine count: the field holds {total} {'mine' if total == 1 else 'mines'}"
    if not numbers:
        return f"{holds}, so this cell is safe."
    who = "number" if len(numbers) == 1 else "numbers"
    if any(position.clues[bit][0] >> target & 1 for bit in numbers):
        return (
            f"{holds}. With a mine in this cell, no layout that fits the highlighted {who}"
            " comes to that total, so it is safe."
        )
    verb = "accounts" if len(numbers) == 1 else "account"
    every = "it" if total == 1 else "all of them"
    return f"{holds}, and the highlighted {who} {verb} for {every}, so this cell is safe."
