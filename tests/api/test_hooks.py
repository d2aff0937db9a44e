import fcntl
import json
import os
from contextlib import ExitStack

import pytest
from hooks import AgentSession
from serving import serving
from waiting import eventually

AGENT = ("--agent", "claude-code")
DEPLOYS = "Deploys to staging happen on Thursday."


@pytest.fixture(params=["alone", "with a server"])
def agent(request, home):
    home.run("connect", "claude-code", "--yes")
    with ExitStack() as stack:
        if request.param == "with a server":
            stack.enter_context(serving(home))
            assert eventually((home.path / "serve.sock").exists)
        yield AgentSession(home, *AGENT)


def test_a_session_is_recorded_once_and_known_to_the_next(home, agent):
    agent.turn(DEPLOYS, "Noted.")
    agent.fire("PreCompact")
    agent.turn("Thanks.", "Welcome.")
    assert eventually(lambda: home.texts() == [DEPLOYS, "Noted.", "Thanks.", "Welcome."])
    assert home.items()[0]["agent"] == "claude-code"
    assert home.run("import", "--auto", "--yes")["added"] == 0

    def logged():
        entries = home.run("audit", "--who", "claude-code")["entries"]
        return {id for entry in entries for id in entry["ids"]}

    assert eventually(lambda: logged() == {item["id"] for item in home.items()})

    prompt = "When do deploys to staging happen?"
    assert DEPLOYS not in agent.injected(prompt=prompt)
    assert DEPLOYS in AgentSession(home, *AGENT).injected(prompt=prompt)
    assert "Welcome." in AgentSession(home, *AGENT).injected("SessionStart", source="startup")


def test_nothing_is_injected_twice_until_the_agent_has_compacted(home, agent):
    home.run("remember", "I am allergic to walnuts.", "--importance", "critical")
    assert "walnuts" in agent.injected("SessionStart", source="startup")
    home.run("remember", DEPLOYS)

    def has_seen(text):
        return text in agent.injected(prompt="When do deploys to staging happen?")

    first = agent.injected(prompt="When do deploys to staging happen?")
    assert DEPLOYS in first and "walnuts" not in first
    assert eventually(lambda: not has_seen(DEPLOYS))
    assert "walnuts" in agent.injected("SessionStart", source="compact")


def test_a_reply_that_reaches_the_log_late_is_still_recorded(home, agent):
    agent.say("user", "Hello")
    agent.fire("Stop", last_assistant_message="Late reply")
    agent.say("assistant", "Late reply")
    assert eventually(lambda: home.texts() == ["Hello", "Late reply"])


def test_what_is_said_during_a_pause_is_never_recorded(home, agent):
    agent.turn("Before", "One")
    assert eventually(lambda: len(home.texts()) == 2)
    home.run("pause")
    assert "paused" in agent.fire("UserPromptSubmit", prompt="Secret")["systemMessage"]
    agent.turn("Secret", "Hushed")
    assert "paused" in " ".join(home.run("status")["notices"])
    home.run("resume")
    agent.turn("After", "Two")

    assert eventually(lambda: home.texts() == ["Before", "One", "After", "Two"])
    later = home.run("import", "--auto", "--yes")
    assert later["added"] == 0 and "paused" in " ".join(later["notices"])
    assert b"Secret" not in home.stored_bytes()


def test_a_held_lock_delays_the_recording_and_not_the_agent(home, agent):
    home.run("remember", DEPLOYS)
    with open(home.path / "personal.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        agent.turn("Hello", "Hi")
        assert DEPLOYS in agent.injected(prompt="When do deploys to staging happen?")
        assert home.texts() == [DEPLOYS]
    assert eventually(lambda: len(home.texts()) == 3)


def test_a_damaged_mind_is_answered_from_the_spare_and_both_are_told(home):
    home.run("remember", DEPLOYS)
    home.mind.write_bytes(b"not a database" * 500)
    agent = AgentSession(home)
    text = agent.injected(prompt="When do deploys to staging happen?")
    assert DEPLOYS in text and "spare copy" in text
    agent.turn("Hello", "Hi")
    assert eventually(lambda: "recording of hook failed" in str(home.run("status")["notices"]))
    assert "failed" in agent.fire("UserPromptSubmit", prompt="Hello")["systemMessage"]


def test_injected_text_stays_within_what_agents_take(home):
    home.run("config", "set", "injected_tokens", "2000")
    words = "garden " * 190
    facts = "".join(json.dumps({"text": f"{words}{n}"}) + "\n" for n in range(30))
    assert home.call("remember", "--batch", "-", stdin=facts).returncode == 0
    assert len(home.run("context", "--about-me", "--budget", 2000)["text"]) > 10_000
    text = AgentSession(home).injected("SessionStart")
    assert 3000 < len(text.encode()) < 10_000 and text.endswith("</keepstone-memory>\n")


@pytest.mark.parametrize(
    "options, stdin",
    [
        ((), ""),
        ((), "my secret"),
        ((), "[" * 100_000),
        ((), '{"hook_event_name": 5}'),
        (("--no-such-option",), "{}"),
        (("--mind", "../x"), "{}"),
        (("--agent", "codex"), '{"hook_event_name": "UserPromptSubmit", "prompt": "my secret"}'),
    ],
    ids=range(7),
)
def test_a_fault_is_told_to_the_person_and_never_fails_the_prompt(home, options, stdin):
    done = home.call("hook", *options, stdin=stdin)
    assert done.returncode == 0
    assert list(json.loads(done.stdout)) == ["systemMessage"] and "secret" not in done.stdout


def test_a_log_that_is_a_pipe_or_missing_holds_nothing_up(home):
    agent = AgentSession(home)
    agent.log.unlink()
    assert agent.fire("Stop") == {}
    os.mkfifo(agent.log)
    assert agent.fire("Stop") == {}


def test_sessions_follow_bindings_and_choices(home):
    home.run("connect", "claude-code", "--yes")
    work, private = (home.write(f"{name}/file", "").parent for name in ("work", "private"))
    home.run("mind", "create", "acme", "--folder", work)
    skipped = AgentSession(home, *AGENT, folder=private)
    skipped.say("user", "Not this")
    home.run("import", "--auto", "--skip", private)

    skipped.turn("Nor this", "No")
    AgentSession(home, *AGENT, folder=work).turn("At work", "Yes")
    assert eventually(lambda: home.texts("--mind", "acme") == ["At work", "Yes"])
    assert home.run("import", "--auto", "--yes")["added"] == 0
    assert home.texts() == []


def test_a_change_of_mind_in_mid_session_stores_nothing_again(home):
    home.run("connect", "claude-code", "--yes")
    work = home.write("work/file", "").parent
    agent = AgentSession(home, *AGENT, folder=work)
    agent.turn("Forget me", "Restrict me")
    assert eventually(lambda: len(home.items()) == 2)
    first, second = (item["id"] for item in home.items())
    home.run("forget", first, "--yes")
    home.run("classify", second, "--privacy", "restricted")

    assert "move --project" in home.run("mind", "create", "acme", "--folder", work)["notices"][0]
    agent.turn("For acme", "Yes")
    assert eventually(lambda: home.texts("--mind", "acme") == ["For acme", "Yes"])
    assert home.run("import", "--auto")["added"] == home.run("import", agent.log)["added"] == 0
    assert eventually(lambda: not list(home.path.glob("acme.mind-wal")))

    home.run("mind", "remove", "acme", "--yes")
    agent.turn("Mine again", "Good")
    assert eventually(lambda: home.texts() == ["Mine again", "Good"])
    assert home.run("import", "--auto", "--yes")["added"] == 0


def test_what_is_said_without_consent_to_store_it_stays_out_when_that_returns(home):
    agent = AgentSession(home)
    home.run("consent", "withdraw", "storage", "--for", "claude-code")
    agent.say("user", "Secret")
    home.run("consent", "grant", "storage", "--for", "claude-code", "--purpose", "Memory")
    agent.say("user", "Open")
    home.run("import", "--auto", "--yes")
    assert home.texts() == ["Open"]
