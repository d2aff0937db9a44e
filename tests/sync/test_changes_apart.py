"""One device forgets, moves or restricts what another is building on."""

import pytest
from devices import holds, new_home, pair, views


@pytest.fixture
def shared(two):
    """The id of a shareable fact that both have."""
    id = two.desk.run("remember", "My safe code is ferret.", "--privacy", "shareable")["id"]
    two.laptop.run("sync")
    return id


def move(home, id):
    return home.run("move", id, "--to-project", "x", "--yes")["copies"][0]


def test_a_move_does_not_undo_a_forgetting(two, shared):
    two.desk.run("forget", shared, "--yes")
    move(two.laptop, move(two.laptop, shared))
    assert "Erased 1 item" in two.laptop.run("sync")["notices"][0]
    assert not holds(two.desk, "ferret") and not holds(two.laptop, "ferret")


def test_what_was_written_on_a_moved_item_follows_it(two, shared, tmp_path):
    moved = move(two.desk, shared)
    two.laptop.run("remember", "The caribou knows it.", "--from", shared)

    assert "Stored 1 item again" in two.laptop.run("sync")["notices"][0]

    assert views(two.desk) == views(two.laptop)
    assert [item["sources"] for item in two.desk.items() if "caribou" in item["text"]] == [[moved]]
    two.desk.env["KEEPSTONE_BACKUP_PASSPHRASE"] = "four quiet herons wading"
    assert two.desk.run("backup", tmp_path / "backup")["backed_up"][0]["proven"]
    two.desk.run("forget", moved, "--yes")
    assert not holds(two.desk, "caribou")


def test_a_note_edited_while_it_moved_keeps_the_edit(two):
    two.laptop.run("import", two.laptop.write("note.md", "Pack the tent."))
    two.laptop.run("sync")
    move(two.desk, two.desk.items()[0]["id"])
    two.laptop.run("import", two.laptop.write("note.md", "Pack the tent and the stove."))
    two.laptop.run("sync")
    assert two.desk.texts("--project", "x") == two.desk.texts() == ["Pack the tent and the stove."]


def test_an_old_backup_does_not_erase_what_was_moved_since(two, shared, tmp_path):
    two.laptop.run("export", tmp_path / "export")
    move(two.laptop, shared)
    two.laptop.run("sync")
    assert "pair it again" in " ".join(
        two.laptop.run("restore", tmp_path / "export", "--yes")["notices"]
    )
    assert "restored" in two.laptop.error("sync")["message"]
    assert "last sync" in " ".join(two.laptop.run("status")["notices"])
    pair(two.desk, two.server, two.laptop)
    assert two.desk.texts() == two.laptop.texts() == ["My safe code is ferret."]


@pytest.mark.parametrize("change", ["correct", "move"])
def test_a_stricter_class_reaches_what_took_its_place(two, shared, change):
    two.desk.run("classify", shared, "--privacy", "restricted", "--yes")
    if change == "move":
        move(two.laptop, move(two.laptop, shared))
    else:
        two.laptop.run("fact", "correct", shared, "My safe code is ferret-two.")
    two.laptop.run("sync")
    assert two.desk.texts() == two.laptop.texts() == [] and views(two.desk)


def test_both_edits_of_a_note_stay_in_sight(two):
    two.desk.run("import", note := two.desk.write("note.md", "Pack the tent."))
    two.laptop.run("sync")
    for home, thing in (two.desk, "stove"), (two.laptop, "maps"):
        note.write_text(f"Pack the tent and the {thing}.")
        home.run("import", note)
    two.laptop.run("sync")
    assert len(two.desk.texts()) == 1 and len(views(two.desk)) == 3
    assert views(two.desk) == views(two.laptop) and two.laptop.run("verify")["ok"]


def test_a_partial_replica_moves_nothing_and_says_what_it_cannot_search(two, shared, tmp_path):
    work = new_home(tmp_path, "work")
    two.desk.run("remember", "A private conclusion.", "--from", shared)
    pair(two.desk, two.server, work, "--privacy", "shareable")
    assert "holds everything" in work.error("move", shared, "--to-project", "x", "--yes")["message"]
    assert "searched only" in work.run("forget", "--matching", "private", "--dry-run")["notices"][0]
    assert len(work.texts()) == 1


def test_a_note_that_both_imported_moves_with_its_newest_version(two):
    note = two.desk.write("note.md", "Pack the tent.")
    two.desk.run("import", note)
    for number in range(3):
        two.laptop.run("remember", f"Locker {number} is free.")
    two.laptop.run("import", note)
    note.write_text("Pack the tent and the stove.")
    two.laptop.run("import", note)
    two.laptop.run("sync")
    move(two.desk, two.desk.items("--kind", "document")[0]["id"])
    assert two.desk.texts("--project", "x") == ["Pack the tent and the stove."]
