"""`prove` and `verify --proof`, with two other implementations of RFC 6962 as judges."""

import base64
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from copies import machine, put_back
from proofbundle import checkpoint, merkle, tlogproof
from pymerkle import InmemoryTree


def prove(home, *args):
    return Path(home.run("prove", *args)["path"])


def problems(home, *args):
    done = home.call("--json", "verify", *args)
    reply = json.loads(done.stdout)
    assert (done.returncode, reply["ok"], type(reply["events"])) == (1, False, int)
    return " ".join(reply["problems"])


def sql(home, statement):
    with closing(sqlite3.connect(home.mind)) as db, db:
        return db.execute(statement).fetchall()


def test_other_implementations_give_the_same_proofs_and_accept_ours(home):
    saved = []
    for n in range(18):
        home.run("remember", f"Crate {n} holds {n * 7} pears.", "--keep-both")
        saved.append(home.run("prove", "--checkpoint"))
    ids, entries = zip(*sql(home, "SELECT id, bytes FROM envelopes ORDER BY position"), strict=True)
    entries = list(entries)
    tree = InmemoryTree.init_from_entries(entries)
    key = saved[0]["signers"][0]["key"]
    name = f"keepstone/{saved[0]['mind_id']}/{key}"
    verifier = checkpoint.vkey(name, bytes.fromhex(key))
    assert len(entries) > 16

    for index, (event, entry) in enumerate(zip(ids, entries, strict=True)):
        text = prove(home, event).read_text()
        assert tlogproof.verify_tlog_proof(text, entry, verifier, expected_origin=name)["ok"]
        assert not tlogproof.verify_tlog_proof(text, entries[index - 1], verifier)["ok"]
        parsed = tlogproof.parse_tlog_proof(text)
        assert entry in parsed["extra"]
        assert parsed["proof"] == merkle.inclusion_proof(entries, index)
        # pymerkle's path starts with the leaf itself.
        assert parsed["proof"] == tree.prove_inclusion(index + 1).path[1:]

    for number, earlier in enumerate(saved):
        signed = checkpoint.verify_checkpoint(Path(earlier["path"]).read_text(), verifier)
        size = signed["tree_size"]
        assert signed["ok"]
        assert signed["root"] == tree.get_root(size)
        text = prove(home, "--since", earlier["path"], "--out", f"since-{number}").read_text()
        lines = text.split(f"\nold {size}\n")[1].split("keepstone/")[0].split()
        path = [base64.b64decode(line) for line in lines]
        assert path == merkle.consistency_proof(entries, size)
        assert merkle.verify_consistency(size, len(entries), path, signed["root"], tree.get_root())


def test_a_stranger_checks_a_proof_with_no_mind_and_sees_content_only_if_it_was_given(home):
    item = home.run("remember", "The deposit was 900 euros.")["id"]
    bare, full = prove(home, item), prove(home, item, "--content", "--out", "full")
    stranger = machine(home, "stranger")

    reply = stranger.run("verify", "--proof", bare)
    assert (reply["ok"], reply["events"], reply["problems"]) == (True, 1, [])
    assert (reply["proof"]["event"]["id"], reply["proof"]["event"]["content"]) == (item, None)
    assert "Anybody can make a key" in reply["notices"][0]
    assert b"deposit" not in tlogproof.parse_tlog_proof(bare.read_text())["extra"]
    shown = stranger.call("verify", "--proof", full).stdout
    assert "The deposit was 900 euros." in shown
    assert reply["proof"]["signers"][0]["key"] in shown
    assert list(stranger.scratch.iterdir()) == []


def test_a_proof_can_be_held_to_a_signer_a_mind_or_a_checkpoint(home):
    other = machine(home, "other")
    ours, theirs = (h.run("prove", h.run("remember", "Paid.")["id"]) for h in (home, other))
    for option, right, wrong, complaint in [
        ("--signer", ours["signers"][0]["key"], theirs["signers"][0]["key"], "not expected"),
        ("--mind-id", ours["mind_id"], theirs["mind_id"], "It is of the mind"),
        ("--checkpoint", prove(home, "--checkpoint"), theirs["path"], "not expected"),
    ]:
        reply = home.run("verify", "--proof", ours["path"], option, right)
        assert reply["proof"]["signers_expected"] == (option != "--mind-id")
        assert complaint in problems(home, "--proof", ours["path"], option, wrong)


def test_a_forgotten_item_and_its_erasure_are_proved_and_its_old_proof_still_holds(home):
    item = home.run("remember", "The key is under the mat.")["id"]
    before = prove(home, item, "--out", "before")
    home.run("forget", item, "--yes")

    after = home.run("prove", item)
    assert home.run("verify", "--proof", before)["ok"]
    assert home.run("verify", "--proof", after["path"])["proof"]["event"]["id"] == item
    assert home.error("prove", item, "--content")["code"] == "erased"
    erasure = after["notices"][0].split("`keepstone prove ")[1].split("`")[0]
    assert item in home.run("verify", "--proof", prove(home, erasure))["proof"]["event"]["erases"]


