"""The usual stack: SQLite's FTS5 for words and sqlite-vec for vectors, fused by rank."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import sqlite_vec

# FTS5 drops none, and is some ten times slower for it, so a careful user drops them from queries.
STOP_WORDS = set(
    re.findall(
        r"\w+",
        """a about after all also am an and any are as at be been before but by can could d did
        do does for from had has have he her him his how i if in into is it its just ll m me more
        most my of on or our re s she should so some t than that the their them then there these
        they this those to ve was we were what when where which while who why will with would
        you your""",
    )
)
DEPTH = 100


class Peer:
    def __init__(self, path: Path | str) -> None:
        self.db = sqlite3.connect(path)
        self.db.enable_load_extension(True)
        sqlite_vec.load(self.db)
        self.db.executescript("PRAGMA journal_mode = WAL; PRAGMA cache_size = -32768")

    def add_texts(self, texts: Iterable[str]) -> None:
        """Rows are numbered from 1."""
        self.db.execute("CREATE VIRTUAL TABLE t USING fts5(text, tokenize = 'porter unicode61')")
        with self.db:
            self.db.executemany("INSERT INTO t VALUES (?)", ([text] for text in texts))

    def add_vectors(self, width: int, vectors: Iterable[bytes]) -> None:
        self.db.execute(f"CREATE VIRTUAL TABLE v USING vec0(vector float[{width}])")
        with self.db:
            self.db.executemany(
                "INSERT INTO v (rowid, vector) VALUES (?, ?)", enumerate(vectors, 1)
            )

    def by_words(self, query: str, every_word: bool = False) -> list[int]:
        words = re.findall(r"\w+", query.lower())
        kept = words if every_word else [word for word in words if word not in STOP_WORDS]
        match = " OR ".join(f'"{word}"' for word in kept or words)
        search = "SELECT rowid FROM t WHERE t MATCH ? ORDER BY rank LIMIT ?"
        return [row for (row,) in self.db.execute(search, [match, DEPTH])]

    def recall(self, query: str, vector: bytes) -> list[str]:
        search = "SELECT rowid FROM v WHERE vector MATCH ? AND k = ?"
        by_vector = [row for (row,) in self.db.execute(search, [vector, DEPTH])]
        fused: Counter[int] = Counter()
        for ranking in self.by_words(query), by_vector:
            fused.update({row: 10**9 // (60 + place) for place, row in enumerate(ranking)})
        fetch = "SELECT text FROM t WHERE rowid = ?"
        return [self.db.execute(fetch, [row]).fetchone()[0] for row, _ in fused.most_common(10)]
