"""Each folder of src/ includes only from itself and from the rows above it."""

import re
from collections import Counter
from pathlib import Path

from program import ROOT

ROWS = [
    {"base"},
    {"log", "models", "index"},
    {"memory", "gate"},
    {"recall", "harvest", "facts", "senses"},
    {"wiki"},
    {"live"},
    {"consolidate", "vault", "sync", "access", "identity", "setup"},
    {"assistant"},
    {"api"},
    {"mcp"},
    {"http"},
    {"cli"},
]
ROW_OF = {folder: number for number, row in enumerate(ROWS) for folder in row}


def violations(src):
    for path in sorted([*src.rglob("*.h"), *src.rglob("*.cpp")]):
        folder = path.relative_to(src).parts[0]
        for quote, name in re.findall(r'^\s*#\s*include\s*([<"])(.+?)[>"]', path.read_text(), re.M):
            target = name.split("/")[0]
            if quote == "<" and not (src / name).is_file():
                continue
            above = target in ROW_OF and ROW_OF[target] < ROW_OF[folder]
            if ".." in name or not (target == folder or above):
                yield f"{path.relative_to(src)} includes {name}"


def test_no_folder_reaches_sideways_or_down():
    assert list(violations(ROOT / "src")) == []


def test_a_violation_would_be_caught(tmp_path):
    (tmp_path / "log").mkdir()
    includes = ["base/id.h", "log/event.h", "index/terms.h", "api/json.h", "log/../cli/help.h"]
    (tmp_path / "log/a.cpp").write_text("".join(f'#include "{name}"\n' for name in includes))
    assert [line.split()[-1] for line in violations(tmp_path)] == includes[2:]


def test_no_two_headers_declare_one_type():
    """The linker would take one's functions for the other's, without a word."""
    declared = Counter(
        (namespace, name)
        for text in map(Path.read_text, (ROOT / "src").rglob("*.h"))
        for namespace in re.findall(r"^namespace ([\w:]+)", text, re.M)[:1]
        for name in re.findall(r"^(?:struct|class|enum class) (\w+) (?:{|:|final)", text, re.M)
    )
    assert len(declared) > 100
    assert [name for name, times in declared.items() if times > 1] == []


def local_names(source):
    """The functions and types of a file's unnamed namespaces."""
    local = "".join(re.findall(r"^namespace {$(.*?)^}  // namespace$", source, re.S | re.M))
    found = re.findall(
        r"^(?:(?:struct|class|enum class) (\w+)|\w[^=(\n]*[ *&](\w+)\()", local, re.M
    )
    return {type_name or function for type_name, function in found}


def test_no_two_files_of_a_folder_share_a_local_name():
    """A folder is compiled as one file, where a call could reach another file's overload."""
    defined = Counter(
        (str(path.parent.relative_to(ROOT)), name)
        for path in (ROOT / "src").rglob("*.cpp")
        for name in local_names(path.read_text())
    )
    assert len(defined) > 500
    assert [name for name, times in defined.items() if times > 1] == []


def test_every_folder_has_a_row_tests_and_a_place_on_the_map():
    architecture = (ROOT / "docs/architecture.md").read_text()
    for folder in (ROOT / "src").iterdir():
        assert folder.name in ROW_OF
        assert (ROOT / "tests" / folder.name).is_dir()
        assert f"`src/{folder.name}`" in architecture


def test_no_json_literal_holds_a_try():
    """GCC does not destroy the earlier elements of a list that a `return` leaves half built."""
    in_a_literal = re.compile(r'\{"\w+",\s[^{};]*\bTRY\(')
    assert in_a_literal.search('return Json{{"cleared", to_json(TRY(clear()))}};')
    sources = (ROOT / "src").rglob("*.cpp")
    assert [path.name for path in sources if in_a_literal.search(path.read_text())] == []
