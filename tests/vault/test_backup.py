"""Backups, opened by the stock age and tar, and the erasures that must reach them."""

import json
import os
import pty
import shutil
import sqlite3
import subprocess
import tarfile
from contextlib import closing

import pytest
from copies import PASSPHRASE, account_of, fill, machine
from program import FIXTURES
from screen import Screen

SECRET = "My locker code is zq4471."


@pytest.fixture
def usb(home):
    """A registered backup. The passphrase is then out of reach, as it is for a scheduled job."""
    home.load([SECRET, "The kiln is electric.", "I keep bees."])
    register(home, "usb")
    return home.scratch / "usb"


def register(home, *args):
    home.env["KEEPSTONE_BACKUP_PASSPHRASE"] = PASSPHRASE
    reply = home.run("backup", *args)
    del home.env["KEEPSTONE_BACKUP_PASSPHRASE"]
    return reply


def restored_from(folder, home, name="new"):
    other = machine(home, name)
    other.run("restore", folder)
    assert other.run("verify")["ok"]
    return other


def opened_by_age(folder):
    """Every file's plain bytes. age reads a passphrase only from its terminal."""
    ours, theirs = pty.openpty()
    command = ["age", "-d", folder / "key.age"]
    with subprocess.Popen(
        command, stdin=theirs, stdout=subprocess.PIPE, stderr=theirs, start_new_session=True
    ) as age:
        os.read(ours, 1000)
        os.write(ours, PASSPHRASE.encode() + b"\n")
        key = age.communicate(timeout=60)[0]
    os.close(ours)
    os.close(theirs)
    return {
        path: subprocess.check_output(["age", "-d", "-i", "-", path], input=key)
        for path in folder.rglob("*.age*")
        if path.name != "key.age"
    }


def packs(folder):
    return sorted(folder.glob("minds/*/*.tar.age"))


def test_a_new_machine_needs_only_the_passphrase(home):
    fill(home)
    home.run("config", "set", "recall_results", "7")
    home.run("mind", "create", "work")
    home.run("remember", "The build is green.", "--mind", "work")
    done = register(home, "usb")["backed_up"]
    assert [(each["mind"], each["proven"]) for each in done] == [("personal", True), ("work", True)]
    assert done[0]["questions"] > 10

    new = machine(home, "new")
    new.env["KEEPSTONE_BACKUP_PASSPHRASE"] = "another"
    assert new.error("restore", home.scratch / "usb")["code"] == "locked"
    new.env["KEEPSTONE_BACKUP_PASSPHRASE"] = PASSPHRASE
    new.run("restore", home.scratch / "usb")
    assert account_of(new) == account_of(home)
    assert new.texts("--mind", "work") == ["The build is green."]
    assert new.run("config", "get", "recall_results")["value"] == 7
    new.run("remember", "Written on the new machine.")
    assert new.run("backup")["backed_up"][0]["added"] == 2
    error = home.error("backup")
    assert "has events that this mind lacks" in error["message"]


def test_stock_age_and_tar_open_it_and_nothing_else_does(home, usb):
    assert not any(b"zq4471" in path.read_bytes() for path in usb.rglob("*") if path.is_file())
    assert b"AGE-SECRET-KEY" not in home.stored_bytes()
    pack = opened_by_age(usb)[packs(usb)[0]]
    lines = subprocess.check_output(["tar", "xO"], input=pack).splitlines()
    assert SECRET in [json.loads(line)["body"]["content"].get("text") for line in lines]


def test_it_adds_only_what_is_new_and_status_tells_its_age(home, usb):
    before = {path: path.read_bytes() for path in packs(usb)}
    assert home.run("backup")["backed_up"][0]["added"] == 0
    home.run("remember", "I like figs.")
    assert home.run("backup", f"{usb}/", "--no-verify")["backed_up"][0]["added"] == 1
    assert len(packs(usb)) == 2 and all(p.read_bytes() == old for p, old in before.items())
    (backup,) = home.run("status")["backups"]
    assert backup["minds"][0]["proven_seconds_ago"] >= 0
    assert "proven to restore" in home.call("status").stdout
    home.run("remember", "I like plums.")
    home.run("service", "run", "backup")
    assert len(packs(usb)) == 3


