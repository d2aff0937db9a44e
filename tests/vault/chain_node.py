"""A real EVM node on loopback, behind a relay that records what is sent and can provoke faults."""

import json
import os
import signal
import subprocess
import threading
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from program import ROOT
from serving import DIRECT

# As in the Besu recipe of docs/anchoring.md.
LONDON_WITH_FREE_GAS = [
    "--hardfork=london",
    "--chain-id=1337",
    "--gas-price=0",
    "--base-fee=0",
    "--disable-min-priority-fee",
]


@contextmanager
def anvil(*options):
    """Gives the node's address."""
    command = [ROOT / "tests/node_modules/.bin/anvil", "--port=0", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            line = next(line for line in process.stdout if line.startswith("Listening on"))
            threading.Thread(target=process.stdout.read, daemon=True).start()
            yield f"http://{line.split()[-1]}"
        finally:
            os.killpg(process.pid, signal.SIGKILL)


class Chain:
    def __init__(self, node_url):
        self.node_url = node_url
        self.url = None
        self.requests = []
        # Takes a request and gives the bytes of the answer, or None to hang up.
        self.answer = self.forward

    def forward(self, request):
        body = json.dumps(request).encode()
        post = urllib.request.Request(self.node_url, body, {"Content-Type": "application/json"})
        with DIRECT.open(post, timeout=60) as response:
            return response.read()

    def ask(self, method, *params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        reply = json.loads(self.forward(request))
        return reply.get("result", reply)

    def go_down(self):
        self.answer = lambda request: None

    def come_back(self):
        self.answer = self.forward

    def transactions_sent(self):
        return sum(request["method"] == "eth_sendRawTransaction" for request in self.requests)


@contextmanager
def relayed(node_url):
    chain = Chain(node_url)

    class Relay(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            chain.requests.append(request)
            if (body := chain.answer(request)) is not None:
                self.send_response(200)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        chain.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield chain
        finally:
            server.shutdown()
