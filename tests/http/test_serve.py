"""`serve`: its routes, guards and limits, and how it starts and stops."""

import datetime
import http.client
import json
import re
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import jsonschema
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from serving import serving, token_for

FACT = "Mira is allergic to walnuts"
APP = "http://app.localhost:3000"
MB = 1 << 20


@pytest.fixture
def token(home):
    return token_for(home, "tester", "--scope", "admin")


@pytest.fixture
def server(home, token):
    with serving(home, "--allow-host", "Memory.Test", "--allow-origin", APP) as server:
        yield server


def port_of(server):
    return urlsplit(server.address).port


def connect(server):
    return closing(http.client.HTTPConnection("127.0.0.1", port_of(server), timeout=60))


def send_head(server, path, token, length, *more):
    """A socket on which a POST's headers have been sent, and none of its body."""
    link = socket.create_connection(("127.0.0.1", port_of(server)), timeout=60)
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {token}"]
    link.sendall("\r\n".join([*lines, f"Content-Length: {length}", *more, "", ""]).encode())
    return link


def reply_on(link):
    with http.client.HTTPResponse(link) as reply:
        reply.begin()
        return reply.status, json.loads(reply.read())


def code_of(body):
    return json.loads(body)["error"]["code"]


def test_what_is_stored_over_http_is_recalled(home, server, token):
    status, stored = server.call("remember", token, text=FACT)
    assert status == 200
    assert server.call("recall", token, query="walnuts")[1]["results"][0]["id"] == stored["id"]
    assert home.texts() == [FACT]


def test_errors_are_json_with_a_fitting_status(home, server, token):
    home.run("pause")
    for path, body, status, code in [
        ("/v1/recall", b"{", 400, "usage"),
        ("/v1/recall", {"qeury": "x"}, 400, "usage"),
        ("/v1/import", {"paths": [str(home.scratch)]}, 403, "forbidden"),
        ("/v1/token", {"action": "list"}, 403, "forbidden"),
        ("/v1/wiki", {"action": "show", "name": "nothing"}, 404, "not_found"),
        ("/v1/nothing", {}, 404, "not_found"),
        ("/v1/recall", None, 405, "usage"),
        ("/v1/record", {"conversation": "c", "user": "Hello"}, 409, "paused"),
        ("/" + "x" * 9000, None, 414, "too_large"),
    ]:
        got, headers, reply = server.request(path, body, token)
        assert (got, code_of(reply)) == (status, code), path[:20]
        assert "notices" in json.loads(reply)
        assert headers["Content-Type"] == "application/json"
        assert headers["Cache-Control"] == "no-store"
        assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_token_is_needed_and_can_be_revoked(home, server, token):
    assert server.request("/healthz")[0] == 200
    assert server.request("/healthz", method="HEAD")[::2] == (200, b"")
    assert server.call("status", token)[0] == 200
    home.run("token", "revoke", "tester")
    posts = [(path, {}) for path in ("/v1/status", "/mcp", "/v1/chat/completions")]
    for path, body in [*posts, ("/metrics", None), ("/v1/models", None)]:
        for given in (None, "kst_wrong", token):
            status, headers, reply = server.request(path, body, given)
            assert (status, code_of(reply)) == (401, "unauthenticated")
            assert headers["WWW-Authenticate"].startswith("Bearer")


def test_mcp_takes_posts_only(server, token):
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    accept = {"Accept": "application/json, text/event-stream"}
    status, _, reply = server.request("/mcp", listing, token, accept)
    assert status == 200 and json.loads(reply)["result"]["tools"]
    for method in ("GET", "DELETE"):
        status, headers, _ = server.request("/mcp", token=token, method=method)
        assert (status, headers["Allow"]) == (405, "POST")


def test_only_known_hosts_are_answered(server):
    for host in ("localhost", "LOCALHOST:1", "127.0.0.1", "[::1]:80", "memory.test:443"):
        assert server.request("/healthz", headers={"Host": host})[0] == 200, host
    for host in ("other.test", "localhost.other.test", "other.test@localhost", "localhost/x", ""):
        status, _, reply = server.request("/healthz", headers={"Host": host})
        assert (status, code_of(reply)) == (403, "forbidden"), host


