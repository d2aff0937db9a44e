"""Runs the faithfulness benchmark, on the public sets or on a copy of the owner's mind."""

import os
import re
import subprocess
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import calibration
import properties
import samples
from chatting import GATE
from driver import Home, Json, print_table
from planted import Plot, read_pairs
from properties import GATE_OFF, GATE_ON, NO_MODEL, VECTORS, Table
from samples import Sample
from snapshot import Snapshot
from trial import Embedder, Trial, copy_of, embedder_of

# LoCoMo's conversations, LongMemEval's questions, and cases of each set of labelled summaries.
USUAL_SAMPLE = "2 12 150"
OWN_TURNS = 200
NEEDS_LABELS = """
Not measured, because they need labels that your mind does not have:
- Recall: whether the turns that gave no claim were important. See `keepstone review skipped`.
- Precision: whether a language model's paraphrases are true. {paraphrases:,} are on your pages.
- Calibration: the only claims known to be true here are quotes.
- Contradictions and updates among your own facts. The figures are for planted ones."""


def show(title: str, table: Table) -> None:
    systems = [system for system in (NO_MODEL, GATE_ON, GATE_OFF, VECTORS) if system in table.rows]
    figures = dict.fromkeys(figure for row in table.rows.values() for figure in row)
    rows = ([f, *(table.rows[system].get(f, "") for system in systems)] for f in figures)
    if systems:
        print_table([title, *systems], rows)


def show_trials(name: str, trials: list[Trial]) -> None:
    show(f"Recall, {name}", properties.recall(trials))
    show(f"Precision, {name}", properties.precision(trials))
    show(f"False kept, {name}", properties.errors_kept(trials))
    show(f"Contradictions, {name}", properties.contradictions(trials))
    show(f"Links, {name}", properties.links(trials))
    show(f"Updates, {name}", properties.updates(trials))
    rows = []
    for system, runs in (
        (NO_MODEL, [trial.quoted for trial in trials]),
        (GATE_ON, [trial.gated for trial in trials]),
    ):
        turns = sum(run.turns for run in runs)
        times = sum(run.seconds for run in runs), sum(run.processor_seconds for run in runs)
        rows.append([system, turns, *(round(turns / seconds) for seconds in times)])
    print_table([f"Consolidation, {name}", "Turns", "A second", "A processor second"], rows)


def show_calibration(
    home: Home, embed: Embedder, sets: dict[str, list[calibration.Case]], trials: list[Trial]
) -> None:
    reliability: list[list[object]] = []
    accuracy: list[list[object]] = []
    for name, cases in sets.items():
        scores, verdicts = calibration.by_gate(home, cases)
        cosines = calibration.by_vectors(embed, cases)
        ungated = [(1.0, case.is_true) for case in cases]
        reliability.append([f"{name}, gate on", *properties.calibration_row(scores)])
        reliability.append([f"{name}, gate off", *properties.calibration_row(ungated)])
        best = calibration.balanced_accuracy(cosines, calibration.best_threshold(cosines))
        passed = [calibration.balanced_accuracy(each, 0.5) for each in (verdicts, ungated)]
        accuracy.append([name, *passed, best])
    if stored := properties.stored_confidence(trials):
        reliability.append(["Stored confidence, LoCoMo", *properties.calibration_row(stored)])
    bins = (f"True, from {low / calibration.BINS}" for low in range(calibration.BINS))
    print_table(["Calibration", "Claims", "ECE", "AUC", *bins], reliability)
    print_table(["Balanced accuracy", GATE_ON, GATE_OFF, VECTORS], accuracy)


