"""Timing that no hand has.

There are two clocks. The browser's can be forged or left out, so it can count against a game but
never for it. The server's is blurred by the network, so it is not read where moves came bunched.
Limits are differences in milliseconds, never ratios, which a slow connection would shrink.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median, quantiles

from moderation.fairplay.evidence import Finding, Sign
from moderation.fairplay.steps import Step

Timed = Sequence[tuple[float, int]]
"""The length in cells, and the milliseconds, of each step by one clock."""

BUNCHED_MS = 15
MOST_BUNCHED = 0.2

# (steps, milliseconds). The fewer the steps, the likelier a steady hand by chance.
LEAST_SPREADS = ((80, 100), (30, 60), (12, 20))

NEAR_CELLS, FAR_CELLS = 1.5, 6
LEAST_OF_EACH = 15
QUICK_REACH_MS = 350
LEAST_REACH_COST_MS = 40

# Only 1 in 1,000 survives 40 blind opens on Medium.
LONGEST_SCATTER = 40
LEAST_JUMPS, LEAST_BLIND_OPENS = 6, 3
NEAR_STEPS_TO_SETTLE = 3

MOST_CELLS_A_SECOND = 35
LEAST_STEPS_FOR_TRAVEL = 30

MOST_MOVES_IN_A_SECOND = 30


def findings(steps: Sequence[Step], *, ms: int) -> Iterator[Finding]:
    clocks = ["server", "browser"] if bunched(steps) <= MOST_BUNCHED * len(steps) else ["browser"]
    aimed = steps[scatter_length(steps) :]
    for test, judged in ((_even_beat, steps), (_free_reach, aimed)):
        for clock in clocks:
            if text := test(_timed_by(clock, judged)):
                yield Finding(Sign.TIMING, f"By the {clock}'s clock, {text}")
                break
    for text in (_travel(steps, ms), _burst(_timed_by("browser", steps))):
        if text:
            yield Finding(Sign.TIMING, text)


def _timed_by(clock: str, steps: Sequence[Step]) -> Timed:
    timed = ((s.cells, s.server_ms if clock == "server" else s.browser_ms) for s in steps)
    return [(cells, ms) for cells, ms in timed if ms is not None]


def scatter_length(steps: Sequence[Step]) -> int:
    """Count the steps of an opening of scattered clicks, which need no aim and so take no time.

    Most of its steps are long, and some end away from every number, where a solver never opens.
    It ends at the first short step after the last of those.
    """
    seen = length = 0
    for near, group in groupby(steps[:LONGEST_SCATTER], lambda step: step.cells <= NEAR_CELLS):
        run = list(group)
        if near and len(run) >= NEAR_STEPS_TO_SETTLE:
            break
        seen += len(run)
        if any(step.blind for step in run):
            length = seen
    far = sum(step.cells >= FAR_CELLS for step in steps[:length])
    blind = sum(step.blind for step in steps[:length])
    return length if blind >= LEAST_BLIND_OPENS and far >= max(LEAST_JUMPS, length / 2) else 0


def bunched(steps: Sequence[Step]) -> int:
    return sum(step.server_ms < BUNCHED_MS for step in steps)


def usual_gaps(gaps: Sequence[int]) -> tuple[float, float]:
    """Return the bounds of the middle 80%, which a few staged pauses do not move."""
    tenths = quantiles(gaps, n=10, method="inclusive")
    return tenths[0], tenths[-1]


def _even_beat(timed: Timed) -> str | None:
    least = next((spread for count, spread in LEAST_SPREADS if len(timed) >= count), None)
    if least is None:
        return None
    short, long = usual_gaps([ms for _, ms in timed])
    if long - short >= least:
        return None
    return (
        f"the moves keep a machine's beat: four in five of {len(timed)} came {short:.0f} to "
        f"{long:.0f} ms after the one before. A person's vary more; the limit is {least} ms."
    )


def _free_reach(timed: Timed) -> str | None:
    near = [ms for cells, ms in timed if cells <= NEAR_CELLS]
    far = [ms for cells, ms in timed if cells >= FAR_CELLS]
    if min(len(near), len(far)) < LEAST_OF_EACH:
        return None
    if median(far) > min(QUICK_REACH_MS, median(near) + LEAST_REACH_COST_MS):
        return None
    return (
        f"distance cost no time: {len(far)} jumps of {FAR_CELLS} cells or more typically took "
        f"{median(far):.0f} ms, and steps to the next cell {median(near):.0f} ms. An eye and a "
        "hand need longer to go far."
    )


def _travel(steps: Sequence[Step], ms: int) -> str | None:
    speed = sum(step.cells for step in steps) * 1000 / max(ms, 1)
    if len(steps) < LEAST_STEPS_FOR_TRAVEL or speed <= MOST_CELLS_A_SECOND:
        return None
    return (
        f"From move to move, the pointer covered {speed:,.0f} cells a second for the whole game. "
        f"The limit is {MOST_CELLS_A_SECOND}."
    )


def _burst(browser: Timed) -> str | None:
    gaps = [ms for _, ms in browser]
    starts = range(len(gaps) - MOST_MOVES_IN_A_SECOND + 1)
    if all(sum(gaps[start : start + MOST_MOVES_IN_A_SECOND]) >= 1000 for start in starts):
        return None
    return (
        f"By the browser's clock, more than {MOST_MOVES_IN_A_SECOND} moves changed the board "
        "within one second."
    )
