"""Enrolment, gating by trust, and the work that goes on with nobody present."""

import json
import os
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from devices import host_of, new_home
from program import as_lines
from screen import Screen
from scripted_chat import scripted_chat
from serving import serving, token_for
from speaker_model import speech, use_speaker_model
from typists import OWNER, STRANGER
from waiting import eventually

PASSPHRASE = "a kiln in the orchard"
UNSEEN_TURN = {
    "type": "user",
    "uuid": "7d1c2f0e-5b7a-4c55-9a51-0e6f3c2b1a90",
    "sessionId": "s",
    "timestamp": "2026-03-04T10:00:00Z",
    "message": {"role": "user", "content": "I fire raku."},
}


def typing(typist, keys=40):
    sample = typist.typing(keys, random.Random(keys))
    return [f"--{name}={durations}" for name, durations in sample.items()]


def with_passphrase(home, action, passphrase=PASSPHRASE):
    home.env["KEEPSTONE_IDENTITY_PASSPHRASE"] = passphrase
    done = home.call("--json", "identity", action)
    del home.env["KEEPSTONE_IDENTITY_PASSPHRASE"]
    return json.loads(done.stdout)


def leave_gated(home):
    assert with_passphrase(home, "on")["trust"]["level"] == "high"
    assert home.run("identity", "lock")["trust"]["level"] == "none"


def identity_files(home):
    files = [*home.path.glob("identity/*"), *home.path.glob("keys/identity*")]
    return {path.name: path.read_bytes() for path in files if path.suffix != ".lock"}


def say(home, text):
    with scripted_chat() as model:
        home.env["KEEPSTONE_CHAT_MODEL"] = model.url
        home.run("chat", text)
    del home.env["KEEPSTONE_CHAT_MODEL"]


@pytest.fixture
def gated(home):
    home.run("config", "set", "embedding_model", "none")
    home.load(["The old kiln was gas."])
    today = {"timestamp": datetime.now(UTC).isoformat(), "text": "The new kiln is electric."}
    home.run("import", home.write("today.jsonl", as_lines([today])))
    home.run("remember", "My kiln is insured.")
    home.run("identity", "enrol", "--yes", *typing(OWNER, 160))
    leave_gated(home)
    return home


def test_a_voice_is_known_but_gives_high_trust_only_with_typing(home):
    use_speaker_model(home)
    own = [speech(home.scratch, "slt", number) for number in range(4)]
    other = speech(home.scratch, "rms", 3)
    assert home.error("identity", "enrol", "--voice", own[0])["code"] == "needs_confirmation"
    assert identity_files(home) == {}

    assert home.run("identity", "enrol", "--voice", *own[:3], "--yes")["enrolled"] == ["voice"]
    before = identity_files(home)
    assert home.run("identity", "check", "--voice", own[3])["log_likelihood_ratio"] > 2
    assert home.run("identity", "check", "--voice", other)["log_likelihood_ratio"] < -2
    assert identity_files(home) == before
    home.run("remember", "Enrolling holds nothing back.")

    home.run("identity", "enrol", "--yes", *typing(OWNER, 160))
    leave_gated(home)
    for _ in range(2):
        trust = home.run("identity", "present", "--voice", own[3])["trust"]
    assert trust["score"] > 0.9
    assert "No typing was checked" in home.error("export", home.scratch / "out")["message"]
    home.run("identity", "present", *typing(OWNER))
    home.run("export", home.scratch / "out")


def test_a_stranger_is_refused_all_but_a_few_commands(gated):
    allowed = {"status", "identity", "mind", "service"}
    with serving(gated) as server:
        browser = server.sign_in()
        paths = json.loads(server.request("/openapi.json")[2])["paths"]
        for name in {path[4:] for path in paths if path.startswith("/v1/")} - allowed:
            if name.isalpha() and name != "models":
                assert server.call(name, browser)[0] in (400, 403), name
        upgrade = {"Sec-WebSocket-Protocol": "keepstone, page.41"}
        assert b"needs high trust" in server.request("/live", token=browser, headers=upgrade)[2]
    for command in [
        ("recall", "kiln"),
        ("list",),
        ("remember", "The kiln is sold."),
        ("consolidate",),
        ("export", gated.scratch / "out"),
        ("forget", "--matching", "kiln", "--yes"),
        ("token", "create", "mine"),
        ("signin",),
        ("identity", "off"),
        ("identity", "reset", "--yes"),
        ("identity", "enrol", "--yes", *typing(STRANGER, 160)),
        ("identity", "check", *typing(STRANGER)),
    ]:
        assert "trust here is none" in gated.error(*command)["message"], command
    assert "high trust" in with_passphrase(gated, "on", "the stranger's own")["error"]["message"]
    assert with_passphrase(gated, "unlock", "a wrong guess")["error"]["code"] == "forbidden"
    gated.env["KEEPSTONE_WORK_PASS"] = "made up"
    assert gated.error("consolidate")["code"] == "forbidden"
    assert "trust" not in gated.call("body", "stop").stderr

    assert with_passphrase(gated, "unlock")["trust"]["score"] == 1
    assert len(gated.texts()) == 3


