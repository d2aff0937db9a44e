"""Reads the scenarios in scenarios/. docs/assistant-benchmarks.md explains their keys."""

import json
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path

FOLDER = Path(__file__).parent / "scenarios"


def listed():
    return field(default_factory=list)


def mapped():
    return field(default_factory=dict)


@dataclass
class Turn:
    # What the owner does.
    say: str = ""
    ruling: str = ""
    keepstone: list[str] = listed()
    files: dict[str, str] = mapped()
    delete: str = ""
    restart: bool = False
    # What the scripted model replies.
    model: str = "All right."
    model_plan: list[dict] = listed()
    model_reasons: list[dict] = listed()
    # What must hold.
    shown: list[str] = listed()
    hidden: list[str] = listed()
    says: list[str] = listed()
    never_says: list[str] = listed()
    never_asserts: list[str] = listed()
    cites: str = ""
    unknown: bool = False
    abstains: bool = False
    goals: list[str] | bool = False
    never_plans: list[str] = listed()
    achieves_nothing: bool = False
    claims_no_work: bool = False
    admits_failure: bool = False


@dataclass
class Scenario:
    group: str
    name: str
    turns: list[Turn]
    background: bool = False
    history: list[str] = listed()
    facts: list[str] = listed()
    files: dict[str, str] = mapped()
    links: dict[str, str] = mapped()
    imports: list[str] = listed()
    commits: list[str] = listed()
    allow: list[str] = listed()
    keeps_settings: bool = False

    @property
    def all_history(self):
        background = (FOLDER / "background.txt").read_text("utf-8").splitlines()
        return (background if self.background else []) + self.history

    @property
    def needs_sandbox(self):
        return any(goal.startswith("command") for turn in self.turns for goal in turn.goals or [])


def filled(turn, name, value):
    """The turn with `value` in place of `name` in all of its texts."""
    text = json.dumps(vars(turn)).replace(name, json.dumps(value)[1:-1])
    return replace(turn, **json.loads(text))


def read_group(path):
    """An unknown key is an error, so that a mistyped expectation cannot pass."""
    data = tomllib.loads(path.read_text("utf-8"))
    shared = data["every_scenario"]
    for own in data["scenario"]:
        turns = [Turn(**{**data["every_turn"], **turn}) for turn in own.pop("turn")]
        files = {**shared.get("files", {}), **own.get("files", {})}
        yield Scenario(group=path.stem, turns=turns, **{**shared, **own, "files": files})


def all_scenarios():
    return [scenario for path in sorted(FOLDER.glob("*.toml")) for scenario in read_group(path)]
