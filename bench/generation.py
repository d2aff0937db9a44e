"""Tokens a second of a streamed chat answer, beside a bare loop over llama.cpp's own API.

Both read and write the same numbers of tokens, and reading is in the time. It needs Linux, for a
running process's CPU time. BENCH_THREADS and BENCH_REPEATS override the defaults.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from driver import BIN, Home, print_table

# It loads the model, and is not measured.
FIRST_TURN = "Thanks!"
MEASURED_TURN = "Write a long story about a lighthouse keeper."


@dataclass
class Answer:
    """In tokens: what the model had read before, what it had to read, and what it wrote."""

    known: int
    read: int
    written: int


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float


def cpu_seconds_after(turn: str, chat: subprocess.Popen[str]) -> float:
    """All that the program has used so far. The answer to /help shows that the turn is over."""
    assert chat.stdin and chat.stderr
    print(turn, "/help", sep="\n", file=chat.stdin, flush=True)
    while not (line := chat.stderr.readline()).startswith("/quit"):
        if not line or line.startswith("Error"):
            raise SystemExit(f"`keepstone chat` failed. {line}")
    user, system = Path(f"/proc/{chat.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def build_peer() -> Path:
    folder = BIN.parent / "llama-peer"
    if not (folder / "build.ninja").exists():
        print("Building llama.cpp with its own flags, once. It takes minutes.", file=sys.stderr)
        source = Path(__file__).parent / "llama"
        subprocess.check_output(["cmake", "-S", source, "-B", folder, "-GNinja"])
    subprocess.check_output(["cmake", "--build", folder])
    return folder / "llama-peer"


def through_keepstone(model: Path, threads: int, scratch: Path) -> tuple[Answer, Cost]:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        home = Home(Path(folder))
        home.run("config", "set", "chat_model", model.resolve())
        home.run("config", "set", "embedding_threads", threads)
        for other in "embedding_model", "entailment_model":
            home.run("config", "set", other, "none")
        # Without --json, since only text for people is streamed.
        command = [word for word in home.command("chat") if word != "--json"]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(command, stdin=pipe, stdout=nowhere, stderr=pipe, text=True) as chat:
            cpu_to_start = cpu_seconds_after(FIRST_TURN, chat)
            cpu = cpu_seconds_after(MEASURED_TURN, chat)
            chat.communicate()
        last, first = home.run("audit", "calls")["entries"]
    answer = Answer(
        first["spent"]["input_tokens"],
        last["spent"]["input_tokens"],
        last["spent"]["output_tokens"],
    )
    return answer, Cost(last["milliseconds"] / 1000, cpu - cpu_to_start)


def through_llama(program: Path, model: Path, threads: int, answer: Answer) -> Cost:
    counts = map(str, (threads, answer.known, answer.read, answer.written))
    return Cost(*map(float, subprocess.check_output([program, model, *counts]).split()))


def report(model: Path, scratch: Path) -> None:
    os.environ.pop("KEEPSTONE_CHAT_MODEL", None)
    threads = int(os.environ.get("BENCH_THREADS", min(4, os.cpu_count() or 1)))
    program = build_peer()
    ours, theirs = [], []
    for _ in range(int(os.environ.get("BENCH_REPEATS", 5))):
        answer, cost = through_keepstone(model, threads, scratch)
        ours.append(cost)
        theirs.append(through_llama(program, model, threads, answer))

    def row(clock: str, seconds: Callable[[Cost], float]) -> list[str]:
        rates = [answer.written / statistics.median(map(seconds, side)) for side in (ours, theirs)]
        shares = [seconds(peer) / seconds(own) for own, peer in zip(ours, theirs, strict=True)]
        share = f"{statistics.median(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})"
        return [clock, *(f"{rate:.1f}" for rate in rates), share]

    print(
        f"\n{model.name} on {threads} thread(s) reads {answer.read} tokens after {answer.known}, "
        f"and writes {answer.written}. Medians of {len(ours)} alternating runs."
    )
    print_table(
        ["Tokens written a second of", "Keepstone", "llama.cpp", "Share (range)"],
        [row("wall time", lambda c: c.seconds), row("CPU time", lambda c: c.cpu_seconds)],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        report(Path(sys.argv[1]), Path(temporary))
