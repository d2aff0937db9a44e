"""Measures the built program beside its peers, in one run. See docs/benchmarks.md."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import answers
import behaviour
import browsing
import faithfulness
import fit
import fusion
import generation
import labelled
import quality
import speech
import speed
import voices
from agent_load import Serving
from driver import Home
from endurance import Endurance
from intake import Intake
from labelled import TUNING, History
from real_model import chosen_model, real_model
from syncing import Syncing
from turns import Turns

import vault


class Bench:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data = data
        self.scratch = scratch
        # Embedding is most of the time, so what it makes can be kept for the next run.
        self.kept = Path(os.environ.get("BENCH_KEEP", scratch))
        self.kept.mkdir(parents=True, exist_ok=True)
        self.with_best = os.environ.get("BENCH_EFFORT", "best") == "best"

    def minds(self, histories: list[History]) -> list[tuple[History, Home]]:
        return [(history, quality.load(history, self.kept)) for history in histories]

    def locomo(self) -> None:
        histories = labelled.locomo(self.data)
        held_out = {history.name for history in histories[TUNING:]}
        scores = quality.Quality(histories, self.kept, 10, self.with_best)
        scores.print_systems("LoCoMo")
        scores.print_systems("Conversations 5-9", lambda o: o.history.name in held_out)
        scores.print_categories()
        scores.print_signals("conversations 5-9", lambda o: o.history.name in held_out)
        if self.with_best:
            each = scores.reranking / len(scores.outcomes["Keepstone"])
            print(f"`--effort best` takes {1000 * each:.0f} ms a query")

    def longmemeval(self) -> None:
        scores = quality.Quality(labelled.longmemeval(self.data), self.kept, 5, self.with_best)
        scores.print_systems("LongMemEval")
        scores.print_categories()
        scores.print_signals("LongMemEval")

    def silence(self) -> None:
        quality.print_silence(self.minds(labelled.locomo(self.data)[TUNING:]))

    def fit(self) -> None:
        minds = self.minds(labelled.locomo(self.data)[:TUNING])
        fit.report(minds, reranker=False)
        if self.with_best:
            fit.report(minds, reranker=True)

    def speed(self) -> None:
        sizes = tuple(map(int, os.environ.get("BENCH_SIZES", "").split())) or speed.SIZES
        speed.report(self.data, self.kept, sizes)

    def agents(self) -> None:
        served = Serving(self.data, self.kept, self.scratch)
        served.hooks()
        served.load()

    def faithfulness(self) -> None:
        faithfulness.report(self.data, self.scratch)

    def web(self) -> None:
        browsing.report(self.data, self.kept)

    def sync(self) -> None:
        Syncing(self.data, self.scratch / "sync").report()

    def vault(self) -> None:
        vault.report(self.data, self.scratch / "vault")

    def voices(self) -> None:
        voices.report(self.data, self.kept)

    def identity(self) -> None:
        fusion.report(self.data, self.scratch, self.kept)

    def scenarios(self) -> None:
        with real_model(self.scratch, self.kept) as model:
            behaviour.report_scenarios(model, self.scratch)

    def small_talk(self) -> None:
        with real_model(self.scratch, self.kept) as model:
            behaviour.report_small_talk(model, self.scratch)

    def answers(self) -> None:
        with real_model(self.scratch, self.kept) as model:
            answers.report(self.data, model, self.scratch, self.kept)

    def turns(self) -> None:
        Turns(self.data, self.kept, self.scratch / "turns").latency()

    def soak(self) -> None:
        Turns(self.data, self.kept, self.scratch / "soak").soak()

    def endurance(self) -> None:
        Endurance(self.data, self.scratch.resolve() / "endurance").report()

    def generation(self) -> None:
        generation.report(Path(chosen_model()), self.scratch)

    def speech(self) -> None:
        speech.report(self.data, self.scratch)

    def parts(self) -> dict[str, Callable[[], None]]:
        intake = Intake(self.data, self.scratch)
        own = self.speed, self.locomo, self.silence, self.longmemeval, self.fit, self.agents
        more = intake.conversations, intake.door, intake.streaming, intake.embedding
        chat = self.scenarios, self.small_talk, self.answers, self.turns, self.soak, self.generation
        senses = self.voices, self.identity, self.speech
        rest = self.faithfulness, self.web, self.sync, self.vault, self.endurance
        return {part.__name__: part for part in (*own, *more, *chat, *senses, *rest)}


def main(data: str, *chosen: str) -> None:
    if chosen == ("own_mind",):
        faithfulness.report_own(Path(data), os.environ.get("BENCH_MIND", "personal"))
        return
    # The data sets give no time zone, and are imported as UTC.
    os.environ["TZ"] = "UTC"
    with tempfile.TemporaryDirectory() as scratch:
        parts = Bench(Path(data), Path(scratch)).parts()
        if unknown := set(chosen) - set(parts):
            sys.exit(f"no such part: {', '.join(unknown)}. The parts are {', '.join(parts)}.")
        for name in chosen or ["speed", "locomo"]:
            parts[name]()


if __name__ == "__main__":
    main(*sys.argv[1:])
