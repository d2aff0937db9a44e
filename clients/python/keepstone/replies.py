"""The shapes of replies. Times are RFC 3339, and what is unknown is None."""

from typing import Any, Literal, TypedDict

Mode = Literal["hybrid", "keyword", "fallback"]


class _Reply(TypedDict):
    # All that was weaker than asked for, each with its cause and the next step.
    notices: list[str]


class _KeysOfSomeKinds(TypedDict, total=False):
    role: str | None
    speaker: str | None
    title: str | None
    conversation: str | None
    model: str | None
    importance: str
    confidence: float
    valid_from: str | None
    valid_to: str | None
    trigger: str | None
    steps: list[str]
    slots: list[str]
    version: int


class Item(_KeysOfSomeKinds):
    id: str
    kind: str
    text: str
    occurred_at: str | None
    recorded_at: str
    source: str | None
    project: str | None
    privacy: str
    status: str
    flagged: bool
    sources: list[str]
    supersedes: list[str]


class Fact(TypedDict):
    id: str
    kind: str
    text: str
    occurred_at: str | None


# "from" is the id of the hit that led here. It is a keyword, so it cannot be a class's field.
Via = TypedDict(
    "Via", {"step": Literal["alias", "entity", "link"], "name": str, "from": str | None}
)


class _Remarks(TypedDict):
    # A fact that was distilled from this message has changed since.
    outdated: bool
    replaced_by: list[Fact]
    rivals: list[Fact]


class Hit(Item, _Remarks):
    mind: str
    via: Via | None
    # Those distilled from it that matched too.
    facts: list[Fact]
    score: float
    # Each range is [begin, end] in the bytes of `text` as UTF-8.
    passage: list[int]
    matches: list[list[int]]


class Recalled(_Reply):
    results: list[Hit]
    mode: Mode
    relevance: str
    minds: list[str]


class Context(_Reply):
    # It includes the notices, and is empty when there is nothing to say.
    text: str
    tokens: int
    sources: list[str]
    mode: Mode
    minds: list[str]


class Remembered(_Reply):
    id: str
    outcome: Literal["stored", "duplicate", "updated", "contested"]
    related: list[str]
    masked: int
    flagged: int
    mind: str


class Shown(Item, _Remarks, _Reply):
    evidence: list[Item]
    before: list[Item]
    after: list[Item]


class Page(_Reply):
    items: list[Item]
    total: int
    next_offset: int | None


class Forgotten(_Reply):
    erased: list[str]
    derived: int
    titles: int
    pending: list[str]
    source_files: list[str]
    dry_run: bool


class Recorded(_Reply):
    added: int
    unchanged: int
    mind: str


class Status(_Reply):
    mode: Mode
    counts: dict[str, int]
    models: dict[str, Any]
    mind: str
    version: str
