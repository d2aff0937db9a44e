"""The operations. Arguments are named as in `keepstone help OPERATION`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, cast
from urllib.parse import quote

from .replies import Context, Forgotten, Page, Recalled, Recorded, Remembered, Shown, Status
from .transport import DEFAULT_URL, Transport

Privacy = Literal["restricted", "private", "shareable", "public"]
Source = Literal["user_stated", "tool_verified", "agent_inferred"]


class Client:
    """Safe to share between threads, with nothing to close. Failures raise KeepstoneError.

    `url` and `token` default to KEEPSTONE_URL and KEEPSTONE_TOKEN, and `mind` to the token's
    own. `timeout` is the longest wait on the socket, in seconds. `ca_file` replaces the system's
    certificate authorities. Nothing is retried, though `remember` and `record` are safe to repeat.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        mind: str | None = None,
        timeout: float = 30.0,
        *,
        ca_file: str | os.PathLike[str] | None = None,
    ) -> None:
        if url is None:
            url = os.environ.get("KEEPSTONE_URL") or DEFAULT_URL
        if token is None:
            token = os.environ.get("KEEPSTONE_TOKEN", "")
        self._transport = Transport(url, token.strip(), ca_file)
        self.mind = mind
        self.timeout = timeout

    @property
    def url(self) -> str:
        return self._transport.url

    def call(self, operation: str, /, **inputs: object) -> dict[str, Any]:
        """Any operation. An input that is None is not sent.

        The client's mind is added unless `mind` is given. Give `mind=None` to an operation that
        is not about a mind.
        """
        given = {k: v for k, v in {"mind": self.mind, **inputs}.items() if v is not None}
        return self._transport.post(f"/v1/{quote(operation, safe='')}", given, self.timeout)

    def recall(
        self,
        query: str,
        *,
        k: int | None = None,
        kind: str | None = None,
        project: str | None = None,
        since: str | None = None,
        until: str | None = None,
        as_of: str | None = None,
        across: Sequence[str] | None = None,
        all_minds: bool | None = None,
    ) -> Recalled:
        """The best `k` matches, by words and meaning. Replaced facts need `as_of`."""
        reply = self.call(
            "recall",
            query=query,
            k=k,
            kind=kind,
            project=project,
            since=since,
            until=until,
            as_of=as_of,
            across=across,
            all_minds=all_minds,
        )
        return cast(Recalled, reply)

    def context(
        self,
        query: str | None = None,
        *,
        budget: int | None = None,
        about_me: bool | None = None,
        project: str | None = None,
        conversation: str | None = None,
        without: Sequence[str] | None = None,
        across: Sequence[str] | None = None,
        all_minds: bool | None = None,
    ) -> Context:
        """Text to put before a prompt, less the turns of `conversation` and the ids `without`."""
        reply = self.call(
            "context",
            query=query,
            budget=budget,
            about_me=about_me,
            project=project,
            conversation=conversation,
            without=without,
            across=across,
            all_minds=all_minds,
        )
        return cast(Context, reply)

    def remember(
        self,
        text: str,
        *,
        source: Source | None = None,
        importance: str | None = None,
        kind: Literal["fact", "procedure"] | None = None,
        trigger: str | None = None,
        at: str | None = None,
        project: str | None = None,
        privacy: Privacy | None = None,
        supersedes: Sequence[str] | None = None,
        from_: Sequence[str] | None = None,
    ) -> Remembered:
        """Stores one sentence that stands alone. It is forgotten with the items in `from_`."""
        reply = self.call(
            "remember",
            text=text,
            source=source,
            importance=importance,
            kind=kind,
            trigger=trigger,
            at=at,
            project=project,
            privacy=privacy,
            supersedes=supersedes,
            **{"from": from_},
        )
        return cast(Remembered, reply)

    def show(
        self, id: str, *, around: int | None = None, fill: Mapping[str, object] | None = None
    ) -> Shown:
        """One item whole, with what it rests on and `around` turns on each side.

        `fill` has values for a procedure's slots.
        """
        pairs = [f"{name}={value}" for name, value in fill.items()] if fill else None
        return cast(Shown, self.call("show", id=id, around=around, fill=pairs))

    def list(
        self,
        *,
        kind: str | None = None,
        project: str | None = None,
        conversation: str | None = None,
        since: str | None = None,
        until: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> Page:
        """One page, oldest first. Its `next_offset` is the next one's `offset`."""
        reply = self.call(
            "list",
            kind=kind,
            project=project,
            conversation=conversation,
            since=since,
            until=until,
            limit=limit,
            offset=offset,
        )
        return cast(Page, reply)

    def forget(self, *ids: str, dry_run: bool = False) -> Forgotten:
        """Erases for good. A write token can erase only what it stored with `remember`."""
        return cast(Forgotten, self.call("forget", ids=ids, yes=not dry_run, dry_run=dry_run))

    def record(
        self,
        conversation: str,
        user: str | None = None,
        assistant: str | None = None,
        *,
        turn: int | None = None,
        model: str | None = None,
        project: str | None = None,
    ) -> Recorded:
        """Stores one exchange. Without `turn`, words repeated in a conversation are kept once."""
        reply = self.call(
            "record",
            conversation=conversation,
            user=user or None,
            assistant=assistant or None,
            turn=turn,
            model=model,
            project=project,
        )
        return cast(Recorded, reply)

    def status(self) -> Status:
        return cast(Status, self.call("status"))
