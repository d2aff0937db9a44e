"""A real Ollama on loopback, with a small chat model and an embedding model.

Ollama converts them from their publishers' files. Run as a script, this only prepares them.
"""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from program import MODELS, ROOT, Home
from serving import DIRECT

CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHAT_REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
CHAT_FILES = {
    "config.json": "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
    "model.safetensors": "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
    "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
    "tokenizer_config.json": "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
}
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
# Made last, so it also says that everything is ready.
GGUF = MODELS / "small-chat.gguf"
STORE = MODELS / "ollama"
LLAMA_MODULE = ROOT / "build/lib/keepstone/libkeepstone-llama.so"


def post(url, body):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    with DIRECT.open(url, data, timeout=240) as answer:
        return answer.read()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running_ollama():
    """Gives its URL. It serves the models "chat" and "embedder" once `prepare` has run."""
    address = f"127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory() as home, open(Path(home) / "log", "w+") as log:
        server = subprocess.Popen(
            [ROOT / ".toolchain/test/bin/ollama", "serve"],
            env={
                "HOME": home,
                "PATH": os.environ["PATH"],
                "OLLAMA_HOST": address,
                "OLLAMA_MODELS": str(STORE),
                "OLLAMA_NO_CLOUD": "1",
            },
            stdout=log,
            stderr=log,
        )
        try:
            while True:
                assert server.poll() is None, Path(log.name).read_text()
                try:
                    DIRECT.open(f"http://{address}/api/version", timeout=60).close()
                    break
                except OSError:
                    time.sleep(0.05)
            yield f"http://{address}"
        finally:
            server.terminate()
            server.wait()


def download(name):
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    url = f"{hub}/{CHAT}/resolve/{CHAT_REVISION}/{name}"
    with urllib.request.urlopen(url, timeout=300) as answer:
        content = answer.read()
    assert hashlib.sha256(content).hexdigest() == CHAT_FILES[name], f"{url} has changed"
    return content


def create(url, model, files, **options):
    digests = {name: "sha256:" + hashlib.sha256(data).hexdigest() for name, data in files.items()}
    for name, data in files.items():
        post(f"{url}/api/blobs/{digests[name]}", data)
    # Threads that spin for each other crawl on a busy machine.
    options["parameters"] = {"num_thread": 1}
    post(f"{url}/api/create", {"model": model, "files": digests, "stream": False, **options})


def embedder_files():
    with tempfile.TemporaryDirectory() as scratch:
        Home(Path(scratch).resolve()).use_real_models(EMBEDDER)
    names = ("config.json", "model.safetensors", "tokenizer.json", "1_Pooling/config.json")
    files = {name: (MODELS / EMBEDDER / name).read_bytes() for name in names}
    pooling = {"type": "sentence_transformers.models.Pooling", "path": "1_Pooling"}
    return {**files, "modules.json": json.dumps([pooling]).encode()}


def prepare():
    if GGUF.exists():
        return
    shutil.rmtree(STORE, ignore_errors=True)
    STORE.mkdir(parents=True)
    with running_ollama() as url:
        create(url, "embedder", embedder_files())
        create(url, "chat", {name: download(name) for name in CHAT_FILES}, quantize="q8_0")
    manifest = json.loads(next(STORE.glob("manifests/*/*/chat/latest")).read_text())
    weights = next(layer for layer in manifest["layers"] if layer["mediaType"].endswith(".model"))
    GGUF.hardlink_to(STORE / "blobs" / weights["digest"].replace(":", "-"))


if __name__ == "__main__":
    prepare()
