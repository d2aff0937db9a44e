"""Choosing a model for chat, and chatting through a real Ollama and a real GGUF file."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from serving import serving
from small_models import GGUF, LLAMA_MODULE, free_port, prepare, running_ollama

SMALLEST = "Qwen/Qwen3-1.7B-GGUF"


@pytest.fixture(autouse=True)
def settings(home):
    prepare()
    home.run("config", "set", "embedding_threads", 1)
    home.run("assistant", "set", "--pace", "brief")
    home.run("config", "set", "llama_module", LLAMA_MODULE)


class Stub(BaseHTTPRequestHandler):
    """Answers with the server's `files`, by the last part of the path, and notes what was asked."""

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path.rsplit("/", 1)[1], b"")
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def stub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Stub) as server:
        server.asked, server.files = [], {}
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def offered(reply, kind):
    return {o["name"]: o["is_recommended"] for o in reply["offers"] if o["kind"] == kind}


def test_a_running_ollama_is_offered_and_streams_in_each_protocol(home):
    with running_ollama() as url:
        home.env["OLLAMA_HOST"] = url.replace("http://127.0.0.1", "0.0.0.0")
        shown = home.run("chatmodel")
        assert (shown["chosen"], offered(shown, "ollama")) == (None, {"ollama:chat:latest": True})
        assert not any(offered(shown, "download").values())
        assert home.run("chatmodel", "use", "ollama:chat")["chosen"] == "ollama:chat:latest"

        for choice in None, f"openai:chat@{url}/v1", f"anthropic:chat@{url}":
            if choice:
                home.run("config", "set", "chat_model", choice)
            reply = home.run("chat", "Hello")
            call = home.run("audit", "calls")["entries"][0]
            assert reply["text"] and call["outcome"] in ("ok", "too_large")
            assert call["model"] == (choice or "ollama:chat:latest").split("@")[0]


def test_only_what_stays_on_this_machine_is_offered(home, stub):
    models = [{"name": "big:120b-cloud"}, {"name": "alias", "remote_host": "https://far.test"}]
    stub.files["tags"] = json.dumps({"models": [*models, {"name": "own", "size": 9}]}).encode()
    home.env["OLLAMA_HOST"] = f":{stub.server_port}"
    assert list(offered(home.run("chatmodel"), "ollama")) == ["ollama:own"]


def test_the_downloads_on_offer_fit_the_memory(home):
    def sizes(megabytes):
        home.run("config", "set", "language_model_megabytes", megabytes)
        offers = offered(home.run("chatmodel"), "download")
        return " ".join(name.split("-")[1] + "!" * is_best for name, is_best in offers.items())

    assert sizes(16_000) == "1.7B 4B 8B!"
    assert sizes(8000) == "1.7B 4B! 8B"
    assert sizes(4000) == "1.7B! 4B"
    assert sizes(2000) == ""
    assert "language_model_megabytes" in home.run("chatmodel")["notices"][0]


def test_a_download_is_chosen_only_once_it_is_whole(home, stub):
    home.run("config", "set", "model_hub", f"http://127.0.0.1:{stub.server_port}")
    home.run("config", "set", "language_model_megabytes", 4000)
    assert "chatmodel download" in home.error("chatmodel", "use", SMALLEST)["message"]
    assert stub.asked == []

    stub.files["Qwen3-1.7B-Q8_0.gguf"] = b"GGUF, but another"
    assert "pinned hash" in home.error("chatmodel", "download", SMALLEST)["message"]
    revision = "90862c4b9d2787eaed51d12237eafdfe7c5f6077"
    assert stub.asked == [f"/{SMALLEST}/resolve/{revision}/Qwen3-1.7B-Q8_0.gguf"]
    shown = home.run("chatmodel")
    assert shown["chosen"] is None

    # A file is hashed before it gets its name, so a hole of the right size stands in for it.
    stand_in = home.write(f"models/{SMALLEST}/Qwen3-1.7B-Q8_0.gguf", "GGUF")
    os.truncate(stand_in, shown["offers"][0]["bytes"])
    with serving(home) as server:
        owner = server.sign_in()
        assert server.call("chat", owner, text="Hello")[1]["error"]["code"] == "model_unavailable"
        assert server.call("chatmodel", owner, action="use", name=str(GGUF))[0] == 404
        shown = server.call("chatmodel", owner, action="use", name=SMALLEST)[1]
        assert shown["chosen"] == stand_in.name
        assert [offer["name"] for offer in shown["offers"] if offer["is_chosen"]] == [SMALLEST]
        home.run("config", "set", "chat_model", GGUF)
        assert server.call("chat", owner, text="Hello")[1]["model"] == GGUF.name

    home.run("models", "remove", SMALLEST)
    assert not stand_in.exists()


def test_a_faulty_choice_is_refused_with_its_cause(home):
    assert "does not exist" in home.error("config", "set", "chat_model", "no.gguf")["message"]
    assert "ollama:MODEL" in home.error("config", "set", "chat_model", "qwen")["message"]
    home.env["KEEPSTONE_CHAT_MODEL"] = "qwen"
    assert "KEEPSTONE_CHAT_MODEL" in home.error("chat", "Hello")["message"]
    home.env["KEEPSTONE_CHAT_MODEL"] = f"http://127.0.0.1:{free_port()}/v1"
    assert "No model answers" in home.error("chat", "Hello")["message"]
