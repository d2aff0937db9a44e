"""What a script can rely on: arguments, exit statuses, JSON and batches."""

import json
import re
import shlex
import stat

import pytest
from program import as_lines


def commands(home):
    listing = home.call("help").stdout.split("Commands\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+)", listing, re.M)


def test_reading_creates_nothing_and_says_that_there_is_no_mind(home):
    for args in (["status"], ["list"], ["recall", "x"], ["verify"]):
        assert any("no mind" in notice for notice in home.run(*args)["notices"])
    assert not home.path.exists()


def test_the_first_write_makes_a_home_that_only_the_owner_can_read(home):
    home.run("remember", "I keep bees.", umask=0)
    home.run("config", "set", "offline", "true", umask=0)
    for path in [home.path, *home.path.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_minds_are_apart_and_global_options_go_on_either_side(home):
    home.run("--mind", "work", "remember", "The deploy day is Thursday.")
    assert home.recall("deploy") == []
    assert home.recall("deploy", "--mind=work") == ["The deploy day is Thursday."]
    assert home.error("status", "--mind", "../x", status=2)["code"] == "usage"
    assert "A test may not" in home.error("status", "--home", "/nowhere")["message"]


@pytest.mark.parametrize(
    "text", ["[a, b]", "- milk", "-5 degrees", "'; DROP TABLE items; --", "{0} %s $HOME", "status"]
)
def test_text_stays_text(home, text):
    assert home.run("show", home.run("remember", text)["id"])["text"] == text


def test_words_given_to_forget_lead_to_matching(home):
    home.run("remember", "The gate code is 4417.")
    assert "--matching" in home.error("forget", "gate", "code")["message"]


def test_two_dashes_end_the_options(home):
    home.run("remember", "--", "--force", "is", "dangerous")
    assert home.texts() == ["--force is dangerous"]


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["recal", "x"], "keepstone recall"),
        (["recall"], "QUERY is missing"),
        (["recall", "x", "--sinse", "today"], "--since"),
        (["recall", "x", "-k"], "needs a value"),
        (["recall", "x", "--since", "2026", "--until", "2025"], "Swap"),
        (["status", "extra"], "too many"),
        (["list", "--batch", "-"], "no option --batch"),
    ],
)
def test_wrong_usage_exits_2_with_advice(home, args, advice):
    assert advice in home.error(*args, status=2)["message"]
    plain = home.call(*args)
    assert plain.returncode == 2


def test_every_example_in_the_help_is_a_valid_command(home):
    assert len(commands(home)) >= 12
    for command in commands(home):
        examples = re.findall(r"^  keepstone (.*)$", home.call(command, "--help").stdout, re.M)[1:]
        assert examples
        for example in examples:
            # The server then stops at its missing certificate, and no real service is touched.
            held = {"serve": ["--tls-cert=none", "--tls-key=none"], "service": ["--dry-run"]}
            words = [*shlex.split(example), *held.get(command, [])]
            assert home.call(*words).returncode in (0, 1), example


def test_a_batch_answers_each_line_in_order_and_goes_on_after_a_bad_one(home):
    lines = '{"text": "One."}\n\nmy secret\n{"text": "Two.", "project": "b"}\n{"text": "One"}'
    done = home.call("remember", "--batch", "-", "--project", "a", stdin=lines)
    replies = [json.loads(line) for line in done.stdout.splitlines()]

    assert done.returncode == 1
    assert [reply.get("outcome") for reply in replies] == ["stored", None, "stored", "duplicate"]
    assert "line 3" in replies[1]["error"]["message"]
    assert "secret" not in done.stdout + done.stderr
    assert [item["project"] for item in home.items()] == ["a", "b"]


def test_a_batch_file_saved_on_windows_reads_like_any_other(home):
    file = home.write("facts.jsonl", '{"text": "Café"}\r\n'.encode("utf-16"))
    assert home.run("remember", "--batch", file)["outcome"] == "stored"
    assert home.texts() == ["Café"]


def test_filters_paging_and_neighbours(home):
    days = [{"timestamp": f"2026-03-0{n}", "text": f"kiln {n}"} for n in range(5, 0, -1)]
    first = home.run("import", home.write("a.jsonl", as_lines(days)), "--project", "pots")
    home.load([f"other {n}" for n in range(60)])
    since = ["--now", "2026-03-05T12:00:00Z", "--since", "yesterday"]

    assert sorted(home.recall("kiln", *since)) == ["kiln 4", "kiln 5"]
    assert home.texts("--until", "2026-03-02") == ["kiln 1", "kiln 2"]
    assert home.texts("--import", first["import"][-10:]) == home.texts("--project", "pots")
    assert home.texts("--source", "chatgpt") == []
    page = home.run("list")
    assert (len(page["items"]), page["total"], page["next_offset"]) == (50, 65, 50)
    assert page["items"] + home.run("list", "--offset", 50)["items"] == home.items()

    middle = home.items("--project", "pots")[2]
    shown = home.run("show", middle["id"][-10:].lower(), "--around", 1)
    assert [item["text"] for item in shown["before"] + shown["after"]] == ["kiln 4", "kiln 2"]
    assert len(home.run("forget", "--conversation", middle["conversation"], "--yes")["erased"]) == 5
    assert home.run("status")["counts"]["conversations"] == 1


def test_forget_previews_then_gives_a_receipt(home):
    home.load(["I bank at Quillbank.", "I keep bees."])
    secret = home.items()[0]["id"]
    fact = home.run("remember", "Banks in Graz.", "--from", secret)["id"]
    assert home.run("show", fact)["evidence"][0]["id"] == secret

    assert home.run("forget", secret, "--dry-run", "--yes")["erased"] == [secret, fact]
    assert len(home.items()) == 3
    receipt = home.run("forget", "--matching", "quillbank", "--yes")

    assert (receipt["erased"], receipt["pending"]) == ([secret, fact], [])
    assert receipt["source_files"] == [str(home.scratch / "history.jsonl")]
    assert home.error("show", secret)["code"] == "erased"
    assert "already" in home.run("forget", secret, "--yes")["notices"][0]
    assert home.error("forget", "--matching", "quillbank", "--yes")["code"] == "not_found"


def test_faulty_settings_stop_every_command_until_config_mends_them(home):
    home.write("home/config.toml", "# mine\nrecall_results = -1\n")
    assert "config.toml, line 2" in home.error("status")["message"]
    assert home.error("recall", "--batch", "-")["code"] == "invalid_settings"
    assert home.error("config", "set", "embedding_model", "nope")["code"] == "invalid_settings"

    home.run("config", "set", "recall_results", 2)
    home.load(["kiln"] * 5)
    assert len(home.recall("kiln")) == 2
    assert home.call("config", "get", "recall_results").stdout == "2\n"
