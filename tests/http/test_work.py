"""Long calls over HTTP: their progress, stopping them, and what goes on meanwhile."""

import http.client
import json
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from scripted_extractor import scripted_extractor
from serving import serving


class Stalling(BaseHTTPRequestHandler):
    """Embeds as Ollama does, but holds back a batch with "Heavy" in it until `go_on` is set."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        if any("Heavy" in text for text in texts):
            self.hold()
        vectors = [[zlib.crc32(text.encode(), n) % 99 - 49 for n in range(32)] for text in texts]
        self.answer(json.dumps({"embeddings": vectors}).encode())

    def do_GET(self):
        """The start of a model's file."""
        self.answer(b"x" * 100, length=10**6)
        self.hold()

    def hold(self):
        self.server.stalled.set()
        self.server.go_on.wait()

    def answer(self, body, length=None):
        self.send_response(200)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def slow():
    with ThreadingHTTPServer(("127.0.0.1", 0), Stalling) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.stalled, server.go_on = threading.Event(), threading.Event()
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.go_on.set()
        server.shutdown()


class Owner:
    def __init__(self, server, pool):
        self.server, self.pool, self.token = server, pool, server.sign_in()

    def call(self, operation, **body):
        return self.server.call(operation, self.token, **body)[1]

    def begin(self, operation, **body):
        return self.pool.submit(self.call, operation, **body)

    def work(self):
        return json.loads(self.server.request("/work", token=self.token)[2])["work"]

    def work_once(self, holds):
        for _ in range(3000):
            if holds(work := self.work()):
                return work
            time.sleep(0.02)
        raise AssertionError(work)

    def stop(self, number):
        return self.server.request("/work/stop", {"id": number}, self.token)[0]


@contextmanager
def owner_of(home):
    with ThreadPoolExecutor() as pool, serving(home) as server:
        yield Owner(server, pool)


def with_a_backlog(home, slow, light=0):
    home.run("config", "set", "embedding_model", f"ollama:slow@{slow.url}")
    texts = [f"Light {n} " + "weatherproofing " * 40 for n in range(light)]
    home.load([*texts, "Heavy stones"], "--no-embed")


def test_a_long_embed_holds_up_nothing_and_keeps_its_work_when_stopped(home, slow):
    with_a_backlog(home, slow, light=300)
    with owner_of(home) as owner:
        embedding = owner.begin("embed", mind="personal")
        assert slow.stalled.wait(60)
        (work,) = owner.work_once(lambda work: work[0]["stage"])
        assert work == work | {"operation": "embed", "mind": "personal", "stage": "Embedding"}
        assert work["done"] < work["total"] >= 301 and work["in_bytes"] is False

        assert owner.call("embed")["error"]["code"] == "busy"
        assert home.error("embed")["code"] == "busy"
        fact = owner.call("remember", text="I live in Graz.")["id"]
        assert "error" not in owner.call("fact", action="correct", id=fact, text="I live in Linz.")
        assert owner.call("recall", query="Linz")["results"][0]["text"] == "I live in Linz."
        uploaded = owner.call("upload", name="roof.md", text="The roof was mended.")
        assert (uploaded["added"], uploaded["embedded"]) == (1, 0)
        assert "under way" in uploaded["notices"][0]
        assert owner.call("forget", matching="Linz", yes=True)["erased"]
        assert not embedding.done()

        assert owner.stop(work["id"]) == 200
        assert embedding.result()["error"]["code"] == "interrupted"
        assert (owner.work(), owner.stop(work["id"]), owner.stop("soon")) == ([], 404, 400)
        kept = owner.call("status")["counts"]
        assert 100 < kept["embedded"] < kept["passages"]
        slow.go_on.set()
        assert owner.call("embed")["embedded"] == kept["passages"] - kept["embedded"]
    assert not list(home.path.glob("*.embedding"))


def test_a_call_goes_on_without_its_client_and_when_another_is_stopped(home, slow):
    with_a_backlog(home, slow)
    home.run("mind", "create", "work")
    with owner_of(home) as owner:
        address = owner.server.address.removeprefix("http://")
        with closing(http.client.HTTPConnection(address)) as link:
            link.request("POST", "/v1/embed", "{}", {"Authorization": f"Bearer {owner.token}"})
            assert slow.stalled.wait(60)
        owner.call("upload", name="late.md", text="Left to the run")
        slow.stalled.clear()
        upload = owner.begin("upload", name="a.md", text="Heavy rain", mind="work")
        assert slow.stalled.wait(60)
        first, second = owner.work()
        assert (first["mind"], second["mind"], second["operation"]) == ("", "work", "upload")

        owner.stop(second["id"])
        assert upload.result()["error"]["code"] == "interrupted"
        assert [each["id"] for each in owner.work()] == [first["id"]]
        slow.go_on.set()
        owner.work_once(lambda work: not work)
        assert owner.call("status")["counts"]["embedded"] == 2


def test_the_models_download_is_progress_and_holds_up_no_write(home, slow):
    home.load(["The boiler was serviced"])
    home.run("config", "set", "model_hub", slow.url)
    home.run("config", "set", "entailment_model", "none")
    home.env["KEEPSTONE_OFFLINE"] = "0"
    with owner_of(home) as owner:
        embedding = owner.begin("embed")
        (work,) = owner.work_once(lambda work: work and work[0]["stage"])
        assert (work["stage"], work["in_bytes"]) == ("Downloading the model", True)
        assert 0 < work["done"] < work["total"]
        assert owner.call("remember", text="I keep bees.")["outcome"] == "stored"
        assert owner.call("recall", query="boiler")["results"]
        owner.stop(work["id"])
        assert embedding.result()["error"]["code"] == "interrupted"


def test_a_stopped_consolidation_keeps_what_it_had_read(home):
    towns = [f"Ash{letter}ford" for letter in "abcdefghijkl"]
    turns = [{"role": "user", "text": f"I visited {town} by train."} for town in towns]
    home.run("import", home.write("trips.json", json.dumps(turns)))
    with scripted_extractor([], stall_at=10) as model:
        home.run("config", "set", "language_model", f"openai:slow@{model.url}")
        with owner_of(home) as owner:
            run = owner.begin("consolidate")
            assert model.stalled.wait(60)
            (work,) = owner.work_once(lambda work: work[0]["stage"])
            assert (work["stage"], work["total"]) == ("Consolidating", len(towns))
            owner.stop(work["id"])
            error = run.result()["error"]
            assert error["code"] == "interrupted" and "is kept" in error["message"]
            assert 0 < owner.call("consolidate", no_model=True)["read"] < len(towns)
    assert len(home.items("--kind", "fact")) == len(towns)
