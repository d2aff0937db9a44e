"""Exports as they arrive: zips, zips in zips, folders, and broken ones."""

import gzip
import io
import json
import random
import tarfile
import zipfile

import pytest


def conversation(text):
    message = {"author": {"role": "user"}, "content": {"content_type": "text", "parts": [text]}}
    return {"id": text[:8], "current_node": "a", "mapping": {"a": {"message": message}}}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


EXPORT = {
    "conversations-000.json": json.dumps([conversation("bees")]),
    "conversations-001.json": json.dumps([conversation("pots")]),
    "chat.html": "<html><body><p>bees again</p></body></html>",
    "user.json": '{"email": "someone@example.invalid"}',
    "message_feedback.json": '[{"id": "1", "content": "{}"}]',
    "file_1.dat": b"\x89PNG\0\0\0\0",
}


def test_an_export_reads_the_same_zipped_nested_or_unpacked(home):
    portal = {"Aktivität/Conversations.zip": zipped(EXPORT), "Billing/a.csv": "date,text\n,paid"}
    for name, content in EXPORT.items():
        home.write(f"unpacked/{name}", content)

    first = home.run("import", home.write("portal.zip", zipped(portal)), "--no-embed")

    assert (first["added"], first["warnings"], first["notices"]) == (2, [], [])
    for path in home.write("renamed.bin", zipped(EXPORT)), "unpacked":
        again = home.run("import", path)
        assert (again["added"], again["unchanged"]) == (0, 2)
    assert home.texts() == ["bees", "pots"]


def test_notes_zipped_beside_an_export_are_read_and_those_inside_it_are_named(home):
    files = {f"chatgpt/{name}": content for name, content in EXPORT.items()}
    files |= {"notes/diary.md": "Rain.", "chatgpt/file-1-upload.md": "Uploaded."}
    reply = home.run("import", home.write("all.zip", zipped(files)))
    assert sorted(home.texts()) == ["Rain.", "bees", "pots"]
    assert "file-1-upload.md" in reply["notices"][0]


def test_compressed_files_and_standard_input_are_read(home):
    home.run("import", home.write("a.jsonl.gz", gzip.compress(b'{"text": "packed"}')))
    home.run("import", "-", stdin='{"text": "piped"}')
    assert home.texts() == ["packed", "piped"]


def test_a_folder_is_searched_but_not_hidden_folders_or_links(home):
    home.write("in/deep/a.csv", "role,text\nuser,kept")
    home.write("in/.trash/b.csv", "role,text\nuser,hidden")
    home.write("in/broken.json", '[{"text": ')
    home.write("in/photo.jpg", b"\xff\xd8\0\0\0\0\0")
    (home.scratch / "in/link.csv").symlink_to(home.write("out.csv", "role,text\nuser,outside"))

    reply = home.run("import", "in")

    assert home.texts() == ["kept"]
    assert "in/broken.json: record 1" in reply["warnings"][0]
    assert "photo.jpg" in reply["notices"][0]


def test_nothing_is_taken_from_a_zip_that_is_cut_short_or_fails_its_checksum(home):
    noise = random.Random(1)
    chats = json.dumps([conversation("bees" + noise.randbytes(2000).hex()) for _ in range(500)])
    whole = zipped({"conversations.json": chats}, zipfile.ZIP_STORED)

    for broken in whole[: len(whole) * 3 // 4], whole.replace(b"bees", b"beer", 2):
        assert "Download it again" in home.error("import", home.write("a.zip", broken))["message"]
    assert not home.path.exists()


def test_a_file_lost_to_a_damaged_tar_header_is_reported(home):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name in "first.md", "second.md":
            entry = tarfile.TarInfo(name)
            entry.size = len(name)
            archive.addfile(entry, io.BytesIO(name.encode()))
    broken = home.write("notes.tar", buffer.getvalue().replace(b"second", b"sekond", 1))

    assert "damaged" in home.error("import", broken)["message"]


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)}) if depth else zipped(EXPORT)


BAD = {
    "empty.json": (lambda: b"", "empty"),
    "nothing.json": (lambda: b"[]", "no messages"),
    "cut.json": (lambda: b'[{"mapping": {"a": {"message": "my secret', "record 1 (line 1)"),
    "fields.jsonl": (lambda: b'{"said": "my secret"}', "found: said"),
    "dates.csv": (lambda: b"date,text\n01/02/2026,my secret", "line 2"),
    "photo.png": (lambda: b"\x89PNG" + b"\0" * 100, "help import"),
    "broken.zip": (lambda: b"PK\3\4 my secret", "damaged"),
    "photos.zip": (lambda: zipped({"a.png": b"\0" * 100}), "no file of a format"),
    "deep.zip": (lambda: nested(6), "nested more than"),
    "bomb.zip": (lambda: zipped({"a.json": b"[" + b" " * 300_000_000}), "expands"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_is_named_and_leaves_the_mind_as_it_was(home, name):
    content, advice = BAD[name]
    good = home.write("good.csv", "role,text\nuser,hello")

    message = home.error("import", good, home.write(name, content()))["message"]

    assert name in message
    assert advice in message
    assert "secret" not in message
    assert not home.path.exists()
