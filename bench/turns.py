"""What `chat` adds to a turn, and what a long conversation costs, with an instant model."""

import os
import re
import subprocess
import sys
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
from borrowed import MARK, scripted_chat
from chatting import GATE, chatting, streaming
from driver import Home, measure, print_table, write_lines
from speed import EMBEDDED, Speed, message

SAMPLES = 10
PAUSE = 0.2
PRONOUNS = {"I": "you", "my": "your", "My": "Your", "me": "you", "I'm": "you're", "I've": "you've"}
OWN_STATEMENT = re.compile(r"\b(?:I|I'm|I've|My) [^.?!\n\[]{20,200}\.")
ACTIONS = (
    "Remember that parcel {} is on the top shelf.",
    "read notes.txt",
    "Remind me tomorrow at 9 to post parcel {}.",
    "show the git log",
)


def with_a_claim(request: Any) -> str | None:
    """Says back to the person a statement of theirs from the prompt, which the gate must judge."""
    if request.schema:
        return None
    found = OWN_STATEMENT.search(request.last)
    said = found[0] if found else "I went to the museum on Sunday."
    claim = " ".join(PRONOUNS.get(word, word) for word in said.split())
    return f"{claim[0].upper()}{claim[1:]} I hope that helps."


def spread(seconds: list[float]) -> str:
    return " / ".join(f"{np.percentile(seconds, part) * 1e3:.0f}" for part in (50, 95))


def turn_count(default: int) -> int:
    return int(os.environ.get("BENCH_TURNS", default))


def held_by(process: int) -> tuple[float, int, int]:
    """Megabytes, threads and descriptors. The system takes back mapped files' pages at will, which
    could hide a leak, so those are left out."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    status = dict(line.split(":", 1) for line in lines)
    descriptors = len(os.listdir(f"/proc/{process}/fd"))
    return int(status["RssAnon"].split()[0]) / 1000, int(status["Threads"]), descriptors


class Turns:
    def __init__(self, data: Path, kept: Path, scratch: Path) -> None:
        speed = Speed(data, kept, (EMBEDDED,))
        self.questions: list[str] = speed.questions
        self.statements = [t for t in speed.texts[EMBEDDED:] if OWN_STATEMENT.fullmatch(t)]
        self.scratch = scratch
        scratch.mkdir()
        self.home = Home(scratch / "mind")
        lines = (message(*turn, EMBEDDED) for turn in enumerate(speed.texts[:EMBEDDED]))
        self.home.run("import", write_lines(scratch / "history.jsonl", lines), "--no-embed")
        measure("fill", speed.model, self.home.path, kept / "vectors.f32")
        self.home.run("models", "pull", GATE)

    def latency(self) -> None:
        count = turn_count(len(self.questions))
        kinds = {
            "A statement, acknowledged": (self.statements, "That sounds good. Tell me more."),
            "A question, answered with a claim": (self.questions, with_a_claim),
        }
        rows, notices = [], set()
        self.home.run("config", "set", "consolidate_hour", "--", -1)
        with scripted_chat(with_a_claim) as model, streaming(self.home, model.url) as chat:
            start = time.perf_counter()
            chat.say(self.questions[-1])
            first = time.perf_counter() - start
            for kind, (texts, model.reply) in kinds.items():
                seconds: dict[str, list[float]] = defaultdict(list)
                recalled = marked = 0
                for text in islice(cycle(texts), count):
                    model.requests.clear()
                    start = time.perf_counter()
                    reply, first_word = chat.say(text)
                    end = time.perf_counter()
                    calls = model.requests
                    in_model = sum(call.answered_at - call.received_at for call in calls)
                    seconds["all"].append(end - start - in_model)
                    seconds["first word"].append(first_word - start - in_model)
                    seconds["prompt"].append((calls[0].received_at if calls else end) - start)
                    recalled += bool(reply["sources"])
                    marked += MARK in reply["text"]
                    notices.update(reply["notices"])
                    # A person reads the answer.
                    time.sleep(PAUSE)
                rows.append([kind, count, *map(spread, seconds.values()), recalled, marked])
        columns = ["Turns", "Added", "By the first word", "By the prompt", "With memory", "Marked"]
        print_table(["Milliseconds: median / 95th", *columns], rows)
        print(f"The first turn, which loads the models, took {first * 1e3:.0f} ms")
        for notice in notices:
            print(f"Notice: {notice}")

    def grant_a_repository(self) -> None:
        folder = self.scratch / "project"
        folder.mkdir()
        (folder / "notes.txt").write_text("The launch is on Friday.\n")
        git = ["git", "-c", "user.name=Mira", "-c", "user.email=mira@example.org"]
        for command in ["init", "-q"], ["add", "."], ["commit", "-qm", "Add notes"]:
            subprocess.check_call([*git, *command], cwd=folder)
        self.home.run("assistant", "allow", folder)

    def line(self, turn: int) -> str:
        """Of ten turns, six are statements, three are questions and one asks for a tool."""
        if turn % 10 == 9:
            return ACTIONS[turn // 10 % len(ACTIONS)].format(turn)
        if turn % 10 in (2, 5, 8):
            return self.questions[turn // 3 % len(self.questions)]
        return self.statements[turn % len(self.statements)]

    def soak(self) -> None:
        each = turn_count(10_000) // SAMPLES
        self.grant_a_repository()
        rows, held = [], []
        with scripted_chat(with_a_claim) as model, chatting(self.home, model.url) as chat:
            for first in range(0, each * SAMPLES, each):
                seconds = []
                for turn in range(first, first + each):
                    start = time.perf_counter()
                    reply = chat.say(self.line(turn))
                    seconds.append(time.perf_counter() - start)
                    model.requests.clear()
                    if turn % 10 == 9 and (reply["plan"] or {}).get("state") != "achieved":
                        sys.exit(f"a tool failed at turn {turn}: {reply['text']}")
                # A thread that has just finished may still be listed.
                time.sleep(0.5)
                held.append(held_by(chat.process.pid))
                rows.append([first + each, f"{held[-1][0]:.1f}", *held[-1][1:], spread(seconds)])
        heading = ["After turn", "Anonymous MB", "Threads", "Descriptors", "Ms: median / 95th"]
        print_table(heading, rows)
        (memory, *counts), (last_memory, *last_counts) = held[1], held[-1]
        if last_memory > 1.1 * memory or any(map(int.__gt__, last_counts, counts)):
            sys.exit("after the second sample, memory grew by a tenth, or threads or files grew")
        if not self.home.run("verify")["ok"]:
            sys.exit("the mind does not verify")
