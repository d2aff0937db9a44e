"""LoCoMo and LongMemEval as histories to import, with questions whose evidence is known."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import corpus
from driver import Json

LOCOMO_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
# The LoCoMo conversations that weights and thresholds may be chosen on.
TUNING = 5


@dataclass
class Question:
    text: str
    now: str
    category: str
    evidence: set[str]

    @property
    def request(self) -> Json:
        return {"query": self.text, "now": self.now}


@dataclass
class History:
    name: str
    messages: list[Json]
    questions: list[Question]
    # The field of a message that evidence names: "id" or "conversation_id".
    unit: str


def utc(text: str, form: str) -> str:
    return datetime.strptime(text, form).strftime("%Y-%m-%dT%H:%M:%SZ")


def locomo_messages(chat: Json) -> Iterator[Json]:
    for session, turns in chat.items():
        for turn in turns if isinstance(turns, list) else []:
            yield {
                "id": turn["dia_id"],
                "conversation_id": session,
                "role": "user",
                "speaker": turn["speaker"],
                "timestamp": utc(chat[f"{session}_date_time"], "%I:%M %p on %d %B, %Y"),
                "text": " ".join([turn["text"], turn.get("blip_caption") or ""]).strip(),
            }


def locomo(data: Path) -> list[History]:
    """Leaves out adversarial questions, and those whose evidence names no turn."""
    histories = []
    for number, sample in enumerate(json.loads((data / "locomo/locomo10.json").read_bytes())):
        messages = list(locomo_messages(sample["conversation"]))
        ids = {message["id"] for message in messages}
        now = max(message["timestamp"] for message in messages)
        questions = []
        for asked in sample["qa"]:
            # Some labels are mistyped, as "D:11:26" or "D30:05".
            labels = re.findall(r"(\d+): ?(\d+)", " ".join(asked["evidence"]))
            evidence = ids & {f"D{int(session)}:{int(turn)}" for session, turn in labels}
            if evidence and (category := LOCOMO_CATEGORIES.get(asked["category"])):
                questions.append(Question(asked["question"], now, category, evidence))
        histories.append(History(f"locomo-{number}", messages, questions, "id"))
    return histories


def longmemeval(data: Path) -> list[History]:
    """Leaves out abstention questions. The published ids give the answer away, so they go."""
    form = "%Y/%m/%d (%a) %H:%M"
    histories: list[History] = []
    for sample in corpus.longmemeval(data):
        if sample["question_id"].endswith("_abs"):
            continue
        published = sample["haystack_session_ids"]
        new_id = {name: f"c{published.index(name)}" for name in published}
        messages = [
            {
                "id": f"m{session}-{place}",
                "conversation_id": new_id[published[session]],
                "role": turn["role"],
                "timestamp": utc(sample["haystack_dates"][session], form),
                "text": turn["content"],
            }
            for session, turns in enumerate(sample["haystack_sessions"])
            for place, turn in enumerate(turns)
        ]
        question = Question(
            sample["question"],
            utc(sample["question_date"], form),
            sample["question_type"],
            {new_id[name] for name in sample["answer_session_ids"]},
        )
        name = f"longmemeval-{len(histories)}"
        histories.append(History(name, messages, [question], "conversation_id"))
    return histories
