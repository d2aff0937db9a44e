"""An export is read here by jsonschema, cryptography and plain Python, and restored."""

import hashlib
import json
import shutil

import pytest
from copies import account_of, fill, machine
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from jsonschema import Draft202012Validator
from program import Home, as_lines


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("exported").resolve())
    fill(home)
    home.run("export", "out")
    return home, home.scratch / "out"


def events_in(folder):
    lines = [line for path in folder.rglob("*.jsonl") for line in path.read_bytes().splitlines()]
    return sorted(map(json.loads, lines), key=lambda event: event["position"])


def test_it_restores_to_the_same_events_proofs_and_answers(exported, home):
    original, folder = exported
    home.run("restore", folder)
    assert account_of(home) == account_of(original)
    assert home.run("verify")["ok"]
    item = original.items()[0]["id"]
    for each in (original, home):
        each.run("prove", item, "--out", "a.proof")
    assert (home.scratch / "a.proof").read_text() == (original.scratch / "a.proof").read_text()
    home.run("remember", "Written after the restore.")
    assert home.run("verify")["ok"]


def test_the_manifest_is_signed_and_lists_every_file(exported):
    _, folder = exported
    text = (folder / "manifest.json").read_bytes()
    signer = load_pem_public_key((folder / "preservation/signer.pem").read_bytes())
    signer.verify((folder / "manifest.sig").read_bytes(), text)
    files = {
        str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.rglob("*")
        if path.is_file() and path.stem != "manifest"
    }
    assert {entry["path"]: entry["sha256"] for entry in json.loads(text)["files"]} == files
    assert all(any(p.iterdir()) if p.is_dir() else p.stat().st_size for p in folder.rglob("*"))
    assert {"governance", "identity", "evidence", "memory", "relationship", "preservation"} <= {
        path.name for path in folder.iterdir()
    }


def test_every_line_follows_the_schema_that_comes_with_it(exported):
    home, folder = exported
    schemas = {p.name: json.loads(p.read_text()) for p in folder.glob("preservation/schemas/*")}
    for schema in schemas.values():
        Draft202012Validator.check_schema(schema)
    manifest = json.loads((folder / "manifest.json").read_text())
    Draft202012Validator(schemas["manifest.schema.json"]).validate(manifest)
    validator = Draft202012Validator(schemas["event.schema.json"])
    events = events_in(folder)
    assert [event["position"] for event in events] == list(range(1, manifest["events"] + 1))
    for event in events:
        validator.validate(event)
    assert not validator.is_valid({**events[0], "refs": [{"type": "likes", "id": events[0]["id"]}]})

    texts = {e["id"]: e["body"]["content"].get("text") for e in events if e["body"]}
    pages = "".join(path.read_text() for path in folder.rglob("*.md"))
    for item in home.items("--restricted"):
        assert texts[item["id"]] == item["text"]
        assert item["id"] in pages
    assert "is forgotten" not in pages + json.dumps(events)


def test_a_filter_exports_a_part_that_is_not_taken_for_a_mind(home):
    home.run("remember", "The kiln is electric.", "--project", "pots")
    home.run("remember", "The kiln cost 900.", "--project", "pots", "--privacy", "restricted")
    home.run("remember", "I keep bees.")
    home.run("export", "part", "--project", "pots")
    events = events_in(home.scratch / "part")
    assert [event["body"]["content"]["text"] for event in events] == ["The kiln is electric."]
    assert home.run("export", "more", "--project", "pots", "--restricted")["items"] == 2
    assert "filter" in machine(home, "new").error("restore", home.scratch / "part")["message"]
    assert home.error("export", "none", "--project", "jam")["code"] == "not_found"
    assert not (home.scratch / "none").exists()


def test_text_stays_text_in_pages_and_names(home):
    record = {"conversation_id": "c", "title": "../../<b>x</b>/" + "é" * 300, "speaker": "# [a](b)"}
    text = "```\n# Not a heading\n````"
    home.run("import", home.write("a.jsonl", as_lines([{**record, "text": text}])))
    home.run("export", "out")
    (page,) = (home.scratch / "out/evidence").rglob("*.md")
    assert len(page.relative_to(home.scratch / "out").parts) == 4
    assert f"``````text\n{text}\n``````\n" in page.read_text()
    assert "/<b>" not in page.read_text() and "[a](b)" not in page.read_text()


def test_it_replaces_nothing_and_stays_out_of_the_home(home):
    assert home.error("export", "out")["code"] == "not_found"
    home.run("remember", "I keep bees.")
    mine = home.write("out/mine.txt", "mine")
    for place in (mine.parent, mine, home.path / "out"):
        assert home.error("export", place)["code"] == "invalid_input"
    assert list(mine.parent.iterdir()) == [mine]


def test_one_that_an_editor_has_saved_restores_like_a_clean_one(exported, home):
    original, folder = exported
    copy = shutil.copytree(folder, home.scratch / "copy")
    for path in [*copy.rglob("*.json*"), *copy.rglob("*.md")]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    home.run("restore", copy / "manifest.json")
    assert home.items("--restricted") == original.items("--restricted")


@pytest.mark.parametrize("name", ["manifest.json", "manifest.sig", "relationship/facts.jsonl"])
@pytest.mark.parametrize("is_removed", [False, True])
def test_a_changed_or_missing_file_is_refused(exported, home, name, is_removed):
    copy = shutil.copytree(exported[1], home.scratch / "copy")
    content = (copy / name).read_bytes()
    (copy / name).write_bytes(content[:40] + bytes([content[40] ^ 1]) + content[41:])
    if is_removed:
        (copy / name).unlink()
    error = home.error("restore", copy)
    assert (error["code"], "manifest" in error["message"]) == ("corrupt", "manifest" in name)
    assert not home.mind.exists()


def test_restore_replaces_a_mind_only_when_told_to(home):
    home.run("remember", "I keep bees.")
    home.run("export", "out")
    home.run("remember", "I like figs.")
    assert home.error("restore", "out")["code"] == "needs_confirmation"
    (mind,) = home.run("restore", "out", "--dry-run")["minds"]
    assert mind["replaces"] == {"events_lost": 1, "same_mind": True}
    home.run("restore", "out", "--as", "older")
    assert (len(home.items()), home.texts("--mind", "older")) == (2, ["I keep bees."])
    home.run("restore", "out", "--yes")
    assert home.texts() == ["I keep bees."]
    assert home.run("verify")["ok"]


def test_an_older_copy_does_not_bring_back_what_was_forgotten(home):
    home.load(["My locker code is zq4471.", "The kiln is electric."])
    source = home.items()[0]["id"]
    home.run("remember", "The locker opens with zq4471.", "--from", source)
    home.run("export", "out")
    assert home.run("forget", source, "--yes")["exports"] == [str(home.scratch / "out")]
    home.run("mind", "remove", "personal", "--yes")
    assert home.run("restore", "out")["minds"][0]["erased"] == 2
    assert home.texts() == ["The kiln is electric."]
    assert b"zq4471" not in home.stored_bytes()
    assert home.run("verify")["ok"]
    assert home.run("import", "history.jsonl")["added"] == 0