def test_only_its_own_and_allowed_origins_may_call(server, token):
    def call_from(origin, **options):
        status, headers, _ = server.request("/v1/status", {}, token, {"Origin": origin}, **options)
        return status, headers["Access-Control-Allow-Origin"]

    assert call_from(server.address) == (200, None)
    assert call_from(APP) == (200, APP)
    for origin in ("http://other.test", "null", "http://127.0.0.1:1", APP + "0", ""):
        assert call_from(origin) == call_from(origin, method="OPTIONS") == (403, None)

    asked = {"Origin": APP, "Access-Control-Request-Headers": "authorization, keepstone-mind"}
    status, headers, _ = server.request("/v1/status", headers=asked, method="OPTIONS")
    assert (status, headers["Access-Control-Allow-Origin"]) == (204, APP)
    assert headers["Access-Control-Allow-Headers"] == "authorization, keepstone-mind"


@pytest.mark.parametrize("expect", [[], ["Expect: 100-continue"]], ids=["plain", "expecting"])
def test_refusals_come_before_the_body(server, token, expect):
    for path, given, length, status in [
        ("/v1/remember", "kst_wrong", 10, 401),
        ("/v1/remember", token, "ten", 400),
        ("/v1/remember", token, 16 * MB + 1, 413),
        ("/mcp", token, 16 * MB + 1, 413),
        ("/v1/upload", token, 64 * MB + 1, 413),
        ("/v1/chat/completions", token, 64 * MB + 1, 413),
        ("/v1/upload/file", token, 16 * 10**9 + 1, 413),
        ("/v1/upload/file", "kst_wrong", 10, 401),
        ("/v1/upload/file", token, 10, 400),
        ("/signin", "", 5000, 413),
    ]:
        with send_head(server, path, given, length, *expect) as link:
            assert reply_on(link)[0] == status, path


def test_the_body_limit_holds_with_or_without_a_length(server, token):
    bearer = {"Authorization": f"Bearer {token}"}
    for size, status in [(16 * MB, 200), (16 * MB + 1, 413)]:
        body = b"{}".ljust(size)
        assert server.request("/v1/status", body, token)[0] == status
        with connect(server) as link:
            link.request("POST", "/v1/status", iter([body[:MB], body[MB:]]), bearer)
            assert link.getresponse().status == status
    upload = json.dumps({"name": "note.txt", "text": FACT}).encode().ljust(17 * MB)
    assert server.request("/v1/upload", upload, token)[0] == 200


def test_a_body_is_json_whatever_it_is_called(server, token):
    body = json.dumps({"text": FACT}).encode().ljust(20_000)
    for kind in ("application/x-www-form-urlencoded", "multipart/form-data; boundary=x"):
        headers = {"Content-Type": kind, "Range": "bytes=0-1,900000-"}
        status, _, reply = server.request("/v1/remember", body, token, headers)
        assert status == 200 and json.loads(reply)["id"]


def test_a_post_with_no_body_leaves_the_connection_fit_for_the_next(server, token):
    with connect(server) as link:
        for _ in range(2):
            link.putrequest("POST", "/v1/status")
            link.putheader("authorization", f"bearer {token}")
            link.endheaders()
            reply = link.getresponse()
            assert reply.status == 200 and reply.read()


def test_many_open_connections_hold_up_nobody(server):
    with ExitStack() as stack:
        links = [stack.enter_context(connect(server)) for _ in range(200)]
        for link in links * 2:
            link.request("GET", "/healthz")
            assert json.load(link.getresponse()) == {"status": "ok"}


def first_429(server, token):
    def some(_):
        return [server.request("/metrics", token=token) for _ in range(25)]

    with ThreadPoolExecutor(4) as pool:
        for _ in range(200):
            for status, headers, body in sum(pool.map(some, range(4)), []):
                if status == 429:
                    return headers["Retry-After"], code_of(body)
    return None


def test_each_token_has_its_own_rate(home, token):
    home.run("config", "set", "requests_per_second", "1")
    other = token_for(home, "other")
    with serving(home) as server:
        assert first_429(server, token) == ("1", "over_limit")
        assert [server.call("status", other)[0] for _ in range(2)] == [200, 200]


