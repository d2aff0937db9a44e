"""Encryption at rest, through the program."""

import re
import shutil
import sqlite3
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from hooks import AgentSession
from serving import serving, token_for
from waiting import eventually

PASSPHRASE = "correct horse battéry"
SAID = "The spare key is under the zinnia pot."
FACT = "I bank at Quillbank."


def fill(home):
    home.load([SAID])
    home.run("remember", FACT)


def encrypt(home, *ways):
    home.env["KEEPSTONE_PASSPHRASE"] = PASSPHRASE
    recovery_key = home.run("mind", "encrypt", "personal", *ways)["recovery_key"]
    del home.env["KEEPSTONE_PASSPHRASE"]
    return recovery_key


def opens_with(home, passphrase):
    home.env["KEEPSTONE_PASSPHRASE"] = passphrase
    done = home.call("--json", "recall", "Quillbank")
    del home.env["KEEPSTONE_PASSPHRASE"]
    assert FACT in done.stdout or '"locked"' in done.stdout, done.stdout
    return done.returncode == 0


def leaks(home):
    return re.search(b"zinnia|Quillbank", home.stored_bytes())


def test_a_plain_draft_that_a_crash_left_does_not_stay(home):
    fill(home)
    plain = home.mind.read_bytes()
    encrypt(home, "--key-file", "a.key")
    home.write("home/personal.mind.new", plain)
    home.run("status")
    assert not leaks(home)
    home.write("home/vault/draft/personal.mind", plain)
    assert "same key file" in str(home.run("mind", "rekey", "personal")["notices"])
    assert not leaks(home)


def test_a_converted_mind_is_the_same_and_no_file_shows_its_text(home):
    fill(home)
    items = home.items()
    assert leaks(home)
    encrypt(home)

    assert not leaks(home)
    with closing(sqlite3.connect(home.mind)) as db, pytest.raises(sqlite3.DatabaseError):
        db.execute("SELECT * FROM bodies")
    for command in (["list"], ["remember", "More."], ["verify"]):
        assert home.error(*command)["code"] == "locked"
    (listed,) = home.run("mind", "list")["minds"]
    assert listed["encrypted"] and listed["locked"] and listed["unlocked_by"] == ["passphrase"]
    assert not opens_with(home, "another passphrase")

    home.env["KEEPSTONE_PASSPHRASE"] = unicodedata.normalize("NFD", PASSPHRASE) + "\r"
    assert home.items() == items
    assert home.run("verify")["ok"]
    assert home.error("mind", "decrypt", "personal")["code"] == "needs_confirmation"
    home.run("mind", "decrypt", "personal", "--yes")
    del home.env["KEEPSTONE_PASSPHRASE"]
    assert home.items() == items
    assert home.run("verify")["ok"]
    assert not list(home.path.rglob("*.wrapped*"))


def test_the_recovery_key_does_without_the_wrapped_key_and_sets_a_new_passphrase(home):
    fill(home)
    recovery_key = encrypt(home)
    assert opens_with(home, recovery_key.lower().replace("-", " ").replace("0", "o"))
    assert not opens_with(home, ("A" if recovery_key[0] != "A" else "B") + recovery_key[1:])

    (home.path / "keys/personal.wrapped").unlink()
    assert "recovery key" in home.error("list")["message"]
    home.env.update(KEEPSTONE_PASSPHRASE=recovery_key, KEEPSTONE_NEW_PASSPHRASE="a new beginning")
    home.run("mind", "passphrase", "personal")
    assert opens_with(home, "a new beginning")


def test_a_new_passphrase_keeps_the_recovery_key_and_a_new_key_keeps_nothing(home):
    fill(home)
    first_key = encrypt(home)
    wrapped = home.path / "keys/personal.wrapped"
    stolen = wrapped.read_bytes()
    home.env.update(KEEPSTONE_PASSPHRASE=PASSPHRASE, KEEPSTONE_NEW_PASSPHRASE="second passphrase")
    home.run("mind", "passphrase", "personal")
    assert not opens_with(home, PASSPHRASE)
    assert opens_with(home, first_key)

    home.env["KEEPSTONE_PASSPHRASE"] = "second passphrase"
    second_key = home.run("mind", "rekey", "personal")["recovery_key"]
    assert not opens_with(home, first_key)
    assert opens_with(home, second_key)
    assert opens_with(home, "second passphrase")
    wrapped.write_bytes(stolen)
    home.env["KEEPSTONE_PASSPHRASE"] = PASSPHRASE
    assert "another key" in home.error("list")["message"]


