"""Procedures on every transport, and the prompts that call for them."""

import json

import pytest
from keepstone import Client
from program import ROOT, as_lines
from serving import serving, token_for

TEXT = "1. Copy the template.\n2. Bill {client} for {{hours}} hours.\n3. Run `send ${FILE}`."
TRIGGER = "send an invoice"
PROCEDURE = ("--kind", "procedure", "--trigger", TRIGGER)


def batch(home, operation, requests):
    done = home.call(operation, "--batch", "-", "--json", stdin=as_lines(requests))
    assert done.returncode == 0, done.stdout + done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_procedure_has_steps_and_slots_to_fill(home):
    id = home.run("remember", TEXT, *PROCEDURE)["id"]
    shown = home.run("show", id)
    assert (shown["trigger"], shown["slots"], shown["version"]) == (TRIGGER, ["client", "hours"], 1)
    assert len(shown["steps"]) == 3

    filled = home.run("show", id, "--fill", "client=A=1, {hours}")
    assert filled["steps"][1] == "Bill A=1, {hours} for {{hours}} hours."
    assert filled["steps"][1] in filled["text"] and filled["slots"] == ["hours"]
    assert "To fill in    client, hours" in home.call("show", id).stdout
    assert "no slot" in home.error("show", id, "--fill", "FILE=x", status=2)["message"]
    assert "NAME=VALUE" in home.error("show", id, "--fill", "client", status=2)["message"]


def test_only_the_newest_version_comes_into_context(home):
    versions = [{"text": t, "kind": "procedure", "trigger": TRIGGER} for t in ("Post it.", TEXT)]
    old, new = (reply["id"] for reply in batch(home, "remember", versions))
    assert (home.run("show", old)["status"], home.run("show", new)["version"]) == ("superseded", 2)
    context = home.run("context", "please send the invoices")
    assert context["sources"] == [new]
    assert all(f"> {line}\n" in context["text"] for line in TEXT.splitlines())
    assert home.run("context", "template")["sources"] == []


def test_a_procedure_is_stored_and_filled_over_http_by_the_python_client(home):
    token = token_for(home, "script", "--scope", "write")
    with serving(home) as server:
        client = Client(server.address, token)
        id = client.remember(TEXT, kind="procedure", trigger=TRIGGER)["id"]
        shown = client.show(id, fill={"client": "Acme", "hours": 3})
        assert (shown["steps"][1], shown["slots"]) == ("Bill Acme for 3 hours.", [])
        assert client.context(TRIGGER)["sources"] == [id]


def test_an_agent_reads_a_procedure_over_mcp(home):
    id = home.run("remember", TEXT, *PROCEDURE)["id"]
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }

    def call(tool, **arguments):
        params = {"name": tool, "arguments": arguments, "_meta": meta}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        reply = json.loads(home.call("mcp", stdin=as_lines([request])).stdout)
        return reply["result"]["structuredContent"]

    shown = call("show", id=id)
    assert (shown["trigger"], shown["text"]) == (TRIGGER, TEXT)
    assert "> 2. Bill {client}" in call("context", query=TRIGGER)["text"]


@pytest.mark.parametrize("half", [0, 1], ids=["tuning", "held out"])
def test_a_paraphrase_calls_for_its_procedure_and_a_shared_word_does_not(home, half):
    lines = (ROOT / "tests/recall/triggers.tsv").read_text("utf-8").splitlines()
    cases = [line.split("\t") for line in lines if not line.startswith("#")][half::2]
    home.use_real_models()
    stored = [{"kind": "procedure", "trigger": case[0], "text": case[1]} for case in cases]
    ids = [reply["id"] for reply in batch(home, "remember", stored)]

    def brought(column):
        replies = batch(home, "context", [{"query": case[column]} for case in cases])
        return sum(id in reply["sources"] for id, reply in zip(ids, replies, strict=True))

    assert brought(0) == len(cases)
    assert brought(2) >= 0.7 * len(cases)
    assert brought(3) <= 2
