"""Real processes against kills, full disks, damage and each other."""

import json
import random
import resource
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from program import as_lines


def file_size_limit(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def many_messages(home, count):
    records = [
        {"id": n, "text": f"Crate {n} holds {n * 7} jars of plum jam."} for n in range(count)
    ]
    return home.write("crates.jsonl", as_lines(records))


def ask(process, request):
    print(json.dumps(request), file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def test_what_was_acknowledged_survives_kill_9(home):
    chance = random.Random(1)
    acknowledged = set()
    for turn in range(12):
        facts = as_lines({"text": f"Shelf {turn} has {n} jars."} for n in range(2000))
        with home.start("remember", "--batch", home.write("facts.jsonl", facts)) as writer:
            lines = [writer.stdout.readline() for _ in range(chance.randrange(10))]
            time.sleep(chance.random() / 50)
            writer.kill()
            lines += writer.stdout.readlines()
        acknowledged |= {json.loads(line)["id"] for line in lines}
    home.run("remember", "Still here.")
    assert home.run("verify")["ok"]
    assert acknowledged <= {item["id"] for item in home.items()}


def test_a_killed_import_is_finished_by_running_it_again(home):
    file = many_messages(home, 40_000)
    with home.start("import", file) as importer:
        while importer.poll() is None and home.run("status")["counts"]["items"] == 0:
            pass
        importer.kill()
    again = home.run("import", file)
    assert again["added"] + again["unchanged"] == home.run("status")["counts"]["items"] == 40_000
    assert home.run("verify")["ok"]


def test_a_full_disk_refuses_clearly_and_loses_nothing(home):
    home.run("remember", "I keep bees.")
    file = many_messages(home, 30_000)

    error = home.error("import", file, **file_size_limit(6_000_000))

    assert error["code"] == "disk_full"
    assert home.recall("bees") == ["I keep bees."]
    assert home.run("verify")["ok"]
    home.run("import", file)
    assert home.run("status")["counts"]["items"] == 30_001


def test_eight_writers_during_an_import_lose_nothing_and_see_each_other(home):
    file = many_messages(home, 20_000)

    def write(worker):
        facts = as_lines({"text": f"Worker {worker} filed parcel {n}."} for n in range(40))
        done = home.call("remember", "--batch", "-", stdin=facts + '{"text": "Shared."}')
        assert done.returncode == 0, done.stdout
        return [json.loads(line) for line in done.stdout.splitlines()]

    with home.start("recall", "--batch", "-") as reader, ThreadPoolExecutor(10) as pool:
        assert ask(reader, {"query": "parcel"})["results"] == []
        imports = [pool.submit(home.run, "import", file) for _ in range(2)]
        replies = list(pool.map(write, range(8)))
        assert sum(each.result()["added"] for each in imports) == 20_000
        seen = ask(reader, {"query": "parcel", "k": 1000})["results"]
        reader.stdin.close()

    assert {hit["id"] for hit in seen} == {r["id"] for each in replies for r in each[:-1]}
    assert len(seen) == 320
    assert sorted(each[-1]["outcome"] for each in replies) == ["duplicate"] * 7 + ["stored"]
    verdict = home.run("verify")
    assert (verdict["events"], verdict["notices"]) == (1 + 20_000 + 321, [])


def test_an_open_reader_sees_an_erasure_and_does_not_hold_it_up(home):
    home.use_real_models()
    home.load(["I bank at Quillbank.", "I keep bees."])
    with home.start("recall", "--batch", "-") as reader:
        secret = ask(reader, {"query": "savings"})["results"][0]
        assert home.run("forget", secret["id"], "--yes")["pending"] == []
        assert b"uillbank" not in home.stored_bytes()
        home.run("remember", "I like figs.")
        after = ask(reader, {"query": "savings", "loose": True})
        reader.stdin.close()
    assert sorted(hit["text"] for hit in after["results"]) == ["I keep bees.", "I like figs."]
    assert (after["mode"], after["notices"]) == ("hybrid", [])


DAMAGE = {
    "header": lambda data: b"\xff" * 8192 + data[8192:],
    "all but the first page": lambda data: data[:4096] + b"\0" * (len(data) - 4096),
    "cut short": lambda data: data[: len(data) // 3],
    "emptied": lambda data: b"",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_mind_falls_back_refuses_writes_and_is_left_untouched(home, damage):
    home.run("remember", "I am allergic to walnuts.")
    home.run("remember", "The walnuts test was positive.", "--privacy", "restricted")
    home.run("forget", home.run("remember", "I hid walnuts.")["id"], "--yes")
    damaged = DAMAGE[damage](home.mind.read_bytes())
    home.mind.write_bytes(damaged)

    reply = home.run("recall", "Walnut")
    assert (reply["mode"], home.run("status")["mode"]) == ("fallback", "fallback")
    assert [hit["text"] for hit in reply["results"]] == ["I am allergic to walnuts."]
    assert "spare copy" in reply["notices"][0]
    for write in (
        ["remember", "I like figs."],
        ["import", many_messages(home, 1)],
        ["forget", "--matching", "walnuts", "--yes"],
        ["rebuild"],
        ["embed"],
        ["verify"],
    ):
        assert home.error(*write)["code"] == "corrupt", write
    assert home.mind.read_bytes() == damaged


def test_a_lost_mind_is_not_quietly_replaced_by_an_empty_one(home):
    home.run("remember", "I am allergic to walnuts.")
    home.mind.unlink()
    assert home.run("recall", "walnuts")["mode"] == "fallback"
    assert "start afresh" in home.error("remember", "I like figs.")["message"]
    assert not home.mind.exists()


def test_verify_names_a_byte_changed_on_the_disk(home):
    home.load(["The dose is 15 mg.", "I keep bees."])
    changed = home.items()[0]["id"]
    home.mind.write_bytes(home.mind.read_bytes().replace(b"15 mg", b"95 mg"))

    done = home.call("verify", "--json")

    assert (done.returncode, json.loads(done.stdout)["ok"]) == (1, False)
    assert changed in json.loads(done.stdout)["problems"][0]
    reply = home.run("recall", "dose bees")
    assert [hit["text"] for hit in reply["results"]] == ["I keep bees."]
    assert any(changed in notice for notice in reply["notices"])
