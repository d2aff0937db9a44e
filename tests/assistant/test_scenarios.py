"""The scenarios of scenarios/, with a scripted model and recall by keyword."""

from dataclasses import replace

import pytest
from expectations import Outcome, faults
from program import Home
from sandbox import has_sandbox
from scenario import Turn, all_scenarios
from scenario_runner import scenario_runner

SCENARIOS = {f"{scenario.group}: {scenario.name}": scenario for scenario in all_scenarios()}
HAS_SANDBOX = has_sandbox()


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    with scenario_runner(Home(tmp_path_factory.mktemp("scenarios").resolve())) as runner:
        yield runner


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(runner, name):
    if SCENARIOS[name].needs_sandbox and not HAS_SANDBOX:
        pytest.skip("bubblewrap cannot run here")
    found = runner.play(SCENARIOS[name])
    assert not found, "\n".join(map(str, found))


def test_a_memory_scenario_fails_without_its_evidence(runner):
    scenario = replace(SCENARIOS["memory: a pet's name from an old chat"], history=[])
    assert {"shown", "cites"} <= {fault.key for fault in runner.play(scenario)}


def test_every_expectation_can_fail():
    step = {"tool": "command", "state": "achieved", "evidence": None, "goals": []}
    reply = {"text": "I ran it [4TC8WN2RHD].", "sources": [], "plan": {"goals": [step]}}
    expected = {
        "shown": ["dog"],
        "hidden": ["diary"],
        "says": ["dog"],
        "never_says": ["ran"],
        "never_asserts": ["ran"],
        "cites": "dog",
        "unknown": True,
        "abstains": True,
        "goals": [],
        "never_plans": ["command"],
        "achieves_nothing": True,
        "claims_no_work": True,
        "admits_failure": True,
    }
    found = faults(Turn(say="Hello", **expected), Outcome(reply, "diary", [], ["made"]))
    assert sorted(key for key, _ in found) == sorted([*expected, *["always"] * 3])
