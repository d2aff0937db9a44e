import json

import pytest
from hooks import AgentSession
from serving import serving, token_for


@pytest.fixture
def work(home):
    folder = home.write("work/api/README.md", "The API is written in Go.").parent.parent
    home.run("mind", "create", "acme", "--folder", folder)
    return folder


@pytest.mark.parametrize("name", ["../x", "a/b", "/tmp/x", ".", "a.mind", "a b", "é", "x" * 65])
def test_a_name_never_acts_as_a_path(home, name):
    home.run("remember", "A fact.")
    before = set(home.scratch.rglob("*"))
    for command in (
        ["mind", "create", name],
        ["mind", "remove", name, "--yes"],
        ["recall", "fact", "--across", name],
        ["move", "--kind", "fact", "--to", name, "--yes"],
        ["token", "create", "app", "--minds", name],
    ):
        assert home.error(*command, status=2)["code"] == "usage"
    line = home.call("remember", "--batch", "-", stdin=json.dumps({"text": "x", "mind": name}))
    assert json.loads(line.stdout)["error"]["code"] == "usage"
    assert set(home.scratch.rglob("*")) == before


def test_a_write_that_makes_a_second_mind_says_so(home):
    assert "new mind" not in home.call("remember", "One.", "--mind", "work").stderr
    assert "new mind, 'wrok'" in home.call("remember", "Two.", "--mind", "wrok").stderr
    assert "new mind" not in home.call("remember", "Three.", "--mind", "work").stderr


def test_workspace_content_aimed_at_the_personal_mind_is_redirected(home, work):
    for options in ([], ["--mind", "personal"]):
        reply = home.run("remember", f"Rule {len(options)}.", *options, cwd=work / "api")
        assert reply["mind"] == "acme" and "bound" in reply["notices"][0]
    assert home.run("remember", "By project.", "--project", work)["mind"] == "acme"
    assert home.run("remember", "Named.", "--project", "api", cwd=work)["mind"] == "acme"
    own = home.run("remember", "I keep bees.", "--personal", cwd=work)["id"]
    assert "belongs" in home.error("remember", "Cited.", "--from", own, cwd=work)["message"]

    diary = home.write("diary.md", "The hive swarmed.")
    reply = home.run("import", diary, work, cwd=work)
    assert reply["added"] == 2 and "'acme' takes 1 record" in " ".join(reply["notices"])
    assert sorted(home.texts()) == ["I keep bees.", "The hive swarmed."]
    assert "The API is written in Go." in home.texts("--mind", "acme")


def test_reading_across_minds_takes_a_grant_and_labels_each_hit(home, work):
    own = home.run("remember", "My locker is blue.")["id"]
    home.run("remember", "The office locker is red.", "--mind", "acme")

    def found(reply):
        return sorted((hit["mind"], hit["text"][-5:]) for hit in reply["results"])

    both = [("acme", " red."), ("personal", "blue.")]
    assert found(home.run("recall", "locker")) == both[1:]
    assert found(home.run("recall", "locker", cwd=work)) == both[:1]
    assert found(home.run("recall", "locker", "--all-minds")) == both
    assert home.run("show", own, cwd=work)["mind"] == "personal"

    one, two = token_for(home, "one"), token_for(home, "two", "--minds", "personal,acme")
    with serving(home) as server:
        assert found(server.call("recall", one, query="locker", all_minds=True)[1]) == both[1:]
        assert server.call("recall", one, query="locker", across=["acme"])[0] == 403
        assert found(server.call("recall", two, query="locker")[1]) == both
        text = server.call("context", two, query="locker")[1]["text"]
        assert "mind acme" in text and "mind personal" in text

    home.run("connect", "codex", "--minds", "personal,acme", "--yes")
    at_work = AgentSession(home, "--agent", "codex", folder=work).injected(prompt="locker")
    elsewhere = AgentSession(home, "--agent", "codex").injected(prompt="locker")
    assert "red" in at_work and "blue" in at_work
    assert "is red" not in elsewhere and "blue" in elsewhere


def test_a_removed_mind_leaves_no_text_and_no_grant(home, work):
    home.run("remember", "The launch is in Zanzibar.", "--mind", "acme")
    token = token_for(home, "app", "--minds", "acme")
    assert home.error("mind", "remove", "acme")["code"] == "needs_confirmation"
    with serving(home) as server:
        assert server.call("list", token)[1]["total"] == 1
        home.run("mind", "remove", "acme", "--yes")
        assert b"Zanzibar" not in home.stored_bytes()
        home.run("mind", "create", "acme", "--scope", "team")
        assert server.call("list", token)[0] == 403
    [mind] = home.run("mind", "list")["minds"]
    assert (mind["scope"], mind["folders"], mind["granted_to"]) == ("team", [], [])


