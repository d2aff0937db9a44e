"""The real chat model that BENCH_CHAT_MODEL names, behind an OpenAI-compatible endpoint."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from driver import Json

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
# No answer in words may be longer, whichever system asks for it.
ANSWER_TOKENS = 64


@dataclass
class Said:
    text: str
    prompt_tokens: int


def call(url: str, body: Json | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    with DIRECT.open(request, timeout=900) as reply:
        return json.load(reply)


def conversation(instructions: str, *turns: str) -> list[Json]:
    """The user's turns and the assistant's alternate."""
    roles = ("user", "assistant")
    rest = [{"role": roles[place % 2], "content": text} for place, text in enumerate(turns)]
    return [{"role": "system", "content": instructions}, *rest]


def object_of(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


class RealModel:
    """Decodes greedily. What `ask` gets is kept in `cache`, so a second run does not ask again."""

    def __init__(self, url: str, name: str, cache: Path) -> None:
        self.url = url
        self.name = name
        self.cache = cache
        cache.mkdir(exist_ok=True)

    def complete(self, body: Json) -> Said:
        fixed = {"model": self.name, "temperature": 0, "stream": False}
        reply = call(f"{self.url}/chat/completions", {**body, **fixed})
        return Said(reply["choices"][0]["message"]["content"], reply["usage"]["prompt_tokens"])

    def relay(self, body: Json) -> Said:
        """Answers a request of Keepstone's."""
        kept = {key: body[key] for key in ("messages", "response_format") if key in body}
        most = body["max_tokens"] if "response_format" in body else ANSWER_TOKENS
        return self.complete({**kept, "max_tokens": most})

    def ask(self, messages: list[Json], most: int = ANSWER_TOKENS, **more: Json) -> Said:
        body = {"messages": messages, "max_tokens": most, **more}
        path = self.cache / hashlib.sha256(json.dumps([self.name, body]).encode()).hexdigest()
        if not path.exists():
            path.write_text(json.dumps(vars(self.complete(body))))
        return Said(**json.loads(path.read_text()))

    def ask_for(self, schema: Json, messages: list[Json], most: int) -> Json | None:
        """None if the answer was cut off."""
        form = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        try:
            return dict(json.loads(self.ask(messages, most, response_format=form).text))
        except ValueError:
            return None


@contextmanager
def ollama(folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "OLLAMA_HOST": address}
    env |= {"OLLAMA_NO_CLOUD": "1", "OLLAMA_NOPRUNE": "1", "OLLAMA_KEEP_ALIVE": "1h"}
    with open(folder / "log", "w") as log:
        server = subprocess.Popen(["ollama", "serve"], env=env, stdout=log, stderr=log)
    try:
        while server.poll() is None:
            try:
                call(f"http://{address}/api/version")
                break
            except OSError:
                time.sleep(0.1)
        else:
            sys.exit(f"Ollama did not start: {(folder / 'log').read_text()}")
        yield f"http://{address}"
    finally:
        server.terminate()
        server.wait()


def install(gguf: Path, url: str, folder: Path) -> str:
    """Gives its name, which changes with its content."""
    with open(gguf, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    blob = folder / f".ollama/models/blobs/sha256-{digest}"
    if not blob.exists():
        blob.parent.mkdir(parents=True, exist_ok=True)
        blob.symlink_to(gguf.resolve())
    name = f"bench-{digest[:12]}"
    threads = int(os.environ.get("BENCH_THREADS", 0))
    parameters = {"repeat_penalty": 1, **({"num_thread": threads} if threads else {})}
    files = {"model.gguf": f"sha256:{digest}"}
    model = {"model": name, "files": files, "parameters": parameters, "stream": False}
    call(f"{url}/api/create", model)
    return name


def chosen_model() -> str:
    return os.environ.get("BENCH_CHAT_MODEL") or sys.exit(
        "set BENCH_CHAT_MODEL to a GGUF file's path, or to MODEL@URL for a local server."
    )


@contextmanager
def real_model(scratch: Path, kept: Path) -> Iterator[RealModel]:
    choice = chosen_model()
    if Path(choice).is_file():
        folder = scratch / "ollama"
        folder.mkdir(exist_ok=True)
        with ollama(folder) as url:
            yield RealModel(f"{url}/v1", install(Path(choice), url, folder), kept / "replies")
    elif "://" in choice:
        name, _, url = choice.rpartition("@")
        yield RealModel(url, name or call(f"{url}/models")["data"][0]["id"], kept / "replies")
    else:
        sys.exit(f"BENCH_CHAT_MODEL: there is no file {choice}")
