"""The assistant's turn over HTTP: its events, and each way of stopping it."""

import http.client
import json
from contextlib import closing, contextmanager

import pytest
from scripted_chat import Failure
from serving import serving, token_for
from waiting import eventually

SHORT = "Hello there. Grüße aus 北京.\n\nGood day."
ENDLESS = "On it goes. " * 3000
EVENTS = {"Accept": "text/event-stream"}


@pytest.fixture
def model(model):
    model.reply, model.delay = SHORT, 0.02
    return model


@pytest.fixture
def server(home, model):
    with serving(home) as server:
        server.token = server.sign_in()
        yield server


@contextmanager
def asking(server, headers=EVENTS, text="Hello"):
    with closing(
        http.client.HTTPConnection(server.address.removeprefix("http://"), timeout=60)
    ) as link:
        sent = {"Authorization": f"Bearer {server.token}", **headers}
        link.request("POST", "/v1/chat", json.dumps({"text": text}), sent)
        yield link


def events_of(reply):
    while line := reply.readline():
        if line.startswith(b"event: "):
            yield line[7:].decode().strip(), json.loads(reply.readline().removeprefix(b"data: "))


def work(server):
    return json.loads(server.request("/work", token=server.token)[2])["work"]


def last_turn(home):
    return home.run("assistant", "turns")["turns"][-1]


def test_the_pieces_make_up_the_reply_that_plain_json_gives(home, server):
    with asking(server) as link:
        reply = link.getresponse()
        *pieces, (last, whole) = events_of(reply)
    assert (reply.status, reply.headers["Content-Type"]) == (200, "text/event-stream")
    assert len(pieces) > 1 and {name for name, _ in pieces} == {"text"} and last == "done"
    assert "".join(text for _, text in pieces) == whole["text"] == SHORT
    assert not whole["stopped"] and last_turn(home)["id"] == whole["answer"]

    status, plain = server.call("chat", server.token, text="Hello")
    assert (status, plain["text"], plain.keys()) == (200, SHORT, whole.keys())
    described = json.loads(server.request("/openapi.json")[2])["paths"]["/v1/chat"]["post"]
    assert reply.headers["Content-Type"] in described["responses"]["200"]["content"]


def test_a_failure_is_the_last_event_and_an_agent_gets_no_stream(home, server, model):
    with asking(server, text=" ") as link:
        ((name, failure),) = events_of(link.getresponse())
    assert (name, failure["error"]["code"], failure["notices"]) == ("error", "invalid_input", [])

    model.reply = Failure(400)
    with asking(server) as link:
        assert list(events_of(link.getresponse()))[-1][0] == "error"

    asked = len(model.requests)
    agent = token_for(home, "agent", "--scope", "write")
    assert server.request("/v1/chat", {"text": "Hello"}, agent, EVENTS)[0] == 403
    assert (len(model.requests), work(server)) == (asked, [])


def test_the_owners_stop_ends_the_stream_with_what_was_said(home, server, model):
    model.reply = ENDLESS
    with asking(server) as link:
        reply = link.getresponse()
        events = events_of(reply)
        _, first = next(events)
        number = int(reply.headers["Keepstone-Work"])
        assert [(each["id"], each["operation"]) for each in work(server)] == [(number, "chat")]
        assert server.request("/work/stop", {"id": number}, server.token)[0] == 200
        *pieces, (last, whole) = events
    assert last == "done" and whole["stopped"]
    assert first + "".join(text for _, text in pieces) == whole["text"] == last_turn(home)["text"]
    assert len(whole["text"]) < len(ENDLESS) / 2


@pytest.mark.parametrize("headers", [EVENTS, {}], ids=["events", "json"])
def test_a_client_that_leaves_stops_even_a_silent_model(home, server, model, headers):
    model.reply, model.delay = ENDLESS, 600
    with asking(server, headers):
        assert eventually(lambda: model.requests and work(server))
    assert eventually(lambda: not work(server))
    assert last_turn(home)["role"] == "assistant"


def test_a_server_that_stops_ends_its_streams_and_keeps_their_turns(home, server, model):
    model.reply = ENDLESS
    with asking(server) as link:
        events = events_of(link.getresponse())
        next(events)
        server.process.terminate()
        *_, (last, whole) = events
    assert last == "done" and whole["stopped"]
    assert server.process.wait(30) == 0
    assert last_turn(home)["text"] == whole["text"]


def test_the_owner_sees_that_a_mind_has_changed_without_filling_the_audit(home, server):
    def changes(token=server.token, **body):
        status, _, reply = server.request("/changes", body, token)
        return json.loads(reply).get("events", status)

    assert changes() == 0 and not home.mind.exists()
    home.run("remember", "I keep bees.")
    before = changes()
    assert changes(mind="personal") == before > 0
    home.run("remember", "My sister lives in Graz.")
    assert changes() > before
    assert (changes(mind="../x"), changes(token_for(home, "agent"))) == (400, 403)

    server.call("status", server.token)
    entries = server.call("audit", server.token)[1]["entries"]
    logged = [each["operation"] for each in entries if each["transport"] == "http"]
    assert logged == ["status", "signin"]
