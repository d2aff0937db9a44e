"""What travels between real processes, and what does not."""

import random
import signal
import time

import pytest
from devices import device, holds, host_of, new_home, pair, views
from serving import serving
from waiting import eventually

HISTORY = ["I adopted a greyhound.", "My savings are at Quillbank.", "I work as a nurse in Leeds."]


def id_of(home, word):
    return next(item["id"] for item in home.items("--restricted") if word in item["text"])


def test_one_export_on_two_devices_shows_once(two):
    two.desk.load(HISTORY)
    two.laptop.load(HISTORY)
    source = id_of(two.laptop, "greyhound")
    two.laptop.run("remember", "I have a dog.", "--from", source)

    done = two.laptop.run("sync")

    assert (done["sent"], done["received"]) == (4, 3)
    assert views(two.desk) == views(two.laptop) and len(two.desk.items("--kind", "message")) == 3
    assert two.desk.run("show", source)["text"] == HISTORY[0]
    assert two.laptop.load(HISTORY)["added"] == 0
    assert two.laptop.run("verify")["ok"] and two.desk.run("verify")["ok"]
    assert two.laptop.run("sync")["peers"] == [{"name": "desk", "sent": 0, "received": 0}]


def test_a_stale_device_cannot_bring_text_back(two, tmp_path):
    two.laptop.env["KEEPSTONE_BACKUP_PASSPHRASE"] = "four quiet herons wading"
    two.desk.load(HISTORY)
    receipt = two.desk.run("forget", id_of(two.desk, "Quillbank"), "--yes")
    assert "'laptop' may hold it" in receipt["pending"][0]
    two.laptop.load(HISTORY)
    two.laptop.run("remember", "I bank at Quillbank.", "--from", id_of(two.laptop, "Quillbank"))
    two.laptop.run("backup", tmp_path / "backup")

    two.laptop.run("sync")

    for home in two.desk, two.laptop:
        assert not holds(home, "Quillbank") and len(home.texts()) == 2 and home.run("verify")["ok"]
    assert two.desk.run("forget", *receipt["erased"], "--yes")["pending"] == []
    restored = new_home(tmp_path, "restored")
    restored.env.update(KEEPSTONE_BACKUP_PASSPHRASE="four quiet herons wading")
    restored.run("restore", tmp_path / "backup")
    assert not holds(restored, "Quillbank") and holds(restored, "greyhound")


def test_a_partial_replica_holds_its_classes_and_follows_changes(two, tmp_path):
    desk, work = two.desk, new_home(tmp_path, "work")
    shared = desk.run("remember", "We ship on Fridays.", "--privacy", "shareable")["id"]
    private = desk.run("remember", "My savings are at Quillbank.")["id"]
    pair(desk, two.server, work, "--privacy", "shareable")
    assert work.texts() == ["We ship on Fridays."] and not holds(work, "Quillbank")
    assert "other devices" in work.error("show", private)["message"]
    assert work.run("verify")["ok"]
    assert "only a part" in work.error("device", "invite")["message"]

    work.run("export", tmp_path / "export")
    work.run("restore", tmp_path / "export", "--yes")
    pair(desk, two.server, work, "--privacy", "shareable")
    assert len(desk.texts()) == 2, "what was withheld must not come back as erased"

    desk.run("classify", private, "--privacy", "shareable", "--yes")
    desk.run("classify", shared, "--privacy", "private", "--yes")
    work.run("remember", "Written at work.")
    work.run("sync")
    assert holds(work, "Quillbank") and not holds(work, "Fridays")
    assert "Written at work." in desk.texts() and work.run("verify")["ok"]

    desk.run("device", "set", "work-2", "--whole")
    work.run("sync")
    assert views(work) == views(desk) and work.run("device")["elsewhere"] == 0


