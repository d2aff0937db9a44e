"""Times sync between real processes on loopback, beside SQLite's own way to the same rows."""

import json
import shutil
import sqlite3
import statistics
from contextlib import closing
from itertools import islice
from pathlib import Path

import corpus
from borrowed import postgres
from driver import Home, print_table, timed, write_lines

SIZES = (1_000, 10_000, 100_000)
REPEATS = 30


def median_ms(home: Home, *args: object) -> float:
    return 1000 * statistics.median(timed(lambda: home.run(*args)) for _ in range(REPEATS))


def copy_into_fts5(history: Path, path: Path) -> None:
    """The least that any replica does: read the text, and store it durably with an index."""
    with closing(sqlite3.connect(path)) as db, open(history, encoding="utf-8") as lines:
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
        db.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize = 'porter unicode61')")
        with db:
            db.executemany("INSERT INTO t VALUES (?)", ([json.loads(x)["text"]] for x in lines))


class Syncing:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.conversations = corpus.conversations(corpus.longmemeval(data))
        self.scratch = scratch

    def home(self, name: str) -> Home:
        home = Home(self.scratch / name)
        home.run("config", "set", "embedding_model", "none")
        return home

    def between_devices(self, history: Path, desk: Home) -> list[str]:
        laptop = self.home("laptop")
        with desk.serving() as server:
            code = desk.run("device", "invite")["code"]
            joining = timed(lambda: laptop.run("device", "join", server["address"], code))
            assert laptop.run("list")["total"] == desk.run("list")["total"]
            idle = median_ms(laptop, "sync")
            one = []
            for number in range(REPEATS):
                laptop.run("remember", f"Locker {number} is free.")
                one.append(timed(lambda: laptop.run("sync")))
        peer = timed(lambda: copy_into_fts5(history, self.scratch / "peer.db"))
        return [
            f"{joining:.2f} s",
            f"{joining / peer:.2f} \N{MULTIPLICATION SIGN} {peer:.2f} s",
            f"{idle:.0f} ms",
            f"{1000 * statistics.median(one):.0f} ms",
            f"{median_ms(laptop, 'device'):.0f} ms",
        ]

    def through_postgres(self, first: Home) -> list[str]:
        second = self.home("second")
        with postgres() as database:
            sending = timed(lambda: first.run("sync", database.url))
            fetching = timed(lambda: second.run("sync", database.url))
            assert second.run("list")["total"] == first.run("list")["total"]
            idle = median_ms(second, "sync")
            writes = [
                timed(lambda: second.run("remember", f"Desk {number} is free."))  # noqa: B023
                for number in range(REPEATS)
            ]
        return [
            f"{sending:.2f} s",
            f"{fetching:.2f} s",
            f"{idle:.0f} ms",
            f"{1000 * statistics.median(writes):.0f} ms",
        ]

    def report(self) -> None:
        devices, teams = [], []
        for size in SIZES:
            desk = self.home("desk")
            messages = islice(corpus.messages(self.conversations, size), size)
            history = write_lines(self.scratch / "history.jsonl", messages)
            importing = timed(lambda: desk.run("import", history))  # noqa: B023
            shape = [f"{size:,}", f"{history.stat().st_size / 1e6:.0f} MB"]
            devices.append([*shape, f"{importing:.2f} s", *self.between_devices(history, desk)])
            teams.append([*shape, *self.through_postgres(desk)])
            shutil.rmtree(self.scratch)
        first_sync = ["Import", "First sync", "Beside FTS5"]
        later = ["Nothing new", "One new event", "`device list`"]
        print_table(["Messages", "Size", *first_sync, *later], devices)
        team = ["To PostgreSQL", "To a new node", "Nothing new", "`remember`"]
        print_table(["Messages", "Size", *team], teams)
