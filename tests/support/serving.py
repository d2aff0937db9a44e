"""Runs `keepstone serve` on a free loopback port."""

import json
import urllib.error
import urllib.request
from contextlib import contextmanager

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    def __init__(self, process, announced):
        self.process = process
        self.announced = announced
        self.address = announced["address"]
        self.sign_in_url = announced["url"]

    def request(self, path, body=None, token=None, headers=None, method=None):
        """The status, the headers and the bytes. A body that is not bytes is sent as JSON."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        sent = {"Content-Type": "application/json"} if data is not None else {}
        if token:
            sent["Authorization"] = f"Bearer {token}"
        request = urllib.request.Request(
            self.address + path, data, {**sent, **(headers or {})}, method=method
        )
        try:
            reply = DIRECT.open(request, timeout=120)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.status, reply.headers, reply.read()

    def call(self, operation, token, **body):
        status, _, reply = self.request(f"/v1/{operation}", body, token)
        return status, json.loads(reply)

    def sign_in(self, url=None, **more):
        """The token of a browser that has opened this link, or else the one that was printed."""
        code = (url or self.sign_in_url).split("#signin=")[1]
        status, _, reply = self.request("/signin", {"code": code, **more})
        assert status == 200, reply
        return json.loads(reply)["token"]


def token_for(home, name, *options):
    return home.run("token", "create", name, *options)["token"]


@contextmanager
def serving(home, *options, listen="127.0.0.1:0"):
    with home.start("serve", "--listen", listen, "--json", *options) as process:
        try:
            announced = json.loads(process.stdout.readline())
            assert "error" not in announced, announced
            yield Server(process, announced)
        finally:
            process.terminate()
            process.wait(60)
