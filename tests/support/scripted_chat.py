"""An OpenAI-compatible server on loopback that says what it is told to, for KEEPSTONE_CHAT_MODEL.

with scripted_chat("Noted.") as model:
    home.env["KEEPSTONE_CHAT_MODEL"] = model.url
    home.run("chat", "What is my dog called?")
    assert "Biscuit" in model.requests[-1].text
"""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
# The key by which each purpose's schema is known.
SCHEMA_KEYS = {"plan": "steps", "reason": "hypotheses", "extract": "facts", "summary": "summary"}


@dataclass
class Request:
    body: Json
    # By `time.perf_counter`: when it had been read, and when the reply began to be sent.
    received_at: float = field(default_factory=time.perf_counter)
    answered_at: float = 0

    @property
    def text(self) -> str:
        """All of the prompt's messages."""
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def last(self) -> str:
        return str(self.body["messages"][-1]["content"])

    @property
    def schema(self) -> Json | None:
        form = self.body.get("response_format")
        return dict(form.get("json_schema", {}).get("schema", {})) if form else None

    @property
    def purpose(self) -> str:
        """Is `answer` for free text; else a key of SCHEMA_KEYS, or `other`."""
        if self.schema is None:
            return "answer"
        keys = self.schema.get("properties", {})
        return next((purpose for purpose, key in SCHEMA_KEYS.items() if key in keys), "other")

    def nothing(self) -> Json:
        """The emptiest answer that fits the schema."""
        keys = (self.schema or {}).get("properties", {})
        return {key: [] if kind.get("type") == "array" else "" for key, kind in keys.items()}


@dataclass
class Failure:
    """A reply that is this HTTP status."""

    status: int = 500


# A dict is sent as JSON. None is `Request.nothing()`.
Reply = str | Json | Failure | None
Script = str | Failure | Callable[[Request], Reply]


class ScriptedChat(ThreadingHTTPServer):
    """`reply` and `delay` may be changed between requests."""

    def __init__(self, reply: Script, delay: float) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.reply = reply
        self.delay = delay
        self.requests: list[Request] = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def answer(self, request: Request) -> str | Failure:
        reply: Reply
        if callable(self.reply):
            reply = self.reply(request)
        elif isinstance(self.reply, str) and request.schema is not None:
            reply = None
        else:
            reply = self.reply
        if isinstance(reply, str | Failure):
            return reply
        return json.dumps(request.nothing() if reply is None else reply)


class Handler(BaseHTTPRequestHandler):
    server: ScriptedChat
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self.path.endswith("/models"):
            self.send_json({"object": "list", "data": [{"id": "scripted", "object": "model"}]})
        else:
            self.send_json({"error": {"message": "no such path"}}, 404)

    def do_POST(self) -> None:
        request = Request(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.requests.append(request)
        reply = self.server.answer(request)
        request.answered_at = time.perf_counter()
        with suppress(ConnectionError):
            if isinstance(reply, Failure):
                self.send_json({"error": {"message": "scripted failure"}}, reply.status)
            elif request.body.get("stream"):
                self.stream(reply)
                self.send_event({"delta": {}, "finish_reason": "stop"})
                self.wfile.write(b"data: [DONE]\n\n")
            else:
                message = {"role": "assistant", "content": reply}
                choice = {"index": 0, "message": message, "finish_reason": "stop"}
                self.send_json({"model": "scripted", "choices": [choice]})

    def stream(self, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for word in re.findall(r"\s*\S+|\s+", text):
            self.send_event({"delta": {"content": word}, "finish_reason": None})
            if self.server.delay and self.server.closing.wait(self.server.delay):
                return

    def send_event(self, choice: Json) -> None:
        chunk = {"model": "scripted", "choices": [{"index": 0, **choice}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def send_json(self, value: Json, status: int = 200) -> None:
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def scripted_chat(reply: Script = "Noted.", delay: float = 0) -> Iterator[ScriptedChat]:
    """A string answers free text only. A stream pauses `delay` seconds after each word."""
    with ScriptedChat(reply, delay) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
