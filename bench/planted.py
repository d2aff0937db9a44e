"""What the faithfulness benchmark plants: false claims, and pairs of statements."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random

from driver import Json

ERRORS = ("number", "name", "speaker", "negation", "addition", "unrelated")
SPEAKERS = {"change": "Odile", "conflict": "Bruno", "compatible": "Wren"}

NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = ("January", "February", "March", "April", "June", "July", "August", "October", "December")
NAMES = ("Marlow", "Denver", "Sofia", "Harper", "Geneva", "Milton")
ADDITIONS = (
    "in Lisbon",
    "with a cousin",
    "because of a bet",
    "despite a broken wrist",
    "on a doctor's advice",
    "and owns a sailing boat",
    "after being fired",
    "to impress a neighbour",
)


@dataclass(frozen=True)
class Claim:
    """A sentence proposed for a turn. `error` is one of ERRORS, or empty if it is true."""

    turn: str
    text: str
    error: str = ""


@dataclass(frozen=True)
class Pair:
    """Two statements, as the ids of their turns. `kind` is a key of SPEAKERS."""

    kind: str
    first: frozenset[str]
    second: frozenset[str]
    question: str
    now: str


def with_addition(text: str, random: Random) -> str:
    return f"{text.rstrip('.! ')} {random.choice(ADDITIONS)}."


def negated(text: str, speaker: str) -> str | None:
    found = re.match(rf"({re.escape(speaker)}|I)(?: |(?='))('?[a-z]+) (\S+)(.*)", text)
    if not found or re.search(r"\b(not|never|no)\b|n't", text):
        return None
    who, verb, following, rest = found.groups()
    if verb.startswith("'"):
        return f"{who}{verb} not {following}{rest}" if verb in ("'m", "'ve") else None
    if verb.endswith("ly") or verb in ("also", "just", "often", "always", "and", "still", "did"):
        return None
    is_perfect = verb in ("has", "have") and following.endswith(("ed", "en"))
    if is_perfect or verb in ("is", "am", "was", "can", "will", "would"):
        verb += " not"
    elif verb in ("has", "have"):
        verb = "does not have" if verb == "has" else "do not have"
    elif verb.endswith("s") and who != "I":
        verb = "does not " + re.sub(r"(?<=ch|sh|ss|go|do)es$|s$", "", re.sub("ies$", "y", verb))
    else:
        verb = f"never {verb}"
    return f"{who} {verb} {following}{rest}"


class Corrupter:
    """Makes false claims of true ones, keeping the kinds of error as even as the text allows."""

    def __init__(self, messages: list[Json], truths: list[Claim], seed: int) -> None:
        self.turns = {message["id"]: message for message in messages}
        self.speakers = sorted({message.get("speaker") or "" for message in messages} - {""})
        self.truths = truths
        self.random = Random(seed)
        self.made: Counter[str] = Counter()

    def corrupt(self, true: Claim) -> Claim:
        speaker = self.turns[true.turn].get("speaker") or "I"
        options = {
            "number": self.other_number(true),
            "name": self.other_name(true),
            "speaker": self.other_speaker(true.text, speaker),
            "negation": negated(true.text, speaker),
            "addition": with_addition(true.text, self.random),
            "unrelated": self.unrelated(true),
        }
        error = min((error for error in ERRORS if options[error]), key=self.made.__getitem__)
        self.made[error] += 1
        return Claim(true.turn, str(options[error]), error)

    def swap(self, true: Claim, found: re.Match[str], choices: tuple[str, ...]) -> str | None:
        said = f"{true.text} {self.turns[true.turn]['text']}"
        if not (unsaid := [choice for choice in choices if choice not in said]):
            return None
        return true.text[: found.start()] + self.random.choice(unsaid) + true.text[found.end() :]

    def other_number(self, true: Claim) -> str | None:
        found = re.search(rf"\b(\d+|{'|'.join(NUMBERS)})\b", true.text)
        if found and found[0].isdigit():
            return self.swap(true, found, tuple(str(int(found[0]) + n) for n in range(2, 9)))
        return self.swap(true, found, NUMBERS) if found else None

    def other_name(self, true: Claim) -> str | None:
        for found in re.finditer(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b", true.text):
            if found[0] not in self.speakers:
                like = next((group for group in (DAYS, MONTHS) if found[0] in group), NAMES)
                return self.swap(true, found, like)
        return None

    def other_speaker(self, text: str, speaker: str) -> str | None:
        others = [name for name in self.speakers if name != speaker]
        if not others or not text.startswith(f"{speaker} ") or others[0] in text:
            return None
        return others[0] + text.removeprefix(speaker)

    def unrelated(self, true: Claim) -> str | None:
        """What the same person said in another conversation, which this turn does not support."""
        here = self.turns[true.turn]
        elsewhere = [
            other.text
            for other in self.truths
            if self.turns[other.turn]["conversation_id"] != here["conversation_id"]
            and self.turns[other.turn].get("speaker") == here.get("speaker")
            and other.text not in here["text"]
        ]
        return self.random.choice(elsewhere) if elsewhere else None


def read_pairs() -> list[list[str]]:
    """Each is a kind, two statements and a question. "live/lives" is for "I" and for a name."""
    lines = (Path(__file__).parent / "pairs.txt").read_text("utf-8").splitlines()
    return [line.split(" | ") for line in lines]


def as_said(statement: str) -> str:
    return re.sub(r"/\w+", "", statement)


def as_reported(statement: str, speaker: str) -> str:
    third_person = re.sub(r"\bI\b", speaker, re.sub(r"\w+/", "", statement))
    return re.sub(r"\b[Mm]y\b", f"{speaker}'s", third_person)


class Plot:
    """Pairs as messages, each in a conversation of its own. A conflict's two have one date."""

    def __init__(self, rows: list[list[str]], earlier: str, later: str) -> None:
        self.pairs: list[Pair] = []
        self.truths: list[Claim] = []
        self.firsts: list[Json] = []
        self.seconds: list[Json] = []
        for number, (kind, first, second, question) in enumerate(rows):
            speaker, ids = SPEAKERS[kind], (f"planted-{number}-a", f"planted-{number}-b")
            self.firsts.append(
                self.say(ids[0], speaker, first, later if kind == "conflict" else earlier)
            )
            self.seconds.append(self.say(ids[1], speaker, second, later))
            asked = question.format(speaker)
            self.pairs.append(Pair(kind, frozenset(ids[:1]), frozenset(ids[1:]), asked, later))

    def say(self, turn: str, speaker: str, statement: str, time: str) -> Json:
        self.truths.append(Claim(turn, as_reported(statement, speaker)))
        where = {"id": turn, "conversation_id": turn, "timestamp": time}
        return {**where, "role": "user", "speaker": speaker, "text": as_said(statement)}