def test_a_procedure_goes_up_the_scopes_only_with_approval(home, work):
    home.run("mind", "create", "platform", "--scope", "team")
    assert "unbind" in home.error("mind", "bind", "platform", "--folder", work)["message"]
    at_work = ("--mind", "acme")
    source = home.run("remember", "Dana broke the release.", *at_work)["id"]
    steps = ("Tag, then build.", "--kind", "procedure", "--trigger", "cut a release")
    procedure = home.run("remember", *steps, "--from", source, *at_work)["id"]
    up = ("promote", procedure, "--to", "platform", *at_work)

    assert home.error(*up)["code"] == "needs_confirmation"
    assert home.items("--mind", "platform") == []
    copy = home.run(*up, "--yes")["copy"]
    assert home.run(*up, "--yes")["copy"] == copy
    assert home.texts("--mind", "platform") == ["Tag, then build."]
    assert "Tag, then" in home.run("context", "cut a release", "--mind", "platform")["text"]
    down = home.error("promote", copy, "--to", "acme", "--mind", "platform", "--yes")
    assert "goes up" in down["message"]
    assert "'platform'" in home.run("forget", source, "--yes", *at_work)["notices"][0]


def test_moved_items_leave_nothing_behind_and_are_not_imported_back(home, work):
    home.load(["The Zanzibar contract is signed.", "Lunch at noon?"])
    assert home.error("move", "--matching", "Zanzibar", "--to", "acme")["code"] == (
        "needs_confirmation"
    )
    home.run("move", "--matching", "Zanzibar", "--to", "acme", "--yes")
    assert b"Zanzibar" not in b"".join(f.read_bytes() for f in home.path.glob("personal.*"))
    assert home.recall("Zanzibar", "--mind", "acme") == ["The Zanzibar contract is signed."]
    assert home.load(["The Zanzibar contract is signed.", "Lunch at noon?"])["added"] == 0
    assert home.run("verify")["ok"] and home.run("verify", "--mind", "acme")["ok"]


def test_a_refiled_note_keeps_its_class_and_project_in_its_next_version(home):
    note = home.write("note.md", "First draft.")
    home.run("import", note)
    [moved] = home.run("move", home.items()[0]["id"], "--to-project", "book")["copies"]
    home.run("classify", moved, "--privacy", "restricted")
    note.write_text("Second draft.")
    assert home.run("import", note)["updated"] == 1
    assert home.items() == []
    assert home.texts("--restricted", "--project", "book") == ["Second draft."]


def test_a_read_budget_slows_bulk_reading_and_shows(home):
    home.load([f"Entry number {n}." for n in range(30)])
    token = token_for(home, "app", "--budget", "12")
    with serving(home) as server:
        first = server.call("list", token, limit=10)[1]["items"]
        assert server.call("list", token, limit=10)[0] == 200
        for greedy in ({"all": True}, {"limit": 10, "offset": 10}):
            status, reply = server.call("list", token, **greedy)
            assert status == 429 and "Entry" not in json.dumps(reply)
    entries = home.run("audit", "--who", "app")["entries"]
    assert [entry["outcome"] for entry in entries] == ["over_limit"] * 2 + ["ok"] * 2
    assert entries[-1]["ids"] == [item["id"] for item in first]
    assert home.run("token", "list")["grants"][0]["read_in_last_hour"] == 10
    assert "'app' tried to read more" in " ".join(home.run("status")["notices"])


def test_storage_consent_names_its_purpose_and_is_cited_or_obeyed(home):
    token = token_for(home, "app", "--scope", "write")
    assert "purpose" in home.error("consent", "grant", "storage", status=2)["message"]
    home.run("consent", "withdraw", "storage", "--for", "app")
    home.run("consent", "withdraw", "storage", "--for", "universal")
    assert home.load(["Hello"])["added"] == 0
    with serving(home) as server:
        assert server.call("remember", token, text="One.")[0] == 403
        assert server.call("record", token, conversation="c", user="One.")[0] == 403
        home.run("consent", "grant", "storage", "--for", "app", "--purpose", "Notes")
        assert server.call("remember", token, text="Two.", privacy="public")[0] == 403
        assert server.call("remember", token, text="Two.")[0] == 200
    [fact] = home.items()
    assert (fact["source"], fact["agent"], fact["confidence"]) == ("agent_inferred", "app", 0.6)
    home.run("remember", "Mine.")
    assert home.run("forget", "--by", "app", "--dry-run")["erased"] == [fact["id"]]
    consent = home.run("consent")["consents"][-1]["id"]
    assert consent.encode() in home.mind.read_bytes().split(b"Two.")[0][-200:]


def test_forgetting_a_source_names_the_mind_that_a_fact_was_moved_to(home, work):
    source = home.run("remember", "Dana said so.")["id"]
    fact = home.run("remember", "The launch is in May.", "--from", source)["id"]
    assert "stays behind" in home.run("move", fact, "--to", "acme")["notices"][0]
    assert "'acme'" in home.run("forget", source, "--yes")["notices"][0]
