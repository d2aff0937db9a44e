"""Whether a score tracks the truth, and the labelled summaries that the gate is scored on."""

import json
import math
import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

from driver import Home
from trial import Embedder

BINS = 5
# A score, and whether its claim is true.
Scores = list[tuple[float, bool]]


@dataclass
class Case:
    lines: list[str]
    claim: str
    is_true: bool


def diasumfact(data: Path) -> list[Case]:
    """One sentence a case, from every second chat: the gate was fitted on the others."""
    dialogues = json.loads((data / "diasumfact/annotations.json").read_bytes()).values()
    chats = [dialogue for dialogue in dialogues if dialogue["dataset_name"] == "SAMSum"]
    return [
        Case(
            dialogue["utterances"],
            sentence["sentence"],
            all(mark["error_class"] == "No Error" for mark in sentence["annotation"]),
        )
        for dialogue in chats[1::2]
        for summary in dialogue["annotations"].values()
        for sentence in summary["sentence_annotations"]
    ]


def summedits(data: Path) -> list[Case]:
    """A whole summary a case. The file has " . " where a turn ends."""
    return [
        Case(re.split(r" ?\. (?=[A-Z][\w ]{0,20}: )", c["doc"]), c["summary"], c["label"] == 1)
        for c in json.loads((data / "summedits/summedits_samsum.json").read_bytes())
    ]


def some(cases: list[Case], count: int) -> list[Case]:
    return Random(0).sample(cases, min(count, len(cases)))


def by_gate(home: Home, cases: list[Case]) -> tuple[Scores, Scores]:
    """Its scores, and its verdicts as 0 or 1."""
    requests = ({"claim": case.claim, "source": "\n".join(case.lines)} for case in cases)
    judged = list(zip(home.batch("check", requests), cases, strict=True))
    return (
        [(reply["score"], case.is_true) for reply, case in judged],
        [(float(reply["verdict"] == "supported"), case.is_true) for reply, case in judged],
    )


def by_vectors(embed: Embedder, cases: list[Case]) -> Scores:
    """A claim's cosine with the nearest turn of its dialogue."""
    lines = list(dict.fromkeys(line for case in cases for line in case.lines))
    turns = dict(zip(lines, embed("embed", lines), strict=True))
    claims = embed("ask", [case.claim for case in cases])
    return [
        (max(math.sumprod(vector, turns[line]) for line in case.lines), case.is_true)
        for case, vector in zip(cases, claims, strict=True)
    ]


def binned(scores: Scores) -> list[Scores]:
    bins: list[Scores] = [[] for _ in range(BINS)]
    for score, is_true in scores:
        bins[min(int(score * BINS), BINS - 1)].append((score, is_true))
    return bins


def expected_error(scores: Scores) -> float:
    gaps = (abs(sum(score - is_true for score, is_true in each)) for each in binned(scores))
    return sum(gaps) / len(scores)


def area_under_curve(scores: Scores) -> float | None:
    """The chance that a true claim outscores a false one."""
    false = sorted(score for score, is_true in scores if not is_true)
    true = [score for score, is_true in scores if is_true]
    if not true or not false:
        return None
    return fmean(bisect_left(false, s) + bisect_right(false, s) for s in true) / (2 * len(false))


def balanced_accuracy(scores: Scores, threshold: float) -> float:
    sides = (
        [(score >= threshold) == side for score, is_true in scores if is_true == side]
        for side in (True, False)
    )
    return fmean(fmean(side) for side in sides if side)


def best_threshold(scores: Scores) -> float:
    candidates = sorted({score for score, _ in scores})
    return max(candidates, key=lambda each: balanced_accuracy(scores, each), default=0.0)