def test_failed_authentication_is_slowed_and_blocks_no_valid_token(server, token):
    assert first_429(server, "kst_wrong") == ("1", "over_limit")
    assert {server.request("/metrics", token=token)[0] for _ in range(20)} == {200}


def test_the_link_signs_the_owner_in_once(home, server):
    address, code = server.sign_in_url.split("/#signin=")
    assert address == server.address
    assert server.call("status", code)[0] == 401
    for wrong in ({}, {"code": code[:-1]}, {"code": 7}):
        assert server.request("/signin", wrong)[0] == 401
    session = json.loads(server.request("/signin", {"code": code})[2])["token"]
    assert server.request("/signin", {"code": code})[0] == 401

    assert server.call("token", session, action="list")[0] == 200
    erased = server.call("remember", session, text=FACT)[1]["id"]
    server.call("forget", session, ids=[erased], yes=True)
    assert server.call("show", session, id=erased)[0] == 410
    assert server.call("import", session, paths=[str(home.scratch)])[0] == 403
    assert not any(secret.encode() in home.stored_bytes() for secret in (code, session))


def test_the_app_is_open_to_all_and_may_run_only_its_own_files(server, token):
    status, headers, page = server.request("/")
    (policy,) = headers.get_all("Content-Security-Policy")
    assert (status, headers.get_content_type()) == (200, "text/html")
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assets = re.findall(r'"\.?/?(assets/[^"]+)"', page.decode())
    assert assets
    for asset in assets:
        status, headers, content = server.request("/" + asset)
        (caching,) = headers.get_all("Cache-Control")
        assert status == 200 and content and "immutable" in caching
    assert server.request("/assets/missing.js")[0] == 404
    metrics = server.request("/metrics", token=token)[2].decode()
    assert f'requests_total{{route="/",status="200"}} {len(assets) + 1}\n' in metrics
    assert "assets" not in metrics


def test_metrics_count_known_routes_only(server, token):
    server.call("remember", token, text=FACT)
    server.call("remember", "kst_wrong", text=FACT)
    server.request("/walnuts")
    text = server.request("/metrics", token=token)[2].decode()
    samples = dict(line.rsplit(" ", 1) for line in text.splitlines() if line[0] != "#")
    for route, status in [("/v1/remember", 200), ("/v1/remember", 401), ("other", 404)]:
        assert samples[f'keepstone_http_requests_total{{route="{route}",status="{status}"}}'] == "1"
    buckets = [int(v) for k, v in samples.items() if '_bucket{route="/v1/remember"' in k]
    assert buckets == sorted(buckets) and buckets[-1] == 2
    assert samples['keepstone_http_request_duration_seconds_count{route="/v1/remember"}'] == "2"
    assert samples["keepstone_open_minds"] == "1"
    assert "walnuts" not in text


def test_openapi_describes_real_requests_and_replies(server, token):
    document = json.loads(server.request("/openapi.json")[2])
    assert document["openapi"].startswith("3.1")
    assert "/v1/import" not in document["paths"]

    def schema(part):
        return part["content"]["application/json"]["schema"]

    assert (
        "folder" not in schema(document["paths"]["/v1/mind"]["post"]["requestBody"])["properties"]
    )
    stored = server.call("remember", token, text=FACT)[1]["id"]
    inputs = {
        "remember": {"text": "Tomas plays the oboe", "mind": "personal"},
        "recall": {"query": "walnuts", "k": 3},
        "context": {"query": "walnuts"},
        "show": {"id": stored},
        "record": {"conversation": "c", "user": "Hello", "turn": 1},
        "upload": {"name": "note.txt", "text": "The boiler was serviced"},
        "forget": {"ids": [stored], "yes": True},
    }
    answered = set()
    raw = document["paths"].pop("/v1/upload/file")["post"]
    (header,) = raw["parameters"]
    options = {"name": "raw.txt", "no_embed": True}
    jsonschema.validate(options, schema(header))
    reply = server.request(
        "/v1/upload/file", b"A note", token, {header["name"]: json.dumps(options)}
    )
    jsonschema.validate(json.loads(reply[2]), schema(raw["responses"]["200"]))
    for path, entry in document["paths"].items():
        described = entry["post"]
        name = described["operationId"]
        jsonschema.Draft202012Validator.check_schema(schema(described["requestBody"]))
        if name in inputs:
            jsonschema.validate(inputs[name], schema(described["requestBody"]))
        if name in ("pause", "embed"):
            continue
        status, _, reply = server.request(path, inputs.get(name, {}), token)
        error = document["components"]["responses"]["Error"]
        jsonschema.validate(
            json.loads(reply), schema(described["responses"].get(str(status), error))
        )
        if status == 200:
            answered.add(name)
    assert answered >= {*inputs, "status", "list", "verify"}