def test_a_key_file_may_be_moved_or_saved_by_an_editor(home):
    key = home.scratch / "mind.key"
    home.run("mind", "create", "personal", "--key-file", key)
    fill(home)
    assert not leaks(home)
    assert key.stat().st_mode & 0o777 == 0o600

    moved = home.write("usb/key.txt", "\ufeff" + key.read_text().replace("\n", "\r\n\r\n"))
    key.unlink()
    assert f"{key} is missing" in home.error("list")["message"]
    home.env["KEEPSTONE_KEY_FILE"] = str(moved)
    assert home.texts() == [SAID, FACT]

    home.run("mind", "remove", "personal", "--yes")
    assert not list(home.path.rglob("personal.*"))
    assert moved.exists()


def test_what_cannot_protect_a_mind_is_refused_and_changes_nothing(home):
    fill(home)
    before = home.items()
    assert "KEEPSTONE_NEW_PASSPHRASE" in home.error("mind", "encrypt", "personal")["message"]
    home.env.update(KEEPSTONE_PASSPHRASE="short", PATH=str(home.scratch))
    for ways, reason in [
        ([], "at least 8"),
        (["--key-file", home.write("short.key", "abc\n")], "cannot be a key file"),
        (["--key-file", home.scratch], "cannot be a key file"),
        (["--key-file", home.path / "beside.key"], "inside the home"),
        (["--key-file", home.scratch / "no/such/folder"], "Check the path"),
        (["--keyring"], "not installed"),
    ]:
        assert reason in home.error("mind", "encrypt", "personal", *ways)["message"]
    assert "not encrypted" in home.error("mind", "rekey", "personal")["message"]
    assert home.items() == before


def test_the_spare_copy_answers_for_a_damaged_mind_and_a_stray_key_does_no_harm(home):
    fill(home)
    plain = home.mind.read_bytes()
    encrypt(home)
    for damage in (lambda: home.mind.write_bytes(b"\0" * 8192), home.mind.unlink):
        damage()
        assert not opens_with(home, "another passphrase")
        assert opens_with(home, PASSPHRASE)

    home.mind.write_bytes(plain)
    assert home.texts() == [SAID, FACT]
    assert not home.run("mind", "list")["minds"][0]["encrypted"]


def test_files_that_the_first_release_encrypted_still_open(home):
    """The stored spare copy stands in for its mind, which is far larger."""
    shutil.copytree(Path(__file__).parent / "encrypted-1", home.path)
    assert opens_with(home, PASSPHRASE)
    assert opens_with(home, "5JT2ZQC-5PW2BJM-NY31ENP-HA4T3HK-9ZMDA4K-RDJC15E-12Y2KF5-01AJX4B")


def test_a_hook_says_locked_and_records_the_session_once_it_can(home):
    home.run("connect", "claude-code", "--yes")
    fill(home)
    encrypt(home)
    agent = AgentSession(home, "--agent", "claude-code")
    agent.turn("Deploys happen on Thursday.", "Noted.")

    reply = agent.fire("UserPromptSubmit", prompt="Where do I bank?")
    assert "locked" in reply["systemMessage"] and "hookSpecificOutput" not in reply
    home.env["KEEPSTONE_PASSPHRASE"] = PASSPHRASE
    agent.turn("Thanks.", "Welcome.")
    assert eventually(lambda: "Deploys happen on Thursday." in home.texts())


