"""The wiki through the command line: editing, exporting, and adopting a folder."""

import os
import pty
import re

import pytest
from screen import Screen

LINK = re.compile(r"\[\[([^\]|#]+)")


@pytest.fixture
def wiki(home):
    """Three facts, on pages."""
    for day, text in enumerate(["I keep bees.", "I teach geology.", "I drive a red van."], 1):
        home.run("remember", text, "--at", f"2026-03-0{day}T12:00Z")
    home.run("consolidate")
    return home


def markdown(home, name, *options):
    return home.run("wiki", "show", name, *options)["markdown"]


def names(home):
    return [page["name"] for page in home.run("wiki", "list")["pages"]]


def without(text, words):
    return "\n".join(line for line in text.splitlines() if words not in line)


def files(folder):
    return {path.stem: path.read_text() for path in folder.rglob("*.md")}


def test_an_edit_strikes_corrects_and_adds_notes_and_all_of_it_lasts(wiki):
    page = wiki.call("wiki", "show", "Profile").stdout
    edited = without(page, "red van").replace("geology", "geography") + "\nAsk about [[Hives]]."
    done = wiki.run("wiki", "edit", "profile", stdin=edited)
    assert (done["struck"], done["corrected"], done["notes_changed"]) == (1, 1, True)

    wiki.run("remember", "I play the oboe.", "--at", "2026-04-01")
    wiki.run("consolidate")
    wiki.run("rebuild", "--no-embed")

    now = markdown(wiki, "Profile")
    assert all(words in now for words in ("oboe", "geography", "## Notes\n\nAsk about"))
    assert not any(words in now for words in ("red van", "geology"))
    assert wiki.texts("--kind", "page") == ["Ask about [[Hives]]."]
    assert "red van" in markdown(wiki, "Profile", "--version", 1)
    versions = wiki.run("wiki", "history", "Profile")["versions"]
    assert [(v["by"], v["removed"]) for v in versions[:2]] == [("consolidation", 0), ("owner", 1)]
    health = wiki.run("wiki", "health")
    assert health["coverage"]["share"] == 1
    assert health["broken_links"] == [{"page": "Profile", "link": "Hives"}]

    wiki.run("wiki", "edit", "Profile", "--text", without(now, "Ask about"))
    assert "Notes" not in markdown(wiki, "Profile")
    assert wiki.run("verify")["ok"]


def test_an_edit_that_would_copy_a_fact_or_is_stale_changes_nothing(wiki):
    page = markdown(wiki, "Profile")
    for name, text in [
        ("Profile", without(page, "geology") + "\nSo I keep bees!"),
        ("Profile", page + "\n- I can fly. [0123456789]"),
        ("Porfile", page),
        ("Profile", " "),
    ]:
        error = wiki.error("wiki", "edit", name, "--text", text)
        assert error["code"] == "invalid_input"
        assert "bees" not in error["message"]
    assert wiki.error("wiki", "edit", "Profile", "--text", "Hi.", "--version", 2)["code"] == "busy"
    assert wiki.error("wiki", "show", "Profile", "--version", 2)["code"] == "not_found"
    assert wiki.error("wiki", "list", "--text", "Hi.", status=2)["code"] == "usage"
    assert (markdown(wiki, "Profile"), wiki.texts("--kind", "page")) == (page, [])


def test_on_a_terminal_it_opens_the_editor(wiki):
    wiki.env.pop("VISUAL", None)
    keyboard, terminal = pty.openpty()
    for editor, status in [("false", 1), ("sed -i.old /bees/d", 0)]:
        wiki.env["EDITOR"] = editor
        with wiki.start("wiki", "edit", "Profile", stdin=terminal) as process:
            assert process.wait(60) == status
        assert ("bees" in markdown(wiki, "Profile")) == bool(status)
    os.close(keyboard)
    os.close(terminal)


def test_ctrl_c_in_the_editor_is_the_editors_own(wiki):
    wiki.env["VISUAL"] = "kill -INT $PPID; sleep 0.2; kill -INT $PPID; sed -i.old /bees/d"
    Screen(wiki, "wiki", "edit", "Profile").read_until()
    assert "bees" not in markdown(wiki, "Profile")


