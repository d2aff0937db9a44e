"""The memories that `chat` is compared with. Each gives the lines to put before a question."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

import numpy as np
from driver import Json, measure, write_lines
from real_model import RealModel, conversation, object_of
from speed import Vectors, read_vectors

# A model reads a history in parts of about this many tokens.
PART_TOKENS = 250
# A long message is cut into passages of about this many.
PASSAGE_TOKENS = 100
NEIGHBOURS = 3
SENTENCE = {"type": "string", "maxLength": 160}
ASK_FOR_CALLS = "Which new facts do these messages give?"
EXAMPLE = (
    "Ana: Big news, I moved to Porto last week! The flat is tiny.\n"
    "Ben: Congratulations! I have been busy with my new job at the library."
)


def count_tokens(text: str) -> int:
    """As Keepstone estimates plain English."""
    return len(re.findall(r"[A-Za-z]{1,6}|\S", text))


def within(budget: int, lines: Iterable[str]) -> list[str]:
    kept = []
    for line in lines:
        budget -= count_tokens(line) + 1
        if budget < 0:
            break
        kept.append(line)
    return kept


@dataclass
class Note:
    day: str
    text: str

    def __str__(self) -> str:
        return f"({self.day}) {self.text}"


def packed(texts: Iterable[str], most: int, glue: str) -> Iterator[str]:
    part: list[str] = []
    for text in texts:
        if part and count_tokens(glue.join([*part, text])) > most:
            yield glue.join(part)
            part = []
        part.append(text)
    if part:
        yield glue.join(part)


def passages(messages: list[Json]) -> list[Note]:
    notes = []
    for message in messages:
        time = datetime.fromisoformat(message["timestamp"])
        speaker = message.get("speaker") or message["role"].title()
        for text in packed(re.split(r"(?<=[.!?])\s+|\n+", message["text"]), PASSAGE_TOKENS, " "):
            notes.append(Note(f"{time.day} {time:%B %Y}", f"{speaker}: {text}"))
    return notes


def parts(messages: list[Json]) -> Iterator[Note]:
    """Runs of passages, each dated by its first. Named speakers' sessions are kept apart."""
    run: list[Note] = []
    for note in passages(messages):
        size = sum(count_tokens(each.text) for each in (*run, note))
        if run and (size > PART_TOKENS or (note.day != run[0].day and "speaker" in messages[0])):
            yield Note(run[0].day, "\n".join(each.text for each in run))
            run = []
        run.append(note)
    yield Note(run[0].day, "\n".join(each.text for each in run))


@dataclass
class Means:
    """What every memory is given."""

    model: RealModel
    embedder: Path
    scratch: Path
    budget: int
    # How often the model chose each edit, by memory.
    edits: Counter[tuple[str, str]]

    def vectors(self, command: str, texts: list[str]) -> Vectors:
        made = self.scratch / "vectors.f32"
        measure(command, self.embedder, write_lines(self.scratch / "texts.jsonl", texts), made)
        return np.array(read_vectors(made, len(texts)))


class Memory:
    name = "No memory"

    def __init__(self, means: Means, messages: list[Json]) -> None:
        self.means = means

    def lines(self, question: str) -> list[str]:
        return []


class VectorSearch(Memory):
    name = "Plain vector search"

    def __init__(self, means: Means, messages: list[Json]) -> None:
        super().__init__(means, messages)
        self.notes = self.notes_of(messages)

    def notes_of(self, messages: list[Json]) -> list[Note]:
        return passages(messages)

    @cached_property
    def vectors(self) -> Vectors:
        return self.means.vectors("embed", [note.text for note in self.notes])

    def lines(self, question: str) -> list[str]:
        if not self.notes:
            return []
        nearest = np.argsort(-self.vectors @ self.means.vectors("ask", [question])[0])
        return within(self.means.budget, (str(self.notes[place]) for place in nearest))


