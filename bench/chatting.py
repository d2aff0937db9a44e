"""Talks to `chat` a turn at a time: as a batch, or streamed as the web app does."""

import http.client
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from driver import Home, Json

GATE = "cross-encoder/nli-MiniLM2-L6-H768"
AS_JSON = {"Content-Type": "application/json"}


class Chat:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process

    def say(self, text: str) -> Json:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"text": text}), file=self.process.stdin, flush=True)
        reply: Json = json.loads(self.process.stdout.readline())
        if "error" in reply:
            sys.exit(f"a turn failed: {reply['error']}")
        return reply


@contextmanager
def chatting(home: Home, model_url: str) -> Iterator[Chat]:
    command = home.command("chat", "--batch", "-")
    env = {**os.environ, "KEEPSTONE_CHAT_MODEL": model_url}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, encoding="utf-8") as process:
        yield Chat(process)


class StreamedChat:
    def __init__(self, link: str) -> None:
        address, code = link.removeprefix("http://").split("/#signin=")
        self.connection = http.client.HTTPConnection(address, timeout=60)
        self.connection.request("POST", "/signin", json.dumps({"code": code}), AS_JSON)
        token = json.load(self.connection.getresponse())["token"]
        self.headers = AS_JSON | {"Authorization": f"Bearer {token}", "Accept": "text/event-stream"}

    def say(self, text: str) -> tuple[Json, float]:
        """The reply, and when its first text came, by `time.perf_counter`."""
        self.connection.request("POST", "/v1/chat", json.dumps({"text": text}), self.headers)
        times, last = [], {}
        for line in self.connection.getresponse():
            name, _, value = line.strip().partition(b": ")
            last[name] = value
            if (name, value) == (b"event", b"text"):
                times.append(time.perf_counter())
        if last.get(b"event") != b"done":
            sys.exit(f"a turn failed: {last}")
        return json.loads(last[b"data"]), times[0]


@contextmanager
def streaming(home: Home, model_url: str) -> Iterator[StreamedChat]:
    with home.serving(KEEPSTONE_CHAT_MODEL=model_url) as server:
        yield StreamedChat(server["url"])
