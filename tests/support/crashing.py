"""Leaves a plan as a crash does."""

import time


def crash_during_a_command(home, folder):
    """Kills the program while an approved command runs in the granted folder. Gives its goal."""
    (goal,) = home.run("chat", "run `touch began; sleep 60`")["plan"]["goals"]
    assert goal["state"] == "waiting", goal
    with home.start("plan", "approve", goal["id"]) as process:
        while not (folder / "began").exists():
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    return goal["id"]
