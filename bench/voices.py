"""Speaker verification on LibriSpeech: the trials, their scores, and the equal error rate."""

import math
import os
import subprocess
from bisect import bisect_left
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[1] / "build/bin/keepstone-voices"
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


def embed(data: Path, models: Path) -> tuple[str, Voices]:
    """The model's name, and each speaker's vectors. BENCH_SPEAKER_MODEL chooses the model."""
    clips = sorted((data / "librispeech").glob("*/*.flac"))
    choice = os.environ.get("BENCH_SPEAKER_MODEL", "auto")
    name, *lines = subprocess.check_output(
        [PROGRAM, choice, models, *clips], text=True
    ).splitlines()
    voices: Voices = {}
    for clip, line in zip(clips, lines, strict=True):
        if line:
            voices.setdefault(clip.parent.name, []).append([float(x) for x in line.split()])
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


def equal_error_rate(trials: list[Trial]) -> float:
    same = sorted(t.cosine for t in trials if t.is_target)
    other = sorted(t.cosine for t in trials if not t.is_target)
    return min(
        max(bisect_left(same, at) / len(same), 1 - bisect_left(other, at) / len(other))
        for at in same + other
    )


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
    print(f"Model: {name}\n\n| Trials | Same speaker | Another | Equal error rate |")
    print("|---|---|---|---|")
    for label, trials in ("Pairs", pair_trials(voices)), ("Templates", template_trials(voices)):
        targets = sum(t.is_target for t in trials)
        print(f"| {label} | {targets} | {len(trials) - targets} | {equal_error_rate(trials):.2%} |")

    ratios = held_out_ratios(voices)
    same = [ratio for trial, ratio in ratios if trial.is_target]
    other = [-ratio for trial, ratio in ratios if not trial.is_target]
    cost = sum(math.log2(1 + math.exp(-r)) / len(side) / 2 for side in (same, other) for r in side)
    missed, admitted = (sum(r < 0 for r in side) / len(side) for side in (same, other))
    print(f"\nHeld out: Cllr {cost:.3f} bits; at 0, {missed:.1%} missed, {admitted:.1%} admitted.")
    print(f"Fitted on all speakers: {fit(template_trials(voices))}")
