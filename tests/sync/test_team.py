"""A team's mind in a real PostgreSQL."""

import shutil
import threading
import time
from contextlib import suppress
from http.client import HTTPException

import pytest
from devices import holds, new_home, views
from postgres import PASSWORD, postgres
from serving import serving, token_for
from waiting import eventually


@pytest.fixture(scope="module")
def server():
    with postgres() as running:
        yield running


@pytest.fixture
def database(server):
    server.sql("DROP TABLE IF EXISTS keepstone_minds, keepstone_events")
    return server


def node(folder, name, database, first=False):
    home = new_home(folder, name)
    home.run("config", "set", "sync_seconds", "1")
    if first:
        home.run("mind", "create", "platform", "--scope", "team")
    home.env["KEEPSTONE_MIND"] = "platform"
    home.run("sync", database.url)
    return home


class Writer(threading.Thread):
    """Stores facts through a node's server, and keeps the ids that it acknowledges."""

    def __init__(self, home, server):
        super().__init__()
        token = token_for(home, "ci", "--scope", "write", "--minds", "platform")
        self.store = lambda text: server.call("remember", token, text=f"{home.scratch.name} {text}")
        self.acknowledged = []
        self.is_stopped = False
        self.start()

    def run(self):
        while not self.is_stopped:
            with suppress(OSError, HTTPException):
                status, reply = self.store(f"built number {time.monotonic_ns()}.")
                if status == 200:
                    self.acknowledged.append(reply["id"])
            time.sleep(0.005)

    def goes_on(self):
        wanted = len(self.acknowledged) + 10
        return eventually(lambda: len(self.acknowledged) >= wanted)


def test_no_acknowledged_write_is_lost_to_a_killed_node_or_a_restart(database, tmp_path):
    one, two = node(tmp_path, "one", database, first=True), node(tmp_path, "two", database)
    with serving(one) as at_one, serving(two) as at_two:
        writers = Writer(one, at_one), Writer(two, at_two)
        try:
            assert all(writer.goes_on() for writer in writers)
            database.crash()
            database.start()
            assert all(writer.goes_on() for writer in writers)
            at_one.process.kill()
            shutil.rmtree(one.path)
            assert writers[1].goes_on()
        finally:
            for writer in writers:
                writer.is_stopped = True
                writer.join()
        acknowledged = {id for writer in writers for id in writer.acknowledged}
        assert eventually(lambda: acknowledged <= {item["id"] for item in two.items()})

    fresh = node(tmp_path, "fresh", database)
    assert views(fresh) == views(two) and fresh.run("verify")["ok"]


def test_a_write_is_not_acknowledged_while_the_database_is_away(database, tmp_path):
    one = node(tmp_path, "one", database, first=True)
    database.crash()
    try:
        error = one.error("remember", "We ship on Fridays.")
        assert one.recall("Fridays") == ["We ship on Fridays."]
    finally:
        database.start()

    assert error["code"] == "unreachable" and "on this node only" in error["message"]
    assert one.run("sync")["sent"] == 1
    assert node(tmp_path, "two", database).texts() == ["We ship on Fridays."]


def test_an_edit_of_a_page_is_in_the_database_before_it_is_acknowledged(database, tmp_path):
    one = node(tmp_path, "one", database, first=True)
    one.run("wiki", "import", one.write("notes/Releases.md", "We ship on Fridays.").parent)
    assert one.run("sync")["sent"] == 0
    one.run("wiki", "edit", "Releases", "--text", "Never in August.")
    assert one.run("sync")["sent"] == 0


def test_nodes_send_again_what_a_failover_lost(database, tmp_path):
    one, two = node(tmp_path, "one", database, first=True), node(tmp_path, "two", database)
    kept = database.sql("SELECT max(number) FROM keepstone_events")
    one.run("remember", "Lost with the primary.")
    database.sql(f"DELETE FROM keepstone_events WHERE number > {kept}")
    two.run("remember", "Written to the standby.")

    one.run("sync")
    two.run("sync")
    assert len(two.texts()) == 2 and views(one) == views(two)


def test_an_erasure_reaches_the_database_and_a_stale_node(database, tmp_path):
    one, two = node(tmp_path, "one", database, first=True), node(tmp_path, "two", database)
    one.load(["The key is under the Quillbank mat."])
    two.run("sync")
    assert holds(two, "Quillbank") and b"Quillbank" in database.table_bytes()

    assert one.run("forget", "--matching", "Quillbank", "--yes")["pending"] == []
    two.run("remember", "Quillbank has a mat.", "--from", two.items()[0]["id"])

    assert not holds(two, "Quillbank") and b"Quillbank" not in database.table_bytes()
    assert node(tmp_path, "fresh", database).run("verify")["ok"]


def test_a_role_that_may_not_rewrite_the_table_is_told_what_stays(database, tmp_path):
    node(tmp_path, "one", database, first=True).load(["The key is under the Ferncliff mat."])
    database.sql(f"CREATE ROLE member LOGIN PASSWORD '{PASSWORD}'")
    database.sql("GRANT SELECT, INSERT, UPDATE ON keepstone_minds, keepstone_events TO member")
    two = new_home(tmp_path, "two")
    two.env["KEEPSTONE_MIND"] = "platform"
    two.run("sync", database.url.replace("//team:", "//member:"))

    receipt = two.run("forget", "--matching", "Ferncliff", "--yes")
    assert any("VACUUM FULL" in notice for notice in receipt["notices"])


def test_a_row_that_was_changed_in_the_database_is_refused(database, tmp_path):
    one, two = node(tmp_path, "one", database, first=True), node(tmp_path, "two", database)
    id = one.run("remember", "We ship on Fridays.")["id"]
    database.sql(f"UPDATE keepstone_events SET body = body || 'x'::bytea WHERE id = '{id}'")
    assert two.error("sync")["code"] == "corrupt" and two.texts() == []


def test_slips_are_explained_and_never_show_the_password(database, tmp_path):
    one, other = node(tmp_path, "one", database, first=True), new_home(tmp_path, "other")
    wrong = database.url.replace(PASSWORD, "not-it")
    messages = [
        other.error("sync", database.url)["message"],
        other.error("sync", wrong)["message"],
        other.error("sync", "postgresql://team:not-it@db.invalid/x")["message"],
        other.error("sync", "postgresql://team:not-it%zz@[", status=2)["message"],
        other.error("sync", "postgresql://team:x@not-it@db.invalid/x", status=2)["message"],
        other.error("sync", "postgresql://team:x/not-it@db.invalid/x", status=2)["message"],
    ]
    wanted = "has: platform", "authentication failed", "Offline mode", *["cannot be read"] * 3
    assert all(words in message for words, message in zip(wanted, messages, strict=True)), messages
    shown = " ".join([*messages, one.call("device").stdout, one.call("audit").stdout])
    assert PASSWORD not in shown and "not-it" not in shown

    one.run("sync", "--stop", one.run("device")["database"]["address"])
    one.run("remember", "Only here.")
    assert node(tmp_path, "two", database).texts() == []


def test_a_revoked_node_stops_and_says_so(database, tmp_path):
    one, two = node(tmp_path, "one", database, first=True), node(tmp_path, "two", database)
    (own,) = (each for each in two.run("device")["devices"] if each["current"])
    one.run("sync")
    one.run("device", "revoke", own["device"])
    assert "node was revoked" in two.error("remember", "Too late.")["message"]
    one.run("remember", "Not for the second node.")
    assert two.error("sync")["code"] == "forbidden"
    assert not holds(two, "second node") and one.texts() == ["Not for the second node."]
