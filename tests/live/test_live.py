"""The WebSocket of a page's room, with the stock y-websocket client."""

import http.client
import socket
from contextlib import contextmanager

import pytest
from live_editors import editors
from serving import serving, token_for

PAGE = "Café plans"


@pytest.fixture
def page(home):
    home.run("config", "set", "embedding_model", "none")
    home.run("wiki", "edit", PAGE, "--text", "Pack 🎒 first.")


@pytest.fixture
def editor(page):
    with editors() as make:
        yield make


def test_two_editors_agree_and_outlive_a_restart(home, editor):
    with serving(home) as server:
        token = server.sign_in()
        ana, ben = (editor(n).connect(server, token, PAGE) for n in ("Ana", "Ben"))
        ana.comes_to(text="Pack 🎒 first.", present=["Ana", "Ben"])
        ben.comes_to(synced=True).do("remove", text="🎒")
        ana.do("insert", text=" 👩‍👩‍👧 北京" + "!" * 200_000)
        ben.do("insert", at=5, text="🧳")
        both = "Pack 🧳 first. 👩‍👩‍👧 北京" + "!" * 200_000
        ana.comes_to(text=both)
        ben.comes_to(text=both).do("leave")
        ana.comes_to(present=["Ana"])
    assert server.process.returncode == 0
    assert "北京".encode() not in home.stored_bytes()

    ana.do("insert", at=0, text="Offline. ")
    with serving(home) as server:
        ana.connect(server, token, PAGE)
        editor("Cy").connect(server, token, PAGE).comes_to(text="Offline. " + both)


def test_a_save_an_erasure_and_a_revocation_each_close_the_socket(home, editor):
    with serving(home) as server:
        token = server.sign_in()
        ana = editor("Ana").connect(server, token, PAGE).comes_to(synced=True)
        ana.do("insert", text=" Then go.")
        editor("Ben").connect(server, token, PAGE).comes_to(text="Pack 🎒 first. Then go.")
        home.run("wiki", "edit", PAGE, "--text", "Pack 🧳 first.")
        ana.comes_to(closed=4409)
        cy = editor("Cy").connect(server, token, PAGE).comes_to(text="Pack 🧳 first. Then go.")

        home.run("forget", home.run("wiki", "show", PAGE)["notes"]["id"], "--yes")
        cy.comes_to(closed=4410)
        ana.connect(server, token, PAGE).comes_to(closed=4410)
        di = editor("Di").connect(server, token, PAGE).comes_to(synced=True, text="")

        home.run("signin", "revoke", home.run("signin", "list")["browsers"][0]["id"])
        di.comes_to(closed=4401)


def test_only_the_owners_browser_on_the_servers_own_origin_gets_a_socket(home):
    agent = token_for(home, "agent", "--scope", "write")
    with serving(home) as server:
        owner = server.sign_in()

        def status(token, page="41", **headers):
            connection = http.client.HTTPConnection(server.address.removeprefix("http://"))
            upgrade = {
                "Upgrade": "websocket",
                "Connection": "Upgrade",
                "Sec-WebSocket-Key": "A" * 22 + "==",
                "Sec-WebSocket-Version": "13",
                "Sec-WebSocket-Protocol": f"keepstone, bearer.{token}, page.{page}",
            }
            connection.request("GET", "/live", headers={**upgrade, **headers})
            reply = connection.getresponse()
            assert token not in str(reply.headers)
            connection.close()
            return reply.status

        assert status(owner) == 101
        assert status("kst_unknown") == 401
        assert status(agent) == 403
        assert status(owner, Origin="https://example.org") == 403
        assert status(owner, Host="example.org") == 403
        assert status(owner, page="ff") == 400
        assert status(owner, Upgrade="nothing") == 400


@contextmanager
def bare_socket(server):
    """The socket of the page's room and a reader of it, past the handshake."""
    host, port = server.address.removeprefix("http://").split(":")
    protocols = f"keepstone, bearer.{server.sign_in()}, page.{PAGE.encode().hex()}"
    with socket.create_connection((host, int(port)), timeout=30) as line:
        line.sendall(
            f"GET /live HTTP/1.1\r\nHost: {host}\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Protocol: {protocols}\r\n"
            "\r\n".encode()
        )
        with line.makefile("rb") as replies:
            assert b" 101 " in replies.readline()
            while replies.readline().strip():
                pass
            yield line, replies


def test_a_burst_of_frames_is_read_wherever_a_buffer_ends(home, page):
    with serving(home) as server, bare_socket(server) as (line, replies):
        ping, pong = b"\x89\x81\0\0\0\0x", b"\x8a\x01x"
        line.sendall(ping * 3000)
        assert replies.read(len(pong) * 3000) == pong * 3000


def test_a_server_that_stops_tells_its_editors_so(home, page):
    with serving(home) as server, bare_socket(server) as (_, replies):
        server.process.terminate()
        assert (1001).to_bytes(2) + b"The server is stopping." in replies.read()
