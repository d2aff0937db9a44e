"""Equal error rates of voice, typing and their fusion. The voices are real; the typists are not."""

import math
import random
import subprocess
import wave
from itertools import accumulate
from pathlib import Path

import voices
from borrowed import Typist
from driver import BIN, Home, print_table
from voices import Scores

CONVERT = BIN.parents[1] / ".toolchain/build/bin/sndfile-convert"
PEOPLE = 100
READINGS = 20
PAIRINGS = 10
SPEAKERS = 10
# As in src/identity/trust.cpp.
MOST_FOR_TYPING = 4.0
FOR_MEDIUM = math.log(0.6 / 0.4) - math.log(0.05 / 0.95)


def refit(scores: Scores) -> tuple[float, float]:
    """Logistic regression by Newton's method. A slope of 1 and an offset of 0 is calibrated."""
    slope = offset = 0.0
    for _ in range(25):
        g0 = g1 = h00 = h01 = h11 = 0.0
        for side, truth in (scores.same, 1), (scores.other, 0):
            for s in side:
                p = 1 / (1 + math.exp(-(slope * s + offset)))
                miss, bend = (p - truth) / len(side), p * (1 - p) / len(side)
                g0, g1 = g0 + miss * s, g1 + miss
                h00, h01, h11 = h00 + bend * s * s, h01 + bend * s, h11 + bend
        determinant = h00 * h11 - h01 * h01
        slope -= (h11 * g0 - h01 * g1) / determinant
        offset -= (h00 * g1 - h01 * g0) / determinant
    return slope, offset


# For a signal, the claimed person and the real one: the ratio of each reading.
type Readings = dict[tuple[str, int, int], list[float]]


def behaviour(seed: int, scratch: Path) -> Readings:
    """Each person is enrolled in the program, and checked against all in their group of ten."""
    rng = random.Random(seed)
    people = [Typist.drawn(rng) for _ in range(PEOPLE)]
    home = Home(scratch / f"typists-{seed}")
    found: Readings = {}
    for claimed, owner in enumerate(people):
        enrolment = owner.typing(160, rng) | owner.navigation(24, rng)
        home.run("identity", "enrol", "--yes", *(f"--{k}={v}" for k, v in enrolment.items()))
        first = claimed - claimed % SPEAKERS
        who = [n for n in range(first, first + SPEAKERS) for _ in range(READINGS)]
        asked = (
            {"action": "check"} | people[n].typing(40, rng) | people[n].navigation(8, rng)
            for n in who
        )
        for n, reply in zip(who, home.batch("identity", asked), strict=True):
            for signal, ratio in reply["signals"].items():
                found.setdefault((signal, claimed, n), []).append(ratio)
    return found


def limited(typing: float) -> float:
    return max(-MOST_FOR_TYPING, min(MOST_FOR_TYPING, typing))


def reaching_medium(typed: Readings, is_owner: bool) -> float:
    """The share of people whose first five readings, from a stranger's trust, add up to it."""
    sums = [
        max(accumulate(map(limited, ratios[:5])))
        for (signal, a, b), ratios in typed.items()
        if signal == "typing" and (a == b) == is_owner
    ]
    return sum(each >= FOR_MEDIUM for each in sums) / len(sums)


def scores_of(readings: Readings, signal: str) -> Scores:
    return Scores.of(
        [(a == b, r) for (name, a, b), ratios in readings.items() if name == signal for r in ratios]
    )


def excerpts(data: Path, scratch: Path, models: Path, seconds: int) -> voices.Voices:
    """Each speaker's vectors for the middle of each clip. One that is refused is empty."""
    cuts = []
    for clip in voices.clips_in(data):
        cut = scratch / f"{clip.stem}.wav"
        subprocess.run([CONVERT, "-pcm16", clip, cut], check=True)
        with wave.open(str(cut)) as whole:
            shape, length = whole.getparams(), seconds * whole.getframerate()
            whole.setpos(max(0, (shape.nframes - length) // 2))
            frames = whole.readframes(length)
        with wave.open(str(cut), "wb") as part:
            part.setparams(shape)
            part.writeframes(frames)
        cuts.append(cut)
    found: voices.Voices = {}
    for cut, vector in zip(cuts, voices.vectors_of(cuts, models)[1], strict=True):
        found.setdefault(cut.name.split("-")[0], []).append(vector)
    return found


def voice_ratios(whole: voices.Voices, probes: voices.Voices) -> list[tuple[int, int, float]]:
    """Each calibration is fitted on the whole clips of the speakers who are not in the trial."""
    trials = voices.template_trials(whole)
    ratios = []
    for a, claimed in enumerate(whole):
        for b, speaker in enumerate(whole):
            pair = {claimed, speaker}
            line = voices.fit([t for t in trials if pair.isdisjoint((t.claimed, t.speaker))])
            for start in range(0, len(whole[claimed]) - voices.ENROLLED + 1, voices.ENROLLED):
                enrolled = range(start, start + voices.ENROLLED)
                template = [
                    sum(c) for c in zip(*(whole[claimed][n] for n in enrolled), strict=True)
                ]
                for n, probe in enumerate(probes[speaker]):
                    if probe and (a != b or n not in enrolled):
                        trial = voices.Trial(claimed, speaker, voices.cosine(template, probe))
                        ratios.append((a, b, line.ratio(trial)))
    return ratios


def fusion_row(label: str, spoken: list[tuple[int, int, float]], typed: Readings) -> list[object]:
    """Each group of ten typists is given the ten voices in turn."""
    trials = []
    for first in range(0, PAIRINGS * SPEAKERS, SPEAKERS):
        for n, (a, b, voice) in enumerate(spoken):
            typing = typed["typing", first + a, first + b][n % READINGS]
            trials.append((a == b, (voice, limited(typing), voice + limited(typing))))
    each = [Scores.of([(own, ratios[k]) for own, ratios in trials]) for k in range(3)]
    counts = f"{len(each[0].same):,} / {len(each[0].other):,}"
    return [label, counts, *(f"{s.equal_error_rate()} ({s.cost():.3f})" for s in each)]


def report(data: Path, scratch: Path, models: Path) -> None:
    fitting, scored = behaviour(1, scratch), behaviour(2, scratch)
    rows = []
    for signal in "typing", "navigation":
        scores = scores_of(scored, signal)
        slope, offset = refit(scores_of(fitting, signal))
        counts = f"{len(scores.same):,} / {len(scores.other):,}"
        line = f"{slope:.3f}, {offset:+.3f}"
        rows.append([signal, counts, scores.equal_error_rate(), scores.cost(), line])
    heading = "SYNTHETIC", "Owner / other", "Equal error rate", "Cllr", "Refit on other people"
    print_table(heading, rows)
    owners, others = reaching_medium(scored, True), reaching_medium(scored, False)
    print(
        f"\nFive typing readings give medium trust: {owners:.1%} of owners, {others:.1%} of others."
    )

    name, whole = voices.embed(data, models)
    conditions = {"Whole clip": whole}
    conditions |= {f"{n} seconds": excerpts(data, scratch, models, n) for n in (5, 3, 2)}
    print(f"\nReal voices ({name}), paired artificially with synthetic typists: EER (Cllr).")
    print_table(
        ("Speech", "Owner / other", "Voice", "Typing", "Fused"),
        (fusion_row(label, voice_ratios(whole, v), scored) for label, v in conditions.items()),
    )
