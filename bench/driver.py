"""Runs the built programs in scratch homes."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

BIN = Path(__file__).resolve().parent.parent / "build/bin"
Json = dict[str, Any]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def write_lines(path: Path, records: Iterable[object]) -> Path:
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def measure(*args: object) -> Any:
    """Runs one command of keepstone-bench."""
    return json.loads(subprocess.check_output([BIN / "keepstone-bench", *map(str, args)]))


def peak_memory(command: Iterable[object]) -> tuple[bytes, int]:
    """What a command prints, and the most bytes that it held."""
    # A child starts out with its parent's peak, so a small process has to start it.
    watch = (
        "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]);"
        "print('', resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    printed = subprocess.check_output([sys.executable, "-c", watch, *map(str, command)])
    output, peak = printed.rsplit(maxsplit=1)
    return output, int(peak) * (1 if sys.platform == "darwin" else 1024)


def print_table(heading: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    names = list(heading)
    print("\n| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path

    def command(self, *args: object) -> list[str]:
        where = ["--home", self.path, "--mind", "personal", "--json"]
        return [str(part) for part in (BIN / "keepstone", *where, *args)]

    def run(self, *args: object) -> Any:
        return json.loads(subprocess.check_output(self.command(*args)))

    def batch(self, operation: str, requests: Iterable[Json], *args: object) -> list[Json]:
        lines = "".join(json.dumps(request) + "\n" for request in requests).encode()
        replies = subprocess.check_output(
            self.command(operation, "--batch", "-", *args), input=lines
        )
        return [json.loads(line) for line in replies.splitlines()]

    @contextmanager
    def serving(self, **variables: str) -> Iterator[Json]:
        """What `serve` announces on a free port, with its process id as `pid`."""
        command = self.command("serve", "--listen", "127.0.0.1:0")
        env = {**os.environ, **variables}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
            assert process.stdout
            try:
                yield {**json.loads(process.stdout.readline()), "pid": process.pid}
            finally:
                process.terminate()

    def choose_model(self) -> None:
        if model := os.environ.get("BENCH_MODEL"):
            self.run("config", "set", "embedding_model", model)

    def model_folder(self) -> Path:
        models = self.run("models", "pull")
        return Path(models["folder"], models["embedding"])
