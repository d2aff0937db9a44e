"""Speaker verification on LibriSpeech: the trials, their scores, and the equal error rate."""

import math
import os
import subprocess
from bisect import bisect_left
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from driver import BIN, print_table, timed

PROGRAM = BIN / "keepstone-voices"
ENROLLED = 3
MOST_RATIO = 6.0

type Vector = list[float]
type Voices = dict[str, list[Vector]]


@dataclass(frozen=True)
class Trial:
    claimed: str
    speaker: str
    cosine: float

    @property
    def is_target(self) -> bool:
        return self.claimed == self.speaker


@dataclass(frozen=True)
class Calibration:
    neutral: float
    slope: float

    def ratio(self, trial: Trial) -> float:
        return max(-MOST_RATIO, min(MOST_RATIO, self.slope * (trial.cosine - self.neutral)))


@dataclass
class Scores:
    """Those of the claimed person's own trials and of other people's, each in rising order."""

    same: list[float]
    other: list[float]

    @classmethod
    def of(cls, trials: list[tuple[bool, float]]) -> "Scores":
        return cls(*(sorted(s for own, s in trials if own == side) for side in (True, False)))

    def equal_error_rate(self) -> str:
        rate = min(
            max(
                bisect_left(self.same, at) / len(self.same),
                1 - bisect_left(self.other, at) / len(self.other),
            )
            for at in self.same + self.other
        )
        return f"{rate:.2%}"

    def cost(self) -> float:
        """Cllr of log likelihood ratios, in bits: 1 if they say nothing, more if they mislead."""
        sides = (self.same, -1), (self.other, 1)
        return sum(math.log2(1 + math.exp(k * s)) / len(of) / 2 for of, k in sides for s in of)


def clips_in(data: Path) -> list[Path]:
    return sorted((data / "librispeech").glob("*/*.flac"))


def vectors_of(files: list[Path], models: Path) -> tuple[str, list[Vector]]:
    """The model's name, and a vector for each file, which is empty if the file was refused."""
    choice = os.environ.get("BENCH_SPEAKER_MODEL", "auto")
    printed = subprocess.check_output([PROGRAM, choice, models, *files], text=True)
    name, *lines = printed.splitlines()
    return name, [[float(x) for x in line.split()] for line in lines]


def embed(data: Path, models: Path) -> tuple[str, Voices]:
    """The model's name, and each speaker's vectors."""
    clips = clips_in(data)
    name, vectors = vectors_of(clips, models)
    voices: Voices = {}
    for clip, vector in zip(clips, vectors, strict=True):
        if vector:
            voices.setdefault(clip.parent.name, []).append(vector)
        else:
            print(f"{clip.name} was refused, and is left out.")
    return name, voices


def cosine(a: Vector, b: Vector) -> float:
    return math.sumprod(a, b) / math.hypot(*a) / math.hypot(*b)


def pair_trials(voices: Voices) -> list[Trial]:
    """Every clip against every other."""
    clips = [(name, vector) for name, vectors in voices.items() for vector in vectors]
    return [Trial(a, b, cosine(x, y)) for (a, x), (b, y) in combinations(clips, 2)]


def template_trials(voices: Voices) -> list[Trial]:
    """Each run of three clips, as a template, against every clip that is not in it."""
    trials = []
    for claimed, own in voices.items():
        for start in range(0, len(own) - ENROLLED + 1, ENROLLED):
            enrolled = own[start : start + ENROLLED]
            template = [sum(column) for column in zip(*enrolled, strict=True)]
            for speaker, probes in voices.items():
                others = (probe for probe in probes if probe not in enrolled)
                trials += [Trial(claimed, speaker, cosine(template, probe)) for probe in others]
    return trials


def fit(trials: list[Trial]) -> Calibration:
    """Two Gaussians of one variance. Logistic regression diverges when the trials separate."""
    sides = [[t.cosine for t in trials if t.is_target == side] for side in (True, False)]
    means = [sum(side) / len(side) for side in sides]
    spreads = [
        sum((x - mean) ** 2 for x in side) / len(side)
        for side, mean in zip(sides, means, strict=True)
    ]
    return Calibration(sum(means) / 2, (means[0] - means[1]) / (sum(spreads) / 2))


def held_out_ratios(voices: Voices) -> list[tuple[Trial, float]]:
    """Each trial's log-likelihood ratio, from a fit that saw neither of its speakers."""
    trials = template_trials(voices)
    ratios = []
    for pair in sorted({tuple(sorted({t.claimed, t.speaker})) for t in trials}):
        line = fit([t for t in trials if t.claimed not in pair and t.speaker not in pair])
        ratios += [(t, line.ratio(t)) for t in trials if {t.claimed, t.speaker} == set(pair)]
    return ratios


def report(data: Path, models: Path) -> None:
    name, voices = embed(data, models)
    clips = clips_in(data)
    loading = timed(lambda: vectors_of([], models))
    each = (timed(lambda: vectors_of(clips, models)) - loading) / len(clips)
    print(f"{name}: {each * 1e3:.0f} ms a clip")
    rows = []
    for label, trials in ("Pairs", pair_trials(voices)), ("Templates", template_trials(voices)):
        cosines = Scores.of([(trial.is_target, trial.cosine) for trial in trials])
        rows.append([label, len(cosines.same), len(cosines.other), cosines.equal_error_rate()])
    print_table(["Trials", "Same speaker", "Another", "Equal error rate"], rows)

    ratios = Scores.of([(trial.is_target, ratio) for trial, ratio in held_out_ratios(voices)])
    cost = ratios.cost()
    missed = sum(ratio < 0 for ratio in ratios.same) / len(ratios.same)
    admitted = sum(ratio > 0 for ratio in ratios.other) / len(ratios.other)
    print(f"\nHeld out: Cllr {cost:.3f} bits; at 0, {missed:.1%} missed, {admitted:.1%} admitted.")
    print(f"Fitted on all speakers: {fit(template_trials(voices))}")
