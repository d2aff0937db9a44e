"""Plans, and the sandbox that their commands run in."""

import os
import socket
from contextlib import contextmanager
from pathlib import Path

import pytest
from crashing import crash_during_a_command
from sandbox import has_sandbox
from waiting import eventually

needs_sandbox = pytest.mark.skipif(not has_sandbox(), reason="bubblewrap cannot run here")
pytestmark = pytest.mark.usefixtures("model")


@pytest.fixture
def work(home):
    folder = home.write("work/notes.txt", "Buy toner.").parent
    home.run("assistant", "allow", folder)
    return folder


def waiting_goal(home, request):
    goal = home.run("chat", request)["plan"]["goals"][0]
    assert goal["state"] == "waiting", goal
    return goal["id"]


def run(home, command, wish=""):
    reply = home.run("plan", "approve", waiting_goal(home, f"run `{command}`{wish}"))
    return reply["plans"][0]["goals"][0]


def states(plan):
    return [goal["state"] for goal in plan["goals"]]


@contextmanager
def running_command(home, work):
    """Gives the chat's reply. The command runs until the block ends."""
    asked = home.run("chat", "run `touch began; until [ -e go ]; do sleep 0.02; done; echo zqdone`")
    with home.start("plan", "approve", asked["plan"]["goals"][0]["id"]) as process:
        try:
            assert eventually((work / "began").exists)
            yield asked
        finally:
            (work / "go").touch()
        assert process.wait() == 0


@needs_sandbox
def test_a_plan_waits_across_restarts_and_one_yes_runs_one_command_once(home, work):
    first = waiting_goal(home, "run `echo a >> log` then run `echo b >> log` then read log.txt")
    (plan,) = home.run("plan")["plans"]
    assert states(plan) == ["waiting", "pending", "pending"]
    assert home.error("plan", "approve", plan["id"], status=2)["code"] == "usage"

    racers = [home.start("plan", "approve", first) for _ in range(3)]
    assert sum(racer.wait() == 0 for racer in racers) == 1
    (plan,) = home.run("plan")["plans"]
    assert states(plan) == ["achieved", "waiting", "pending"]
    assert plan["goals"][0]["evidence"]["is_signed"]

    (plan,) = home.run("plan", "decline", plan["goals"][1]["id"])["plans"]
    assert states(plan) == ["achieved", "declined", "cancelled"]
    assert (work / "log").read_text() == "a\n"
    assert home.run("plan")["plans"] == []


@needs_sandbox
def test_a_command_cut_off_by_a_crash_is_not_achieved_and_needs_a_new_yes(home, work):
    goal = crash_during_a_command(home, work)
    assert home.run("plan")["plans"][0]["state"] == "started"
    assert home.run("plan", "resume", goal)["plans"][0]["state"] == "waiting"


@needs_sandbox
def test_a_running_command_is_not_taken_for_a_crashed_one(home, work):
    with running_command(home, work) as asked:
        for order in ("resume", "cancel"):
            assert home.error("plan", order, asked["plan"]["id"])["code"] == "busy"
    assert home.run("plan", "--all")["plans"][0]["state"] == "achieved"


@needs_sandbox
def test_output_is_restricted_with_a_request_that_was_restricted_while_it_ran(home, work):
    with running_command(home, work) as asked:
        home.run("classify", asked["trace"], "--privacy", "restricted")
    assert home.texts("--kind", "tool") == []
    assert "zqdone" in home.texts("--kind", "tool", "--restricted")[0]


def test_a_request_that_is_forgotten_while_it_is_planned_leaves_no_plan(home, model, work):
    def forget_it(request):
        home.run("forget", "--matching", "zqfern", "--yes")
        return {"steps": [{"tool": "command", "argument": "ls zqfern"}]}

    model.reply = forget_it
    assert home.error("chat", "Please run a command that lists zqfern")["code"] == "erased"
    assert [request.purpose for request in model.requests] == ["plan"]
    assert b"zqfern" not in home.stored_bytes()


