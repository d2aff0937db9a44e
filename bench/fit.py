"""Fits the ranker's weights on the signals that `recall --explain` reports.

Only LoCoMo's conversations 0 to 4 are read. The loss is the cross-entropy between a softmax over
each question's candidates and its evidence.
"""

from dataclasses import dataclass

import numpy as np
from driver import Home, Json, print_table
from labelled import History
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
# These are chosen by a profile, and are held at their weights.
NOT_FITTED = {"led_to", "project", "recency", "importance", "use", "connections"}
SHRINKAGE = 2e-3


@dataclass
class Example:
    history: str
    # A row for each candidate.
    values: Floats
    held: Floats
    # Each piece of evidence has an equal share of 1.
    target: Floats


def gather(replies: list[tuple[History, list[Json]]], names: list[str]) -> list[Example]:
    examples = []
    for history, answers in replies:
        for question, reply in zip(history.questions, answers, strict=True):
            hits = reply["results"]
            values, held = np.zeros((len(hits), len(names))), np.zeros(len(hits))
            for row, hit in enumerate(hits):
                for signal in hit["explain"]["signals"]:
                    if signal["name"] in names:
                        values[row, names.index(signal["name"])] = signal["value"]
                    else:
                        held[row] += signal["value"] * signal["weight"]
            found = np.array([hit["source_id"] in question.evidence for hit in hits])
            examples.append(Example(history.name, values, held, found / len(question.evidence)))
    return examples


def fit(examples: list[Example]) -> Floats:
    """Newton's method, with short steps at first. The loss is convex."""
    size = examples[0].values.shape[1]
    weights = np.zeros(size)
    for step in range(25):
        slope, curve = SHRINKAGE * weights, SHRINKAGE * np.eye(size)
        for example in examples:
            scores = example.values @ weights + example.held
            odds = np.exp(scores - scores.max())
            chance, mass = odds / odds.sum(), example.target.sum() / len(examples)
            centred = example.values - chance @ example.values
            slope -= example.target @ centred / len(examples)
            curve += mass * (centred.T * chance) @ centred
        weights -= min(1.0, 0.1 * (step + 1)) * np.linalg.solve(curve, slope)
    return weights


def recall_at_ten(example: Example, weights: Floats) -> float:
    return float(example.target[np.argsort(-example.values @ weights - example.held)[:10]].sum())


def report(minds: list[tuple[History, Home]], reranker: bool) -> None:
    """Fits the reranker's weight with the others held, or else the others without it."""
    options = ["-k", 24, "--effort", "best"] if reranker else ["-k", 100]
    replies = [
        (
            h,
            home.batch(
                "recall", (q.request for q in h.questions), "--explain", "--loose", *options
            ),
        )
        for h, home in minds
    ]
    in_use = {
        signal["name"]: signal["weight"]
        for _, answers in replies
        for reply in answers
        for hit in reply["results"]
        for signal in hit["explain"]["signals"]
    }
    names = ["reranker"] if reranker else sorted(set(in_use) - NOT_FITTED)
    examples = gather(replies, names)
    rows = zip(names, (in_use[name] for name in names), fit(examples), strict=True)
    print_table(["Signal", "In use", "Fitted"], rows)

    shares = []
    for history, _ in minds:
        weights = fit([e for e in examples if e.history != history.name])
        shares += [recall_at_ten(e, weights) for e in examples if e.history == history.name]
    print(f"\nrecall@10, each conversation left out of its own fit: {np.mean(shares):.3f}")
