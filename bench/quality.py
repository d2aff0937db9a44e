"""Scores the product's recall against published evidence labels, beside three baselines."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean

from driver import Home, Json, measure, print_table, write_lines
from labelled import History, Question
from peer import Peer

FETCHED = 100
METRICS = ("recall", "any", "all", "precision", "MRR")
# Each is added to those before it.
SIGNAL_GROUPS = {
    "Its own words": ["words"],
    "Its own meaning": ["meaning"],
    "The words around it": ["words_before", "words_around"],
    "The meaning around it": ["meaning_around", "meaning_in_conversation"],
    "The question that it answers": ["answers_by_words", "answers_by_meaning"],
    "The speaker": ["speaker", "speaker_on_self"],
    "Dates in the query": ["said_then", "said_soon_after", "speaks_of_then"],
    "What kind of thing it says": ["dated", "names", "asking"],
    "The kind of answer asked for": ["gives_time", "gives_amount", "gives_name"],
    "The balanced profile": ["recency", "importance", "use", "connections"],
}


@dataclass
class Outcome:
    """What one system found for one question: turns or conversations, best first."""

    history: History
    question: Question
    found: list[str]

    def metrics(self, k: int) -> tuple[float, ...]:
        hits = [unit in self.question.evidence for unit in self.found[:k]]
        share = sum(hits) / len(self.question.evidence)
        first = hits.index(True) + 1 if share else float("inf")
        return share, float(share > 0), float(share == 1), sum(hits) / k, 1 / first


def is_of(category: str, outcome: Outcome) -> bool:
    return outcome.question.category == category


def load(history: History, work: Path) -> Home:
    """A mind that is there from an earlier run is not embedded again."""
    home = Home(work / history.name)
    home.choose_model()
    home.run("import", write_lines(work / "history.jsonl", history.messages))
    return home


def ask(history: History, home: Home, *options: object) -> list[Json]:
    replies = home.batch("recall", (q.request for q in history.questions), *options)
    if modes := {reply["mode"] for reply in replies} - {"hybrid"}:
        raise SystemExit(f"recall ran in {modes.pop()} mode: {replies[0]['notices']}")
    return replies


def source_ids(replies: list[Json]) -> list[list[str]]:
    return [[hit["source_id"] for hit in reply["results"]] for reply in replies]


def baselines(history: History, home: Home, work: Path) -> dict[str, list[list[str]]]:
    ids = [message["id"] for message in history.messages]
    asked = [question.text for question in history.questions]
    newest = sorted(history.messages, key=lambda message: message["timestamp"])[::-1]
    peer = Peer(":memory:")
    peer.add_texts(f"{m.get('speaker', '')} {m['text']}" for m in history.messages)
    model, vectors = home.model_folder(), work / "asked.f32"
    measure("ask", model, write_lines(work / "asked.jsonl", asked), vectors)
    return {
        "No memory": [[message["id"] for message in newest[:FETCHED]]] * len(asked),
        "Plain BM25": [[ids[row - 1] for row in peer.by_words(q, every_word=True)] for q in asked],
        "BM25 without stop words": [[ids[row - 1] for row in peer.by_words(q)] for q in asked],
        "Plain vectors": measure("nearest", model, home.path, vectors),
    }


def with_signals(replies: list[Json]) -> Iterator[tuple[str, list[list[str]]]]:
    """The product's own candidates and signal values, ranked by more and more of the signals."""
    counted: set[str] = set()

    def order(hit: Json) -> tuple[float, str]:
        signals = hit["explain"]["signals"]
        points = sum(s["value"] * s["weight"] for s in signals if s["name"] in counted)
        return -points, hit["source_id"]

    for name, group in SIGNAL_GROUPS.items():
        counted.update(group)
        yield name, source_ids([{"results": sorted(r["results"], key=order)} for r in replies])


class Quality:
    def __init__(self, histories: list[History], work: Path, k: int, with_best: bool) -> None:
        self.k = k
        self.outcomes: dict[str, list[Outcome]] = defaultdict(list)
        self.reranking = 0.0
        for history in histories:
            home = load(history, work)
            count = k if history.unit == "id" else FETCHED
            rankings = baselines(history, home, work)
            rankings["Keepstone"] = source_ids(ask(history, home, "-k", count))
            if with_best:
                start = time.perf_counter()
                best = ask(history, home, "-k", count, "--effort", "best")
                self.reranking += time.perf_counter() - start
                rankings["Keepstone, `--effort best`"] = source_ids(best)
            rankings.update(with_signals(ask(history, home, "-k", FETCHED, "--explain")))
            unit_of = {message["id"]: message[history.unit] for message in history.messages}
            for system, lists in rankings.items():
                for question, ids in zip(history.questions, lists, strict=True):
                    units = list(dict.fromkeys(unit_of[id] for id in ids))
                    self.outcomes[system].append(Outcome(history, question, units))

    def figures(self, system: str, keep: Callable[[Outcome], bool] = bool) -> list[float]:
        scores = [outcome.metrics(self.k) for outcome in self.outcomes[system] if keep(outcome)]
        return [mean(column) for column in zip(*scores, strict=True)]

    def print_systems(self, title: str, keep: Callable[[Outcome], bool] = bool) -> None:
        count = sum(map(keep, self.outcomes["Keepstone"]))
        systems = [system for system in self.outcomes if system not in SIGNAL_GROUPS]
        heading = [f"{title} ({count:,}), at {self.k}", *METRICS]
        print_table(heading, ([system, *self.figures(system, keep)] for system in systems))

    def print_categories(self) -> None:
        for category in sorted({o.question.category for o in self.outcomes["Keepstone"]}):
            self.print_systems(category, partial(is_of, category))

    def print_signals(self, title: str, keep: Callable[[Outcome], bool] = bool) -> None:
        rows = ([name, *self.figures(name, keep)] for name in SIGNAL_GROUPS)
        print_table([f"Signals added, {title}", *METRICS], rows)


def print_silence(minds: list[tuple[History, Home]]) -> None:
    """How often recall and context give nothing, when they should and when they should not."""
    prompts = (Path(__file__).parent / "off_topic.txt").read_text("utf-8").splitlines()
    empty: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for history, home in minds:
        for kind, requests in (
            ("Questions with evidence", [question.request for question in history.questions]),
            ("Prompts on other subjects", [{"query": prompt} for prompt in prompts]),
        ):
            for operation, key in ("recall", "results"), ("context", "sources"):
                empty[kind, operation] += [not r[key] for r in home.batch(operation, requests)]
    kinds = dict.fromkeys(kind for kind, _ in empty)
    rows = ([k, float(mean(empty[k, "recall"])), float(mean(empty[k, "context"]))] for k in kinds)
    print_table(["Share that get nothing", "`recall`", "`context`"], rows)
