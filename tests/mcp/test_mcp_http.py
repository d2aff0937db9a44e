"""Streamable HTTP: its headers and statuses, and the official conformance suite."""

import base64
import http.client
import http.server
import json
import subprocess
import threading
from contextlib import closing, contextmanager

import pytest
from mcp_wire import META, NODE, STATELESS, handshake, notification, request, tool_call
from program import ROOT, Home
from serving import serving, token_for

CONFORMANCE = ROOT / "tests/node_modules/.bin/conformance"
BOTH_ERAS = ["tools-list", "resources-list", "dns-rebinding-protection"]
SCENARIOS = {
    "2025-11-25": ["server-initialize", "ping", *BOTH_ERAS],
    STATELESS: [
        "server-stateless",
        "http-header-validation",
        "caching",
        "sep-2164-resource-not-found",
        "server-sse-multiple-streams",
        "input-required-result-unsupported-methods",
        *BOTH_ERAS,
    ],
}
# Checks within those scenarios that call the suite's own fixtures, or list prompts.
NOT_APPLICABLE = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
    "sep-2549-prompts-list-caching-hints",
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("mcp").resolve())
    home.run("remember", "My kayak is orange.")
    token = token_for(home, "reader", "--scope", "read")
    with serving(home) as server:
        yield server, token


@pytest.fixture
def post(served):
    def post(message, revision=None, **headers):
        sent = {f"Mcp-{name}": value for name, value in headers.items()}
        if revision:
            sent["MCP-Protocol-Version"] = revision
        status, _, body = served[0].request("/mcp", message, served[1], sent)
        return status, json.loads(body) if body else None

    return post


def codes(reply):
    return reply[0], reply[1]["error"]["code"]


def test_a_token_is_needed_and_its_scope_holds(served, post):
    assert served[0].request("/mcp", request("tools/list"))[0] == 401
    status, reply = post(tool_call("remember", text="I keep bees."))
    assert (status, reply["result"]["isError"]) == (200, True)
    assert reply["result"]["content"][0]["text"].startswith("forbidden")


def test_the_statuses_of_the_handshake_revisions(post):
    assert post(handshake("2024-11-05"))[1]["result"]["protocolVersion"] == "2025-11-25"
    assert post(notification("notifications/initialized"), "2025-11-25") == (202, None)
    assert codes(post(request("prompts/list"), "2025-11-25")) == (200, -32601)
    assert codes(post(request("ping"), "2024-11-05")) == (400, -32022)
    assert codes(post(b"{nonsense")) == (400, -32700)


def test_a_request_with_no_revision_may_be_a_batch(post):
    batch = [request("ping", 1), notification("x"), tool_call("recall", 2, query="kayak")]
    assert [reply["id"] for reply in post(batch)[1]] == [1, 2]
    assert post([notification("x")]) == (202, None)
    assert codes(post(batch, "2025-06-18")) == (400, -32600)
    assert codes(post(batch * 50)) == (400, -32600)


def test_stateless_headers_must_tell_the_truth(post):
    call = request("tools/call", name="recall", arguments={"query": "kayak"}, _meta=META)
    for name in ("recall", f"=?base64?{base64.b64encode(b'recall').decode()}?="):
        assert "orange" in str(post(call, STATELESS, Method="tools/call", Name=name))
    for revision, headers in [
        (None, {"Method": "tools/call", "Name": "recall"}),
        ("2025-11-25", {"Method": "tools/call", "Name": "recall"}),
        (STATELESS, {"Method": "tools/list", "Name": "recall"}),
        (STATELESS, {"Method": "tools/call"}),
        (STATELESS, {"Method": "tools/call", "Name": "wiki"}),
        (STATELESS, {"Method": "tools/call", "Name": "=?base64?!?="}),
    ]:
        assert codes(post(call, revision, **headers)) == (400, -32020), headers
    assert codes(post(request("ping", _meta=META), STATELESS, Method="ping")) == (404, -32601)


def test_a_percent_encoded_address_matches_its_header(post):
    uri = "keepstone://wiki/Caf%C3%A9%20plans"
    read = request("resources/read", uri=uri, _meta=META)
    for name in (uri, f"=?base64?{base64.b64encode(uri.encode()).decode()}?="):
        assert codes(post(read, STATELESS, Method="resources/read", Name=name)) == (200, -32602)
    assert codes(post(read, STATELESS, Method="resources/read", Name=uri + "s")) == (400, -32020)


@contextmanager
def adding_the_token(server, token):
    """The suite cannot send a token. Only its own address is rewritten, in Host and Origin."""
    target = server.address.removeprefix("http://")

    class Forward(http.server.BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name: value.replace(own, target) for name, value in self.headers.items()}
            headers["Authorization"] = f"Bearer {token}"
            with closing(http.client.HTTPConnection(target, timeout=60)) as connection:
                connection.request(self.command, "/mcp", body, headers)
                reply = connection.getresponse()
                self.send_response_only(reply.status)
                for name in ("Content-Type", "Content-Length"):
                    if name in reply.headers:
                        self.send_header(name, reply.headers[name])
                self.end_headers()
                self.wfile.write(reply.read())

        do_POST = do_GET = do_DELETE = forward

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Forward) as forwarder:
        own = f"127.0.0.1:{forwarder.server_port}"
        threading.Thread(target=forwarder.serve_forever, args=[0.01]).start()
        try:
            yield f"http://{own}/mcp"
        finally:
            forwarder.shutdown()


@pytest.mark.parametrize(
    ("revision", "scenario"), [(r, name) for r, names in SCENARIOS.items() for name in names]
)
def test_conformance(served, tmp_path, revision, scenario):
    with adding_the_token(*served) as url:
        options = ["--url", url, "--scenario", scenario, "--spec-version", revision, "-o", tmp_path]
        done = subprocess.run(
            [NODE, CONFORMANCE, "server", *options], capture_output=True, text=True, timeout=120
        )
    reports = list(tmp_path.rglob("checks.json"))
    assert reports, done.stdout + done.stderr
    checks = [c for c in json.loads(reports[0].read_text()) if c["id"] not in NOT_APPLICABLE]
    assert [c for c in checks if c["status"] in ("FAILURE", "WARNING")] == []
    assert any(check["status"] == "SUCCESS" for check in checks)
