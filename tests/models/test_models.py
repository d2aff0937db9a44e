"""Real models through the program: first use, folders, offline mode and a change of model."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from program import MODELS

SMALL = "Xenova/all-MiniLM-L6-v2"
HISTORY = ["I adopted a greyhound last week.", "The invoice is overdue.", "We sailed to Malta."]


class Hub(BaseHTTPRequestHandler):
    """Serves real model files behind a redirect, as the real hub does, and can break off."""

    def do_GET(self):
        if "/resolve/" in self.path:
            self.send_response(302)
            self.send_header("Location", "/files/" + self.path.split("/", 5)[5])
            return self.end_headers()
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        data = (MODELS / SMALL / self.path.removeprefix("/files/")).read_bytes()
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(data) - start)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.end_headers()
        self.wfile.write(data[start : self.server.cut_at])

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(home):
    home.use_real_models(SMALL)
    home.env["KEEPSTONE_MODELS"] = str(home.scratch / "models")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.starts, server.cut_at = [], None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        home.run("config", "set", "model_hub", f"http://127.0.0.1:{server.server_port}/")
        home.run("config", "set", "embedding_model", SMALL)
        yield server
        server.shutdown()


def test_the_model_is_downloaded_on_first_use_and_a_broken_download_resumes(home, hub):
    hub.cut_at = 5_000_000
    first = home.load(HISTORY)
    assert (first["added"], first["embedded"]) == (3, 0)
    assert "keyword only" in first["notices"][0]

    hub.cut_at, hub.starts = None, []
    assert home.run("embed")["embedded"] == 3
    assert hub.starts == [5_000_000]
    assert home.recall("dog")[0] == HISTORY[0]

    assert not any(m["downloaded"] for m in home.run("models", "remove", SMALL)["models"])


def test_offline_with_no_model_recall_is_by_keyword_and_says_why(home):
    home.load(HISTORY)
    reply = home.run("recall", "greyhounds")
    assert (reply["mode"], reply["results"][0]["text"]) == ("keyword", HISTORY[0])
    assert "offline" in reply["notices"][0]
    assert "offline mode forbids" in home.error("models", "pull")["message"]
    assert home.error("embed")["code"] == "model_unavailable"


def test_a_change_of_model_embeds_again_and_drops_nothing(home):
    other = "sentence-transformers/all-MiniLM-L6-v2"
    home.use_real_models("intfloat/e5-small-v2", other)
    home.load(HISTORY)
    before = home.run("recall", "dog")

    home.run("config", "set", "embedding_model", MODELS / other)
    assert home.run("recall", "dog")["mode"] == "keyword"
    assert home.run("embed")["embedded"] == 3
    assert home.recall("boat")[0] == HISTORY[2]

    home.run("config", "unset", "embedding_model")
    assert home.run("recall", "dog") == before
    home.run("rebuild")
    assert home.run("recall", "dog") == before
