"""Histories for the faithfulness benchmark, with the labels that the program never sees."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import Path

import corpus
import labelled
from driver import Json
from planted import Claim, Pair, Plot, read_pairs

# Those that recall was not tuned on come first, and of those the shortest.
LOCOMO_ORDER = (8, 9, 5, 7, 6, 0, 1, 2, 3, 4)
ASKS_FOR_OLD_VALUE = re.compile(r"\b(previous(ly)?|earlier|before|initially|first|when I)\b", re.I)


@dataclass
class Sample:
    name: str
    messages: list[Json]
    # The turns that are evidence for a question, each with the answers that it holds word for word.
    important: dict[str, set[str]] = field(default_factory=dict)
    # True paraphrases. Without them, the speaker's own sentences are proposed and corrupted.
    truths: list[Claim] = field(default_factory=list)
    updates: list[Pair] = field(default_factory=list)
    plot: Plot = field(default_factory=lambda: Plot([], "", ""))

    @property
    def every_message(self) -> list[Json]:
        return self.messages + self.plot.firsts + self.plot.seconds

    def mark(self, evidence: set[str], answer: object) -> None:
        for message in self.messages:
            if message["id"] in evidence:
                answers = self.important.setdefault(message["id"], set())
                if holds(message["text"], str(answer)):
                    answers.add(str(answer))


def holds(text: str, answer: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(answer.strip('. '))}(?!\w)", text, re.I))


def observations(published: Json) -> Iterator[Claim]:
    """Those that rest on one turn."""
    for session in published["observation"].values():
        for text, turn in chain.from_iterable(session.values()):
            if isinstance(turn, str) and re.fullmatch(r"D\d+:\d+", turn):
                yield Claim(turn, " ".join(text.split()))


def locomo(data: Path, count: int) -> list[Sample]:
    """The planted pairs are dealt out among the conversations."""
    published = json.loads((data / "locomo/locomo10.json").read_bytes())
    histories = labelled.locomo(data)
    chosen = LOCOMO_ORDER[:count]
    samples = []
    for place, number in enumerate(chosen):
        history = histories[number]
        ids = {message["id"] for message in history.messages}
        times = sorted(message["timestamp"] for message in history.messages)
        sample = Sample(history.name, history.messages)
        sample.truths = [claim for claim in observations(published[number]) if claim.turn in ids]
        sample.plot = Plot(read_pairs()[place :: len(chosen)], times[0], times[-1])
        answers = {qa["question"]: qa["answer"] for qa in published[number]["qa"] if "answer" in qa}
        for question in history.questions:
            sample.mark(question.evidence, answers[question.text])
        samples.append(sample)
    return samples


def longmemeval_sample(published: Json, history: labelled.History) -> Sample:
    """Only the conversations that hold the answer."""
    question = history.questions[0]
    turns = chain.from_iterable(published["haystack_sessions"])
    evidence = [
        message
        for message, turn in zip(history.messages, turns, strict=True)
        if turn.get("has_answer") and turn["role"] == "user"
    ]
    kept = [m for m in history.messages if m["conversation_id"] in question.evidence]
    sample = Sample(history.name, kept)
    sample.mark({message["id"] for message in evidence}, published["answer"])
    times = sorted({message["timestamp"] for message in evidence})
    is_update = question.category == "knowledge-update" and len(times) == 2
    if is_update and not ASKS_FOR_OLD_VALUE.search(question.text):
        old, new = (frozenset(m["id"] for m in evidence if m["timestamp"] == t) for t in times)
        sample.updates = [Pair("change", old, new, question.text, question.now)]
    return sample


def longmemeval(data: Path, count: int) -> list[Sample]:
    """In the file's order, by turns a question on an updated value and one of another type."""
    published = [p for p in corpus.longmemeval(data) if not p["question_id"].endswith("_abs")]
    updates: list[Sample] = []
    others: dict[str, list[Sample]] = {}
    for each, history in zip(published, labelled.longmemeval(data), strict=True):
        sample = longmemeval_sample(each, history)
        if sample.updates:
            updates.append(sample)
        elif sample.important and each["question_type"] != "knowledge-update":
            others.setdefault(each["question_type"], []).append(sample)
    return in_turn(updates, in_turn(*others.values()))[:count]


def in_turn(*lists: list[Sample]) -> list[Sample]:
    return [sample for row in zip_longest(*lists) for sample in row if sample]
