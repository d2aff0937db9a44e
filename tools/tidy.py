"""Usage: tidy.py FOLDER FLAG... Runs clang-tidy on FOLDER's compile commands, on every core."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

USES_JSON = re.compile(r"src[/_](vault|assistant|api|mcp|http|cli)")
# Tests seed their generators on purpose, and the analyser would spend minutes in their macros.
FOR_TESTS = [
    "--checks=-clang-analyzer-*,-bugprone-random-generator-seed",
    "--extra-arg=-Wno-deprecated-declarations",
]


def weight(unit: Path) -> int:
    parts = re.findall(r'^#include "(/.+\.cpp)"', unit.read_text(), re.M)
    return sum(Path(part).stat().st_size for part in [unit, *parts])


def is_clean(unit: Path, folder: Path, flags: list[str]) -> bool:
    name = os.path.relpath(unit)
    is_test = "tests/" in name
    header = "test" if is_test else "json" if USES_JSON.search(name) else "base"
    flags = [*flags, "-include-pch", str(folder / f"third-party-{header}.pch")]
    options = [*(f"--extra-arg={flag}" for flag in flags), *(FOR_TESTS if is_test else [])]
    command = ["clang-tidy", "--quiet", "-p", str(folder), *options, str(unit)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main(folder: Path, flags: list[str]) -> int:
    commands = json.loads((folder / "compile_commands.json").read_text())
    files = {Path(command["file"]) for command in commands}
    # The largest first, so that no core is left alone with one at the end.
    units = sorted((file for file in files if file.suffix != ".c"), key=weight, reverse=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(lambda unit: is_clean(unit, folder, flags), units))
    return 0 if units and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