def test_content_leaves_only_for_an_item_that_the_caller_may_see(home):
    item = home.run("remember", "The test was positive.", "--privacy", "restricted")["id"]
    [(genesis,)] = sql(home, "SELECT id FROM envelopes WHERE type = 'genesis'")
    assert home.error("prove", item, "--content")["code"] == "forbidden"
    assert "not an item" in home.error("prove", genesis, "--content", "--restricted")["message"]
    assert home.run("prove", item, "--content", "--restricted")["event"]["content"]


def test_a_copy_with_no_key_gives_the_same_proof_even_after_it_writes(home):
    item = home.run("remember", "I keep bees.")["id"]
    saved = prove(home, "--checkpoint")
    copy = machine(home, "copy")
    copy.path.mkdir()
    shutil.copy(home.mind, copy.mind)

    assert prove(copy, item).read_text() == prove(home, item).read_text()
    assert not (copy.path / "keys/personal.key").exists()
    copy.run("remember", "I keep goats.")
    assert prove(copy, item, "--out", "later").read_text() == prove(home, item).read_text()
    assert copy.run("verify", "--checkpoint", saved)["ok"]
    growth = prove(copy, "--since", saved)
    reply = home.run("verify", "--proof", growth, "--checkpoint", saved)
    old, new = reply["proof"]["signers"]
    assert (old["earlier_size"], new["earlier_size"]) == (old["size"], 0)
    assert "is new since your checkpoint" in reply["notices"][0]
    assert new["key"] in problems(home, "--proof", growth, "--signer", old["key"])
    assert "Rollback" in problems(home, "--checkpoint", growth)


def test_what_a_crash_left_unsigned_is_signed_and_proved(home):
    item = home.run("remember", "I keep bees.")["id"]
    sql(home, "DELETE FROM checkpoints WHERE size = (SELECT max(size) FROM checkpoints)")
    assert home.run("verify", "--proof", prove(home, item))["ok"]


def test_a_checkpoint_shows_a_rollback_and_a_fork_that_verify_alone_cannot(home):
    home.run("remember", "I owe Ana 5 euros.")
    first = prove(home, "--checkpoint", "--out", "first")
    earlier = shutil.copytree(home.path, home.scratch / "earlier")
    home.run("remember", "The boat is Bruno's.")
    second = prove(home, "--checkpoint", "--out", "second")
    assert home.run("verify", "--checkpoint", first)["ok"]
    assert home.run("verify", "--proof", prove(home, "--since", first), "--checkpoint", first)["ok"]

    put_back(earlier, home)
    assert home.run("verify")["ok"]
    assert "Rollback" in problems(home, "--checkpoint", second)

    home.run("remember", "The boat is mine.")
    assert "Fork" in problems(home, "--proof", prove(home, "--checkpoint"), "--checkpoint", second)
    home.run("remember", "I like figs.")
    assert home.run("verify")["ok"]
    assert "Fork" in problems(home, "--checkpoint", second)
    assert "Fork" in home.error("prove", "--since", second)["message"]
    evasive = prove(home, "--since", first)
    assert "not go on from your" in problems(home, "--proof", evasive, "--checkpoint", second)

    shutil.rmtree(home.path)
    assert home.error("verify", "--checkpoint", second)["code"] == "not_found"
    home.run("remember", "I owe nothing.")
    assert "another mind" in problems(home, "--checkpoint", second)


def test_a_proof_reads_the_same_however_it_was_saved_or_cosigned(home):
    text = prove(home, home.run("remember", "I keep bees.")["id"]).read_text()
    for saved in [
        ("\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n").encode(),
        text.encode("utf-16"),
        text.encode("cp1252"),
        text.rstrip().encode(),
        f"{text}— witness.example {base64.b64encode(bytes(76)).decode()}\n".encode(),
    ]:
        assert home.run("verify", "--proof", home.write("saved", saved))["ok"]


def test_what_is_no_proof_is_refused_with_its_cause_and_no_file_is_written_over(home):
    item = home.run("remember", "I keep bees.")["id"]
    proof = prove(home, item)
    text = proof.read_text()
    for content, complaint in [
        (b"", "not a file that"),
        (bytes(range(256)) * 50, "not a file that"),
        ("\n".join(text.split("\n")[:3]), "cut short"),
        (text.replace("index ", "index 0"), "Line 3"),
    ]:
        assert complaint in problems(home, "--proof", home.write("bad", content))
    later = home.write("later", text.replace("@v1", "@v2"))
    assert home.error("verify", "--proof", later)["code"] == "needs_upgrade"
    with home.write("huge", b"").open("wb") as huge:
        huge.truncate(1 << 30)
    assert home.error("verify", "--proof", "huge")["code"] == "too_large"

    assert "exists" in home.error("prove", "--checkpoint", "--out", proof)["message"]
    assert proof.read_text() == text


@pytest.mark.parametrize(
    "words",
    [
        "prove",
        "prove ABC --checkpoint",
        "prove --checkpoint --content",
        "verify --signer ab",
        "verify --proof a --signer ab",
        "verify --proof a --mind-id personal",
        "verify --proof a --repair",
    ],
)
def test_options_that_do_not_fit_are_wrong_usage(home, words):
    assert home.error(*words.split(), status=2)["code"] == "usage"