def test_forgetting_reaches_each_backup_when_it_can(home, usb):
    register(home, "drawer")
    drawer = home.scratch / "drawer"
    by_hand = shutil.copytree(usb, home.scratch / "by hand")
    drawer.rename(home.scratch / "away")
    drawer.mkdir()
    reply = home.run("forget", "--matching", "zq4471", "--yes", "--receipt", "receipt.json")
    (pending,) = reply["pending"]
    assert str(drawer) in pending and home.run("status")["pending"] == [pending]
    assert reply["receipt"]["pending"] == [pending]
    assert [str(usb) in line for line in reply["receipt"]["checked"]].count(True) == 1
    assert not any(str(drawer) in line for line in reply["receipt"]["checked"])
    assert home.error("backup", drawer)["code"] == "unreachable"
    assert not any(drawer.iterdir())

    (home.scratch / "away").rename(drawer)
    assert home.run("status")["pending"] == []
    for folder in (usb, drawer):
        plain = b"".join(opened_by_age(folder).values())
        assert b"kiln" in plain and b"zq4471" not in plain
    assert account_of(restored_from(usb, home)) == account_of(home)

    home.env["KEEPSTONE_BACKUP_PASSPHRASE"] = PASSPHRASE
    assert home.run("restore", by_hand, "--yes")["minds"][0]["erased"] == 1
    assert len(home.items()) == 2 and b"zq4471" not in home.stored_bytes()
    assert b"zq4471" not in b"".join(opened_by_age(by_hand).values())


def test_a_folders_list_of_erasures_holds_for_its_older_files(home, usb):
    older = shutil.copytree(usb, home.scratch / "older")
    home.run("forget", "--matching", "zq4471", "--yes")
    shutil.copytree(older, usb, dirs_exist_ok=True)
    new = restored_from(usb, home)
    assert len(new.items()) == 2 and b"zq4471" not in new.stored_bytes()


def test_forgetting_reaches_a_backup_that_is_ahead_of_the_mind(home, usb):
    home.run("export", "older")
    home.run("remember", "The locker opens with zq4471.", "--from", home.items()[0]["id"])
    home.run("remember", "I like figs.")
    home.run("backup")
    home.run("restore", "older", "--yes")
    assert home.run("forget", "--matching", "zq4471", "--yes")["pending"] == []
    new = restored_from(usb, home)
    assert "I like figs." in new.texts() and b"zq4471" not in new.stored_bytes()


def test_moving_and_removing_reach_it_too(home, usb):
    home.run("mind", "create", "work")
    home.run("move", "--matching", "kiln", "--to", "work", "--yes")
    new = restored_from(usb, home)
    assert new.texts("--mind", "work") == ["The kiln is electric."] and len(new.items()) == 2
    usb.rename(home.scratch / "away")
    assert len(home.run("mind", "remove", "work", "--yes")["pending"]) == 1
    (home.scratch / "away").rename(usb)
    assert home.run("backup")["pending"] == []
    assert [path.name.split(".")[0] for path in usb.glob("minds/*")] == ["personal"]


def test_a_folder_for_one_mind_gets_nothing_of_the_others(home):
    home.run("remember", "I keep bees.")
    home.run("mind", "create", "work")
    register(home, "office", "--mind", "work")
    assert [each["mind"] for each in home.run("backup", "office")["backed_up"]] == ["work"]
    assert not (home.scratch / "office/home.tar.age").exists()
    assert home.run("backup", "office", "--unregister")["backups"] == []
    assert home.error("backup")["code"] == "not_found"


def test_an_agent_is_not_told_where_backups_are(home, usb):
    home.run("connect", "cursor", "--yes")
    usb.rename(home.scratch / "away")

    def tool(name, **arguments):
        call = {"name": name, "arguments": arguments}
        line = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        return home.call("mcp", "--agent", "cursor", stdin=json.dumps(line) + "\n").stdout

    tool("remember", text="I like figs.")
    said = tool("forget", ids=[home.items()[-1]["id"]])
    assert "A backup still holds it" in said and str(usb) not in said