def test_folders_that_are_granted_at_once_are_all_granted(home, work):
    folders = [home.write(f"zq{n}/a.txt", "a").parent for n in range(12)]
    racers = [home.start("assistant", "allow", folder) for folder in folders]
    assert [racer.wait() for racer in racers] == [0] * len(folders)
    assert set(home.run("assistant")["folders"]) == set(map(str, [work, *folders]))


@needs_sandbox
def test_a_yes_does_not_cover_a_folder_granted_since(home, work):
    goal = waiting_goal(home, "run `touch made`")
    home.run("assistant", "allow", home.write("more/a.txt", "a").parent)
    assert home.run("plan", "approve", goal)["plans"][0]["state"] == "waiting"
    assert not (work / "made").exists()


@needs_sandbox
def test_a_command_sees_no_secrets_no_mind_and_nothing_outside_its_folders(home, work):
    outside = home.write("diary.txt", "zqdiary")
    home.env["SOME_KEY"] = "zqkey"
    goal = run(home, f"env; cat /proc/1/environ {outside} notes.txt; touch /usr/made")
    assert goal["state"] == "failed"
    assert "Buy toner." in goal["evidence"]["output"]
    assert "zq" not in goal["evidence"]["output"]

    home.run("assistant", "allow", home.scratch)
    assert run(home, f"ls -A {home.path}")["evidence"]["output"] == "(no output)"
    assert home.run("chat", f"read {home.mind}")["plan"]["state"] == "refused"


@needs_sandbox
def test_the_network_is_there_only_when_asked_for_and_online(home):
    home.run("config", "set", "embedding_model", "none")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = f"bash -c 'echo > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}'"
        assert home.run("chat", f"run `{command}` with the network")["plan"]["state"] == "refused"
        home.env["KEEPSTONE_OFFLINE"] = "0"
        assert run(home, command)["state"] == "failed"
        assert run(home, command, " with the network")["state"] == "achieved"


@needs_sandbox
def test_a_command_is_stopped_at_its_limits(home):
    home.run("config", "set", "command_seconds", 1)
    assert "limit of 1 second" in run(home, "sleep 60")["reason"]
    assert "of output" in run(home, "yes")["reason"]


def test_with_no_sandbox_a_command_is_refused(home, work):
    folders = home.env["PATH"].split(os.pathsep)
    home.env["PATH"] = os.pathsep.join(f for f in folders if not Path(f, "bwrap").exists())
    reply = home.run("chat", "run `touch made`")
    assert (reply["plan"]["state"], "bubblewrap" in reply["text"]) == ("refused", True)
    assert not (work / "made").exists()


def test_no_link_leads_out_of_a_granted_folder_and_grants_go_with_their_mind(home, work):
    (work / "door").symlink_to(home.write("private/diary.txt", "zqdiary").parent)
    for path in ["door/diary.txt", "missing/../door/diary.txt", "../private/diary.txt"]:
        assert home.run("chat", f"read {path}")["plan"]["state"] == "refused"
    assert "Buy toner." in home.run("chat", "read notes.txt")["text"]

    home.run("mind", "create", "other")
    assert home.run("--mind", "other", "chat", "read notes.txt")["plan"]["state"] == "refused"
    home.run("--mind", "other", "assistant", "allow", work)
    home.run("mind", "remove", "other", "--yes")
    home.run("mind", "create", "other")
    assert home.run("--mind", "other", "assistant")["folders"] == []


def test_it_says_when_the_model_got_only_part_of_a_file(home, work):
    home.write("work/long.md", "The plan goes on. " * 2000)
    assert "Only a part" in home.run("chat", "Summarise long.md")["text"]
    assert "Only a part" not in home.run("chat", "Summarise notes.txt")["text"]


def test_a_report_quotes_memory_and_can_be_saved(home):
    fact = home.run("remember", "The kitchen tiles cost 400 euros.")["id"]
    goal = home.run("chat", "Write a report on the kitchen tiles")["plan"]["goals"][0]
    home.run("save", goal["evidence"]["id"], "report.md")
    assert f"cost 400 euros. [{fact[-10:]}]" in (home.scratch / "report.md").read_text()
    home.run("forget", fact, "--yes")
    assert b"400 euros" not in home.stored_bytes()
