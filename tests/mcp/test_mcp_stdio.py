"""The protocol on standard input and output, and the life of the process."""

import fcntl
import json
import os
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest
from mcp_wire import (
    META,
    STATELESS,
    VERSION_KEY,
    handshake,
    notification,
    request,
    talking,
    tool_call,
)
from program import PROGRAM, as_lines


@contextmanager
def writes_held_up(home):
    home.run("remember", "I keep bees.")
    with open(home.mind.with_suffix(".lock")) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@pytest.mark.parametrize("asked", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
def test_the_handshake_agrees_to_each_revision(home, asked):
    with talking(home) as wire:
        assert wire.ask(handshake(asked))["result"]["protocolVersion"] == asked


def test_the_handshake_and_lists_open_nothing(home):
    with talking(home) as wire:
        hello = wire.ask(handshake("1999-01-01"))["result"]
        wire.send(notification("notifications/initialized"))
        assert wire.ask(request("ping"))["result"] == {}
        assert len(wire.ask(request("tools/list"))["result"]["tools"]) == 6
        assert not home.path.exists()
    assert hello["protocolVersion"] == "2025-11-25"
    assert len(hello["instructions"].encode()) < 2000
    assert "supersedes" in hello["instructions"]


def test_stateless_requests_need_no_handshake_but_must_say_what_they_speak(home):
    with talking(home) as wire:
        for method in ("server/discover", "tools/list", "resources/list"):
            result = wire.ask(request(method, _meta=META))["result"]
            assert (result["resultType"], result["cacheScope"]) == ("complete", "private")
        assert result["ttlMs"] == 0
        unknown = wire.ask(request("tools/list", _meta={**META, VERSION_KEY: "2099"}))["error"]
        assert (unknown["code"], unknown["data"]["requested"]) == (-32022, "2099")
        assert unknown["data"]["supported"][0] == STATELESS
        for message, code in [
            (request("server/discover"), -32602),
            (request("tools/list", _meta={VERSION_KEY: STATELESS}), -32602),
            (request("ping", _meta=META), -32601),
        ]:
            assert wire.ask(message)["error"]["code"] == code
        assert "resultType" not in wire.ask(handshake("2025-11-25"))["result"]


@pytest.mark.parametrize(
    "uri", ["keepstone://wiki/No%20such", "keepstone://wiki/", "keepstone://wiki/%4", "other:x"]
)
def test_a_missing_resource_has_the_code_of_its_era(home, uri):
    with talking(home) as wire:
        assert wire.ask(request("resources/read", uri=uri))["error"]["code"] == -32002
        error = wire.ask(request("resources/read", uri=uri, _meta=META))["error"]
        assert (error["code"], error["data"]) == (-32602, {"uri": uri})


def test_only_the_revision_with_batches_takes_them(home):
    batch = [tool_call("remember", 1, text="I keep bees."), notification("x"), request("ping", 2)]
    with talking(home) as wire:
        wire.ask(handshake("2025-03-26"))
        assert sorted(reply["id"] for reply in wire.ask(batch) if "result" in reply) == [1, 2]
        wire.send([notification("x")])
        assert wire.ask([])["error"]["code"] == -32600
        wire.ask(handshake("2025-06-18"))
        assert wire.ask(batch)["error"]["code"] == -32600


def test_no_line_ends_the_server(home):
    ping = json.dumps(request("ping", "still here")).encode()
    with talking(home) as wire:
        for message, code in [
            (b"{nonsense\n", -32700),
            (b"\xff\xfe\x00\n", -32700),
            (b"[" * 100_000 + b"\n", -32700),
            (b"x" * (17 << 20) + b"\n", -32600),
            (42, -32600),
            ({"id": 1, "method": "ping"}, -32600),
            (request("ping", None), -32600),
            (request("ping", [1]), -32600),
            ({**request("ping"), "params": 3}, -32602),
            (request("initialize"), -32602),
            (request("prompts/list"), -32601),
            (tool_call("rebuild"), -32602),
            (request("tools/call", name="recall", arguments=[1]), -32602),
        ]:
            assert wire.ask(message)["error"]["code"] == code, str(message)[:80]
        wire.send(b"\r\n\n")
        wire.send({"jsonrpc": "2.0", "id": 9, "result": {}})
        assert wire.ask(b"\xef\xbb\xbf" + ping + b"\r\n")["id"] == "still here"


def test_what_is_queued_at_the_end_of_input_is_answered_in_order(home):
    calls = [tool_call("remember", n, text=f"Hive {n} has a queen.") for n in range(3)]
    calls += [tool_call("recall", n, query="queen") for n in range(3, 600)]
    done = home.call("mcp", stdin=as_lines(calls).rstrip())
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, [reply["id"] for reply in replies]) == (0, list(range(600)))
    assert len(replies[3]["result"]["structuredContent"]["results"]) == 3


def test_a_waiting_call_holds_up_no_ping_and_can_be_cancelled(home):
    with writes_held_up(home), talking(home) as wire:
        wire.send(tool_call("remember", "running", text="I keep wasps."))
        wire.send(tool_call("remember", "queued", text="I keep ants."))
        for method in ("ping", "tools/list"):
            assert wire.ask(request(method, method))["id"] == method
        for id in ("queued", "running", "unknown"):
            wire.send(notification("notifications/cancelled", requestId=id))
        assert wire.ask(tool_call("recall", "next", query="bees"))["id"] == "next"
    assert home.texts() == ["I keep bees."]


def test_a_stuck_call_does_not_outlive_the_input(home):
    with writes_held_up(home), talking(home) as wire:
        wire.send(tool_call("remember", text="I keep wasps."))
        wire.process.stdin.close()
        assert wire.receive()["result"]["content"][0]["text"].startswith("interrupted")
        assert wire.process.wait() == 0


@pytest.mark.parametrize("ending", ["signal", "closed output"])
def test_it_exits_though_its_input_is_open_and_a_call_is_stuck(home, ending):
    with writes_held_up(home), talking(home) as wire:
        wire.send(tool_call("remember", text="I keep wasps."))
        wire.ask(request("ping"))
        if ending == "signal":
            wire.process.terminate()
        else:
            wire.process.stdout.close()
        assert wire.process.wait() >= 0


def test_it_exits_with_its_parent_though_another_process_holds_its_pipes(home):
    launch = "import subprocess, sys; subprocess.run([sys.argv[1], 'mcp'])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", launch, PROGRAM], env=home.env, **pipes) as parent:
        os.write(parent.stdin.fileno(), as_lines([request("ping")]).encode())
        assert json.loads(parent.stdout.readline())["result"] == {}
        parent.kill()
        assert select.select([parent.stdout], [], [], 60)[0]
        assert parent.stdout.read() == b""
