"""Makes a process start sooner."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_code() -> Iterator[None]:
    """Imports make little garbage, and looking for it takes a sixth of their time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # What they made lives for good, so no later collection need walk it.
        gc.enable()