def report(data: Path, scratch: Path) -> None:
    conversations, questions, cases = map(int, os.environ.get("BENCH_SAMPLE", USUAL_SAMPLE).split())
    settings = {"embedding_model": model} if (model := os.environ.get("BENCH_MODEL")) else {}
    home = copy_of(scratch / "none", scratch / "faithfulness", settings)
    embed = embedder_of(home)
    # Or else the first consolidation would be timed with the download.
    home.run("models", "pull", GATE)

    def tried(name: str, chosen: list[Sample]) -> list[Trial]:
        trials = [Trial(sample, home.path / sample.name, settings, embed) for sample in chosen]
        if trials:
            show_trials(name, trials)
        return trials

    paraphrased = tried("LoCoMo", samples.locomo(data, conversations))
    tried("LongMemEval", samples.longmemeval(data, questions) if questions else [])
    sets = {
        name: calibration.some(read(data), cases)
        for name, read in (
            ("DiaSumFact", calibration.diasumfact),
            ("SummEdits", calibration.summedits),
        )
        if cases
    }
    show_calibration(home, embed, sets, paraphrased)


def local_settings(home: Path) -> Json:
    """Of the owner's, those that shape facts and pages. No model behind an endpoint is taken."""
    wanted = "my_name", "embedding_model", "entailment_model"
    return {
        setting["key"]: setting["value"]
        for setting in Home(home).run("config")["settings"]
        if setting["key"] in wanted and not setting["is_default"] and ":" not in setting["value"]
    }


def own_sample(copy: Home, turns: int) -> Sample:
    """The newest messages that gave a fact, said again just now, so that the model is asked."""
    now = datetime.now(UTC)
    earlier, later = (f"{now - timedelta(minutes=n):%Y-%m-%dT%H:%M:%SZ}" for n in (2, 1))
    facts = copy.run("list", "--all", "--kind", "fact")["items"]
    sources = {source for fact in facts for source in fact["sources"][:1]}
    messages = [
        {
            "id": f"again-{message['id']}",
            "conversation_id": f"again-{message['conversation']}",
            "role": "user",
            "speaker": message["speaker"],
            "timestamp": earlier,
            "text": message["text"],
        }
        for message in copy.run("list", "--all", "--kind", "message")["items"]
        if message["id"] in sources
    ]
    return Sample("own", messages[-turns:], plot=Plot(read_pairs(), earlier, later))


def try_own_mind(home: Path, mind: str, scratch: Path, embed: Embedder | None) -> None:
    settings = local_settings(home)
    copy = copy_of(home / f"{mind}.mind", scratch / "copy", settings)
    copy.run("verify")
    turns = int(os.environ.get("BENCH_TURNS", OWN_TURNS))
    unread = copy.run("consolidate", "--limit", turns)["unread"]
    show("Your mind as it stands", properties.as_it_stands(stands := Snapshot(copy, [], [])))
    print(f"\nConsolidation has yet to read {unread:,} messages and notes.")
    embed = embed or embedder_of(copy_of(scratch / "none", scratch / "vectors", {}))
    trial = Trial(own_sample(copy, turns), scratch, settings, embed, copy.path / "personal.mind")
    show("Precision, planted", properties.precision([trial]))
    show("False kept, planted", properties.errors_kept([trial]))
    show("Contradictions, planted", properties.contradictions([trial]))
    show("Updates, planted", properties.updates([trial]))
    print(NEEDS_LABELS.format(paraphrases=sum(bool(fact["model"]) for fact in stands.shown())))


def report_own(home: Path, mind: str, embed: Embedder | None = None) -> None:
    """Prints only figures. The mind is only read, and every copy is deleted."""
    if not (home / f"{mind}.mind").is_file():
        raise SystemExit(f"{home} has no {mind}.mind. `keepstone status` says where yours is.")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            try_own_mind(home, mind, Path(scratch), embed)
        except subprocess.CalledProcessError as failure:
            # A traceback would show the command, and so perhaps the name of a page.
            code = re.search(rb'"code":"(\w+)"', failure.output or b"")
            raise SystemExit(
                f"A command failed on the copy ({code[1].decode() if code else 'no reply'}). "
                "Stop `keepstone serve`, run `keepstone verify`, and try again."
            ) from None