def test_low_trust_reads_only_recent_messages(gated):
    with_passphrase(gated, "unlock")
    ids = {item["text"]: item["id"] for item in gated.items()}
    for _ in range(2):
        trust = gated.run("identity", "present", *typing(STRANGER))["trust"]
    assert trust["level"] == "none"
    gated.run("identity", "lock")
    assert gated.run("identity", "present", *typing(OWNER))["trust"]["level"] == "medium"
    assert len(gated.recall("kiln")) == 3
    assert gated.run("plan")["plans"] == []
    pauses = ",".join(["500", "900", "1500"] * 8)
    with_passphrase(gated, "unlock")
    gated.run("identity", "enrol", "--yes", "--pauses", pauses)
    gated.run("identity", "present", *typing(STRANGER))
    slow = ",".join(["3000", "50000"] * 4)
    assert gated.run("identity", "present", "--pauses", slow)["trust"]["level"] == "low"

    found = gated.run("recall", "kiln", "--since", "2020")
    assert [hit["text"] for hit in found["results"]] == ["The new kiln is electric."]
    assert any("last 7 days" in notice for notice in found["notices"])
    assert gated.texts() == ["The new kiln is electric."]
    assert gated.run("timeline")["total"] == 1
    assert "gas" not in str(gated.run("timeline", "--conversations"))
    assert "gas" not in str(gated.run("show", ids["The new kiln is electric."], "--around", 9))
    for command in [
        ("show", ids["The old kiln was gas."]),
        ("show", ids["My kiln is insured."]),
        ("list", "--item", ids["My kiln is insured."]),
        ("list", "--kind", "fact"),
        ("context", "kiln"),
    ]:
        assert "needs medium trust" in gated.error(*command)["message"], command


def test_each_browser_earns_its_own_trust_and_its_work_runs_apart(gated):
    gated.env["KEEPSTONE_IDENTITY_PASSPHRASE"] = PASSPHRASE
    with serving(gated) as server:
        browser = server.sign_in()
        assert server.call("identity", browser, action="unlock")[0] == 400
        assert server.call("identity", browser, action="unlock", passphrase=PASSPHRASE)[0] == 200
        assert server.call("consolidate", browser)[0] == 200
        assert gated.error("consolidate")["code"] == "forbidden"
    assert not list(gated.path.glob("identity/*.pass"))
    assert PASSPHRASE.encode() not in gated.stored_bytes()


def test_an_agent_needs_a_grant_of_its_own(gated):
    asked = {"name": "recall", "arguments": {"query": "kiln"}}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "x"}}
    lines = [
        {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello},
        {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": asked},
    ]
    said = gated.call("mcp", stdin=as_lines(lines)).stdout
    assert "needs low trust" in said and "electric" not in said


def test_templates_are_encrypted_and_erasable_and_damage_locks_nobody_out(gated):
    file = gated.path / "identity/templates"
    whole = file.read_bytes()
    with_passphrase(gated, "unlock")
    gated.run("identity", "enrol", "--yes", *typing(OWNER, 160))
    assert sum(a == b for a, b in zip(whole, file.read_bytes(), strict=True)) < 35

    file.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    assert gated.error("identity", "check", *typing(OWNER))["code"] == "corrupt"
    (gated.path / "identity/terminal.trust").write_bytes(b"keepstone trust 1\n\xff")
    status = gated.run("identity")
    assert status["trust"]["level"] == "none" and "cannot be read" in status["notices"][0]

    with_passphrase(gated, "unlock")
    assert gated.run("identity", "reset", "--yes")["gating"] is False
    assert identity_files(gated) == {}
    assert len(gated.texts()) == 3


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["enrol", "--yes"], "Give a sample"),
        (["enrol", "--yes", "--holds", "90,x", "--gaps", "1"], "numbers of milliseconds"),
        (["enrol", "--yes", "--holds", "90,80", "--gaps", "100"], "Give a longer sample"),
        (["enrol", "--yes", "--voice", "missing.wav"], "missing.wav"),
        (["enrol", "--yes", "--audio", "!"], "base 64"),
        (["check", "--pauses", "900"], "No navigation is enrolled"),
        (["on"], "KEEPSTONE_IDENTITY_PASSPHRASE"),
        (["on", "--passphrase", PASSPHRASE], "stays in its history"),
        (["unlock"], "Gating is off"),
    ],
)
def test_bad_input_says_what_to_do_and_keeps_nothing(home, arguments, says):
    done = home.call("identity", *arguments)
    assert done.returncode != 0 and says in " ".join(done.stderr.split())
    assert identity_files(home) == {}


