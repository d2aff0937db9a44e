"""Drives the real yjs and y-websocket packages."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from program import ROOT
from waiting import eventually

NODE = ROOT / ".toolchain/test/bin/node"


class Editor:
    def __init__(self, process, name):
        self.process = process
        self.name = name

    def do(self, order, **details):
        print(json.dumps({"do": order, "name": self.name, **details}), file=self.process.stdin)
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def connect(self, server, token, page):
        self.do("connect", address=server.address, token=token, page=page)
        return self

    def comes_to(self, **wanted):
        def seen():
            return {key: value for key, value in self.do("look").items() if key in wanted}

        assert eventually(lambda: seen() == wanted), f"{self.name} has {seen()}, not {wanted}"
        return self


@contextmanager
def editors():
    """Gives a function that makes an editor, with a document of its own, from a name."""
    command = [NODE, Path(__file__).with_name("yjs_editor.js")]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        try:
            yield lambda name: Editor(process, name)
        finally:
            process.kill()
