"""Measures the built program beside a peer, in one run. See docs/benchmarks.md."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from statistics import median
from typing import Any

import corpus

BIN = Path(__file__).resolve().parent.parent / "build/bin"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Bench:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data = data
        self.scratch = scratch

    @cached_property
    def samples(self) -> list[dict[str, Any]]:
        return corpus.longmemeval(self.data)

    def command(self, home: str, *args: object) -> list[str]:
        where = ["--home", self.scratch / home, "--mind", "bench", "--json"]
        return [str(part) for part in (BIN / "keepstone", *where, *args)]

    def run(self, home: str, *args: object) -> Any:
        return json.loads(subprocess.check_output(self.command(home, *args)))

    def write(self, name: str, records: Iterable[object]) -> Path:
        with open(self.scratch / name, "w", encoding="utf-8") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        return self.scratch / name

    def history(self, count: int) -> Path:
        return self.write(
            f"{count}.jsonl", corpus.messages(corpus.conversations(self.samples), count)
        )

    def load_fts5(self, file: Path) -> None:
        db = sqlite3.connect(file.with_suffix(".fts5"))
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize = 'porter unicode61')")
        with db, open(file, encoding="utf-8") as lines:
            db.executemany(
                "INSERT INTO t VALUES (?)", ([json.loads(line)["text"]] for line in lines)
            )
        db.close()

    def time_import(self, count: int) -> float:
        file = self.history(count)
        ours = timed(lambda: self.run(f"h{count}", "import", file, "--no-embed"))
        peer = timed(lambda: self.load_fts5(file))
        status = self.run(f"h{count}", "status")
        print(
            f"import, {count:,} conversations ({status['counts']['items']:,} messages, "
            f"{file.stat().st_size / 1e6:.0f} MB): {ours:.2f} s, "
            f"mind {status['bytes'] / 1e6:.0f} MB; "
            f"FTS5 {peer:.2f} s; ratio {ours / peer:.2f}"
        )
        return ours

    def keywords(self) -> None:
        small, large = self.time_import(1_000), self.time_import(10_000)
        print(f"ten times as many cost {large / small:.1f} times as much")

        questions = [sample["question"] for sample in self.samples]
        requests = self.write("questions.jsonl", ({"query": text} for text in questions))
        batch = self.command("h10000", "recall", "--batch", requests)
        ours = timed(lambda: subprocess.check_output(batch)) / len(questions)
        db = sqlite3.connect(self.scratch / "10000.fts5")
        search = "SELECT text FROM t WHERE t MATCH ? ORDER BY rank LIMIT 10"
        matches = [" OR ".join(re.findall(r"\w+", text.lower())) for text in questions]
        peer = timed(lambda: [db.execute(search, [match]).fetchall() for match in matches]) / len(
            matches
        )
        print(
            f"keyword recall, mean: {ours * 1e3:.1f} ms; FTS5 {peer * 1e3:.1f} ms; "
            f"ratio {ours / peer:.3f}"
        )

        starts = [timed(lambda: self.run("h10000", "status")) for _ in range(50)]
        floor = [timed(lambda: subprocess.check_output(["true"])) for _ in range(50)]
        print(f"status, median: {median(starts) * 1e3:.1f} ms; `true` {median(floor) * 1e3:.1f} ms")

    def embedding(self) -> None:
        model = os.environ.get("BENCH_MODEL")
        if model:
            self.run("embed", "config", "set", "embedding_model", model)
        model = self.run("embed", "models", "pull")["embedding"]
        self.run("embed", "import", self.history(1_000), "--no-embed")
        took = timed(lambda: self.run("embed", "embed"))
        print(f"embedding 1,000 conversations with {model}: {took:.0f} s")
        asked = [sample["question"] for sample in self.samples[:20]]
        shots = [timed(partial(self.run, "embed", "recall", text)) for text in asked]
        print(f"one-shot hybrid recall, with model loading, median: {median(shots) * 1e3:.0f} ms")

    def door(self) -> None:
        distinct = corpus.conversations(self.samples)
        reply = self.run("door", "import", self.history(len(distinct)), "--dry-run")
        print(
            f"scan at the door, {reply['added']:,} turns: {reply['flagged']} flagged "
            f"({reply['flagged'] / reply['added']:.3%}), {reply['masked']} secrets masked"
        )

    def streaming(self) -> None:
        path = self.scratch / "conversations.json"
        corpus.write_chatgpt_export(corpus.conversations(self.samples), 1_000_000_000, path)
        # A child starts out with its parent's peak, so a small process has to start it.
        measure = (
            "import resource, subprocess, sys; subprocess.check_output(sys.argv[1:]);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        command = [
            sys.executable,
            "-c",
            measure,
            *self.command("big", "import", path, "--no-embed"),
        ]
        start = time.perf_counter()
        peak = int(subprocess.check_output(command)) * (1 if sys.platform == "darwin" else 1024)
        took = time.perf_counter() - start
        print(f"a 1 GB ChatGPT export: {took:.0f} s, peak memory {peak / 1e6:.0f} MB")

    def vectors(self) -> None:
        models = self.run("vectors", "models", "pull")
        turns, questions = corpus.locomo(self.data)
        folder = Path(models["folder"], models["embedding"])
        inputs = self.write("turns.jsonl", turns), self.write("asked.jsonl", questions)
        found = json.loads(
            subprocess.check_output([BIN / "keepstone-bench", "agree", folder, *inputs])
        )
        print(
            f"vector top 10 shared with an exact scan, {found['passages']:,} passages: "
            f"{found['agreement']:.3f}"
        )


def main(data: str, *chosen: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(data), Path(scratch))
        parts = {
            part.__name__: part
            for part in (
                bench.keywords,
                bench.door,
                bench.streaming,
                bench.vectors,
                bench.embedding,
            )
        }
        if unknown := set(chosen) - set(parts):
            sys.exit(f"no such part: {', '.join(unknown)}. The parts are {', '.join(parts)}.")
        for name in chosen or parts:
            parts[name]()


if __name__ == "__main__":
    main(*sys.argv[1:])
