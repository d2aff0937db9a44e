"""Keeps two paired servers busy, and watches what each of them holds."""

import json
import os
import random
import sys
import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from itertools import batched, cycle
from pathlib import Path
from typing import Any

import labelled
from borrowed import SealedHome, serving
from driver import Json, print_table
from turns import held_by

SAMPLES = 10
MESSAGES_A_ROUND = 10
RECALLS_A_ROUND = 20
# Each round erases the import that is this old, so growth in a server is not the mind's.
ROUNDS_KEPT = 30
SHORTEST_ROUND = 3.0
BURST = 200
CALLERS_IN_A_BURST = 8


class Device:
    def __init__(self, server: Any, counts: Counter[str]) -> None:
        self.server = server
        self.token = server.sign_in()
        self.counts = counts

    def call(self, operation: str, **body: object) -> Json:
        status, reply = self.server.call(operation, self.token, **body)
        if status != 200:
            sys.exit(f"{operation} failed with {status}: {reply['error']['message']}")
        self.counts[operation] += 1
        return dict(reply)

    def fill_pool(self) -> None:
        """A server opens connections as calls first overlap. After this it has all that it may."""
        with ThreadPoolExecutor(CALLERS_IN_A_BURST) as pool:
            list(
                pool.map(lambda n: self.call("remember", text=f"Crate {n} is full."), range(BURST))
            )
            list(pool.map(lambda n: self.call("recall", query=f"crate {n}"), range(BURST)))


class Endurance:
    def __init__(self, data: Path, scratch: Path) -> None:
        histories = labelled.locomo(data)
        messages = [message for history in histories for message in history.messages]
        self.batches = enumerate(cycle(batched(messages, MESSAGES_A_ROUND, strict=False)))
        self.questions = [question.text for history in histories for question in history.questions]
        self.scratch = scratch
        self.chance = random.Random(1)
        self.imports: deque[str] = deque()
        self.counts: Counter[str] = Counter()

    def home(self, name: str) -> Any:
        (self.scratch / name).mkdir(parents=True)
        home = SealedHome(self.scratch / name)
        home.use_real_models("intfloat/e5-small-v2", "cross-encoder/nli-MiniLM2-L6-H768")
        home.run("config", "set", "embedding_threads", "1")
        return home

    def round(self, desk: Device, laptop: Device) -> None:
        number, batch = next(self.batches)
        writer = self.chance.choice([desk, laptop])
        renamed = [
            {**message, "id": f"{number}-{message['id']}", "conversation_id": f"round-{number}"}
            for message in batch
        ]
        text = "".join(json.dumps(message) + "\n" for message in renamed)
        self.imports.append(writer.call("upload", name=f"{number}.jsonl", text=text)["import"])
        for question in self.chance.sample(self.questions, RECALLS_A_ROUND):
            reader = self.chance.choice([desk, laptop])
            reader.call(self.chance.choice(["recall", "context"]), query=question)
        desk.call("consolidate")
        if len(self.imports) > ROUNDS_KEPT:
            oldest = {"import": self.imports.popleft()}
            if not self.chance.choice([desk, laptop]).call("forget", yes=True, **oldest)["erased"]:
                sys.exit("an import had not reached the other device in time to be erased there")

    def watch(self, devices: list[Device], seconds: float) -> None:
        for device in devices:
            device.fill_pool()
        start = time.monotonic()
        held = []
        for sample in range(1, SAMPLES + 1):
            while (began := time.monotonic()) < start + seconds * sample / SAMPLES:
                self.round(*devices)
                time.sleep(max(0, began + SHORTEST_ROUND - time.monotonic()))
            # The least of several looks, since a sync may be under way in any one of them.
            looks = []
            for _ in range(10):
                time.sleep(0.3)
                looks.append([n for each in devices for n in held_by(each.server.process.pid)])
            held.append([min(column) for column in zip(*looks, strict=True)])
        names = ["MB", "threads", "descriptors"]
        print_table(
            ["Minute", *(f"{device} {name}" for device in ("Desk", "Laptop") for name in names)],
            (
                [f"{seconds / 60 * (place + 1) / SAMPLES:.0f}", *(f"{n:.0f}" for n in row)]
                for place, row in enumerate(held)
            ),
        )
        print(", ".join(f"{count:,} {name}" for name, count in self.counts.items()))
        early, late = held[1 : SAMPLES // 2], held[SAMPLES // 2 :]
        for column in range(len(held[0])):
            name = names[column % 3]
            allowed = (1.1 if name == "MB" else 1) * max(row[column] for row in early)
            if max(row[column] for row in late) > allowed:
                sys.exit(f"in the second half, a server's {name} grew")

    def report(self) -> None:
        desk, laptop = self.home("desk"), self.home("laptop")
        with serving(desk) as first:
            laptop.run("device", "join", first.address, desk.run("device", "invite")["code"])
            with serving(laptop) as second:
                devices = [Device(server, self.counts) for server in (first, second)]
                self.watch(devices, 60 * float(os.environ.get("BENCH_MINUTES", 30)))
            laptop.run("sync")
        if desk.items() != laptop.items():
            sys.exit("the two devices do not hold the same items")
        if not all(home.run("verify")["ok"] for home in (desk, laptop)):
            sys.exit("a mind does not verify")
