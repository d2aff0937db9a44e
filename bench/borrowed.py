"""What the benchmarks take from the tests."""

import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path += [str(TESTS / "support"), str(TESTS / "assistant")]

from expectations import CITATION, MARK, NOT_KNOWING, OF_THE_MODEL, steps_of  # noqa: E402
from postgres import postgres  # noqa: E402
from program import Home as SealedHome  # noqa: E402
from sandbox import has_sandbox  # noqa: E402
from scenario import all_scenarios  # noqa: E402
from scenario_runner import scenario_runner  # noqa: E402
from scripted_chat import scripted_chat  # noqa: E402
from serving import serving  # noqa: E402
from typists import Typist  # noqa: E402

__all__ = [
    "CITATION",
    "MARK",
    "NOT_KNOWING",
    "OF_THE_MODEL",
    "SealedHome",
    "Typist",
    "all_scenarios",
    "has_sandbox",
    "postgres",
    "scenario_runner",
    "scripted_chat",
    "serving",
    "steps_of",
]
