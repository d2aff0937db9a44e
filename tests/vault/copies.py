"""What the tests of exports, backups, proofs and anchors share."""

import shutil
import sqlite3
from contextlib import closing

from program import FIXTURES, Home

PASSPHRASE = "a long walk by the Danube"
QUESTIONS = ["where do I live", "北京", "Mira cafés", "kiln"]


def machine(home, name):
    """Another home, which knows only the passphrase."""
    (home.scratch / name).mkdir()
    other = Home(home.scratch / name)
    other.env["KEEPSTONE_BACKUP_PASSPHRASE"] = PASSPHRASE
    return other


def put_back(copy, home):
    shutil.rmtree(home.path)
    shutil.copytree(copy, home.path)


def fill(home):
    """One of most things."""
    home.run("import", FIXTURES / "format-1/sources")
    old = home.run("remember", "I live in Lisbon.", "--at", "2023-01-01")["id"]
    home.run("remember", "I live in Porto.", "--at", "2025-06-01", "--supersedes", old)
    home.run("remember", "My sister Mira likes cafés.", "--privacy", "restricted")
    home.run("remember", "Dry the pots before the kiln.", "--kind", "procedure")
    home.run("consent", "withdraw", "use", "--for", "cursor")
    home.run("show", old)
    home.run("consolidate")
    home.run("forget", "--matching", "is forgotten", "--yes")


def log_of(home):
    with closing(sqlite3.connect(home.mind)) as db:
        tables = ("envelopes", "bodies", "leaves", "writers", "checkpoints", "uses")
        return {table: sorted(db.execute(f"SELECT * FROM {table}")) for table in tables}


def account_of(home):
    return {
        "log": log_of(home),
        "items": home.items("--restricted"),
        "answers": [home.recall(question, "--restricted") for question in QUESTIONS],
        "wiki": home.run("wiki")["pages"],
        "consents": home.run("consent")["consents"],
    }
