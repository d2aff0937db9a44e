"""Marks answers against the published ones by their words, with no judge."""

import math
import re
from collections import Counter
from random import Random
from statistics import mean

NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
SPELLINGS = {word: str(number) for number, word in enumerate(NUMBERS)}
IGNORED = {"a", "an", "the", "and"}
RESAMPLES = 2000


def words(text: str) -> list[str]:
    """Without case, punctuation, articles or a plural's s."""
    found = re.findall(r"\w+", re.sub(r"(?<=\d),(?=\d{3})|['’]s\b", "", text.lower()))
    kept = (SPELLINGS.get(word, word) for word in found if word not in IGNORED)
    return [word.removesuffix("s") if len(word) > 3 else word for word in kept]


def contains(text: str, gold: str) -> bool:
    """Whether it has every word of the published answer, in any order."""
    return set(words(gold)) <= set(words(text))


def token_f1(text: str, gold: str) -> float:
    ours, theirs = Counter(words(text)), Counter(words(gold))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def share(outcomes: list[bool]) -> str:
    """With Wilson's 95% interval."""
    if not outcomes:
        return ""
    n, z = len(outcomes), 1.96
    p = sum(outcomes) / n
    middle = (p + z * z / (2 * n)) / (1 + z * z / n)
    half = z * math.sqrt(p * (1 - p) / n + z * z / (4 * n * n)) / (1 + z * z / n)
    return f"{p:.2f} ({max(middle - half, 0):.2f} to {middle + half:.2f})"


def average(values: list[float]) -> str:
    """With a bootstrap's 95% interval."""
    random = Random(0)
    means = sorted(mean(random.choices(values, k=len(values))) for _ in range(RESAMPLES))
    return f"{mean(values):.2f} ({means[RESAMPLES // 40]:.2f} to {means[-RESAMPLES // 40]:.2f})"
