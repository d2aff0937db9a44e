"""What a person sees, on a real pseudo-terminal."""

import os
import re
import signal

from program import as_lines
from screen import Screen


def test_a_hit_shows_its_date_and_source_with_the_words_marked(home):
    home.load(["Waffle. " * 100 + "We fired the Kilns at dawn." + " Waffle." * 30])
    screen = Screen(home, "recall", "kiln").read_until()

    assert "2026-03-04 10:00  user · history.jsonl" in screen
    assert "\x1b[1;33mKilns\x1b[0m" in screen
    assert "\x1b" not in home.call("recall", "kiln").stdout
    home.env["NO_COLOR"] = "1"
    assert "\x1b" not in Screen(home, "recall", "kiln").read_until()


def test_remembered_text_cannot_drive_the_terminal(home):
    record = {"speaker": "\x1b[2J", "title": "\x9b1m", "text": "kiln \x1b]0;owned\x07\rover"}
    home.run("import", home.write("a.jsonl", as_lines([record])))
    item = home.items()[0]
    for args in (["recall", "kiln"], ["list"], ["show", item["id"]]):
        assert not re.search("[\x1b\x07\x9b]", home.call(*args).stdout)
    assert item["text"] == record["text"]


def test_forget_shows_what_will_go_and_asks(home):
    home.load(["I bank at Quillbank."])
    for answer, left in (b"\n", 1), (b"y\n", 0):
        screen = Screen(home, "forget", "--matching", "bank")
        assert "Quillbank" in screen.read_until(r"\[y/N\]")
        os.write(screen.fd, answer)
        screen.read_until()
        assert len(home.items()) == left
    assert "declined" in [entry["outcome"] for entry in home.run("audit")["entries"]]


def test_embedding_shows_the_time_left_and_resumes_after_ctrl_c(home):
    home.use_real_models()
    records = [{"text": f"Note {n}: " + "the kiln is hot and " * (n % 20)} for n in range(500)]
    screen = Screen(home, "import", home.write("a.jsonl", as_lines(records)))
    screen.read_until(r"Embedding .* [1-9]\d* of 500, \d+ (s|min) left")
    assert len(home.recall("note 499", "-k", 1)) == 1
    screen.process.send_signal(signal.SIGINT)

    assert "keepstone embed" in " ".join(screen.read_until().split())
    assert screen.process.returncode == 1
    done = home.run("status")["counts"]["embedded"]
    assert 0 < done < 500
    assert home.run("embed")["embedded"] == 500 - done
    assert home.run("status")["notices"] == []


def test_every_command_has_something_to_say_to_a_person(home):
    fact = home.run("remember", "I keep bees.")["id"]
    for args, expected in [
        (["import", home.write("a.csv", "role,text\nuser,hi\nuser,")], "line 3"),
        (["remember", "I keep wasps.", "--supersedes", fact], f"replacing {fact[-10:]}"),
        (["show", fact], "superseded"),
        (["list", "--limit", 1], "--offset 1"),
        (["status"], "1 message, 1 conversation, 2 facts"),
        (["verify"], "Intact"),
        (["rebuild"], "Rebuilt 3 items"),
        (["models"], "intfloat/e5-small-v2"),
        (["config"], "recall_results = 10"),
        (["forget", fact, "--yes"], "Forgot 1 item"),
    ]:
        assert expected in home.call(*args).stdout, args


def test_a_mind_s_passphrase_is_asked_for_and_not_shown(home):
    home.load(["I bank at Quillbank."])

    def answer(screen, question, typed):
        screen.read_until(question)
        os.write(screen.fd, f"{typed}\n".encode())

    screen = Screen(home, "mind", "encrypt", "personal")
    answer(screen, "New passphrase", "correct horse battery")
    answer(screen, "again", "correct horse battery")
    assert "Recovery key" in screen.read_until()
    assert "locked" in Screen(home, "mind", "list").read_until()

    screen = Screen(home, "recall", "bank")
    answer(screen, "Passphrase for", "a slip")
    answer(screen, "does not unlock", "correct horse battery")
    seen = screen.read_until()
    assert "Quillbank" in seen and "horse" not in seen