def test_a_running_server_follows_each_conversion(home):
    fill(home)
    token = token_for(home, "app", "--scope", "write")
    with serving(home) as server:
        assert server.call("remember", token, text="I grow zinnias.")[0] == 200
        encrypt(home, "--key-file", home.scratch / "mind.key")
        assert server.call("remember", token, text="I sell zinnia seed.")[0] == 200
        assert len(server.call("recall", token, query="zinnia")[1]["results"]) == 3
        assert not leaks(home)

        home.env["KEEPSTONE_PASSPHRASE"] = PASSPHRASE
        home.run("mind", "rekey", "personal", "--passphrase")
        assert server.call("recall", token, query="zinnia")[1]["error"]["code"] == "locked"
        home.run("mind", "decrypt", "personal", "--yes")
        assert server.call("remember", token, text="I own a kiln.")[0] == 200
    assert len(home.items()) == 5
    assert home.run("verify")["ok"]


@pytest.fixture
def keyring(home):
    """GNOME Keyring on a bus of its own. Gives a function that runs a program on that bus."""
    if sys.platform != "linux" or not all(
        map(shutil.which, ("dbus-daemon", "dbus-send", "gnome-keyring-daemon", "secret-tool"))
    ):
        pytest.skip("needs D-Bus, GNOME Keyring and secret-tool")
    address = f"unix:abstract={home.scratch}"
    rules = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>'
    config = f'<listen>{address}</listen><policy context="default">{rules}</policy>'
    config = home.write("bus.conf", f"<busconfig>{config}</busconfig>")
    home.env.update(DBUS_SESSION_BUS_ADDRESS=address, XDG_RUNTIME_DIR=str(home.scratch))
    home.env.pop("GNOME_KEYRING_CONTROL", None)
    piped = {"env": home.env, "text": True, "stdout": subprocess.PIPE, "stdin": subprocess.PIPE}

    def run(*words):
        return subprocess.run(words, env=home.env, text=True, capture_output=True, check=False)

    daemon = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
    with subprocess.Popen(
        ["dbus-daemon", "--print-address", "--config-file", config], **piped
    ) as bus:
        try:
            bus.stdout.readline()
            with subprocess.Popen(daemon, **piped) as secrets:
                try:
                    secrets.stdin.write("login")
                    secrets.stdin.close()
                    assert eventually(lambda: not run("secret-tool", "search", "a", "b").stderr)
                    yield run
                finally:
                    secrets.terminate()
        finally:
            bus.terminate()


def test_the_keyring_unlocks_until_it_is_locked_and_keeps_no_old_entry(home, keyring):
    def entries():
        found = keyring("secret-tool", "search", "--all", "service", "keepstone").stdout
        return re.findall("secret = (.*)", found)

    home.run("mind", "create", "work", "--keyring")
    (first,) = entries()
    home.run("mind", "rekey", "work")
    assert len(entries()) == 1 and entries() != [first]
    home.run("mind", "remove", "work", "--yes")
    assert not entries()

    fill(home)
    encrypt(home, "--keyring")
    assert home.texts() == [SAID, FACT]
    keyring(
        *("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.secrets"),
        *("/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock"),
        "array:objpath:/org/freedesktop/secrets/collection/login",
    )
    assert "keyring is locked" in home.error("list")["message"]


def test_conversions_among_readers_and_writers_lose_nothing(home):
    fill(home)
    key = home.scratch / "mind.key"

    def convert():
        for words in [("encrypt", "--key-file", key), ("rekey",), ("decrypt", "--yes")] * 4:
            home.run("mind", words[0], "personal", *words[1:])

    def read(converting):
        while not converting.done():
            reply = home.run("recall", "Quillbank")
            assert (reply["mode"], len(reply["results"])) == ("keyword", 1)

    stored = [SAID, FACT]
    with ThreadPoolExecutor() as pool:
        converting = pool.submit(convert)
        reading = pool.submit(read, converting)
        while not converting.done():
            text = f"Crate {len(stored)} is full."
            done = home.call("remember", text)
            assert done.returncode == 0 or "nothing was written" in done.stderr, done
            stored += [text] * (done.returncode == 0)
        converting.result()
        reading.result()
    assert sorted(home.texts()) == sorted(stored)
    assert home.run("verify")["ok"]
