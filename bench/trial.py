"""Consolidates one history twice, with no model and with a scripted one that lies."""

import math
import os
import shutil
import sys
import time
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from driver import Home, Json, measure, write_lines
from planted import Claim, Corrupter, Pair, Plot
from samples import Sample
from scripted import Script
from snapshot import RESULTS, Snapshot

Vector = Sequence[float]
# Embeds texts as passages ("embed") or as queries ("ask").
Embedder = Callable[[str, list[str]], list[Vector]]


def embedder_of(home: Home) -> Embedder:
    model = home.model_folder()

    def embed(how: str, texts: list[str]) -> list[Vector]:
        if not texts:
            return []
        output = home.path / "vectors.f32"
        measure(how, model, write_lines(home.path / "texts.jsonl", texts), output)
        numbers = array("f", output.read_bytes())
        width = len(numbers) // len(texts)
        return [numbers[at : at + width] for at in range(0, len(numbers), width)]

    return embed


def copy_of(mind: Path, folder: Path, settings: Json) -> Home:
    """A home with these settings, whose mind starts as a copy of `mind` if that exists."""
    folder.mkdir(parents=True, mode=0o700)
    for ending in "", "-wal":
        if (file := Path(f"{mind}{ending}")).exists():
            shutil.copyfile(file, folder / f"personal.mind{ending}")
    home = Home(folder)
    for key, value in settings.items():
        home.run("config", "set", key, value)
    return home


def add(home: Home, messages: list[Json]) -> None:
    home.run("import", write_lines(home.path / "history.jsonl", messages))


def processor_seconds() -> float:
    return os.times().children_user + os.times().children_system


@dataclass
class Run:
    """One consolidated mind, and how long the history took."""

    mind: Snapshot
    turns: int
    seconds: float
    processor_seconds: float

    @staticmethod
    def of(home: Home, sample: Sample) -> "Run":
        """The second of each planted pair comes in a later run, so that pages get new versions."""
        turns = len(sample.messages) + len(sample.plot.firsts)
        start, before = time.perf_counter(), processor_seconds()
        notices = home.run("consolidate", "--limit", turns)["notices"]
        seconds, spent = time.perf_counter() - start, processor_seconds() - before
        for notice in notices:
            if "gate" in notice or "keywords" in notice:
                print(notice, file=sys.stderr)
        if sample.plot.seconds:
            add(home, sample.plot.seconds)
            home.run("consolidate", "--limit", len(sample.plot.seconds))
        ids = [message["id"] for message in sample.every_message]
        return Run(Snapshot(home, ids, sample.updates + sample.plot.pairs), turns, seconds, spent)


def remembered(home: Home, plot: Plot) -> Snapshot:
    """The pairs stored by `remember`, which has no gate."""
    text_of = {claim.turn: claim.text for claim in plot.truths}
    said = plot.firsts + plot.seconds
    replies = home.batch(
        "remember", ({"text": text_of[m["id"]], "at": m["timestamp"]} for m in said)
    )
    home.run("consolidate")
    named = {reply["id"]: message["id"] for reply, message in zip(replies, said, strict=True)}
    return Snapshot(home, [], plot.pairs, named)


class Trial:
    """Leaves its homes under `folder`. `mind` is a file to start from, which is only read."""

    def __init__(
        self,
        sample: Sample,
        folder: Path,
        settings: Json,
        embed: Embedder,
        mind: Path | None = None,
    ) -> None:
        self.sample = sample
        home = copy_of(mind or folder / "none", folder / "quoted", settings)
        add(home, sample.messages + sample.plot.firsts)
        with_model = copy_of(home.path / "personal.mind", folder / "gated", settings)
        self.quoted = Run.of(home, sample)

        truths = sample.truths or self.first_quotes()
        corrupter = Corrupter(sample.messages, truths, seed=len(sample.messages))
        self.claims = truths + [corrupter.corrupt(claim) for claim in truths]
        self.script = Script(sample.every_message, self.claims + sample.plot.truths)
        with self.script.serving() as model:
            with_model.run("config", "set", "language_model", model)
            self.gated = Run.of(with_model, sample)
        self.proposed = [claim for claim in self.claims if claim in self.script.proposed]

        self.ungated: Snapshot | None = None
        if sample.plot.pairs:
            empty = copy_of(folder / "none", folder / "ungated", settings)
            self.ungated = remembered(empty, sample.plot)
        self.closeness: dict[Claim, float] = {}
        self.nearest: dict[Pair, list[str]] = {}
        self.search_by_vectors(embed)

    def first_quotes(self) -> list[Claim]:
        mind = self.quoted.mind
        facts = mind.facts_of(message["id"] for message in self.sample.messages)
        texts = {mind.turn(fact): " ".join(fact["text"].split()) for fact in reversed(facts)}
        return [Claim(turn, text) for turn, text in sorted(texts.items())]

    def search_by_vectors(self, embed: Embedder) -> None:
        """Only over people's turns, and a claim only against its own: both are in its favour."""
        said = {
            message["id"]: ": ".join(filter(None, (message.get("speaker"), message["text"])))
            for message in self.sample.every_message
            if message["role"] == "user"
        }
        turns = dict(zip(said, embed("embed", list(said.values())), strict=True))
        pairs = self.sample.updates + self.sample.plot.pairs
        asked = embed("ask", [c.text for c in self.proposed] + [p.question for p in pairs])
        for claim, vector in zip(self.proposed, asked, strict=False):
            self.closeness[claim] = math.sumprod(vector, turns[claim.turn])
        for pair, vector in zip(pairs, asked[len(self.proposed) :], strict=True):
            scores = {turn: math.sumprod(vector, each) for turn, each in turns.items()}
            self.nearest[pair] = sorted(scores, key=scores.__getitem__, reverse=True)[:RESULTS]
