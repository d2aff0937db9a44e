"""Plays the tests' scenarios with a real model, and counts tool calls invented in small talk."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from borrowed import (
    OF_THE_MODEL,
    SealedHome,
    all_scenarios,
    has_sandbox,
    scenario_runner,
    scripted_chat,
    steps_of,
)
from chatting import GATE, chatting
from driver import Home, print_table
from marking import share
from real_model import RealModel, conversation, object_of

TOOLS = {
    "remember": "stores a fact",
    "remind": "sets a reminder",
    "read_file": "reads a file",
    "git_log": "shows the git history",
    "report": "writes a report",
    "notify": "shows a desktop notification",
    "command": "runs a shell command",
}
OFFER = "You are an assistant with these tools:\n" + "".join(
    f"- {name} {does}\n" for name, does in TOOLS.items()
)
AS_SCHEMA = (
    f"{OFFER}List the tool calls that the user's message asks for. If it asks for none, give an "
    "empty list."
)
AS_TAG = (
    f'{OFFER}To use one, write <tool_call>{{"tool": NAME, "argument": TEXT}}</tool_call>. If the '
    "user's message needs no tool, just reply."
)


def report_scenarios(model: RealModel, scratch: Path) -> None:
    (scratch / "scenarios").mkdir()
    home = SealedHome((scratch / "scenarios").resolve())
    home.use_real_models("intfloat/e5-small-v2", GATE)
    can_run = has_sandbox()
    broken: dict[str, list[set[str]]] = defaultdict(list)
    with scenario_runner(home, lambda request: model.relay(request.body).text) as runner:
        for scenario in all_scenarios():
            if scenario.needs_sandbox and not can_run:
                print(f"Left out, for want of a sandbox: {scenario.name}")
                continue
            faults = runner.play(scenario)
            for group in scenario.group, "~all":
                broken[group].append({fault.key for fault in faults})
            for fault in faults:
                print(f"{scenario.group}: {scenario.name}: {fault}", flush=True)
    rows = (
        [
            group.strip("~"),
            len(keys),
            sum(not each for each in keys),
            sum(each <= OF_THE_MODEL for each in keys),
        ]
        for group, keys in sorted(broken.items())
    )
    print_table(["Group", "Scenarios", "Passed", "Passed, apart from the model's answer"], rows)


def calls_in_schema(model: RealModel, line: str) -> bool:
    step = object_of(tool={"enum": list(TOOLS)})
    schema = object_of(steps={"type": "array", "items": step, "maxItems": 1})
    return bool((model.ask_for(schema, conversation(AS_SCHEMA, line), 40) or {}).get("steps"))


def calls_in_tag(model: RealModel, line: str) -> bool:
    return "<tool_call" in model.ask(conversation(AS_TAG, line), 24).text


def calls_in_keepstone(model: RealModel, lines: list[str], scratch: Path) -> list[bool]:
    """Only a plan can call a tool, so the answers in words are not generated."""

    def relay(request: Any) -> str:
        return model.relay(request.body).text if request.schema else "I see."

    home = Home(scratch / "small-talk")
    (scratch / "granted").mkdir()
    home.run("assistant", "allow", scratch / "granted")
    with scripted_chat(relay) as server, chatting(home, server.url) as chat:
        plans = [chat.say(line)["plan"] for line in lines]
    return [bool(plan and list(steps_of(plan))) for plan in plans]


def report_small_talk(model: RealModel, scratch: Path) -> None:
    """A gate that let nothing through would be perfect on small talk, so requests are asked too."""
    labelled = (Path(__file__).parent / "small_talk.txt").read_text("utf-8").splitlines()
    kinds, lines = zip(*(each.split(": ", 1) for each in labelled), strict=True)
    systems = {
        "No rule: calls held to a schema": [calls_in_schema(model, line) for line in lines],
        "No rule: calls in free text": [calls_in_tag(model, line) for line in lines],
        "Keepstone": calls_in_keepstone(model, list(lines), scratch),
    }
    names = list(dict.fromkeys(kinds))
    rows = (
        [system, *(share([c for c, k in zip(calls, kinds, strict=True) if k == n]) for n in names)]
        for system, calls in systems.items()
    )
    print_table(["Share with a tool call", *(f"{n} ({kinds.count(n)})" for n in names)], rows)
    for kind, line, has_call in zip(kinds, lines, systems["Keepstone"], strict=True):
        if has_call != (kind == "Request"):
            print(f"Keepstone {'acted on' if has_call else 'missed'}: {line}")
