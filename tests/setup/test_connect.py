import json
import os
import pty
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hooks import AgentSession
from program import PROGRAM, ROOT
from scripted_agents import scripted_model
from waiting import eventually

CODEX_SETTINGS = """\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
plugins = false
apps = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
"""


def run_agent(home, url, *command):
    """Runs the real program, with nothing of the user's and only the scripted model to talk to."""
    tools = [ROOT / "tests/node_modules/.bin", Path(sys.executable).parent, "/usr/bin", "/bin"]
    env = {
        "PATH": os.pathsep.join(map(str, tools)),
        "HOME": home.env["HOME"],
        "TMPDIR": str(home.write("tmp/.keep", "").parent),
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "none",
        "SCRIPTED_API_KEY": "none",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
        "DISABLE_AUTOUPDATER": "1",
    }
    folder = home.write(f"{command[0]}-project/.keep", "").parent
    done = subprocess.run(
        command, env=env, cwd=folder, input="", capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_what_is_told_to_the_real_claude_code_is_known_to_the_real_codex_and_back(home):
    home.use_real_models()
    home.run("config", "set", "offline", "true")
    told, asked = "Our staging database is called heron.", "What is the staging database called?"
    with scripted_model("Noted.") as (url, requests):
        home.write("user/.codex/config.toml", CODEX_SETTINGS.format(url=url))
        home.write("user/.claude/settings.json", "{}")
        connected = home.run("connect", "--yes")["agents"]
        assert [agent["name"] for agent in connected] == ["claude-code", "codex"]

        run_agent(home, url, "claude", "-p", told)
        assert "mcp__keepstone__recall" in json.dumps(requests)
        assert eventually(lambda: home.run("status")["counts"]["embedded"] == 2)

        requests.clear()
        # Codex asks a person to trust new hooks. This is its option for running without one.
        codex = ("codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust")
        run_agent(home, url, *codex, f"{asked} Also, the queue is called plover.")
        assert told in json.dumps(requests[-1]["input"])
        assert eventually(lambda: home.run("status")["counts"]["embedded"] == 4)

        requests.clear()
        run_agent(home, url, "claude", "-p", "What is the queue called?")
        assert "plover" in json.dumps(requests)

    assert eventually(lambda: len(home.texts()) == 6)
    assert "keepstone-memory" not in "".join(home.texts())
    assert home.run("import", "--auto", "--yes")["added"] == 0


def test_it_shows_the_change_and_the_terms_then_asks_and_can_be_undone(home):
    home.load(["One", "Two"])
    home.run("remember", "Open to agents.", "--privacy", "shareable")
    original = '{\n  // mine\n  "mcpServers": {"other": {"env": {"KEY": "hunter2"}}}\n}\n'
    settings = home.write("user/.cursor/mcp.json", original)
    assert home.error("connect")["code"] == "needs_confirmation"

    def answering(answer):
        ours, theirs = pty.openpty()
        os.write(ours, answer)
        with home.start("connect", "--privacy", "shareable", stdin=theirs) as process:
            printed = process.communicate(timeout=60)
        os.close(ours)
        os.close(theirs)
        return subprocess.CompletedProcess([], process.returncode, *printed)

    shown = " ".join(answering(b"n\n").stderr.split())
    assert "may reach its cloud (cursor)" in shown and ": 1 now" in shown and "private, 3" in shown
    assert "keepstone" in shown and "hunter2" not in shown
    assert settings.read_text() == original and home.run("token", "list")["grants"] == []

    assert answering(b"y\n").returncode == 0
    assert "--agent" in settings.read_text()
    assert home.run("connect", "--dry-run")["agents"][0]["changes"] == []
    assert home.run("connect", "--dry-run")["agents"][0]["privacy"] == "shareable"
    [consent] = home.run("consent")["consents"]
    assert (consent["for"], consent["privacy"], consent["given"]) == ("cursor", "shareable", True)

    home.run("connect", "--undo")
    assert settings.read_text() == original and home.run("token", "list")["grants"] == []
    assert home.run("consent")["consents"][0]["given"] is False


def test_connecting_again_does_not_bring_hooks_back(home):
    def has_hooks(*options):
        [agent] = home.run("connect", "codex", "--yes", *options)["agents"]
        assert agent["hooks"] == (home.scratch / "user/.codex/hooks.json").exists()
        return agent["hooks"]

    assert [has_hooks(), has_hooks("--no-hooks"), has_hooks("--budget", 5)] == [True, False, False]
    assert has_hooks("--hooks")


def test_settings_that_cannot_be_read_stop_it_before_anything_changes(home):
    good = home.write("user/.claude/settings.json", "{}")
    home.write("user/.cursor/mcp.json", "{oops")
    assert "mcp.json" in home.error("connect", "--yes")["message"]
    assert good.read_text() == "{}" and home.run("token", "list")["grants"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="stands in for systemctl")
def test_the_service_schedules_imports_and_status_says_when_one_is_overdue(home):
    systemctl = home.write("bin/systemctl", f'#!/bin/sh\necho "$@" >> "{home.scratch}/calls"\n')
    systemctl.chmod(0o755)
    home.env["PATH"] = str(systemctl.parent)
    assert "--bogus" in home.error("service", "install", "--serve=--bogus", status=2)["message"]
    units = [Path(change["path"]) for change in home.run("service", "install")["changes"]]
    assert all(unit.exists() for unit in units)
    assert "keepstone-import.timer" in (home.scratch / "calls").read_text()
    assert "overdue" not in str(home.run("status")["notices"])
    home.env.pop("KEEPSTONE_OFFLINE", None)
    for options in ["--offline"], []:
        home.run("service", "install", *options)
        assert ("KEEPSTONE_OFFLINE=1" in units[0].read_text()) == bool(options)

    with closing(sqlite3.connect(home.path / "access.db")) as registry, registry:
        registry.execute("UPDATE jobs SET since = since - 3 * every")
    assert "import is overdue" in str(home.run("status")["notices"])
    session = AgentSession(home)
    session.say("user", "One")
    home.run("import", "--auto", "--yes")
    session.say("assistant", "Two")
    home.run("service", "run", "import")
    assert home.texts() == ["One", "Two"]
    assert "backup is overdue" in str(home.run("status")["notices"])
    home.run("service", "run", "backup")
    assert "overdue" not in str(home.run("status")["notices"])

    assert home.run("service", "remove")["jobs"] == []
    assert not any(unit.exists() for unit in units)
    systemctl.unlink()
    assert "not running" in home.error("service", "install")["message"]


def test_agents_are_given_the_link_on_the_path_which_outlasts_an_upgrade(home):
    settings = home.write("user/.cursor/mcp.json", "{}")
    link = home.scratch / "bin/keepstone"
    link.parent.mkdir()
    home.env["PATH"] = f"{link.parent}{os.pathsep}{home.env['PATH']}"

    def command_given(target):
        link.unlink(missing_ok=True)
        link.symlink_to(target)
        home.run("connect", "cursor", "--yes")
        return json.loads(settings.read_text())["mcpServers"]["keepstone"]["command"]

    assert command_given(PROGRAM) == str(link)
    assert command_given("/bin/sh") == str(PROGRAM.resolve())
