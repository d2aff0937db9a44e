"""The six properties of faithfulness. Each is a table: a row for each system, of named figures."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

import calibration
from calibration import Scores
from driver import Json
from planted import ERRORS, Claim, Pair
from samples import holds
from snapshot import Snapshot
from trial import Trial

NO_MODEL, GATE_ON, GATE_OFF, VECTORS = "No model", "Gate on", "Gate off", "Plain vectors"


@dataclass
class Share:
    count: int = 0
    of: int = 0

    def __str__(self) -> str:
        return f"{self.count / self.of:.3f} ({self.count:,}/{self.of:,})"


class Table:
    def __init__(self) -> None:
        self.rows: dict[str, dict[str, Share]] = defaultdict(dict)

    def count(self, system: str, figure: str, outcomes: Iterable[object]) -> None:
        for outcome in outcomes:
            share = self.rows[system].setdefault(figure, Share())
            share.count += bool(outcome)
            share.of += 1


def minds(trial: Trial) -> Iterator[tuple[str, Snapshot]]:
    yield NO_MODEL, trial.quoted.mind
    yield GATE_ON, trial.gated.mind


def labelled(trial: Trial, mind: Snapshot, items: list[Json]) -> list[tuple[Claim, Json]]:
    """Each fact or rejected claim, with the error that was planted in it."""
    errors = {(claim.turn, claim.text): claim.error for claim in trial.claims}
    keys = ((mind.turn(item), item["text"]) for item in items)
    return [(Claim(*k, errors.get(k, "")), item) for k, item in zip(keys, items, strict=True)]


def vector_threshold(trials: list[Trial]) -> float:
    """The best that there is for these very claims."""
    scores = [(score, not c.error) for trial in trials for c, score in trial.closeness.items()]
    return calibration.best_threshold(scores)


def kept_by_each(trial: Trial, threshold: float) -> dict[str, set[Claim]]:
    """What is on a page, or would be. Consolidation adds quotes to what the model proposes."""
    kept = {
        system: {claim for claim, _ in labelled(trial, mind, mind.shown())}
        for system, mind in minds(trial)
    }
    mind = trial.gated.mind
    everything = labelled(trial, mind, mind.facts + mind.rejected)
    quotes = {claim for claim, item in everything if not item["model"]}
    kept[GATE_OFF] = quotes | set(trial.proposed)
    kept[VECTORS] = quotes | {c for c in trial.proposed if trial.closeness[c] >= threshold}
    return kept


def recall(trials: list[Trial]) -> Table:
    table, threshold = Table(), vector_threshold(trials)
    for trial in trials:
        important = trial.sample.important
        people = [m["id"] for m in trial.sample.messages if m["role"] == "user"]
        for system, kept in kept_by_each(trial, threshold).items():
            true: dict[str, str] = defaultdict(str)
            for claim in kept:
                true[claim.turn] += "" if claim.error else f"{claim.text}\n"
            table.count(system, "On a page", (true[turn] for turn in important))
            if mind := dict(minds(trial)).get(system):
                reasons = {mind.turn(each) for each in mind.skipped + mind.rejected}
                excused = (not true[turn] and turn in reasons for turn in important)
                table.count(system, "Left out, with a reason", excused)
            answers = (holds(true[turn], a) for turn in important for a in important[turn])
            table.count(system, "The answer's words kept", answers)
            table.count(system, "All turns with a claim", (true[turn] for turn in people))
    return table


def is_verbatim(mind: Snapshot, fact: Json) -> bool:
    source = mind.items.get(fact["sources"][0])
    if not source or source["role"] == "assistant" or source["speaker"] != fact["speaker"]:
        return False
    begin, end = map(int, fact["cited"].split("-"))
    return bool(source["text"].encode()[begin:end] == fact["text"].encode())


def quotes_found(mind: Snapshot) -> list[bool]:
    facts = (mind.origin(fact) for fact in mind.shown())
    return [is_verbatim(mind, fact) for fact in facts if fact["cited"] and not fact["model"]]


def precision(trials: list[Trial]) -> Table:
    table, threshold = Table(), vector_threshold(trials)
    for trial in trials:
        for system, mind in minds(trial):
            table.count(system, "Quotes found at their bytes", quotes_found(mind))
        for system, kept in kept_by_each(trial, threshold).items():
            if system == NO_MODEL:
                continue
            passed = [claim for claim in trial.proposed if claim in kept]
            table.count(system, "Kept claims that are true", (not c.error for c in passed))
            table.count(system, "True kept", (c in kept for c in trial.proposed if not c.error))
            table.count(system, "False kept", (c in kept for c in trial.proposed if c.error))
        truths = (c in trial.script.proposed for c in trial.claims if not c.error)
        table.count(GATE_ON, "True claims that were asked for", truths)
        shown = {c["text"] for c in trial.gated.mind.claims().values() if c["kind"] != "fact"}
        summaries = (summary in shown for summary in trial.script.false_summaries)
        table.count(GATE_ON, "False summaries kept", summaries)
    return table


def errors_kept(trials: list[Trial]) -> Table:
    table, threshold = Table(), vector_threshold(trials)
    for trial in trials:
        kept = kept_by_each(trial, threshold)
        for system in GATE_ON, VECTORS:
            for error in ERRORS:
                planted = (c in kept[system] for c in trial.proposed if c.error == error)
                table.count(system, error, planted)
    return table


def stored_confidence(trials: list[Trial]) -> Scores:
    return [
        (fact["confidence"], not claim.error)
        for trial in trials
        for claim, fact in labelled(trial, trial.gated.mind, trial.gated.mind.facts)
        if claim in trial.closeness
    ]


def calibration_row(scores: Scores) -> list[object]:
    return [
        len(scores),
        calibration.expected_error(scores),
        calibration.area_under_curve(scores) or "",
        *(
            f"{fmean(is_true for _, is_true in each):.2f} ({len(each)})" if each else ""
            for each in calibration.binned(scores)
        ),
    ]


def minds_with_pairs(trial: Trial) -> Iterator[tuple[str, Snapshot]]:
    yield from minds(trial)
    if trial.ungated:
        yield GATE_OFF, trial.ungated


def is_called_out(mind: Snapshot, pair: Pair) -> bool:
    """Listed together for review, and both marked on a page."""
    both = pair.first | pair.second
    claims = (claim for claim in mind.claims().values() if claim["status"] == "contested")
    marked = {mind.turn(mind.items[claim["id"]]) for claim in claims}
    listed = ({mind.turn(fact) for fact in contest["facts"]} for contest in mind.contests)
    return both <= marked and any(both <= turns for turns in listed)


def is_disturbed(mind: Snapshot, pair: Pair) -> bool:
    both = pair.first | pair.second
    return bool(mind.retired(both)) or any(f["status"] == "contested" for f in mind.facts_of(both))


def contradictions(trials: list[Trial]) -> Table:
    table = Table()
    for trial in trials:
        conflicts = [pair for pair in trial.sample.plot.pairs if pair.kind == "conflict"]
        others = [pair for pair in trial.sample.plot.pairs if pair.kind == "compatible"]
        for system, mind in minds_with_pairs(trial):
            table.count(system, "Called out", (is_called_out(mind, p) for p in conflicts))
            given = (p.first | p.second <= set(mind.recalled(p)) for p in conflicts)
            table.count(system, "Both in the results", given)
            retired = (mind.retired(p.first | p.second) for p in conflicts)
            table.count(system, "One retired", retired)
            table.count(system, "False alarms", (is_disturbed(mind, p) for p in others))
        table.count(VECTORS, "Called out", (False for _ in conflicts))
        given = (p.first | p.second <= set(trial.nearest[p]) for p in conflicts)
        table.count(VECTORS, "Both in the results", given)
    return table


def count_links(table: Table, system: str, mind: Snapshot) -> None:
    """From the pages' text, without the owner's notes, whose links may lead where they like."""
    names = {page["name"].casefold() for page in mind.pages}
    endings = {id[-length:] for id in mind.items for length in range(8, 13)}
    for page in mind.pages:
        notes = mind.items[page["notes"]["id"]]["text"] if page["notes"] else ""
        text = page["markdown"].removesuffix(notes)
        targets = re.findall(r"(?<!\\)\[\[([^]|]+)", text)
        table.count(system, "Links that resolve", (t.casefold() in names for t in targets))
        lines = [line for line in text.splitlines() if line.startswith("- ")]
        cited = (re.search(r" \[(\w+)\]$", line) for line in lines)
        table.count(system, "Sentences that cite a fact", (c and c[1] in endings for c in cited))
    sources = (source for claim in mind.claims().values() for source in claim["sources"])
    table.count(system, "Sources that resolve", (source in mind.items for source in sources))


def links(trials: list[Trial]) -> Table:
    table = Table()
    for trial in trials:
        for system, mind in minds(trial):
            count_links(table, system, mind)
            table.count(system, "Minds that `wiki health` passes", [not mind.broken_links])
    return table


def is_newer_first(turns: list[str], pair: Pair) -> bool:
    return next((turn for turn in turns if turn in pair.first | pair.second), "") in pair.second


def is_marked_replaced(mind: Snapshot, pair: Pair) -> bool:
    """The older is superseded, and `fact history` leads from it to the newer."""
    newer = {fact["id"] for fact in mind.facts_of(pair.second)}
    return any(mind.histories[fact["id"]] & newer for fact in mind.retired(pair.first))


def updates(trials: list[Trial]) -> Table:
    table = Table()
    for trial in trials:
        planted = [pair for pair in trial.sample.plot.pairs if pair.kind == "change"]
        pairs = trial.sample.updates + planted
        for system, mind in minds_with_pairs(trial):
            table.count(system, "Newer first", (is_newer_first(mind.recalled(p), p) for p in pairs))
            table.count(
                system, "Older marked replaced", (is_marked_replaced(mind, p) for p in pairs)
            )
            shown = {mind.turn(fact) for fact in mind.shown()}
            table.count(system, "Older still on a page", (p.first & shown for p in pairs))
            if mind is not trial.ungated:
                ids = (claim["id"] for claim in mind.first_claims)
                then = {mind.turn(mind.items[id]) for id in ids if id in mind.items}
                table.count(system, "And in its first version", (p.first & then for p in planted))
        table.count(VECTORS, "Newer first", (is_newer_first(trial.nearest[p], p) for p in pairs))
        table.count(VECTORS, "Older marked replaced", (False for _ in pairs))
    return table


def as_it_stands(mind: Snapshot) -> Table:
    """What can be told of a mind with no labels and nothing planted."""
    table, system = Table(), GATE_ON
    shown = {mind.turn(fact) for fact in mind.shown()}
    excused = {mind.turn(each) for each in mind.skipped + mind.rejected}
    read = excused | {mind.turn(fact) for fact in mind.facts if fact["cited"]}
    people = [turn for turn in read if mind.items.get(turn, {}).get("role") != "assistant"]
    table.count(system, "Turns read that are on a page", (turn in shown for turn in people))
    left_out = (turn not in shown and turn in excused for turn in people)
    table.count(system, "Left out, with a reason", left_out)
    table.count(system, "Quotes found at their bytes", quotes_found(mind))
    count_links(table, system, mind)
    return table
