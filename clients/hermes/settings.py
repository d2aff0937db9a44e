"""The token is in Hermes's .env, and the rest in $HERMES_HOME/keepstone.json."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agent.secret_scope import get_secret
from keepstone import DEFAULT_URL, Client, KeepstoneError

FILE = "keepstone.json"
USUAL_BUDGET = 1000

SCHEMA: list[dict[str, Any]] = [
    {
        "key": "token",
        "description": "Token, from `keepstone token create hermes --scope write`",
        "secret": True,
        "required": True,
        "env_var": "KEEPSTONE_TOKEN",
    },
    {"key": "url", "description": "Address of `keepstone serve`", "default": DEFAULT_URL},
    {"key": "mind", "description": "Mind to use (blank for the token's own)"},
    {"key": "budget", "description": "Tokens of memory per turn", "default": str(USUAL_BUDGET)},
    {"key": "ca_file", "description": "CA certificate for an https address (blank for none)"},
]
KEYS = [entry["key"] for entry in SCHEMA if not entry.get("secret")]


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    url: str
    mind: str | None
    budget: int
    ca_file: Path | None

    def client(self, timeout: float) -> Client:
        return Client(self.url, self.token, self.mind, timeout, ca_file=self.ca_file)


def token() -> str:
    # A gateway that serves several profiles may have another profile's in os.environ.
    return get_secret("KEEPSTONE_TOKEN") or ""


def _stored(home: Path) -> dict[str, Any]:
    try:
        values = json.loads((home / FILE).read_bytes())
    except FileNotFoundError:
        return {}
    # A misspelt `mind` must not send a conversation to another one.
    if not isinstance(values, dict) or not set(values) <= set(KEYS):
        raise ValueError
    return values


def load(home: Path) -> Settings:
    try:
        values = {key: str(value) for key, value in _stored(home).items() if value}
        return Settings(
            token=token(),
            url=values.get("url") or get_secret("KEEPSTONE_URL") or DEFAULT_URL,
            mind=values.get("mind"),
            budget=int(values.get("budget", USUAL_BUDGET)),
            ca_file=Path(values["ca_file"]).expanduser() if "ca_file" in values else None,
        )
    except (OSError, ValueError) as cause:
        raise KeepstoneError(
            "invalid_settings",
            f"{home / FILE} must be a JSON object with no keys but {', '.join(KEYS)}, and a "
            "whole number as its budget. Mend it, or run `hermes memory setup`.",
        ) from cause


def save(values: dict[str, Any], home: Path) -> None:
    """Keeps what `values` does not name, unless the file is faulty."""
    try:
        stored = _stored(home)
    except ValueError:
        stored = {}
    stored.update({key: values[key] for key in KEYS if key in values})
    draft = home / f"{FILE}.new"
    draft.write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")
    draft.replace(home / FILE)
