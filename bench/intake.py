"""How import copes with whole conversations, large files and the scan at the door."""

import time
from functools import cached_property
from pathlib import Path

import corpus
from driver import Home, peak_memory, timed, write_lines
from peer import Peer


class Intake:
    def __init__(self, data: Path, work: Path) -> None:
        self.data = data
        self.work = work

    @cached_property
    def distinct(self) -> list[corpus.Conversation]:
        return corpus.conversations(corpus.longmemeval(self.data))

    def history(self, count: int) -> Path:
        return write_lines(self.work / "history.jsonl", corpus.messages(self.distinct, count))

    def time_import(self, count: int) -> float:
        file, home = self.history(count), Home(self.work / f"long-{count}")
        ours = timed(lambda: home.run("import", file, "--no-embed"))
        texts = [message["text"] for message in corpus.messages(self.distinct, count)]
        peer = timed(lambda: Peer(self.work / f"long-{count}.db").add_texts(texts))
        print(
            f"import, {count:,} conversations ({len(texts):,} messages, "
            f"{file.stat().st_size / 1e6:.0f} MB): {ours:.2f} s, "
            f"mind {home.run('status')['bytes'] / 1e6:.0f} MB; "
            f"FTS5 {peer:.2f} s; ratio {ours / peer:.2f}"
        )
        return ours

    def conversations(self) -> None:
        small, large = self.time_import(1_000), self.time_import(10_000)
        print(f"ten times as many cost {large / small:.1f} times as much")
        home = Home(self.work / "long-10000")
        starts = sorted(timed(lambda: home.run("status")) for _ in range(51))
        print(f"status, median: {starts[25] * 1e3:.1f} ms")

    def embedding(self) -> None:
        home = Home(self.work / "embed")
        home.choose_model()
        model = home.run("models", "pull")["embedding"]
        home.run("import", self.history(1_000), "--no-embed")
        took = timed(lambda: home.run("embed"))
        passages = home.run("status")["counts"]["embedded"]
        print(f"embedding 1,000 conversations ({passages:,} passages) with {model}: {took:.0f} s")

    def door(self) -> None:
        reply = Home(self.work / "door").run(
            "import", self.history(len(self.distinct)), "--dry-run"
        )
        print(
            f"scan at the door, {reply['added']:,} turns: {reply['flagged']} flagged "
            f"({reply['flagged'] / reply['added']:.3%}), {reply['masked']} secrets masked"
        )

    def streaming(self) -> None:
        path = self.work / "conversations.json"
        corpus.write_chatgpt_export(self.distinct, 1_000_000_000, path)
        start = time.perf_counter()
        _, peak = peak_memory(Home(self.work / "big").command("import", path, "--no-embed"))
        took = time.perf_counter() - start
        print(f"a 1 GB ChatGPT export: {took:.0f} s, peak memory {peak / 1e6:.0f} MB")
