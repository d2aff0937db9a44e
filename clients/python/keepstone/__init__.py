"""A typed client for `keepstone serve`."""

from .client import Client
from .replies import (
    Context,
    Forgotten,
    Hit,
    Item,
    Page,
    Recalled,
    Recorded,
    Remembered,
    Shown,
    Status,
)
from .transport import DEFAULT_URL, KeepstoneError

__all__ = [
    "DEFAULT_URL",
    "Client",
    "Context",
    "Forgotten",
    "Hit",
    "Item",
    "KeepstoneError",
    "Page",
    "Recalled",
    "Recorded",
    "Remembered",
    "Shown",
    "Status",
]
