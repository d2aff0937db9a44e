"""Whether the assistant's commands can run on this machine."""

import shutil
import subprocess


def has_sandbox():
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]
    return bool(shutil.which("bwrap")) and not subprocess.run(trial, capture_output=True).returncode
