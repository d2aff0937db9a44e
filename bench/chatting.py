"""Talks to `keepstone chat --batch`, a turn at a time."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from driver import Home, Json

GATE = "cross-encoder/nli-MiniLM2-L6-H768"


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