def certificate_for_localhost(home, name):
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name.from_rfc4514_string("CN=localhost")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return home.write(name + ".pem", certificate.public_bytes(pem)), home.write(name, secret)


def test_tls(home, token):
    certificate, key = certificate_for_localhost(home, "tls")
    with serving(home, "--tls-cert", certificate, "--tls-key", key) as server:
        assert server.sign_in_url.startswith("https://")
        with connect(server) as plain, pytest.raises((OSError, http.client.HTTPException)):
            plain.request("GET", "/healthz")
            plain.getresponse()
        context = ssl.create_default_context(cafile=certificate)
        link = http.client.HTTPSConnection("localhost", port_of(server), context=context)
        origin = f"https://localhost:{port_of(server)}"
        with closing(link):
            headers = {"Authorization": f"Bearer {token}", "Origin": origin}
            link.request("POST", "/v1/remember", json.dumps({"text": FACT}), headers)
            assert link.getresponse().status == 200
    assert home.texts() == [FACT]


def refusal(home, *options):
    listen = [] if "--listen" in options else ["--listen", "127.0.0.1:0"]
    with home.start("serve", "--json", *listen, *options) as process:
        try:
            return json.loads(process.stdout.readline())["error"]["message"]
        finally:
            process.terminate()


def test_bad_options_say_what_to_do(home):
    certificate, key = certificate_for_localhost(home, "one")
    _, other_key = certificate_for_localhost(home, "two")
    for options, advice in [
        *((["--listen", bad], "HOST:PORT") for bad in ("7437", "localhost", "localhost:70000")),
        (["--listen", "[::1]"], "HOST:PORT"),
        (["--tls-cert", certificate], "Give both"),
        (["--tls-cert", certificate, "--tls-key", other_key], "the certificate's own"),
        (["--tls-cert", key, "--tls-key", key], "PEM files"),
        (["--tls-cert", "missing.pem", "--tls-key", key], "missing.pem"),
        (["--tls-cert", certificate, "--tls-key", key, "--no-tls"], "Leave one"),
        (["--allow-origin", "*"], "a scheme and a host"),
        (["--allow-host", "http://memory.test"], "takes a name"),
        (["--upstream", "localhost"], "base URL"),
    ]:
        assert advice in refusal(home, *options)


def test_beyond_loopback_it_needs_tls_and_to_be_online(home):
    assert "Offline mode" in refusal(home, "--listen", "0.0.0.0:0", "--no-tls")
    home.env["KEEPSTONE_OFFLINE"] = "0"
    assert "--tls-cert" in refusal(home, "--listen", "0.0.0.0:0")


def test_faulty_settings_stop_it(home):
    home.write("home/config.toml", "requests_per_second = 0\n")
    assert "requests_per_second" in refusal(home)


def test_a_second_server_on_the_port_fails(home, server):
    assert "the port is in use" in refusal(home, "--listen", f"127.0.0.1:{port_of(server)}")


def test_a_write_under_way_is_finished_before_it_stops(home, server, token):
    body = json.dumps({"text": FACT}).encode()
    with send_head(server, "/v1/remember", token, len(body), "Expect: 100-continue") as link:
        with link.makefile("rb") as lines:
            assert b" 100 " in lines.readline() and lines.readline() == b"\r\n"
        server.process.terminate()
        while (status := server.request("/healthz")[0]) == 200:
            pass
        assert status == 503
        link.sendall(body)
        assert reply_on(link)[0] == 200
    assert server.process.wait(60) == 0
    assert server.process.stderr.read() == ""
    assert home.texts() == [FACT]
