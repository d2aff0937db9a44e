"""Seeded samples of LoCoMo and LongMemEval: short histories, and questions with their answers."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

import corpus
from driver import Json
from labelled import LOCOMO_CATEGORIES, TUNING, locomo_messages, utc

# One question with no answer is drawn for this many with one.
ANSWERABLE_FOR_EACH_NOT = 4


@dataclass
class Asked:
    text: str
    # None if the history does not hold one.
    gold: str | None


@dataclass
class Quiz:
    messages: list[Json]
    questions: list[Asked]


def draw[T](pool: list[T], count: int, seed: str) -> list[T]:
    """A larger draw starts with the smaller one."""
    return Random(seed).sample(pool, len(pool))[:count]


def locomo(data: Path, conversations: int, sessions: int, questions: int) -> list[Quiz]:
    """Of each conversation, the first sessions, and questions whose evidence is all in them."""
    held_out = json.loads((data / "locomo/locomo10.json").read_bytes())[TUNING:]
    quizzes = []
    for sample in draw(held_out, conversations, "conversations"):
        names = {f"session_{number + 1}" for number in range(sessions)}
        whole = locomo_messages(sample["conversation"])
        messages = [message for message in whole if message["conversation_id"] in names]
        answerable, not_answerable = [], []
        for asked in sample["qa"]:
            where = re.findall(r"(\d+): ?\d+", " ".join(asked["evidence"]))
            if not where or max(map(int, where)) > sessions:
                continue
            if asked["category"] in LOCOMO_CATEGORIES:
                answerable.append(Asked(asked["question"], str(asked["answer"])))
            else:
                not_answerable.append(Asked(asked["question"], None))
        chosen = draw(answerable, questions, "answerable")
        chosen += draw(not_answerable, questions // ANSWERABLE_FOR_EACH_NOT, "not")
        quizzes.append(Quiz(messages, chosen))
    return quizzes


def shortened(sample: Json, size: int) -> list[Json]:
    """The turns marked as evidence, and others of the user's up to `size`, in order of time."""
    evidence, others = [], []
    for session, turns in enumerate(sample["haystack_sessions"]):
        for place, turn in enumerate(turns):
            message = {
                "id": f"m{session:03}-{place:03}",
                "conversation_id": f"c{session}",
                "role": turn["role"],
                "timestamp": utc(sample["haystack_dates"][session], "%Y/%m/%d (%a) %H:%M"),
                "text": turn["content"],
            }
            if turn.get("has_answer"):
                evidence.append(message)
            elif turn["role"] == "user" and 0 < len(turn["content"]) <= 600:
                others.append(message)
    chosen = evidence + draw(others, max(size - len(evidence), 0), sample["question_id"])
    return sorted(chosen, key=lambda message: (message["timestamp"], message["id"]))


def longmemeval(data: Path, questions: int, size: int) -> list[Quiz]:
    """Leaves out the preference questions, whose answers are rubrics for a judge."""
    samples = [s for s in corpus.longmemeval(data) if "preference" not in s["question_type"]]
    answerable = [s for s in samples if not s["question_id"].endswith("_abs")]
    not_answerable = [s for s in samples if s["question_id"].endswith("_abs")]
    return [
        Quiz(shortened(s, size), [Asked(s["question"], str(s["answer"]))])
        for s in draw(answerable, questions, "answerable")
    ] + [
        Quiz(shortened(s, size), [Asked(s["question"], None)])
        for s in draw(not_answerable, questions // ANSWERABLE_FOR_EACH_NOT, "not")
    ]
