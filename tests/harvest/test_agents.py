"""`import --auto`, and Hermes's database, in a scratch user's home."""

import fcntl
import json
import os
import pty
import sqlite3
import uuid

import pytest
from program import as_lines
from waiting import eventually


def claude_line(folder, text):
    return {
        "type": "user",
        "sessionId": "s",
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_OID, text)),
        "cwd": folder,
        "message": {"content": text},
    }


@pytest.fixture
def logs(home):
    home.write("app/.git/config", '[remote "origin"]\nurl = https://example.org/app.git')
    app = str(home.scratch / "app")
    codex = [
        {"type": "session_meta", "payload": {"id": "c", "cwd": app}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Port it."}},
    ]
    home.write("user/.codex/sessions/2026/03/04/rollout-1.jsonl", as_lines(codex))
    home.write("user/.claude/projects/b/2.jsonl", as_lines([claude_line("/diary", "Private.")]))
    return home.write("user/.claude/projects/a/1.jsonl", as_lines([claude_line(app, "Fix it.")]))


def test_with_no_history_it_says_where_it_looked(home):
    assert "CODEX_HOME" in home.error("import", "--auto")["message"]


def test_projects_are_listed_and_nothing_is_imported_until_a_mind_is_chosen(home, logs):
    reply = home.run("import", "--auto")
    assert [(p["project"], p["agents"], p["choice"]) for p in reply["projects"]] == [
        ("/diary", ["claude-code"], "undecided"),
        ("example.org/app", ["claude-code", "codex"], "undecided"),
    ]
    assert "--assign" in reply["notices"][0]
    assert home.run("import", "--auto", "--yes", "--dry-run")["added"] == 3
    assert not home.path.exists()


def test_a_mind_that_is_removed_during_the_import_does_not_come_back(home, logs):
    for name in ("early", "late"):
        home.run("mind", "create", name)
    choices = "--assign", "/diary=early", "--assign", "example.org/app=late"
    with open(home.path / "early.lock") as writers:
        fcntl.flock(writers, fcntl.LOCK_EX)
        importing = home.start("import", "--auto", *choices)
        assert eventually((home.path / "auto-import.json").exists)
        home.run("mind", "remove", "late", "--yes")

    assert importing.wait() == 0
    assert len(home.items("--mind", "early")) == 1
    assert not (home.path / "late.mind").exists()


def test_choices_are_remembered_and_only_changed_logs_are_read_again(home, logs):
    first = home.run("import", "--auto", "--assign", "example.org/app=work", "--skip", "/diary")
    assert first["added"] == 2
    idle = home.run("import", "--auto", "--yes")
    assert (idle["added"], idle["unchanged"]) == (0, 0)

    logs.write_text(logs.read_text() + json.dumps(claude_line("/elsewhere", "Ship it.")))
    later = home.run("import", "--auto")

    assert (later["added"], later["unchanged"]) == (1, 1)
    assert sorted(home.texts("--mind", "work", "--project", "example.org/app")) == [
        "Fix it.",
        "Port it.",
        "Ship it.",
    ]
    assert home.texts() == []


def test_a_person_is_asked_about_each_new_project(home, logs):
    ours, theirs = pty.openpty()
    os.write(ours, b"-\n../bad\n\n")
    with home.start("import", "--auto", stdin=theirs) as process:
        out, _ = process.communicate(timeout=60)
    os.close(ours)
    os.close(theirs)
    assert "→ skip" in out
    assert sorted(home.texts()) == ["Fix it.", "Port it."]


def test_hermes_is_read_with_its_wal_and_its_other_files_are_not(home):
    home.write("user/.hermes/memories/USER.md", "Keeps bees.")
    home.write("user/.hermes/notes.txt", "a secret")
    db = sqlite3.connect(home.scratch / "user/.hermes/state.db", isolation_level=None)
    db.executescript(
        """PRAGMA journal_mode = WAL;
        CREATE TABLE sessions (id, source);
        CREATE TABLE messages (session_id, role, content, timestamp, active, compacted,
                               tool_calls, tool_call_id);
        INSERT INTO sessions VALUES ('s', 'cli'), ('job', 'cron');"""
    )
    call = [{"id": "t", "function": {"name": "terminal", "arguments": '{"command": "make"}'}}]
    db.executemany(
        "INSERT INTO messages VALUES (?, ?, ?, 1772618400.5, ?, ?, ?, 't')",
        [
            ("s", "user", "Compacted.", 0, 1, None),
            ("s", "user", "Compacted.", 1, 0, None),
            ("s", "user", "Undone.", 0, 0, None),
            ("s", "user", "[CONTEXT COMPACTION — x]", 1, 0, None),
            ("job", "user", "Scheduled.", 1, 0, None),
            (
                "s",
                "assistant",
                '\0json:[{"type": "text", "text": "Parts."}]',
                1,
                0,
                json.dumps(call),
            ),
            ("s", "tool", '{"output": "no rule", "exit_code": 2}', 1, 0, None),
        ],
    )

    home.run("import", "user/.hermes")

    assert sorted(home.texts()) == [
        "$ make\nFailed: no rule",
        "Compacted.",
        "Keeps bees.",
        "Parts.",
    ]
    assert home.run("import", "--auto", "--yes")["added"] == 0
    db.close()


def test_what_hermes_or_a_group_wrote_in_the_users_role_is_left_out(home):
    skill = '[IMPORTANT: The user has invoked the "plan" skill'
    rows = [
        f"{skill}.]\n\nI always plan.",
        f"{skill}.]\n\nBody.\n\n... alongside the skill invocation: A trip.\n\n[Runtime note: x]",
        f"{skill} bundle, so]\n\nUser instruction: A party.\n\n[Loaded as part of the x]\nBody.",
        "A picnic.",
        "[PRIOR CONTEXT]\nA picnic.\n\n[END OF PRIOR CONTEXT]\n\n[CONTEXT COMPACTION] Summary.",
        "[System note: A new message has arrived.]\n\nA walk.",
        "[System: Your previous response was truncated]",
        "[IMPORTANT: Background process 7 completed]",
    ]
    db = sqlite3.connect(home.scratch / "state.db", isolation_level=None)
    db.executescript(
        """CREATE TABLE sessions (id);
        CREATE TABLE messages (session_id, role, content, timestamp, observed);
        INSERT INTO messages VALUES ('s', 'user', '[Bo|7] I am vegan.', 1772618400, 1);"""
    )
    db.executemany(
        "INSERT INTO messages VALUES ('s', 'user', ?, 1772618400, 0)", [(row,) for row in rows]
    )
    db.close()

    home.run("import", "state.db")

    assert sorted(home.texts()) == ["A party.", "A picnic.", "A trip.", "A walk."]