class FlatFacts(VectorSearch):
    """The model extracts facts, and then sets each against the nearest that are stored."""

    name = "Flat extracted facts"
    EXTRACT = (
        "List the facts that the messages give about the people in them. Each fact is one short "
        "sentence that names its person.",
        EXAMPLE,
        '{"facts": ["Ana moved to Porto last week.", "Ana has a tiny flat.", '
        '"Ben has a new job at the library."]}',
    )
    DECIDE = (
        "You keep a list of facts. Choose add if the new fact is about something else, update if "
        "it replaces a stored fact, delete if it ends one, and none if it is stored already.",
        "Stored:\n1. Ana has a cat.\n2. Ben likes jazz.\nNew: Ana plays tennis.",
        '{"action": "add", "number": 0}',
        "Stored:\n1. Ana has a cat.\n2. Ana lives in Lisbon.\nNew: Ana lives in Porto.",
        '{"action": "update", "number": 2}',
        "Stored:\n1. Ben owns a van.\nNew: Ben no longer owns a van.",
        '{"action": "delete", "number": 1}',
        "Stored:\n1. Ben works at a library.\n2. Ben likes jazz.\nNew: Ben has a brother.",
        '{"action": "add", "number": 0}',
    )

    def extract(self, part: Note) -> list[Note]:
        schema = object_of(facts={"type": "array", "items": SENTENCE, "maxItems": 4})
        answer = self.means.model.ask_for(schema, conversation(*self.EXTRACT, part.text), 200)
        return [Note(part.day, fact) for fact in (answer or {}).get("facts", []) if fact.strip()]

    def decide(self, new: Note, stored: list[Note]) -> tuple[str, int]:
        actions = {"enum": ["add", "update", "delete", "none"]}
        schema = object_of(action=actions, number={"enum": list(range(len(stored) + 1))})
        listed = "".join(f"{n}. {note.text}\n" for n, note in enumerate(stored, 1))
        asked = conversation(*self.DECIDE, f"Stored:\n{listed}New: {new.text}")
        answer = self.means.model.ask_for(schema, asked, 30)
        # An edit that names no fact loses nothing.
        if not answer or (answer["action"] != "none" and not answer["number"]):
            return "add", 0
        return answer["action"], answer["number"]

    def notes_of(self, messages: list[Json]) -> list[Note]:
        facts = [fact for part in parts(messages) for fact in self.extract(part)]
        if not facts:
            return []
        vectors = self.means.vectors("embed", [fact.text for fact in facts])
        stored: list[int] = []
        for new, likeness in enumerate(vectors @ vectors.T):
            near = sorted(stored, key=likeness.__getitem__, reverse=True)[:NEIGHBOURS]
            neighbours = [facts[place] for place in near]
            action, number = self.decide(facts[new], neighbours) if near else ("add", 0)
            self.means.edits[self.name, action] += 1
            if action in ("update", "delete"):
                stored.remove(near[number - 1])
            if action in ("add", "update"):
                stored.append(new)
        return [facts[place] for place in stored]


class CoreMemory(Memory):
    """One block that is always in the prompt. When it is full, its oldest lines go."""

    name = "Core memory"
    EDIT = (
        "You keep a short memory of facts about the people in a conversation. After new messages, "
        "call tools: append adds a fact, replace rewrites a numbered fact that has changed, and "
        "remove deletes one. Write each fact as one short sentence that names its person.",
        "Memory:\nMessages:\nAna: Hi Ben! Greetings from my home in Lisbon. Our cat Miso says hi."
        f"\n{ASK_FOR_CALLS}",
        '{"calls": [{"tool": "append", "line": 0, "text": "Ana lives in Lisbon."}, '
        '{"tool": "append", "line": 0, "text": "Ana has a cat called Miso."}]}',
        "Memory:\n1. Ana lives in Lisbon.\n2. Ana has a cat called Miso.\n"
        f"Messages:\n{EXAMPLE}\n{ASK_FOR_CALLS}",
        '{"calls": [{"tool": "append", "line": 0, "text": "Ben has a new job at the library."}, '
        '{"tool": "replace", "line": 1, "text": "Ana lives in Porto."}]}',
    )

    def __init__(self, means: Means, messages: list[Json]) -> None:
        super().__init__(means, messages)
        self.notes: list[Note] = []
        for part in parts(messages):
            self.edit(part)

    def edit(self, part: Note) -> None:
        tools = {"enum": ["append", "replace", "remove"]}
        numbers = {"enum": list(range(len(self.notes) + 1))}
        call = object_of(tool=tools, line=numbers, text=SENTENCE)
        schema = object_of(calls={"type": "array", "items": call, "maxItems": 3})
        listed = "".join(f"{n}. {note.text}\n" for n, note in enumerate(self.notes, 1))
        asked = conversation(
            *self.EDIT, f"Memory:\n{listed}Messages:\n{part.text}\n{ASK_FOR_CALLS}"
        )
        lines = dict(enumerate(self.notes, 1))
        calls = (self.means.model.ask_for(schema, asked, 220) or {}).get("calls", [])
        for free, each in enumerate(calls, len(lines) + 1):
            self.means.edits[self.name, each["tool"]] += 1
            if each["tool"] == "remove":
                lines.pop(each["line"], None)
            elif all(each["text"] != note.text for note in lines.values()):
                place = each["line"] if each["tool"] == "replace" and each["line"] else free
                lines[place] = Note(part.day, each["text"])
        notes = list(lines.values())
        fitting = len(within(self.means.budget, map(str, reversed(notes))))
        self.notes = notes[len(notes) - fitting :]

    def lines(self, question: str) -> list[str]:
        return list(map(str, self.notes))


BASELINES = Memory, VectorSearch, FlatFacts, CoreMemory