def test_text_for_a_page_that_changed_meanwhile_can_be_opened_again(wiki):
    gate = wiki.scratch / "gate"
    os.mkfifo(gate)
    wiki.env["VISUAL"] = f"cat \"$1\"; echo Editing; cat '{gate}' >>"
    screen = Screen(wiki, "wiki", "edit", "Plans")
    screen.read_until("Editing")
    wiki.run("wiki", "edit", "Plans", "--text", "Theirs.")
    gate.write_text("My long draft.")
    screen.read_until(r"\[y/N\]")
    os.write(screen.fd, b"y\n")
    screen.read_until("My long draft")
    gate.write_text("")
    os.write(screen.fd, b"n\n")
    screen.read_until()
    assert screen.process.returncode == 1
    assert "draft" not in markdown(wiki, "Plans")


def test_an_export_resolves_follows_forgetting_and_spares_the_users_files(wiki):
    wiki.run("wiki", "edit", "Plans", "--text", "See [[Profile]].")
    vault = wiki.write("vault/Days/Mine.md", "Mine.").parents[1]
    wiki.run("wiki", "export", vault)
    first = files(vault)
    assert set(names(wiki)) <= set(first)
    assert {link for text in first.values() for link in LINK.findall(text)} <= set(first)

    changed = wiki.write("vault/Days/2026-03-02.md", first["2026-03-02"] + "My remark.")
    wiki.run("forget", "--matching", "bees", "--yes")
    again = wiki.run("wiki", "export", vault)

    assert (again["removed"], again["left_alone"]) == (2, 1)
    assert "bees" not in "".join(files(vault).values())
    assert changed.read_text().endswith("My remark.")
    adopted = wiki.run("wiki", "import", vault)
    assert (adopted["added"], adopted["unchanged"]) == (1, 1)
    assert sorted(wiki.texts("--kind", "page")) == ["Mine.", "See [[Profile]]."]


def test_a_hundred_pages_are_adopted_with_their_links(home):
    for n in range(100):
        links = f"[[Note {(n + 1) % 100}|next]], [[box{n % 4}/Note {n}#Top]] and [[N{n // 2}]]"
        text = f"---\naliases: [N{n}]\n---\n# Top\n\nNumber {n}: {links}. `[[code]]`\n"
        saved = text.replace("\n", "\r\n").encode(["utf-8", "utf-8-sig", "utf-16"][n % 3])
        home.write(f"notes/box{n % 4}/Note {n}.md", saved)
    home.write("notes/picture.png", b"\x89PNG")
    home.write("notes/.obsidian/hidden.md", "Settings.")

    assert home.run("wiki", "import", "notes")["added"] == 100
    assert sorted(names(home)) == sorted(f"Note {n}" for n in range(100))
    assert markdown(home, "N7").startswith("# Top\n\nNumber 7: [[Note 8|next]]")
    assert home.run("wiki", "health")["broken_links"] == []

    home.run("wiki", "edit", "Note 1", "--text", "Typed.")
    home.write("notes/box2/Note 2.md", "Changed.")
    again = home.run("wiki", "import", "notes")
    assert (again["added"], again["updated"], again["unchanged"]) == (1, 1, 99)
    assert [markdown(home, f"Note {n}") for n in (1, 2)] == ["Typed.", "Changed."]
    assert "Number 2" in markdown(home, "Note 2", "--version", 1)


def test_adoption_keeps_namesakes_masks_secrets_and_holds_back_the_forgotten(home):
    home.write("notes/Plan.md", "The top one.")
    home.write("notes/old/Plan.md", "The key is ghp_" + "a1B2" * 9)
    home.write("notes/Empty.md", "")
    assert home.run("wiki", "import", "notes")["skipped"] == 1
    assert names(home) == ["Plan", "Plan (old)"]
    assert markdown(home, "old/Plan") == "The key is [masked secret]"

    home.run("forget", home.run("wiki", "show", "Plan")["notes"]["id"], "--yes")
    assert home.run("wiki", "import", "notes")["added"] == 0
    assert b"The top one" not in home.stored_bytes()
    assert home.run("wiki", "import", "notes", "--readmit")["added"] == 1
    assert home.error("wiki", "import", "nowhere")["code"] == "not_found"


@pytest.mark.parametrize("properties", ['{"tags": ["garden"]}', "  tags: [garden]", "tags: [a]"])
def test_an_exported_page_comes_back_unchanged_whatever_its_front_matter(home, properties):
    home.write("notes/Roses.md", f"---\n{properties}\n---\nPrune in March.")
    home.run("wiki", "import", "notes")
    home.run("wiki", "export", "vault")
    assert home.run("wiki", "export", "vault")["left_alone"] == 0

    again = home.run("wiki", "import", "vault")
    assert (again["added"], again["unchanged"]) == (0, 1)
