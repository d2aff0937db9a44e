"""Synthetic typists. Nobody's real typing is in them: every number here is an assumption."""

import math
import random
from dataclasses import dataclass
from typing import Self


def spelled(durations: list[float]) -> str:
    return ",".join(str(round(each)) for each in sorted(durations))


@dataclass(frozen=True)
class Habit:
    """Log-normal durations, whose pace and unevenness drift from one sitting to the next."""

    median_ms: float
    spread: float
    drift: float

    def durations(self, count: int, rng: random.Random) -> list[float]:
        pace = math.log(self.median_ms) + rng.gauss(0, self.drift)
        spread = self.spread * rng.lognormvariate(0, 0.1)
        return [rng.lognormvariate(pace, spread) for _ in range(count)]


@dataclass(frozen=True)
class Typist:
    holds: Habit
    gaps: Habit
    pauses: Habit

    @classmethod
    def drawn(cls, rng: random.Random) -> Self:
        # A slow typist also holds keys a little longer.
        slowness = rng.gauss(0, 1)
        hold = 105 * math.exp(0.07 * slowness + rng.gauss(0, 0.2))
        return cls(
            Habit(hold, 0.27 * rng.lognormvariate(0, 0.25), 0.05),
            Habit(190 * math.exp(0.35 * slowness), 0.48 * rng.lognormvariate(0, 0.2), 0.08),
            Habit(4000 * rng.lognormvariate(0, 0.5), 0.85 * rng.lognormvariate(0, 0.2), 0.25),
        )

    def typing(self, keys: int, rng: random.Random) -> dict[str, str]:
        """As the web app sends it. One gap in twenty is a hesitation."""
        holds = [ms for ms in self.holds.durations(3 * keys, rng) if 10 <= ms <= 600]
        gaps = [ms * (3 if rng.random() < 0.05 else 1) for ms in self.gaps.durations(9 * keys, rng)]
        fluent = [ms for ms in gaps if 10 <= ms <= 1500]
        return {"holds": spelled(holds[:keys]), "gaps": spelled(fluent[:keys])}

    def navigation(self, clicks: int, rng: random.Random) -> dict[str, str]:
        pauses = [ms for ms in self.pauses.durations(9 * clicks, rng) if 200 <= ms <= 60_000]
        return {"pauses": spelled(pauses[:clicks])}


OWNER = Typist(Habit(80, 0.2, 0.01), Habit(140, 0.35, 0.01), Habit(1500, 0.5, 0.01))
STRANGER = Typist(Habit(140, 0.35, 0.01), Habit(330, 0.55, 0.01), Habit(12_000, 1.0, 0.01))
