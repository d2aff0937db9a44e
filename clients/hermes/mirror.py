"""Keeps a fact in Keepstone for each entry that Hermes puts in MEMORY.md or USER.md."""

from pathlib import Path

from keepstone import Client, KeepstoneError


class Mirror:
    """Changes only the facts that it stored itself.

    Each is marked by an empty file named after its id, which needs no lock between agents and
    leaves no text where erasure cannot reach it.
    """

    def __init__(self, client: Client, hermes_home: Path, target: str) -> None:
        self._client = client
        self._marks = hermes_home / "keepstone-mirror" / ("user" if target == "user" else "memory")

    def apply(self, action: str, content: str, old_text: str) -> None:
        old = self._fact_with(old_text) if action in ("replace", "remove") else None
        if action == "remove" and old:
            self._client.forget(old)
        elif action in ("add", "replace"):
            fact = self._client.remember(content, supersedes=[old] if old else None)
            if fact["id"] == old:
                return
            if fact["outcome"] != "duplicate" and fact["id"].isalnum():
                self._marks.mkdir(parents=True, exist_ok=True)
                (self._marks / fact["id"]).touch()
        if old:
            (self._marks / old).unlink(missing_ok=True)

    def _fact_with(self, old_text: str) -> str | None:
        """Hermes names an entry by a part of its text that no other has."""
        part = old_text.strip()
        if not part:
            return None
        found = []
        for mark in self._marks.glob("*"):
            try:
                if part in self._client.show(mark.name)["text"]:
                    found.append(mark.name)
            except KeepstoneError as error:
                if error.code not in ("not_found", "erased"):
                    raise
                if error.code == "erased":
                    mark.unlink(missing_ok=True)
        return found[0] if len(found) == 1 else None
