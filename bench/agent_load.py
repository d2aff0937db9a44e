"""The server under many clients, and hooks with and without it."""

import http.client
import json
import random
import subprocess
import sys
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from driver import Home, Json, measure, print_table, write_lines
from peer import Peer
from speed import Speed, message

SIZE = 100_000
CLIENTS = 32
SECONDS = 60
TURNS = 100

# The least that a hook can do: one keyword query, with no model, ranking, checks or recording.
PEER_HOOK = """
import json, re, sqlite3, sys
words = re.findall(r"\\w{4,}", json.load(sys.stdin)["prompt"])[:30] or ["none"]
sql = "SELECT text FROM t WHERE t MATCH ? ORDER BY rank LIMIT 10"
print(sqlite3.connect(sys.argv[1]).execute(sql, [" OR ".join(f'"{w}"' for w in words)]).fetchall())
"""


def spread(seconds: list[float]) -> list[str]:
    return [f"{np.percentile(seconds, part) * 1e3:.0f}" for part in (50, 95, 100)]


@contextmanager
def server(home: Home) -> Iterator[tuple[int, int]]:
    """Its port and process id."""
    with home.serving() as announced:
        time.sleep(1)
        yield int(announced["address"].rsplit(":", 1)[1]), announced["pid"]


class Client:
    """One connection with a token of its own. Every other one speaks MCP."""

    def __init__(self, number: int, port: int, token: str) -> None:
        self.number = number
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.written: set[str] = set()
        self.errors: list[str] = []

    def call(self, operation: str, given: Json) -> Json:
        path, body = f"/v1/{operation}", given
        if self.number % 2:
            call = {"name": operation, "arguments": given}
            path, body = "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        start = time.perf_counter()
        self.connection.request("POST", path, json.dumps(body), self.headers)
        response = self.connection.getresponse()
        reply: Json = json.loads(response.read())
        self.seconds[operation].append(time.perf_counter() - start)
        reply = reply.get("result", {}).get("structuredContent", {}) if self.number % 2 else reply
        if response.status != 200 or not reply:
            self.errors.append(f"{operation}: HTTP {response.status} {reply}")
        return reply

    def work(self, questions: list[str]) -> None:
        chance = random.Random(self.number)
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            operation = chance.choices(["recall", "context", "remember"], [5, 2, 3])[0]
            if operation != "remember":
                self.call(operation, {"query": chance.choice(questions)})
                continue
            text = f"Client {self.number} keeps parcel {len(self.written)} on a shelf."
            if stored := self.call(operation, {"text": text}).get("id"):
                self.written.add(text)
                if self.call("show", {"id": stored}).get("text") != text:
                    self.errors.append("show: a write could not be read back")


class Serving:
    def __init__(self, data: Path, kept: Path, scratch: Path) -> None:
        speed = Speed(data, kept, (SIZE,))
        self.questions = speed.questions
        self.texts = speed.texts
        self.scratch = scratch
        self.home = Home(scratch / "serving")
        texts = list(islice(cycle(speed.texts), SIZE))
        lines = (message(*turn, SIZE) for turn in enumerate(texts))
        self.home.run("import", write_lines(scratch / "history.jsonl", lines), "--no-embed")
        measure("fill", speed.model, self.home.path, kept / "vectors.f32")
        Peer(scratch / "peer.db").add_texts(texts)

    def load(self) -> None:
        create = ("token", "create", "--scope", "write")
        tokens = [self.home.run(*create, f"client{n}")["token"] for n in range(CLIENTS)]
        with server(self.home) as (port, process), ThreadPoolExecutor(CLIENTS) as pool:
            clients = [Client(n, port, token) for n, token in enumerate(tokens)]
            list(pool.map(lambda client: client.work(self.questions), clients))
            memory = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)]))
        stored = {item["text"] for item in self.home.run("list", "--kind=fact", "--all")["items"]}
        written = {text for client in clients for text in client.written}
        errors = [error for client in clients for error in client.errors]
        rows = []
        for operation in ("recall", "context", "remember", "show"):
            seconds = [each for client in clients for each in client.seconds[operation]]
            rows.append([operation, len(seconds), *spread(seconds)])
        print_table([f"{CLIENTS} clients", "Calls", "p50, ms", "p95", "Slowest"], rows)
        print(f"{len(errors)} errors; {len(written - stored)} of {len(written)} writes lost;")
        print(f"the server held {memory / 1000:.0f} MB")
        if errors or written - stored or not self.home.run("verify")["ok"]:
            sys.exit(f"the server failed under load: {errors[:5]}")

    def session(self) -> dict[str, list[float]]:
        """Times each hook of one agent's session, from its start to its exit."""
        session = str(uuid.uuid4())
        log = self.scratch / f"{session}.jsonl"
        seconds: dict[str, list[float]] = defaultdict(list)
        ours = self.home.command("hook")
        theirs = [sys.executable, "-S", "-c", PEER_HOOK, str(self.scratch / "peer.db")]

        def fire(name: str, command: list[str], event: str, **fields: str) -> None:
            payload = {"session_id": session, "transcript_path": str(log), **fields}
            given = json.dumps({"hook_event_name": event, **payload}).encode()
            start = time.perf_counter()
            printed = subprocess.check_output(command, input=given)
            seconds[name].append(time.perf_counter() - start)
            if b"systemMessage" in printed:
                sys.exit(f"the hook complained: {printed!r}")

        for turn, question in enumerate(self.questions[:TURNS]):
            is_long = turn % 5 == 4
            prompt = " ".join([*self.texts[turn : turn + 40], question]) if is_long else question
            name = "Long prompt" if is_long else "Prompt"
            fire(f"{name}, the peer", theirs, "UserPromptSubmit", prompt=prompt)
            fire(name, ours, "UserPromptSubmit", prompt=prompt)
            with open(log, "a", encoding="utf-8") as file:
                for role, text in (("user", prompt), ("assistant", self.texts[-1 - turn])):
                    line = {"type": role, "sessionId": session, "uuid": str(uuid.uuid4())}
                    when = datetime.now(UTC).isoformat()
                    print(
                        json.dumps({**line, "timestamp": when, "message": {"content": text}}),
                        file=file,
                    )
            fire("Stop", ours, "Stop")
            # A person reads the reply, while it is embedded.
            time.sleep(0.8 if is_long else 0.3)
            if turn % 10 == 0:
                fire("Start", ours, "SessionStart", session_id=str(uuid.uuid4()))
        return seconds

    def hooks(self) -> None:
        alone = self.session()
        with server(self.home):
            served = self.session()
        rows = []
        for name in (
            "Start",
            "Prompt",
            "Prompt, the peer",
            "Long prompt",
            "Long prompt, the peer",
            "Stop",
        ):
            rows.append([name, *(" / ".join(spread(side[name])) for side in (alone, served))])
        for name in "Prompt", "Long prompt":
            ratios = (
                np.median(side[name]) / np.median(side[f"{name}, the peer"])
                for side in (alone, served)
            )
            rows.append([f"{name}: p50 over the peer's", *(f"{ratio:.2f}" for ratio in ratios)])
        print_table(["Hook, ms: p50 / p95 / slowest", "No server", "With a server"], rows)
