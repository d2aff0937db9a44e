"""Released minds still open, and docs/format.md is enough to read and check one without us."""

import base64
import hashlib
import json
import shutil
import sqlite3

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from program import FIXTURES, Home

RELEASED = sorted(path for path in FIXTURES.glob("format-*") if path.is_dir())


def restore(home, fixture):
    home.path.mkdir()
    shutil.copy(fixture / "personal.mind", home.mind)


def test_the_current_format_has_a_fixture(home):
    assert FIXTURES / f"format-{home.run('status')['format']}" in RELEASED


@pytest.mark.parametrize("fixture", RELEASED, ids=lambda path: path.name)
def test_a_released_mind_opens_whole(home, fixture):
    restore(home, fixture)
    expected = json.loads((fixture / "items.json").read_text())

    def items():
        found = home.items("--restricted")
        return [{key: item[key] for key in old} for item, old in zip(found, expected, strict=True)]

    assert items() == expected
    assert home.run("verify")["ok"]
    assert "北京" in home.recall("北京")[0]
    again = home.run("import", fixture / "sources", "--dry-run")
    # The note went on to a second version, so its first is now another document.
    assert (again["added"], again["held_back"]) == (1, 1)
    home.run("rebuild")
    assert items() == expected
    home.run("remember", "Written by a later release.")
    assert home.run("verify")["ok"]


class Reader:
    def __init__(self, data):
        self.data = data

    def take(self, count):
        taken, self.data = self.data[:count], self.data[count:]
        return taken

    def number(self):
        byte = self.take(1)[0]
        return byte if byte < 128 else byte - 128 + (self.number() << 7)

    def string(self):
        return self.take(self.number())

    def strings(self):
        return [self.string() for _ in range(self.number())]

    def fields(self):
        return {
            self.string().decode(): self.string().decode("utf-8", "replace")
            for _ in range(self.number())
        }


def read_envelope(data):
    r = Reader(data)
    assert r.number() == 1
    envelope = {"id": r.take(16), "writer": r.take(32), "seq": r.number(), "clock": r.number()}
    envelope |= {"type": r.string(), "time": r.number(), "schema": r.number(), "flags": r.number()}
    envelope |= {"extensions": r.fields(), "origin": r.take(16)}
    envelope["refs"] = [(r.number(), r.take(16)) for _ in range(r.number())]
    return envelope | {"commitment": r.data}


def read_content(data):
    r = Reader(data)
    assert r.number() == 1
    r.string()
    if r.number():
        r.number()
    r.strings(), r.string(), r.string(), r.number(), r.strings(), r.number(), r.number()
    return r.fields()


def sha256(data):
    return hashlib.sha256(data).digest()


def tree_hash(entries):
    if len(entries) == 1:
        return sha256(b"\0" + entries[0])
    split = 1 << (len(entries) - 1).bit_length() - 1
    return sha256(b"\1" + tree_hash(entries[:split]) + tree_hash(entries[split:]))


def test_an_independent_reader_agrees_on_every_hash_signature_and_text(home):
    restore(home, RELEASED[-1])
    home.load([f"Message {n}" for n in range(37)])
    db = sqlite3.connect(home.mind)
    logs, ending_at, contents, erased, bodiless = {}, {0: []}, [], set(), set()
    for position, data, salt, body, branch, forks_after in db.execute(
        "SELECT position, e.bytes, salt, b.bytes, number, forks_after FROM envelopes e"
        " JOIN bodies b USING (position) JOIN leaves USING (position)"
        " JOIN writers ON number = writer ORDER BY position"
    ):
        envelope = read_envelope(data)
        log = logs.get(branch, ending_at[forks_after])
        assert envelope["seq"] == len(log)
        logs[branch] = ending_at[position] = [*log, data]
        erased |= {target for kind, target in envelope["refs"] if kind == 6}
        if body is None:
            bodiless.add(envelope["id"])
        else:
            assert sha256(salt + body) == envelope["commitment"]
            contents.append(read_content(body))

    signed = {}
    for branch, note in db.execute("SELECT writer, note FROM checkpoints"):
        text, signature_line = note.split("\n\n")
        name, size, root = text.split("\n")
        key = bytes.fromhex(name.removeprefix(f"keepstone/{contents[0]['mind']}/"))
        signature = base64.b64decode(signature_line.removeprefix(f"— {name} "))
        assert signature[:4] == sha256(name.encode() + b"\n\1" + key)[:4]
        Ed25519PublicKey.from_public_bytes(key).verify(signature[4:], f"{text}\n".encode())
        assert base64.b64decode(root) == tree_hash(logs[branch][: int(size)])
        assert key == read_envelope(logs[branch][-1])["writer"]
        signed[branch] = int(size)
    db.close()

    assert signed == {branch: len(log) for branch, log in logs.items()}
    assert erased == bodiless != set()
    assert set(home.texts("--restricted")) <= {content.get("text") for content in contents}


def test_verify_mentions_events_that_another_key_has_added(home, tmp_path_factory):
    def strangers(of):
        return [notice for notice in of.run("verify")["notices"] if "another key" in notice]

    home.run("remember", "I keep bees.")
    intruder = Home(tmp_path_factory.mktemp("intruder").resolve())
    intruder.path.mkdir()
    shutil.copy(home.mind, intruder.mind)
    intruder.run("remember", "I owe Bob a thousand euros.")
    assert strangers(home) == strangers(intruder) == []

    shutil.copy(intruder.mind, home.mind)
    assert "2 events" in strangers(home)[0]
