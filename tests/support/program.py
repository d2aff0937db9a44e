"""Runs the built program in a scratch home, cut off from the user's own."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KEEPSTONE_BIN", ROOT / "build/bin/keepstone"))
MODELS = Path(os.environ.get("KEEPSTONE_TEST_MODELS", ROOT / "build/test-models"))
FIXTURES = ROOT / "tests/fixtures"
NOT_INHERITED = ("KEEPSTONE", "XDG_", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "HERMES_HOME", "NO_COLOR")
NOT_INHERITED += ("DBUS_", "AT_SPI_")


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


class Home:
    """Offline, and with no model unless `use_real_models` is called."""

    def __init__(self, scratch):
        self.scratch = scratch
        self.path = scratch / "home"
        self.mind = self.path / "personal.mind"
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
        self.env.update(
            HOME=str(scratch / "user"),
            KEEPSTONE_TEST_ROOT=str(scratch),
            KEEPSTONE_HOME=str(self.path),
            KEEPSTONE_MODELS=str(scratch / "models"),
            KEEPSTONE_OFFLINE="1",
            # Nothing can listen there, so the user's own Ollama is never asked.
            OLLAMA_HOST="127.0.0.1:0",
            TERM="xterm",
            TZ="UTC",
        )

    def use_real_models(self, *names):
        self.env.update(KEEPSTONE_MODELS=str(MODELS), KEEPSTONE_OFFLINE="0")
        present = [m["name"] for m in self.run("models")["models"] if m["downloaded"]]
        for name in names or ["intfloat/e5-small-v2"]:
            if name not in present:
                self.run("models", "pull", name)
        self.env["KEEPSTONE_OFFLINE"] = "1"

    def start(self, *args, program=PROGRAM, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [program, *map(str, args)],
            env=self.env,
            encoding="utf-8",
            **{**pipes, "cwd": self.scratch, **options},
        )

    def call(self, *args, stdin="", **options):
        with self.start(*args, **options) as process:
            try:
                out, err = process.communicate(stdin, timeout=240)
            finally:
                process.kill()
        return subprocess.CompletedProcess(args, process.returncode, out, err)

    def run(self, *args, **options):
        done = self.call("--json", *args, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def error(self, *args, status=1, **options):
        done = self.call("--json", *args, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)["error"]

    def write(self, name, content):
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def load(self, texts, *args):
        records = [
            {"id": n, "timestamp": "2026-03-04T10:00Z", "text": t} for n, t in enumerate(texts)
        ]
        return self.run("import", self.write("history.jsonl", as_lines(records)), *args)

    def items(self, *args):
        return self.run("list", "--all", *args)["items"]

    def texts(self, *args):
        return [item["text"] for item in self.items(*args)]

    def recall(self, *args):
        return [hit["text"] for hit in self.run("recall", *args)["results"]]

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.path.rglob("*") if path.is_file())
