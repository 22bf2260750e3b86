"""Poll for what another process is about to do."""

import time

TIMEOUT = 60


def wait_until(condition, timeout=TIMEOUT, explain=lambda: "the condition never held"):
    """Return the first true value of `condition()`, or fail with the text of `explain()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"after {timeout} s: {explain()}")
        time.sleep(0.02)
    return value
