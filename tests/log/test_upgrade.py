"""An older mind is copied before it is migrated, and the copy never outlives what it holds."""

import resource
import shutil
import sqlite3
from contextlib import closing

import pytest
from program import FIXTURES

OLD = FIXTURES / "format-1/personal.mind"


def dump(file):
    with closing(sqlite3.connect(f"file:{file}?immutable=1", uri=True)) as db:
        return db.execute("PRAGMA user_version").fetchone(), sorted(db.iterdump())


@pytest.fixture
def copy(home):
    home.path.mkdir()
    shutil.copy(OLD, home.mind)
    return home.path / "personal.before-upgrade"


def test_the_copy_is_the_mind_as_it_was_and_can_take_its_place(home, copy):
    assert any(str(copy) in notice for notice in home.run("status")["notices"])
    assert dump(copy) == dump(OLD) != dump(home.mind)
    assert not any(str(copy) in notice for notice in home.run("status")["notices"])
    assert [mind["name"] for mind in home.run("mind", "list")["minds"]] == ["personal"]

    texts = home.texts()
    home.run("remember", "Written after the upgrade.")
    copy.rename(home.mind)
    assert home.texts() == texts
    home.run("remember", "Written after going back.")
    assert home.run("verify")["ok"]


def test_verify_may_be_the_first_command(home, copy):
    assert home.run("verify")["ok"]
    assert dump(copy) == dump(OLD)


def test_without_room_for_the_copy_nothing_changes(home, copy):
    limit = OLD.stat().st_size // 2
    error = home.error(
        "list", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert "once a copy of it is safe" in error["message"]
    assert home.mind.read_bytes() == OLD.read_bytes()
    assert list(home.path.glob("*before-upgrade*")) == []
    assert home.run("list")["total"] > 0


@pytest.mark.parametrize(
    "command",
    [
        ["forget", "--matching", "北京", "--yes"],
        ["mind", "encrypt", "personal", "--passphrase"],
        ["mind", "remove", "personal", "--yes"],
    ],
    ids=lambda command: " ".join(command[:2]),
)
def test_the_copy_keeps_no_text_that_the_mind_has_lost_or_hidden(home, copy, command):
    home.env["KEEPSTONE_PASSPHRASE"] = "correct horse battery"
    home.run("status")
    assert "北京".encode() in copy.read_bytes()
    home.run(*command)
    assert "北京".encode() not in home.stored_bytes()