def test_a_receipt_is_checked_with_no_mind(home):
    home.run("remember", SECRET)
    taken = home.write("taken.json", "mine")
    forget = ("forget", "--matching", "zq4471", "--yes", "--receipt")
    assert home.error(*forget, taken)["code"] == "invalid_input" and home.items()
    erased = home.run(*forget, "receipt.json")["erased"]
    assert home.run("forget", *erased, "--yes")["receipt"]["erased"] == erased
    text = (home.scratch / "receipt.json").read_text()
    receipt = json.loads(text)
    assert receipt["erased"] == erased and "zq4471" not in text
    assert any("snapshots" in line for line in receipt["cannot_check"])

    other = machine(home, "other")
    resaved = other.write("a.json", "\ufeff" + json.dumps(receipt, sort_keys=True) + "\r\n")
    assert other.run("verify", "--receipt", resaved)["ok"]
    changed = other.write("b.json", json.dumps({**receipt, "erased": []}))
    assert other.error("verify", "--receipt", changed)["code"] == "corrupt"
    assert other.error("verify", "--receipt", taken)["code"] == "invalid_input"


@pytest.mark.parametrize("name", ["minds/*/*.tar.age", "minds/*/manifest.age", "key.age"])
def test_damage_to_a_backup_stops_a_restore_until_the_next_backup_mends_it(home, usb, name):
    (path,) = usb.glob(name)
    path.write_bytes(path.read_bytes()[:-1])
    new = machine(home, "new")
    assert path.name in new.error("restore", usb)["message"]
    assert not new.mind.exists()
    home.run("backup")
    new.run("restore", usb)
    assert new.items() == home.items()


def test_a_lost_manifest_never_costs_events_that_only_the_backup_has(home, usb):
    home.run("export", "older")
    home.run("remember", "I like figs.")
    home.run("backup")
    home.run("restore", "older", "--yes")
    home.run("remember", "I like plums.")
    (manifest,) = usb.glob("minds/*/manifest.age")
    manifest.unlink()
    assert home.run("status")["backups"][0]["minds"][0]["proven_at"] is None
    assert "lacks" in home.error("backup")["message"]
    assert home.run("forget", "--matching", "zq4471", "--yes")["pending"] == []
    new = restored_from(usb, home)
    assert "I like figs." in new.texts() and SECRET not in new.texts()

    packs(usb)[1].write_bytes(b"")
    other = machine(home, "other")
    assert "--salvage" in other.error("restore", usb)["message"]
    other.run("restore", usb, "--salvage")
    assert other.texts() == ["The kiln is electric.", "I keep bees."]


def test_removing_a_mind_keeps_the_backup_of_a_lost_one_of_that_name(home, usb):
    for path in [*home.path.glob("personal.*"), *home.path.glob("keys/*")]:
        path.unlink()
    home.run("remember", "A new start.")
    assert home.run("status")["backups"] == []
    home.run("backup")
    assert "was kept" in str(home.run("mind", "remove", "personal", "--yes")["notices"])
    home.run("mind", "create", "personal", "--key-file", "lost.key")
    (home.scratch / "lost.key").unlink()
    home.run("mind", "remove", "personal", "--yes")
    assert SECRET in restored_from(usb, home).texts()


def test_a_receipt_vouches_only_for_what_was_looked_at(home, usb):
    (shelf,) = usb.glob("minds/*")
    older = shutil.copytree(shelf, home.scratch / "older")
    erased = home.run("forget", "--matching", "zq4471", "--yes")["erased"]
    shutil.rmtree(shelf)
    shutil.copytree(older, shelf)
    shutil.copytree(older, f"{shelf} (conflicted copy)")
    assert str(usb) in str(home.run("forget", *erased, "--yes")["receipt"]["checked"])
    assert b"zq4471" not in b"".join(opened_by_age(usb).values())
    usb.rename(home.scratch / "away")
    receipt = home.run("forget", *erased, "--yes")["receipt"]
    assert str(usb) in str(receipt["cannot_check"]) and str(usb) not in str(receipt["checked"])


def test_a_copy_under_another_name_forgets_for_itself(home, usb):
    home.env["KEEPSTONE_BACKUP_PASSPHRASE"] = PASSPHRASE
    home.run("restore", usb, "--as", "old")
    assert "--as" in home.error("restore", usb, "--mind", "old", "--yes")["message"]
    reply = home.run("forget", "--mind", "old", "--matching", "kiln", "--yes")
    assert "'personal' is another copy" in str(reply["notices"]) and reply["pending"] == []
    change_text(home, b"kiln is electric")
    assert home.run("verify", "--repair")["ok"] and len(home.items()) == 3

    # With no twin to keep it up, the backup that it came from is its own.
    new = machine(home, "new")
    new.run("restore", usb, "--as", "renamed")
    assert len(new.items("--mind", "renamed")) == 3
    new.run("forget", "--mind", "renamed", "--matching", "zq4471", "--yes")
    assert b"zq4471" not in b"".join(opened_by_age(usb).values())
    assert new.run("status")["pending"] == []