def test_a_partial_replica_holds_its_projects(two, tmp_path):
    work = new_home(tmp_path, "work")
    two.desk.run("remember", "We ship on Fridays.", "--project", "acme")
    two.desk.run("remember", "The bees swarm in May.", "--project", "garden")
    pair(two.desk, two.server, work, "--project", "acme")
    assert work.texts() == ["We ship on Fridays."] and not holds(work, "bees")
    work.env["KEEPSTONE_BACKUP_PASSPHRASE"] = "four quiet herons wading"
    assert "would not be whole" in work.error("backup", tmp_path / "backup")["message"]


def test_serve_keeps_devices_level_and_outlasts_the_other(tmp_path):
    desk, laptop = new_home(tmp_path, "desk"), new_home(tmp_path, "laptop")
    laptop.run("config", "set", "sync_seconds", "1")
    with serving(desk) as server:
        pair(desk, server, laptop)
    assert "Nothing is lost" in laptop.error("sync")["message"]
    with serving(laptop):
        laptop.run("remember", "Written while the desk was off.")
        with serving(desk, listen=host_of(server)):
            desk.run("remember", "Written at the desk.")
            assert eventually(lambda: len(desk.texts()) == len(laptop.texts()) == 2)
    calls = laptop.run("audit")["entries"]
    assert any(call["transport"] == "sync" for call in calls)


def test_what_arrives_can_be_found_by_meaning(two):
    two.laptop.run("config", "set", "embedding_model", "intfloat/e5-small-v2")
    two.laptop.use_real_models()
    two.desk.load(HISTORY)
    two.laptop.run("sync")
    assert two.laptop.recall("dog")[0] == HISTORY[0]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill", "Ctrl-C"])
def test_what_arrived_is_embedded_after_a_stop_in_the_middle_of_that(two, stop):
    two.laptop.run("config", "set", "embedding_model", "intfloat/e5-small-v2")
    two.laptop.use_real_models()
    two.desk.load([f"Crate {number} holds {HISTORY[number % 3]}" for number in range(300)])
    two.laptop.run("models", "pull")
    with two.laptop.start("sync") as syncing:
        while not list(two.laptop.path.glob("sync/*.settling")):
            assert syncing.poll() is None
            time.sleep(0.002)
        syncing.send_signal(stop)
        syncing.communicate()
    assert two.laptop.run("status")["counts"]["embedded"] < 300
    two.laptop.run("sync")
    assert two.laptop.run("status")["counts"]["embedded"] == 300


def test_edits_of_a_page_made_apart_are_merged(two):
    two.desk.run("wiki", "edit", "Plan", "--text", "Pack the tent. Buy gas.")
    two.laptop.run("sync")
    two.desk.run("wiki", "edit", "Plan", "--text", "Pack the big tent. Buy gas.")
    two.laptop.run("wiki", "edit", "Plan", "--text", "Pack the tent. Buy gas and 🍫.")
    two.laptop.run("sync")
    for home in two.desk, two.laptop:
        assert home.run("wiki", "show", "Plan")["markdown"] == "Pack the big tent. Buy gas and 🍫."


def test_three_processes_agree_after_kills_in_mid_sync(tmp_path):
    chance = random.Random(11)
    desk, *others = homes = [new_home(tmp_path, name) for name in ("desk", "laptop", "nas")]
    with serving(desk) as server:
        for home in others:
            pair(desk, server, home)
    address = host_of(server)
    for turn in range(6):
        for number, home in enumerate(homes):
            own = [f"note {turn}-{number}-{n} " + "filler " * 40 for n in range(150)]
            home.load([f"quill{turn}x shared", *own])
        chance.choice(homes).run("forget", "--matching", f"quill{turn}x", "--yes")
        with serving(desk, listen=address) as server:
            running = [home.start("sync") for home in others]
            time.sleep(chance.uniform(0.03, 0.25))
            chance.choice([server.process, *running]).kill()
            for process in running:
                process.communicate()

    with serving(desk, listen=address):
        for home in others * 2:
            home.run("sync")
    assert views(desk) == views(others[0]) == views(others[1])
    for home in homes:
        assert len(home.texts()) == 6 * 3 * 150 and home.run("verify")["ok"]
        assert not holds(home, "x shared")
    assert device(desk, "nas")["unsent"] == 0
