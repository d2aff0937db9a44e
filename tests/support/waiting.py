"""Waits for what another process does in its own time."""

import time


def eventually(check, seconds=60):
    """The first true result of `check`, or its last when time is up. The caller must assert it."""
    deadline = time.monotonic() + seconds
    while not (result := check()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return result
