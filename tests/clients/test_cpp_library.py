"""The installed CMake package, used from outside this build and after its prefix has moved."""

import shutil
import subprocess
import sys

import pytest
from program import ROOT

TOOLS = ROOT / ".toolchain/build/bin"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tool(name):
    """The system's, as a consumer would have it, unless only the toolchain has one."""
    return shutil.which(name, path="/usr/local/bin:/usr/bin") or TOOLS / name


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("package")
    run(TOOLS / "cmake", "--install", ROOT / "build", "--prefix", scratch / "first")
    yield (scratch / "first").rename(scratch / "moved prefix")
    shutil.rmtree(scratch)


def build(project, prefix, folder):
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_COMPILER={tool('c++')}"]
    options += ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={TOOLS / 'ninja'}"]
    run(tool("cmake"), "-S", project, "-B", folder, *options)
    run(tool("cmake"), "--build", folder)
    return folder


def test_the_example_shares_a_home_with_the_program(prefix, home):
    example = build(ROOT / "examples/cpp", prefix, home.scratch / "build") / "example"
    note = home.write("note.md", "Wedge the clay twice.")

    output = run(example, home.path, note, env=home.env).splitlines()

    assert output[:2] == ["imported: 1", "recalled from personal: The kiln fires on Fridays."]
    assert "<keepstone-memory>" in output
    assert output[-2:] == ["forgot: 2", "show: erased"]
    assert home.texts() == ["Wedge the clay twice."]
    assert "Wedge" in run(prefix / "bin/keepstone", "recall", "clay", env=home.env)


def test_the_header_keeps_its_promises(prefix, home):
    contract = build(ROOT / "tests/clients/consumer", prefix, home.scratch / "build") / "contract"
    faulty = home.write("faulty/config.toml", "recall_results = [").parent
    home.run("mind", "create", "work", "--scope", "workspace")
    note = home.write("note.md", "Wedge the clay twice.")

    assert run(contract, faulty, note, env={**home.env, "KEEPSTONE_MIND": "work"}) == ""

    assert len(home.items("--mind", "work", "--kind", "fact")) == 21
    assert home.run("verify", "--mind", "work")["ok"]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads ELF.")
def test_only_the_header_is_exported_and_nothing_comes_from_the_clone(prefix):
    library = prefix / "lib/libkeepstone.so"
    nm = next(TOOLS.glob("*-linux-gnu-nm"))
    names = run(nm, "-DC", "--defined-only", "--just-symbols", library).splitlines()
    assert names and all(name.startswith("keepstone::Memory::") for name in names)
    loaded = run("ldd", library)
    assert str(ROOT / ".toolchain") not in loaded and "not found" not in loaded
