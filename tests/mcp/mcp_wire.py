"""Speaks raw JSON-RPC to `keepstone mcp`."""

import json
import threading
from contextlib import contextmanager

from program import ROOT

STATELESS = "2026-07-28"
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
META = {VERSION_KEY: STATELESS, "io.modelcontextprotocol/clientCapabilities": {}}
NODE = ROOT / ".toolchain/test/bin/node"


def request(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def notification(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


def tool_call(tool, id=1, /, **arguments):
    return request("tools/call", id, name=tool, arguments=arguments)


def handshake(revision):
    client = {"name": "test", "version": "1"}
    return request("initialize", protocolVersion=revision, capabilities={}, clientInfo=client)


class Wire:
    def __init__(self, process):
        self.process = process

    def send(self, message):
        line = message if isinstance(message, bytes) else json.dumps(message).encode() + b"\n"
        self.process.stdin.buffer.write(line)
        self.process.stdin.buffer.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, message):
        self.send(message)
        return self.receive()

    def call(self, tool, /, **arguments):
        result = self.ask(tool_call(tool, **arguments))["result"]
        assert not result.get("isError"), result
        (block,), structured = result["content"], result["structuredContent"]
        if tool == "context":
            assert block["text"] == structured["text"]
        else:
            assert json.loads(block["text"]) == structured
        return structured

    def failure(self, tool, /, **arguments):
        result = self.ask(tool_call(tool, **arguments))["result"]
        assert result.get("isError"), result
        return result["content"][0]["text"]


@contextmanager
def talking(home, *options):
    with home.start("mcp", *options) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        try:
            yield Wire(process)
        finally:
            watchdog.cancel()
            process.kill()