def change_text(home, old):
    content = home.mind.read_bytes()
    assert old in content
    home.mind.write_bytes(content.replace(old, old.swapcase()))


def test_repair_mends_from_a_backup_and_keeps_what_is_newer(home, usb):
    home.run("remember", "I like figs.")
    before = account_of(home)
    change_text(home, b"kiln is electric")
    assert "--repair" in home.error("verify")["message"]
    assert "1 taken from a backup" in home.run("verify", "--repair")["repaired"][0]
    assert account_of(home) == before
    assert not any("new key" in note for note in home.run("remember", "I like plums.")["notices"])

    with closing(sqlite3.connect(home.mind)) as db:
        db.executescript("DROP TRIGGER envelopes_stay; DELETE FROM envelopes WHERE position = 3")
    change_text(home, b"I like plums")
    damaged = home.mind.read_bytes()
    reply = json.loads(home.call("--json", "verify", "--repair").stdout)
    assert not reply["ok"] and any("no backup has it" in note for note in reply["notices"])
    assert home.mind.read_bytes() == damaged


def test_repair_replaces_a_ruined_file_only_if_no_event_would_be_lost(home, usb):
    before = home.items()
    home.mind.write_bytes(b"\0" * 5000)
    assert home.error("verify", "--repair")["code"] == "locked"
    home.env["KEEPSTONE_BACKUP_PASSPHRASE"] = PASSPHRASE
    assert home.run("verify", "--repair")["ok"] and home.items() == before
    home.run("remember", "I like figs.")
    home.mind.unlink()
    assert "restore" in home.error("verify", "--repair")["message"]
    home.run("restore", usb, "--yes")
    assert home.items() == before


def test_an_encrypted_mind_is_never_on_disk_in_the_clear(home, usb):
    home.run("mind", "encrypt", "personal", "--key-file", "mind.key")
    home.run("backup")
    home.env["KEEPSTONE_BACKUP_PASSPHRASE"] = PASSPHRASE
    home.run("restore", usb, "--yes")
    assert SECRET in home.texts() and b"zq4471" not in home.stored_bytes()
    assert any("mind encrypt" in n for n in machine(home, "new").run("restore", usb)["notices"])


def test_bad_places_and_missing_passphrases_are_refused(home):
    assert home.error("backup", "usb")["code"] == "not_found"
    home.run("remember", "I keep bees.")
    assert "KEEPSTONE_BACKUP_PASSPHRASE" in home.error("backup", "usb")["message"]
    mine = home.write("papers/backup.json", "{}")
    for place in (mine.parent, mine, home.path / "copy"):
        assert home.error("backup", place)["code"] == "invalid_input"
    assert home.error("restore", mine.parent)["code"] == "invalid_input"
    assert home.error("restore", "usb")["code"] == "not_found"


def test_a_person_is_asked_for_the_passphrase_once_and_it_is_not_shown(home):
    home.run("remember", "I keep bees.")
    typed = PASSPHRASE.encode() + b"\n"
    for args, talk in (
        (["backup", "usb"], [("Choose", typed), ("Once more", typed)]),
        (["restore", "usb"], [("Passphrase of", typed), (r"\[y/N\]", b"y\n")]),
    ):
        screen = Screen(home, *args)
        for question, answer in talk:
            screen.read_until(question)
            os.write(screen.fd, answer)
        assert "Danube" not in screen.read_until()
        assert screen.process.returncode == 0


@pytest.mark.parametrize("form", ["backup", "export"])
@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("format-*")), ids=lambda path: path.name)
def test_what_a_release_stored_restores_whole(home, form, fixture):
    home.env["KEEPSTONE_BACKUP_PASSPHRASE"] = "fixture"
    with tarfile.open(fixture / f"{form}.tar.gz") as tar:
        tar.extractall(home.scratch, filter="data")
    home.run("restore", form)
    expected = json.loads((fixture / "items.json").read_text())
    found = zip(home.items("--restricted"), expected, strict=True)
    assert [{key: item[key] for key in old} for item, old in found] == expected
    assert home.run("verify")["ok"]
