"""Import, open time, memory and recall latency at several sizes, beside the usual stack."""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import corpus
import numpy as np
from driver import BIN, Home, Json, measure, peak_memory, print_table, timed, write_lines
from numpy.typing import NDArray
from peer import Peer

type Vectors = NDArray[np.float32]
SIZES = (10_000, 100_000, 250_000, 1_000_000)
EMBEDDED = 10_000
TURNS_PER_CONVERSATION = 20
NOW = datetime(2026, 1, 1, tzinfo=UTC)
YEARS = timedelta(days=3 * 365)


def read_vectors(path: Path, count: int) -> Vectors:
    return np.memmap(path, np.float32, "r").reshape(count, -1)


def message(number: int, text: str, size: int) -> Json:
    return {
        "id": number,
        "conversation_id": number // TURNS_PER_CONVERSATION,
        "role": "assistant" if number % 2 else "user",
        "timestamp": (NOW - YEARS * (1 - number / size)).isoformat(timespec="seconds"),
        "text": text,
    }


class Speed:
    def __init__(self, data: Path, work: Path, sizes: tuple[int, ...]) -> None:
        self.work = work
        samples = corpus.longmemeval(data)
        self.texts = corpus.sentences(corpus.conversations(samples))
        self.questions = [sample["question"] for sample in samples]
        self.model = Home(work / "models").model_folder()
        self.questions_file = write_lines(work / "questions.jsonl", self.questions)
        measure("ask", self.model, self.questions_file, work / "questions.f32")
        self.queries = read_vectors(work / "questions.f32", len(self.questions))
        self.vectors = self.make_vectors(max(sizes))
        print(f"{len(self.texts):,} distinct sentences, {len(self.questions)} questions")

    def make_vectors(self, count: int) -> Vectors:
        """Embedding a million takes hours, so past the first each is a blend of two of those."""
        first = self.work / "embedded.f32"
        if not first.exists():
            measure("embed", self.model, write_lines(self.work / "t", self.texts[:EMBEDDED]), first)
        real = read_vectors(first, EMBEDDED)
        random = np.random.default_rng(1)
        with open(self.work / "vectors.f32", "wb") as file:
            file.write(real.tobytes())
            for _ in range(EMBEDDED, count, EMBEDDED):
                share = random.uniform(0.3, 0.7, (EMBEDDED, 1)).astype(np.float32)
                blend = share * random.permutation(real) + (1 - share) * random.permutation(real)
                file.write((blend / np.linalg.norm(blend, axis=1, keepdims=True)).tobytes())
        return read_vectors(self.work / "vectors.f32", -(-count // EMBEDDED) * EMBEDDED)

    def agreement(self, home: Home, size: int) -> float:
        """The share of an exact float scan's top 10 that vector search has in its own."""
        with closing(sqlite3.connect(home.path / "personal.mind")) as db:
            (stored,) = db.execute("SELECT centre FROM vector_spaces").fetchone()
        centre = np.frombuffer(stored, np.float32)
        parts = []
        for chunk in np.array_split(self.vectors[:size], -(-size // EMBEDDED)):
            rest = chunk - centre
            parts.append((self.queries - centre) @ rest.T / np.linalg.norm(rest, axis=1))
        exact = np.argpartition(-np.hstack(parts), 10)[:, :10]
        found = measure("nearest", self.model, home.path, self.work / "questions.f32")
        shared = [
            len({*map(int, ours[:10])} & {*best}) for ours, best in zip(found, exact, strict=True)
        ]
        return float(np.mean(shared)) / 10

    def ours(self, file: Path, size: int) -> Json:
        home = Home(file.parent / "home")
        importing = timed(lambda: home.run("import", file, "--no-embed"))
        measure("fill", self.model, home.path, self.work / "vectors.f32")
        vectors = self.work / "questions.f32"
        serving = [BIN / "keepstone-bench", "recall", self.model, home.path, vectors]
        output, peak = peak_memory([*serving, self.questions_file, NOW.isoformat()])
        reply = json.loads(output)
        shots = [timed(partial(home.run, "recall", text)) for text in self.questions[:21]]
        return {
            "import": importing,
            "open": reply["open_seconds"] + reply["seconds"][0],
            "recall": reply["seconds"][1:],
            "memory": peak,
            "file": home.run("status")["bytes"],
            "one-shot": np.median(shots),
            "agreement": self.agreement(home, size),
        }

    def theirs(self, file: Path, size: int) -> Json:
        path = file.parent / "peer.db"
        peer = Peer(path)
        with open(file, encoding="utf-8") as lines:
            importing = timed(lambda: peer.add_texts(json.loads(line)["text"] for line in lines))
        peer.add_vectors(self.vectors.shape[1], (row.tobytes() for row in self.vectors[:size]))
        peer.db.close()
        asked = [
            (text, row.tobytes()) for text, row in zip(self.questions, self.queries, strict=True)
        ]
        opening = timed(lambda: Peer(path).recall(*asked[0]))
        peer = Peer(path)
        times = [timed(partial(peer.recall, *query)) for query in asked]
        return {
            "import": importing,
            "open": opening,
            "recall": times[1:],
            "file": path.stat().st_size,
        }

    def at_size(self, size: int) -> dict[str, str]:
        folder = self.work / "speed"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        texts = enumerate(islice(cycle(self.texts), size))
        file = write_lines(folder / "history.jsonl", (message(*turn, size) for turn in texts))
        # What was written before must not be still on its way to the disk.
        os.sync()
        ours = self.ours(file, size)
        os.sync()
        theirs = self.theirs(file, size)
        print(f"measured {size:,}", file=sys.stderr)

        def latency(percentile: int) -> str:
            mine, peer = (
                np.percentile(side["recall"], percentile) * 1e3 for side in (ours, theirs)
            )
            return f"{mine:.2f} / {peer:.1f} = **{peer / mine:.1f}×**"

        return {
            "Recall p50, ms": latency(50),
            "Recall p99, ms": latency(99),
            "Open and first answer, ms": f"{ours['open'] * 1e3:.0f} / {theirs['open'] * 1e3:.0f}",
            "Import, messages a second": " / ".join(
                f"{size / side['import']:,.0f}" for side in (ours, theirs)
            ),
            "File, MB": f"{ours['file'] / 1e6:,.0f} / {theirs['file'] / 1e6:,.0f}",
            "Peak memory, MB": f"{ours['memory'] / 1e6:.0f}",
            "One-shot `recall`, ms": f"{ours['one-shot'] * 1e3:.0f}",
            "Vector top 10 agreement": f"{ours['agreement']:.3f}",
        }


def report(data: Path, work: Path, sizes: tuple[int, ...]) -> None:
    speed = Speed(data, work, sizes)
    columns = [speed.at_size(size) for size in sizes]
    heading = ["Keepstone / peer", *(f"{size:,}" for size in sizes)]
    print_table(heading, ([name, *(column[name] for column in columns)] for name in columns[0]))
