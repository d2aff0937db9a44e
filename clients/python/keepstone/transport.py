"""Posts JSON to one server, and gives the token to no other."""

import http.client
import ipaddress
import json
import os
import ssl
import urllib.request
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

DEFAULT_URL = "http://127.0.0.1:7437"


class KeepstoneError(Exception):
    """Any failure.

    `code` is the server's, such as `not_found`, `forbidden` or `paused`, or else one of
    `usage`, `unreachable` (a write may have happened) and `bad_reply`. `status` is the HTTP
    status, or None if no reply came.
    """

    def __init__(
        self, code: str, message: str, status: int | None = None, notices: Sequence[str] = ()
    ) -> None:
        super().__init__(code, message, status, notices)
        self.code = code
        self.message = message
        self.status = status
        self.notices = list(notices)

    def __str__(self) -> str:
        return self.message


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback or address.is_unspecified


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_plain = "@" not in parts.netloc and not parts.query and not parts.fragment
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and is_plain:
            # http.client would raise UnicodeError for either, but only at the first call.
            parts.hostname.encode("idna")
            parts.path.encode("ascii")
            return parts.hostname
    except ValueError:
        pass
    raise KeepstoneError("usage", f"The server's URL is not valid. Write it like {DEFAULT_URL}.")


def _reply_from(status: int, body: bytes) -> dict[str, Any]:
    if 300 <= status < 400:
        message = "The server redirects, and the token is never sent on. Use its final URL."
        raise KeepstoneError("bad_reply", message, status)
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    match reply:
        case {"error": {"code": str(code), "message": str(message)}}:
            raise KeepstoneError(code, message, status, reply.get("notices") or ())
        case {"notices": list()} if status == 200:
            return dict(reply)
    message = f"The reply (HTTP {status}) is not Keepstone's. Check the URL and any proxy."
    raise KeepstoneError("bad_reply", message, status)


class Transport:
    def __init__(self, url: str, token: str, ca_file: str | os.PathLike[str] | None) -> None:
        host = _host_of(url)
        # http.client would refuse it too, in a message that quotes it.
        if not (token.isascii() and token.isprintable()):
            raise KeepstoneError("usage", "The token has a stray character. Copy it again.")
        self.url = url.rstrip("/")
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"

        # Unlike build_opener's, this one has no handler that follows a redirect.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.UnknownHandler())
        if not _is_loopback(host):
            self._opener.add_handler(urllib.request.ProxyHandler())
        if urlsplit(url).scheme == "https":
            try:
                trust = ssl.create_default_context(cafile=ca_file)
            except OSError as cause:
                message = f"The CA file {ca_file} cannot be read. Name a certificate in PEM."
                raise KeepstoneError("usage", message) from cause
            self._opener.add_handler(urllib.request.HTTPSHandler(context=trust))
        elif ca_file is not None:
            raise KeepstoneError(
                "usage", "A CA file is for TLS. Use an https URL, or leave it out."
            )

    def post(self, path: str, body: Mapping[str, object], timeout: float) -> dict[str, Any]:
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), self._headers)
        try:
            with self._opener.open(request, timeout=timeout) as response:
                status, content = response.status, response.read()
        except (OSError, http.client.HTTPException) as cause:
            reason = getattr(cause, "reason", cause)
            if isinstance(reason, ssl.SSLCertVerificationError):
                message = f"The certificate of {self.url} is not trusted ({reason.verify_message})."
                message += " Give its CA as ca_file, and use a name that it covers."
            else:
                why = getattr(reason, "strerror", None) or type(reason).__name__
                message = f"No reply from {self.url} ({why}). Check that `keepstone serve` runs."
            raise KeepstoneError("unreachable", message) from cause
        return _reply_from(status, content)
