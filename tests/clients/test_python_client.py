"""The Python client, against a real server and against servers that misbehave."""

import pickle
import socket
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import keepstone
import pytest
from keepstone import Client, KeepstoneError
from program import ROOT
from serving import serving, token_for


@pytest.fixture
def client(home):
    token = token_for(home, "script", "--scope", "write")
    with serving(home) as server:
        yield Client(server.address, token)


@contextmanager
def stub(status, body=b"", **headers):
    """Yields its URL, and the Authorization header of each request."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(self.headers["Authorization"])
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def failure(call, *args, **options):
    with pytest.raises(KeepstoneError) as caught:
        call(*args, **options)
    return caught.value


def shaped(reply, shape):
    assert shape.__required_keys__ <= set(reply)
    return reply


def test_a_fact_is_stored_corrected_found_and_forgotten(client, home):
    old = shaped(client.remember("Zoë lives in Porto."), keepstone.Remembered)
    new = client.remember("Zoë lives in Évora.", supersedes=[old["id"]], importance="important")

    [hit] = shaped(client.recall("where Zoë lives"), keepstone.Recalled)["results"]
    assert (shaped(hit, keepstone.Hit)["id"], hit["mind"]) == (new["id"], "personal")
    assert shaped(client.show(old["id"]), keepstone.Shown)["status"] == "superseded"
    assert "Évora" in shaped(client.context("where Zoë lives"), keepstone.Context)["text"]
    assert client.context(about_me=True)["sources"] == [new["id"]]
    assert client.context(about_me=True, without=[new["id"]])["sources"] == []
    assert shaped(client.status(), keepstone.Status)["counts"]["facts"] == 2

    assert client.forget(new["id"], dry_run=True)["dry_run"]
    assert "Zoë lives in Évora." in home.texts()
    assert shaped(client.forget(new["id"]), keepstone.Forgotten)["erased"] == [new["id"]]
    assert home.texts() == ["Zoë lives in Porto."]


def test_an_exchange_is_recorded_once_and_listed_in_pages(client):
    exchange = ("chat-1", "Which glaze?", "Tenmoku.")
    assert shaped(client.record(*exchange, turn=0), keepstone.Recorded)["added"] == 2
    assert client.record(*exchange, turn=0)["added"] == 0

    first = shaped(client.list(kind="message", limit=1), keepstone.Page)
    second = client.list(kind="message", limit=1, offset=first["next_offset"])
    assert [item["text"] for item in first["items"] + second["items"]] == list(exchange[1:])
    assert second["next_offset"] is None

    fact = client.remember("The glaze is tenmoku.", from_=[second["items"][0]["id"]])
    assert [item["text"] for item in client.show(fact["id"])["evidence"]] == ["Tenmoku."]


def test_the_mind_goes_with_every_call(home):
    home.run("mind", "create", "work", "--scope", "workspace")
    token = token_for(home, "both", "--scope", "write", "--minds", "personal", "--minds", "work")
    with serving(home) as server:
        work = Client(server.address, token, "work")
        assert work.remember("The release is on Friday.")["mind"] == "work"
        assert work.call("list")["total"] == 1
        assert work.call("list", mind="personal")["total"] == 0


def test_a_refusal_has_the_servers_code_and_status(client):
    refusals = [
        failure(Client(client.url, "wrong").status),
        failure(client.call, "pause"),
        failure(client.recall, "kiln", k=0),
    ]
    assert [(error.code, error.status) for error in refusals] == [
        ("unauthenticated", 401),
        ("forbidden", 403),
        ("usage", 400),
    ]


def test_an_error_keeps_its_notices_even_between_processes():
    body = b'{"error": {"code": "busy", "message": "Try again."}, "notices": ["Slow disk."]}'
    with stub(503, body) as (url, _):
        error = pickle.loads(pickle.dumps(failure(Client(url, "t").status)))
    assert (error.code, error.status, error.notices) == ("busy", 503, ["Slow disk."])
    assert str(error) == "Try again."


def test_defaults_come_from_the_environment_and_loopback_needs_no_proxy(monkeypatch):
    monkeypatch.delenv("KEEPSTONE_URL", raising=False)
    assert Client().url == "http://127.0.0.1:7437"
    with stub(200, b'{"notices": []}') as (url, seen), stub(502) as (proxy, proxied):
        monkeypatch.setenv("KEEPSTONE_URL", url + "/")
        monkeypatch.setenv("KEEPSTONE_TOKEN", "from-env\n")
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        Client().status()
        Client(url.replace("127.0.0.1", "localhost"), "").status()
    assert (seen, proxied) == (["Bearer from-env", None], [])


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_not_followed(status):
    with stub(200) as (elsewhere, seen), stub(status, Location=elsewhere) as (url, _):
        error = failure(Client(url, "secret").status)
    assert (error.code, error.status, seen) == ("bad_reply", status, [])


@pytest.mark.parametrize("body", [b"<html>", b"[]", b"{}", b'{"error": "no"}', b"\xff\xfe\xfd"])
def test_another_programs_reply_is_an_error(body):
    with stub(200, body) as (url, _):
        assert failure(Client(url, "t").status).code == "bad_reply"


def test_a_server_that_is_down_or_silent_is_unreachable():
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        client = Client(f"http://127.0.0.1:{port.getsockname()[1]}", "t", timeout=0.05)
        down = failure(client.status)
        port.listen()
        silent = failure(client.status)
    assert [(error.code, error.status) for error in (down, silent)] == [("unreachable", None)] * 2


def test_bad_settings_are_refused_without_quoting_a_secret(tmp_path):
    errors = [
        failure(Client, token="secret\r\nX: y"),
        failure(Client, "http://me:secret@localhost"),
        failure(Client, "localhost:7437"),
        failure(Client, "http://localhost:port"),
        failure(Client, "http://desk..localhost"),
        failure(Client, "http://localhost/mémoire"),
        failure(Client, "https://localhost", ca_file=tmp_path / "missing.pem"),
        failure(Client, "http://localhost", ca_file=tmp_path / "ca.pem"),
    ]
    assert {error.code for error in errors} == {"usage"}
    assert not any("secret" in repr(error) for error in errors)


def test_tls_is_verified_against_the_ca_file(home):
    cert, key = home.scratch / "cert.pem", home.scratch / "key.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=keepstone"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key]
    openssl = ROOT / ".toolchain/test/bin/openssl"
    subprocess.run([openssl, *request.split(), *names], check=True, capture_output=True)
    token = token_for(home, "script")
    with serving(home, "--tls-cert", cert, "--tls-key", key) as server:
        assert "not trusted" in failure(Client(server.address, token).status).message
        assert Client(server.address, token, ca_file=cert).status()["mind"] == "personal"
