"""The name of a deduction, and the sentences that explain it."""

from .clues import Clue, Position, settle

MINE_COUNT = "mine count"

_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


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

    pattern, step = _explain_core(position, target, core)
    if not pattern:
        return None, lead + step
    if full:
        taken = "that mine" if mines.bit_count() == 1 else "those mines"
        return pattern, f"{lead}Take {taken} off the other numbers and a {pattern} is left. {step}"
    return pattern, f"The highlighted numbers follow the {pattern} pattern. {step}"


def _explain_full(values: list[int], mines: int) -> str:
    if not values:
        return ""
    if len(values) > 1:
        return (
            f"{_spell(len(values)).capitalize()} of the highlighted numbers touch only as many"
            " closed cells as they have mines, so those cells are mines. "
        )
    if mines == 1:
        return "One highlighted 1 touches only one closed cell, so that cell is a mine. "
    return (
        f"One highlighted {values[0]} touches only {_spell(mines)} closed cells,"
        " so they are mines. "
    )


def _explain_core(position: Position, target: int, core: dict[int, Clue]) -> tuple[str | None, str]:
    if len(core) == 2:
        near, far = sorted(core.values(), key=lambda clue: not clue[0] >> target & 1)
        if near[1] and not far[0] >> target & 1:
            return _explain_pair(near, far)
    if len(core) == 3:
        first, second, third = core
        needs = [need for _, need in core.values()]
        for step in (1, position.grid.stride):
            gaps = (second - first, third - second)
            if needs == [1, 2, 1] and gaps == (step, step):
                return "1-2-1", (
                    "Each 1 allows the 2 only one mine on its side, so the 2's mines lie apart,"
                    " one beside each 1, and this cell is safe."
                )
            # One of the 2s of a 1-2-2-1 is never needed, so a minimal proof leaves it out.
            if needs == [1, 2, 1] and gaps in ((step, 2 * step), (2 * step, step)):
                skipped = first + third - second
                if position.clues.get(skipped, (0, 0))[1] == position.clues[second][1]:
                    return "1-2-2-1", (
                        "The 1 next to the highlighted 2 allows it only one mine, so its other"
                        " mine lies beside the far 1. That fills the far 1, so this cell is safe."
                    )
    return None, (
        "A mine in this cell would leave no way to give all the highlighted numbers their mines,"
        " so it is safe."
    )


def _explain_pair(near: Clue, far: Clue) -> tuple[str | None, str]:
    """Explain how the far number puts all the near one's mines into the cells that they share."""
    if near[1] == far[1] == 1:
        return "1-1", (
            "One 1 must have its mine in the cells that both touch. That fills the other 1 too,"
            " so this cell is safe."
        )
    if (near[1], far[1]) == (1, 2):
        return "1-2", (
            "The 2 has room for only one mine away from the 1, so its other mine lies in the"
            " cells that both touch. That fills the 1, so this cell is safe."
        )
    shared = "one mine" if near[1] == 1 else f"{_spell(near[1])} mines"
    return None, (
        f"Of the two numbers that share closed cells, one must have {shared} in those cells."
        " That fills the other, so this cell is safe."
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


def _spell(count: int) -> str:
    return _WORDS[count] if count < len(_WORDS) else str(count)
