"""A chat client gains memory by changing its base URL."""

import http.client
import json
import socket
import ssl
import threading
from contextlib import closing, contextmanager, suppress

import openai
import pytest
from scripted_upstream import DONE, event, says, scripted_upstream, streams, streams_words, whole
from serving import serving, token_for

FACT = "Mira is allergic to walnuts"
QUESTION = "What is Mira allergic to?"
CALL = {"id": "call_1", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
TOOLS = [{"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}]


def user(content):
    return {"role": "user", "content": content}


def assistant(content, **more):
    return {"role": "assistant", "content": content, **more}


class Chat:
    def __init__(self, server, token):
        self.server = server
        self.token = token
        self.client = openai.OpenAI(
            base_url=server.address + "/v1",
            api_key=token,
            max_retries=0,
            timeout=60,
            http_client=openai.DefaultHttpxClient(trust_env=False),
        )
        self.notices = []

    def ask(self, *messages, **options):
        create = self.client.chat.completions.with_raw_response.create
        raw = create(model="scripted", messages=list(messages), **options)
        self.notices = json.loads(raw.headers.get("Keepstone-Notices", "[]"))
        return raw.parse()

    def hear(self, *messages, stream, **options):
        reply = self.ask(*messages, stream=stream, **options)
        return words(reply) if stream else reply.choices[0].message.content


def words(stream):
    return "".join(chunk.choices[0].delta.content or "" for chunk in stream)


def answers(text, stream):
    return streams_words(text[:3], text[3:]) if stream else says(text)


def recorded(home):
    return sorted(text for text in home.texts() if text != FACT)


def conversations(home):
    shown = (home.run("show", item["id"]) for item in home.items() if item["text"] != FACT)
    return {item["source_conversation"] for item in shown}


@pytest.fixture
def upstream():
    with scripted_upstream() as upstream:
        yield upstream


@contextmanager
def chatting(home, url, scope="write"):
    home.run("remember", FACT)
    token = token_for(home, "chat", "--scope", scope)
    with serving(home, *(["--upstream", url] if url else [])) as server:
        chat = Chat(server, token)
        with chat.client:
            yield chat


@pytest.fixture
def chat(home, upstream):
    with chatting(home, upstream.url) as chat:
        yield chat


both_ways = pytest.mark.parametrize("stream", [False, True], ids=["plain", "streamed"])


@both_ways
def test_memory_goes_in_and_the_turn_is_recorded(home, upstream, chat, stream):
    upstream.will(answers("Nuts, café or not.", stream))
    system = {"role": "system", "content": "Be brief."}

    assert chat.hear(system, user(QUESTION), stream=stream) == "Nuts, café or not."

    assert upstream.requests[0].path == "/v1/chat/completions"
    first, last = upstream.last["messages"]
    assert first == system
    assert FACT in last["content"] and last["content"].endswith("\n\n" + QUESTION)
    assert recorded(home) == ["Nuts, café or not.", QUESTION]


def test_all_else_passes_unchanged(home, upstream, chat):
    upstream.will(says("A cake."))
    parts = [
        {"type": "text", "text": QUESTION},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * (17 << 20)}},
    ]
    history = [user("Hello"), assistant("Hi")]
    options = {"seed": 2**62 + 1, "temperature": 0.1, "top_p": 1.0, "stop": None, "tools": TOOLS}

    chat.ask(*history, user(parts), extra_body={"some-key": [{"a": "\0"}]}, **options)

    sent = upstream.last
    assert FACT in sent["messages"][-1]["content"].pop(0)["text"]
    expected = {"model": "scripted", "messages": [*history, user(parts)], **options}
    assert sent == {**expected, "some-key": [{"a": "\0"}]}
    assert recorded(home) == ["A cake.", QUESTION]


def test_a_long_question_is_cut_for_the_search_only(upstream, chat):
    upstream.will(says("Yes."))
    question = QUESTION + " " + "é" * 5000
    chat.ask(user(question))
    assert upstream.last["messages"][0]["content"].endswith(question)
    assert not any("No memory" in notice for notice in chat.notices)


def test_events_arrive_as_they_come_and_are_recorded_before_the_last(home, upstream, chat):
    first_seen, checked = threading.Event(), threading.Event()
    waits = []
    upstream.will(
        streams(
            event({"content": "One"}),
            lambda _: waits.append(first_seen.wait(60)),
            event({"content": " two"}, "stop") + DONE,
            lambda _: checked.wait(60),
        )
    )
    with chat.client.chat.completions.with_streaming_response.create(
        model="scripted", messages=[user("Count")], stream=True
    ) as reply:
        lines = reply.iter_lines()
        assert "One" in next(lines)
        first_seen.set()
        assert "data: [DONE]" in lines
        assert recorded(home) == ["Count", "One two"]
        checked.set()
    assert waits == [True]


@both_ways
def test_tool_rounds_and_retries_add_no_duplicates(home, upstream, chat, stream):
    call = streams(event({"tool_calls": [{"index": 0, **CALL}]}), event({}, "tool_calls"), DONE)
    upstream.will(call if stream else says(None, tool_calls=[CALL]))
    reply = chat.ask(user("Weather?"), tools=TOOLS, stream=stream)
    message = list(reply)[0].choices[0].delta if stream else reply.choices[0].message
    assert [(c.id, c.function.name) for c in message.tool_calls] == [("call_1", "weather")]

    result = {"role": "tool", "tool_call_id": "call_1", "content": "21 degrees"}
    history = [user("Weather?"), assistant(None, tool_calls=[CALL]), result]
    for _ in range(2):
        upstream.will(answers("It is mild.", stream))
        chat.hear(*history, tools=TOOLS, stream=stream)
        assert upstream.last["messages"][1:] == history[1:]
    assert recorded(home) == ["It is mild.", "Weather?"]

    upstream.will(answers("Still mild.", stream))
    chat.hear(*history, assistant("It is mild."), user("Weather?"), stream=stream)
    assert recorded(home) == ["It is mild.", "Still mild.", "Weather?", "Weather?"]
    assert len(conversations(home)) == 1


def test_a_chat_is_known_to_later_chats_and_not_fed_back_to_itself(home, upstream, chat):
    told, asked = "My bicycle is a green Brompton", "What colour is my bicycle?"
    upstream.will(says("Noted."), says("Green."), says("It is green."))
    chat.ask(user(told))
    chat.ask(user(told), assistant("Noted."), user(asked))
    assert "Brompton" not in upstream.last["messages"][-1]["content"]
    chat.ask(user("Is my bicycle green?"))
    assert "Brompton" in upstream.last["messages"][-1]["content"]
    assert len(conversations(home)) == 2


def test_a_header_names_the_conversation(home, upstream, chat):
    upstream.will(says("Fine."))
    chat.ask(user("How are you?"), extra_headers={"Keepstone-Conversation": "monday"})
    assert conversations(home) == {"monday"}


def test_a_header_names_a_mind_that_the_token_has(home, upstream, chat):
    home.run("mind", "create", "work", "--scope", "workspace")
    home.run("--mind", "work", "remember", "Mira is allergic to meetings")
    for mind in ("work", "../work"):
        with pytest.raises(openai.PermissionDeniedError):
            chat.ask(user(QUESTION), extra_headers={"Keepstone-Mind": mind})
    assert upstream.requests == []

    minds = ["--minds", "personal", "--minds", "work"]
    chat.client.api_key = token_for(home, "both", "--scope", "write", *minds)
    upstream.will(says("Talk."))
    chat.ask(user(QUESTION), extra_headers={"Keepstone-Mind": "work"})
    assert "meetings" in upstream.last["messages"][0]["content"]
    assert recorded(home) == []
    assert "Talk." in home.texts("--mind", "work")


def test_without_consent_to_read_the_chat_is_refused(home, upstream, chat):
    home.run("consent", "withdraw", "use", "--for", "chat", "--purpose", "a test")
    with pytest.raises(openai.PermissionDeniedError):
        chat.ask(user(QUESTION))
    assert upstream.requests == []


@both_ways
@pytest.mark.parametrize(
    "command",
    [["pause"], ["consent", "withdraw", "storage", "--for", "chat", "--purpose", "a test"]],
    ids=["paused", "no consent"],
)
def test_a_chat_that_may_not_be_stored_goes_on_and_says_so(home, upstream, chat, stream, command):
    home.run(*command)
    upstream.will(answers("Walnuts.", stream))
    assert chat.hear(user(QUESTION), stream=stream) == "Walnuts."
    assert any("not recorded" in notice for notice in chat.notices)
    assert recorded(home) == []


@both_ways
def test_a_read_token_records_nothing(home, upstream, stream):
    with chatting(home, upstream.url, scope="read") as chat:
        upstream.will(answers("Walnuts.", stream))
        chat.hear(user(QUESTION), stream=stream)
    assert FACT in upstream.last["messages"][0]["content"]
    assert any("may only read" in notice for notice in chat.notices)
    assert recorded(home) == []


def test_a_damaged_mind_does_not_fail_the_chat(home, upstream, chat):
    for path in [*home.path.glob("personal.mind*"), *home.path.glob("personal.spare*")]:
        path.unlink()
    home.mind.write_bytes(b"not a mind" * 1000)
    upstream.will(says("I cannot say."))
    assert chat.hear(user(QUESTION), stream=False) == "I cannot say."
    assert any("not recorded" in notice for notice in chat.notices)


def test_an_upstream_elsewhere_gets_private_items_only_with_consent(home, upstream):
    # libcurl takes any name under .localhost for this machine, whereas Keepstone does not.
    home.env.update(KEEPSTONE_OFFLINE="0", no_proxy="*")
    for setting in ("embedding_model", "reranking_model"):
        home.run("config", "set", setting, "none")
    with chatting(home, upstream.url.replace("127.0.0.1", "cloud.localhost"), "read") as chat:
        upstream.will(says("No idea."), says("Walnuts."))
        chat.ask(user(QUESTION))
        assert FACT not in upstream.last["messages"][0]["content"]
        assert any("cloud.localhost" in notice for notice in chat.notices)
        home.run("consent", "grant", "cloud", "--for", "cloud.localhost", "--purpose", "chat")
        chat.ask(user(QUESTION))
        assert FACT in upstream.last["messages"][0]["content"]


def test_the_upstream_gets_its_own_key_and_never_the_token(home, upstream, chat):
    models = {"object": "list", "data": [{"id": "scripted-1", "object": "model"}]}
    upstream.will(says("Hi."), whole(models))
    chat.ask(user("Hello"))
    assert "Authorization" not in upstream.requests[0].headers

    (home.path / "keys/upstream").write_text("from-file\n")
    assert [model.id for model in chat.client.models.list()] == ["scripted-1"]
    assert upstream.requests[1].path == "/v1/models"
    assert upstream.requests[1].headers["Authorization"] == "Bearer from-file"
    assert not any(chat.token in f"{r.headers}{r.body}" for r in upstream.requests)

    (home.path / "keys/upstream").write_text("two\nlines\n")
    with pytest.raises(openai.InternalServerError, match="one word"):
        chat.client.models.list()


def test_the_upstream_and_its_key_may_come_from_a_setting_and_the_environment(home, upstream):
    home.run("config", "set", "chat_upstream", upstream.url)
    home.env["KEEPSTONE_UPSTREAM_KEY"] = "from-environment"
    with chatting(home, None) as chat:
        upstream.will(says("Hi."))
        chat.ask(user("Hello"))
    assert upstream.requests[0].headers["Authorization"] == "Bearer from-environment"


@both_ways
def test_an_upstream_error_passes_through_unrecorded(home, upstream, chat, stream):
    error = {"message": "Slow down", "type": "rate_limit", "code": "busy"}
    upstream.will(whole({"error": error}, 429))
    with pytest.raises(openai.RateLimitError) as raised:
        chat.hear(user(QUESTION), stream=stream)
    assert raised.value.body == error
    assert recorded(home) == []


def test_a_cut_or_failed_stream_is_not_recorded(home, upstream, chat):
    half = event({"content": "Wal"})
    failure = b'data: {"error": {"message": "Out of memory"}}\n\n'
    upstream.will(streams(half, ends=False), streams(half, failure, DONE), streams(half))
    with pytest.raises(Exception, match="(?i)incomplete|connection"):
        chat.hear(user(QUESTION), stream=True)
    with pytest.raises(openai.APIError, match="Out of memory"):
        chat.hear(user(QUESTION), stream=True)
    assert chat.hear(user(QUESTION), stream=True) == "Wal"
    assert recorded(home) == []


def test_the_upstream_is_stopped_when_the_client_goes(home, upstream, chat):
    hung_up = threading.Event()
    upstream.will(streams(event({"content": "Wal"}), lambda h: h.rfile.read(1) or hung_up.set()))
    with chat.ask(user(QUESTION), stream=True) as stream:
        next(stream)
    assert hung_up.wait(50)
    assert recorded(home) == []


def test_the_upstream_is_stopped_when_the_client_closes_tls(home, upstream):
    asked, hung_up = threading.Event(), threading.Event()
    upstream.will(lambda handler: asked.set() or handler.rfile.read(1) or hung_up.set())
    home.run("remember", FACT)
    headers = {"Authorization": f"Bearer {token_for(home, 'chat')}"}
    body = json.dumps({"messages": [user(QUESTION)]})
    with serving(home, "--tls", "--upstream", upstream.url) as server:
        context = ssl.create_default_context(cafile=home.path / "keys/tls.pem")
        address = server.address.removeprefix("https://")
        with closing(http.client.HTTPSConnection(address, context=context)) as client:
            client.request("POST", "/v1/chat/completions", body, headers)
            assert asked.wait(50)
            client.sock.setblocking(False)
            with suppress(ssl.SSLError):
                client.sock.unwrap()
        assert hung_up.wait(30)


def test_stopping_lets_a_chat_finish_and_cancels_one_that_never_would(home, upstream, chat):
    go_on = threading.Event()
    start, end = event({"content": "Wal"}), event({"content": "nuts."}, "stop")
    upstream.will(
        streams(start, lambda _: go_on.wait(60), end, DONE),
        streams(start, lambda handler: handler.rfile.read(1), ends=False),
    )
    finishing = chat.ask(user(QUESTION), stream=True)
    endless = chat.ask(user("And then?"), stream=True)
    chat.server.process.terminate()
    while chat.server.request("/healthz")[0] == 200:
        pass
    go_on.set()
    assert words(finishing) == "Walnuts."
    with pytest.raises(Exception, match="(?i)incomplete|connection"):
        words(endless)
    assert chat.server.process.wait(60) == 0
    assert recorded(home) == ["Walnuts.", QUESTION]


def test_an_unreachable_upstream_is_a_502(home):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with chatting(home, url) as chat, pytest.raises(openai.InternalServerError) as raised:
            chat.ask(user(QUESTION))
    error = raised.value
    assert (error.status_code, error.code, error.type) == (502, "unreachable", "server_error")
    assert recorded(home) == []


def test_without_an_upstream_the_error_says_how_to_give_one(home):
    with chatting(home, None) as chat, pytest.raises(openai.APIError, match="--upstream"):
        chat.ask(user(QUESTION))


def test_what_is_no_chat_is_refused(upstream, chat):
    for body in (b"", b"{", b"[]", b'{"messages": 3}'):
        assert chat.server.request("/v1/chat/completions", body, chat.token)[0] == 400
    assert upstream.requests == []

    odd = b'{"messages": [7, null, {"role": "user", "content": [7, {"type": "text"}]}]}'
    upstream.will(whole({"error": {"message": "Odd"}}, 422))
    assert chat.server.request("/v1/chat/completions", odd, chat.token)[0] == 422
    assert upstream.requests[0].body == odd
