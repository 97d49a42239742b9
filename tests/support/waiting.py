import time

PATIENCE = 90


def wait_until(condition, *, seconds=PATIENCE, message=None):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(message or f"Still false after {seconds} s: {condition}")
        time.sleep(0.05)
    return value