def test_a_night_with_nobody_present_on_an_encrypted_mind(home):
    home.run("config", "set", "embedding_model", "none")
    home.run("config", "set", "reflect_after_seconds", 1)
    home.run("mind", "create", "personal", "--key-file", home.scratch / "mind.key")
    home.run(
        "import", home.write("day.jsonl", as_lines([{"role": "user", "text": "I keep bees."}]))
    )
    home.run("identity", "enrol", "--yes", *typing(OWNER, 160))
    home.env["KEEPSTONE_BACKUP_PASSPHRASE"] = "for the backup only"
    home.run("backup", home.scratch / "usb")
    del home.env["KEEPSTONE_BACKUP_PASSPHRASE"]
    agent = token_for(home, "notes", "--scope", "write")
    say(home, "I live in Porto.")
    leave_gated(home)
    with closing(sqlite3.connect(home.path / "access.db")) as db, db:
        db.execute("REPLACE INTO jobs (name, since, done_at) VALUES ('consolidate', 1, 1)")
    laptop = new_home(home.scratch, "laptop")

    with serving(home) as server:

        def facts():
            return str(server.call("list", agent, kind="fact")[1]["items"])

        assert eventually(lambda: "bees" in facts() and "Porto" in facts())
        assert server.call("remember", agent, text="The hive is blue.")[0] == 200
        before = {path: path.stat().st_mtime_ns for path in home.scratch.glob("usb/**/*")}
        home.run("service", "run", "backup")
        assert before != {path: path.stat().st_mtime_ns for path in home.scratch.glob("usb/**/*")}
        assert home.run("identity")["trust"]["level"] == "none"
        assert b"bees" not in home.stored_bytes()

        with_passphrase(home, "unlock")
        code = home.run("device", "invite")["code"]
        home.run("identity", "lock")
        laptop.run("device", "join", host_of(server), code)
        laptop.run("remember", "The honey is dark.")
        leave_gated(laptop)
        with serving(laptop):
            assert eventually(lambda: "honey" in facts())

        with_passphrase(home, "unlock")
        home.run("identity", "revoke", "--job", "backup")
        home.run("token", "revoke", "notes")
        assert "standing grant" in home.error("service", "run", "backup")["message"]
        assert server.call("list", agent)[0] == 401
        home.run("identity", "grant", "--job", "backup")
        home.run("service", "run", "backup")

    (home.scratch / "mind.key").unlink()
    assert home.error("identity", "check", *typing(OWNER))["code"] == "locked"


@pytest.mark.parametrize("is_granted", [True, False])
def test_the_server_reflects_only_under_its_grant(home, is_granted):
    home.run("config", "set", "embedding_model", "none")
    home.run("config", "set", "reflect_after_seconds", 1)
    say(home, "I live in Porto.")
    agent = token_for(home, "notes")
    with_passphrase(home, "on")
    home.run("identity", "grant" if is_granted else "revoke", "--job", "reflect")
    home.run("identity", "lock")
    with serving(home) as server:
        if is_granted:
            assert eventually(lambda: server.call("list", agent, kind="fact")[1]["items"])
        else:
            assert any("standing grant" in line for line in server.process.stderr)
            assert server.call("list", agent, kind="fact")[1]["items"] == []


def test_a_terminal_asks_for_the_passphrase_and_goes_on(gated):
    gated.run("identity", "lock")
    screen = Screen(gated, "remember", "The glaze is celadon.")
    for question, answer in ("needs high trust", "a wrong guess"), ("try 2 of 3", PASSPHRASE):
        screen.read_until(question)
        os.write(screen.fd, f"{answer}\n".encode())
    screen.read_until()
    assert gated.texts("--kind", "fact")[-1] == "The glaze is celadon."


def test_locking_reaches_a_browser_and_a_hook_with_no_grant(gated):
    log = gated.write("s.jsonl", as_lines([UNSEEN_TURN]))
    stop = json.dumps({"hook_event_name": "Stop", "session_id": "s", "transcript_path": str(log)})
    with serving(gated) as server:
        token = server.sign_in()
        assert server.call("identity", token, action="unlock", passphrase=PASSPHRASE)[0] == 200
        gated.run("identity", "lock")
        assert server.call("recall", token, query="kiln")[0] == 403
        assert server.request("/work/stop", {"id": 1}, token)[0] == 403
        gated.call("hook", stdin=stop)
        assert eventually(lambda: "needs high trust" in " ".join(gated.run("status")["notices"]))
    assert b"raku" not in gated.stored_bytes()


def test_a_faulty_setting_does_not_stand_before_the_passphrase(gated):
    gated.run("identity", "lock")
    with open(gated.path / "config.toml", "a") as settings:
        settings.write('sync_seconds = "x"\n')
    assert with_passphrase(gated, "unlock")["trust"]["level"] == "high"
    gated.run("config", "unset", "sync_seconds")


def test_encrypting_the_mind_locks_templates_that_came_before_it(home):
    home.run("identity", "enrol", *typing(OWNER, 200), "--yes")
    home.run("remember", "The glaze is celadon.")
    home.run("mind", "encrypt", "personal", "--key-file", home.scratch / "key", "--yes")
    assert home.run("identity", "check", *typing(OWNER))["log_likelihood_ratio"] > 0
    (home.scratch / "key").unlink()
    assert home.error("identity", "check", *typing(OWNER))["code"] == "locked"
