"""A bound on work, counted in steps so that a result never depends on the machine's speed."""


class OutOfSteps(Exception):
    """A search has used up its budget."""


class Budget:
    """The steps that a search may still take. A step is roughly a microsecond of work."""

    __slots__ = ("left",)

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps
