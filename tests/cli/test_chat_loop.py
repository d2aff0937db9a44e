"""`keepstone chat` as a conversation, on a real pseudo-terminal and through a pipe."""

import fcntl
import json
import os
import pty
import re
import select
import struct
import termios
from contextlib import contextmanager

import pytest
from scripted_chat import Failure
from small_models import free_port

PROMPT = r"\n(\x1b\[\?2004h)?> "
UP, LEFT = "\x1b[A", "\x1b[D"


class Keys:
    """The program's controlling terminal, so that Ctrl-C is a signal as it is for a person."""

    def __init__(self, fd, process):
        self.fd, self.process, self.unread = fd, process, b""

    def press(self, keys):
        os.write(self.fd, keys.encode())

    def until(self, pattern):
        """What has shown since the last call, up to the end of `pattern`."""
        while not (found := re.search(pattern.encode(), self.unread)):
            assert select.select([self.fd], [], [], 60)[0], self.unread
            try:
                self.unread += os.read(self.fd, 65536)
            except OSError:
                pytest.fail(f"it ended after {self.unread}")
        shown, self.unread = self.unread[: found.end()], self.unread[found.end() :]
        return shown.decode()

    def say(self, keys):
        self.press(keys + "\r")
        return self.until(PROMPT)


@contextmanager
def terminal(home, *args):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 72, 0, 0))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    own = {"start_new_session": True, "preexec_fn": lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)}
    with home.start("chat", *args, **streams, **own) as process:
        os.close(theirs)
        try:
            yield Keys(ours, process)
        finally:
            process.kill()
            os.close(ours)


@pytest.fixture
def model(home, model):
    model.reply = "Hello there."
    home.env["NO_COLOR"] = "1"
    return model


def said(home, role="user"):
    return [
        turn["text"] for turn in home.run("assistant", "turns")["turns"] if turn["role"] == role
    ]


def command_states(home):
    plans = home.run("plan", "list", "--all")["plans"]
    return {goal["argument"]: goal["state"] for plan in plans for goal in plan["goals"]}


@pytest.mark.parametrize("term", ["xterm", "no-such-terminal", None])
def test_lines_are_edited_and_the_history_comes_from_the_mind(home, model, term):
    home.run("assistant", "set", "--name", "Wren")
    home.run("chat", "Hi from Zoë")
    home.env.update(LC_ALL="C", TERM=term)
    if not term:
        del home.env["TERM"]

    with terminal(home) as keys:
        assert keys.until(PROMPT).startswith("Wren is an AI, speaking through openai:scripted.")
        shown = keys.say(f"{UP}{LEFT}\x7fö北")
        assert "Hello there." in shown and "北" in shown
        keys.say("\x1b[200~one\r\ntwo\rthree\x1b[201~!")
        keys.press("\x04")
        assert keys.process.wait(60) == 0

    assert said(home) == ["Hi from Zoë", "Hi from Zö北ë", "one\ntwo\nthree!"]
    assert not list((home.scratch / "user").rglob("*"))


def test_ctrl_c_stops_an_answer_or_drops_a_line_and_the_conversation_goes_on(home, model):
    model.reply, model.delay = "It is a fine day. " * 500, 0.01
    with terminal(home) as keys:
        keys.until(PROMPT)
        for _ in range(2):
            keys.press("Hello\r")
            keys.until("fine day")
            keys.press("\x03")
            assert keys.until(PROMPT).count("fine") < 100
        keys.press("half a thought")
        keys.until("thought")
        keys.press("\x03")
        keys.until(PROMPT)

        model.reply, model.delay = Failure(404), 0
        assert "Error: " in keys.say("Hello again")
        model.reply = "Back now."
        assert "Back now." in keys.say(UP)
        assert "perceive" in keys.say("/trace").lower()
        assert "/plans" in keys.say("/help")
        assert "no such command" in keys.say("/qiut")
        keys.process.terminate()
        assert keys.process.wait(60) == 0
    assert not any("thought" in turn or "/" in turn for turn in said(home))


def test_an_answer_is_wrapped_and_cannot_drive_the_terminal(home, model):
    model.reply = "Well \x1b]0;owned\x07 \x9b2J\rover. " + "Lighthouses shine. " * 12
    with terminal(home, "Hello") as keys:
        shown = keys.until(r"(shine\.[\s\S]*){12}")
        assert keys.process.wait(60) == 0
    answer = shown[shown.index("Well") :]
    assert "owned" in answer and not re.search("[\x1b\x07\x9b]|\r(?!\n)", answer)
    assert max(map(len, answer.splitlines())) < 72 and answer.count("Lighthouses") == 12


def test_a_command_runs_only_after_a_yes_that_was_typed_at_its_question(home, model):
    home.run("assistant", "allow", home.write("work/notes.txt", "").parent)
    with terminal(home) as keys:
        keys.until(PROMPT)
        keys.press("run `echo early`\ry\r")
        assert "\n    echo early\r\n" in keys.until(r"\[y/N\] ")
        keys.say("")
        keys.press("run `echo later`\r")
        keys.until(r"\[y/N\] ")
        keys.press("\x03")
        assert "still waits" in keys.until(PROMPT)
    assert command_states(home) == {"echo early": "declined", "echo later": "waiting"}

    with terminal(home) as keys:
        assert "echo later" in keys.until(PROMPT)
        keys.press("/plans\r")
        keys.until(r"\[y/N\] ")
        keys.say("y")
    # Where there is no sandbox, the yes is heard and the command is refused.
    assert command_states(home)["echo later"] in ("achieved", "refused")

    with terminal(home, "run `echo once`") as keys:
        keys.until(r"\[y/N\] ")
        keys.press("n\r")
        assert keys.process.wait(60) == 0
    assert command_states(home)["echo once"] == "declined"


def test_a_command_that_waits_shows_its_invisible_characters(home, model):
    home.run("assistant", "allow", home.write("work/notes.txt", "").parent)
    with terminal(home, "run `echo a\u200bb`") as keys:
        assert "echo a<U+200B>b" in keys.until(r"\[y/N\] ")
        assert "$ echo a<U+200B>b" in home.call("plan", "list").stdout
        keys.press("n\r")
        assert keys.process.wait(60) == 0
    assert "echo c<U+200B>d" in home.run("chat", "run `echo c\u200bd`")["text"]


def test_from_a_pipe_each_line_is_a_turn_and_nothing_is_approved(home, model):
    home.run("assistant", "allow", home.write("work/notes.txt", "").parent)
    done = home.call("chat", stdin="Hello\n\nrun `echo hi`\ny\n/plans\nyes\n/quit\nunheard\n")

    assert done.returncode == 0 and done.stdout.startswith("Hello there.\n")
    assert said(home) == ["Hello", "run `echo hi`", "y", "yes"]
    assert command_states(home) == {"echo hi": "waiting"}
    notes = [line for line in done.stderr.splitlines() if line.startswith("Note: ")]
    assert notes and len(notes) == len(set(notes))

    model.reply = lambda request: Failure(400) if "Oops" in request.last[-10:] else "Hi."
    done = home.call("chat", "--json", stdin="Oops\nHello\n")
    failed, answered = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, answered["text"]) == (1, "Hi.") and "error" in failed


def test_with_no_model_a_download_is_offered_and_needs_a_yes(home, model):
    del home.env["KEEPSTONE_CHAT_MODEL"]
    home.run("config", "set", "language_model_megabytes", 4000)
    home.run("config", "set", "llama_module", home.write("module.so", ""))
    home.run("config", "set", "model_hub", f"http://127.0.0.1:{free_port()}")

    for answer, outcome in ("", "No model is chosen"), ("y", "not fully downloaded"):
        assert not (home.scratch / "models").exists()
        with terminal(home) as keys:
            assert "8B" not in keys.until("for none: ")
            keys.press("2\r")
            assert "Qwen3-4B-GGUF (2.5 GB)" in keys.until(r"\[y/N\] ")
            keys.press(answer + "\r")
            keys.until(outcome)
            assert keys.process.wait(60) == 1
    assert "keepstone chatmodel" in home.call("chat", stdin="1\ny\n").stderr
