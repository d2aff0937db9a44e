"""What the six tools do, and what they will not."""

import pytest
from mcp_wire import request, talking
from program import as_lines


@pytest.fixture
def wire(home):
    with talking(home) as wire:
        yield wire


def test_every_tool_says_whether_it_writes_or_destroys(wire):
    hints = {
        t["name"]: t["annotations"] for t in wire.ask(request("tools/list"))["result"]["tools"]
    }
    readers = {name for name, hint in hints.items() if hint.get("readOnlyHint")}
    assert readers == {"recall", "show", "context", "wiki"}
    assert (hints["remember"]["destructiveHint"], hints["forget"]["destructiveHint"]) == (
        False,
        True,
    )
    assert not any(hint["openWorldHint"] for hint in hints.values())


def test_an_agent_saves_and_corrects(home, wire):
    old = wire.call("remember", text="I live in Lisbon.", at="2023-01-01")["id"]
    new = wire.call(
        "remember",
        text="I live in Porto.",
        at="2025-06-01",
        supersedes=[old],
        source="user_stated",
        importance="important",
    )
    assert (len(new["id"]), new["outcome"]) == (10, "updated")
    assert wire.call("recall", query="where do I live")["results"] == [
        {
            "id": new["id"],
            "kind": "fact",
            "date": "2025-06-01",
            "who": "user_stated",
            "mind": "personal",
            "text": "I live in Porto.",
        }
    ]
    assert wire.call("show", id=old)["status"] == "superseded"
    assert wire.call("show", id=new["id"])["importance"] == "important"
    assert home.run("show", old)["source"] == "agent_inferred"
    assert "Porto" in wire.call("context", query="where do I live", budget=500)["text"]


def test_a_hit_is_an_excerpt_and_show_gives_the_rest_in_parts(home, wire):
    text = "日本語 été " * 2000 + "the kayak is orange " + "語 " * 6000 + "end"
    home.load([text])
    (hit,) = wire.call("recall", query="kayak")["results"]
    assert "the kayak is orange" in hit["text"]
    assert hit["text"][0] == hit["text"][-1] == "…"
    assert hit["text"].strip("…") in text
    assert len(hit["text"].encode()) < 320

    parts = [wire.call("show", id=hit["id"])]
    while "next_offset" in parts[-1]:
        parts.append(wire.call("show", id=hit["id"], offset=parts[-1]["next_offset"]))
    assert (len(parts), "".join(part["text"] for part in parts)) == (3, text)
    assert "offset must be less" in wire.failure("show", id=hit["id"], offset=10**6)


def test_show_gives_the_turns_around_and_the_evidence(home, wire):
    turns = [
        {"id": n, "conversation": "c", "timestamp": f"2026-03-04T10:0{n}Z", "text": text}
        for n, text in enumerate(["Which glaze?", "Celadon.", "Good choice."])
    ]
    home.run("import", home.write("chat.jsonl", as_lines(turns)))
    turn = wire.call("recall", query="celadon", k=1, since="2026-03", until="2026-03")["results"][0]
    shown = wire.call("show", id=turn["id"], around=1)
    assert [t["text"] for t in shown["before"] + shown["after"]] == ["Which glaze?", "Good choice."]
    fact = wire.call("remember", text="My glaze is celadon.", **{"from": [turn["id"]]})
    assert wire.call("show", id=fact["id"])["evidence"][0]["id"] == turn["id"]


def test_only_the_listed_arguments_get_through(home, wire):
    home.run("remember", "My gate code is 4471.", "--privacy", "restricted")
    for tool, arguments in [
        ("recall", {"query": "gate", "restricted": True}),
        ("remember", {"text": "I keep bees.", "keep_secrets": True}),
        ("forget", {"matching": "gate"}),
        ("wiki", {"action": "list"}),
    ]:
        assert "unknown key" in wire.failure(tool, **arguments)
    assert "ids is missing" in wire.failure("forget", ids=[])
    assert "k must be a whole number from 1 to 100" in wire.failure("recall", query="x", k=101)
    assert wire.call("recall", query="gate code")["results"] == []
    assert home.texts("--restricted") == ["My gate code is 4471."]


def test_an_agent_forgets_only_its_own_facts(home, wire):
    theirs = home.run("remember", "I keep bees.")["id"]
    own = wire.call("remember", text="I keep wasps.")["id"]
    assert wire.failure("forget", ids=[own, theirs]).startswith("forbidden")
    assert wire.call("forget", ids=[own])["erased"] == [own]
    assert home.texts() == ["I keep bees."]


def test_an_agent_stays_in_its_mind(home):
    home.run("remember", "I keep bees.")
    home.run("mind", "create", "work", "--scope", "workspace")
    with talking(home, "--mind", "work") as wire:
        assert wire.call("remember", text="The bees ship on Friday.")["mind"] == "work"
        hits = wire.call("recall", query="bees", mind="work")["results"]
        assert [hit["text"] for hit in hits] == ["The bees ship on Friday."]
        assert wire.failure("recall", query="bees", mind="personal").startswith("forbidden")


def test_an_agent_is_let_in_and_shut_out_with_no_restart(home):
    home.run("remember", "I keep bees.")
    home.write("user/.cursor/mcp.json", "{}")
    with talking(home, "--agent", "cursor") as wire:
        assert "keepstone connect cursor" in wire.failure("recall", query="bees")
        home.run("connect", "cursor", "--yes")
        assert wire.call("recall", query="bees")["results"]
        home.run("connect", "cursor", "--undo", "--yes")
        assert wire.failure("recall", query="bees").startswith("unauthenticated")


def test_with_a_damaged_mind_the_text_says_that_the_spare_copy_answers(home):
    fact = home.run("remember", "I am allergic to walnuts.")["id"]
    home.mind.write_bytes(b"not a database" * 500)
    with talking(home) as wire:
        for tool, arguments in [
            ("recall", {"query": "walnuts"}),
            ("context", {"query": "allergic to walnuts"}),
            ("show", {"id": fact}),
        ]:
            text = str(wire.call(tool, **arguments))
            assert "I am allergic to walnuts." in text
            assert text.count("spare copy") == 1, text
        assert "spare copy" in wire.call("context", query="zeppelin")["text"]
        assert wire.failure("remember", text="I like figs.").startswith("corrupt")


def test_an_empty_memory_is_an_answer(wire):
    assert wire.call("recall", query="bees")["results"] == []
    assert wire.call("context", query="bees")["text"]
    assert wire.call("wiki")["pages"] == []
    assert wire.failure("wiki", name="Bees").startswith("not_found")
