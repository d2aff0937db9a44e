"""The archive, unpacked elsewhere by an ordinary user who has neither the clone nor its tools."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile

import pytest
from program import MODELS, ROOT
from small_models import GGUF

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap hides the clone")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """KEEPSTONE_ARCHIVE names one that `./dev package` has made. Otherwise the llama.cpp module is
    the one built for this processor, which saves building it twice."""
    scratch = tmp_path_factory.mktemp("archive")
    archive = (
        os.environ.get("KEEPSTONE_ARCHIVE")
        or subprocess.check_output(
            ["bash", ROOT / "tools/package.sh", "build/llama", scratch], text=True
        ).strip()
    )
    with tarfile.open(archive) as tar:
        tar.extractall(scratch / "unpacked", filter="data")
    (folder,) = (scratch / "unpacked").iterdir()
    yield folder
    shutil.rmtree(scratch)


def as_a_stranger(unpacked, home, *args):
    """Sees the system's libraries, the archive read-only, the models, and an empty home."""
    system = [
        word
        for folder in ("/usr", "/lib", "/lib64", "/bin")
        for word in ("--ro-bind-try", folder, folder)
    ]
    done = subprocess.run(
        [
            *("bwrap", "--unshare-all", "--uid", "1000", "--gid", "1000", "--clearenv", *system),
            *("--proc", "/proc", "--dev", "/dev", "--ro-bind", "/sys", "/sys", "--tmpfs", "/tmp"),
            *("--ro-bind", unpacked, "/opt/my programs", "--bind", MODELS, "/models"),
            *("--symlink", "/opt/my programs/bin/keepstone", "/links/keepstone"),
            *("--bind", home.scratch, "/home/ana", "--chdir", "/home/ana"),
            *("--setenv", "HOME", "/home/ana", "--setenv", "KEEPSTONE_MODELS", "/models"),
            *("/links/keepstone", "--json", "--offline", *args),
        ],
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_it_does_the_main_job_with_the_clone_gone(unpacked, home):
    home.use_real_models("intfloat/e5-small-v2", "cross-encoder/nli-MiniLM2-L6-H768")

    def run(*args):
        return as_a_stranger(unpacked, home, *args)

    sample = "/opt/my programs/share/doc/keepstone/examples/sample-history.jsonl"
    assert run("import", sample)["embedded"] > 0
    assert "Biscuit" in run("recall", "what is our dog called", "-k", "1")["results"][0]["text"]
    run("consolidate")
    assert run("list", "--kind", "fact")["total"] > 0
    run("audit", "report", "audit.pdf")
    assert run("import", "audit.pdf", "--no-embed")["added"] > 0
    run("config", "set", "chat_model", f"/models/{GGUF.name}")
    assert run("chat", "Hello")["text"].strip()
    assert run("forget", "--matching", "Biscuit", "--yes")["erased"]
    assert run("verify")["ok"]


def test_no_program_in_it_looks_for_libraries_outside_it(unpacked):
    (readelf,) = (ROOT / ".toolchain/build/bin").glob("*-readelf")
    binaries = [path for path in unpacked.rglob("*") if path.is_file() and not path.is_symlink()]
    binaries = [path for path in binaries if path.read_bytes().startswith(b"\x7fELF")]
    listing = subprocess.check_output([readelf, "--dynamic", *binaries], text=True)
    searched = ":".join(re.findall(r"Library r(?:un)?path: \[(.*)\]", listing)).split(":")
    assert len(searched) > 10
    assert {folder for folder in searched if not folder.startswith("$ORIGIN")} == set()


def test_it_holds_completions_a_manual_and_every_licence(unpacked):
    share = unpacked / "share"
    assert "complete -F" in (share / "bash-completion/completions/keepstone").read_text()
    assert (share / "zsh/site-functions/_keepstone").read_text().startswith("#compdef keepstone")
    assert "complete -c" in (share / "fish/vendor_completions.d/keepstone.fish").read_text()
    assert (share / "man/man1/keepstone.1").read_text().startswith(".TH KEEPSTONE 1")

    licences = (share / "doc/keepstone/THIRD-PARTY.txt").read_text()
    named = set(re.findall(r"^={80}\n(\S+)", licences, re.M))
    assert {"llama.cpp", "SQLite3", "onnxruntime-cpp", "poppler", "cpp-httplib", "yrs"} <= named
    assert "GNU GENERAL PUBLIC LICENSE" in licences
    assert re.search(r"^preact \d", licences, re.M)
    assert str(ROOT) not in licences
