"""Times backups, erasure, export and restore, beside a plain copy of the mind's file."""

import os
import sqlite3
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import corpus
from driver import Home, print_table, timed, write_lines

MESSAGES = 100_000


def plain_copy(mind: Path, copy: Path) -> None:
    """The least that any backup does: SQLite's own, synced, with no encryption and no check."""
    with closing(sqlite3.connect(mind)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)


def megabytes(*paths: Path) -> str:
    return f"{sum(path.stat().st_size for path in paths if path.is_file()) / 1e6:.0f} MB"


def report(data: Path, scratch: Path) -> None:
    os.environ["KEEPSTONE_BACKUP_PASSPHRASE"] = "a passphrase for the benchmark"
    home, elsewhere = Home(scratch / "home"), Home(scratch / "elsewhere")
    for each in home, elsewhere:
        each.run("config", "set", "embedding_model", "none")
    messages = corpus.messages(corpus.conversations(corpus.longmemeval(data)), MESSAGES)
    home.run("import", write_lines(scratch / "history.jsonl", islice(messages, MESSAGES)))
    mind, backup, export = home.path / "personal.mind", scratch / "backup", scratch / "export"
    first, second = (item["id"] for item in home.run("list", "--limit", 2)["items"])
    peer = timed(partial(plain_copy, mind, scratch / "copy.db"))
    rows = [["The peer's copy", f"{peer:.1f}", ""]]

    def step(name: str, where: Home, *command: object) -> None:
        took = timed(partial(where.run, *command))
        rows.append([name, f"{took:.1f}", f"{took / peer:.1f}"])

    step("`verify`", home, "verify")
    step("`forget` of one message", home, "forget", first, "--yes")
    step("The first `backup --no-verify`", home, "backup", backup, "--no-verify")
    home.run("remember", "The spare key is with the neighbour.")
    step("A later one, with one new fact", home, "backup", "--no-verify")
    step("A `backup` with nothing new, and its trial restore", home, "backup")
    step("`forget` of one message, with a backup to rewrite", home, "forget", second, "--yes")
    step("`export`", home, "export", export)
    step("`restore` from the backup", elsewhere, "restore", backup, "--yes")
    assert elsewhere.run("list")["total"] == home.run("list")["total"]
    print_table(["Command", "Seconds", "Over the peer's"], rows)
    print(
        f"mind {megabytes(mind)}, backup {megabytes(*backup.rglob('*'))}, "
        f"export {megabytes(*export.rglob('*'))}"
    )
