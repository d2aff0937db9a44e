"""The provider, found by Hermes's own loader and driven by its own memory manager."""

import json
import shutil
import socket
import sys

import pytest
from program import ROOT
from serving import serving, token_for

SESSION = "20260304_100000_abcdef"


class Hermes:
    """Hermes reads HERMES_HOME as it is imported, so it is imported late."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, url, context="primary", **settings):
        from agent.memory_manager import MemoryManager
        from plugins.memory import load_memory_provider

        self.provider = load_memory_provider("keepstone")
        assert self.provider.is_available()
        if url:
            self.provider.save_config({"url": url, **settings}, str(self.folder))
        self.manager = MemoryManager()
        self.manager.add_provider(self.provider)
        self.manager.initialize_all(SESSION, platform="cli", agent_context=context)
        return self.manager

    def tool(self, name, **args):
        return json.loads(self.manager.handle_tool_call(f"keepstone_{name}", args))

    def edit_builtin_memory(self, action, **args):
        call = {"action": action, "target": "user", **args}
        self.manager.notify_memory_tool_write({"success": True}, call)

    def settle(self):
        assert self.manager.flush_pending(60)
        self.provider.shutdown()


@pytest.fixture
def hermes(home, monkeypatch):
    folder = home.scratch / "hermes"
    shutil.copytree(ROOT / "clients/hermes", folder / "plugins/keepstone")
    monkeypatch.setenv("HOME", home.env["HOME"])
    monkeypatch.setenv("HERMES_HOME", str(folder))
    monkeypatch.setenv("KEEPSTONE_TOKEN", token_for(home, "hermes", "--scope", "write"))
    from plugins.memory import load_memory_provider

    # So that a slow machine fails no test.
    module = sys.modules[type(load_memory_provider("keepstone")).__module__]
    monkeypatch.setattr(module, "PREFETCH_SECONDS", 8.0)
    monkeypatch.setattr(module, "FLUSH_SECONDS", 60.0)
    return Hermes(folder)


@pytest.fixture
def url(home):
    with serving(home) as server:
        yield server.address


def test_hermes_finds_it_and_it_needs_a_token(hermes, monkeypatch):
    from plugins.memory import list_memory_provider_names, load_memory_provider

    assert "keepstone" in list_memory_provider_names()
    provider = load_memory_provider("keepstone")
    [secret] = [field for field in provider.get_config_schema() if field.get("secret")]
    provider.save_config({"mind": "work", "token": "secret"}, str(hermes.folder))
    provider.save_config({"budget": "500"}, str(hermes.folder))
    stored = json.loads((hermes.folder / "keepstone.json").read_text())
    assert stored == {"mind": "work", "budget": "500"}
    monkeypatch.delenv(secret["env_var"])
    assert not provider.is_available()


def test_a_turn_is_known_in_the_next_session_but_not_echoed_in_its_own(hermes, home, url):
    home.run("remember", "I am allergic to walnuts.", "--importance", "critical")
    manager = hermes.start(url)
    assert "keepstone_remember" in manager.build_system_prompt()
    assert "walnuts" in manager.prefetch_all("Hello")

    manager.sync_all("My kiln glaze is tenmoku.", "Noted.", session_id=SESSION, messages=[])
    hermes.settle()
    assert "tenmoku" not in manager.prefetch_all("my kiln glaze")
    manager.on_session_switch("another", reset=True)
    assert "tenmoku" in manager.prefetch_all("my kiln glaze")
    for odd in ("a pasted file " * 100_000, "語" * 100_000, " \n", "?", "👍", "\ud83d cut"):
        assert "unavailable" not in manager.prefetch_all(odd)


def test_importing_hermess_own_history_adds_no_duplicate(hermes, home, url):
    from hermes_state import SessionDB

    history = SessionDB(hermes.folder / "state.db")
    history.create_session(SESSION, "cli")
    for role, text in [("user", "Which cone?"), ("assistant", "Cone six."), ("user", "Missed.")]:
        history.append_message(SESSION, role, text)
    history.close()

    manager = hermes.start(url)
    manager.sync_all("Which cone?", "Cone six.")
    manager.shutdown_all()
    assert home.texts() == ["Which cone?", "Cone six."]
    assert home.run("import", hermes.folder / "state.db")["added"] == 1


def test_the_tools_remember_recall_show_and_forget(hermes, home, url):
    owners = home.run("remember", "The studio key is under the pot.")["id"]
    hermes.start(url)
    text = "Zoë’s kiln fires on Fridays."
    fact = hermes.tool("remember", text=text, source="user_stated", supersedes=[])["id"]

    [hit] = hermes.tool("recall", query="kiln", since="")["results"]
    assert (hit["id"], hit["text"]) == (fact, text)
    assert hermes.tool("show", id=fact)["text"] == text
    assert hermes.tool("forget", ids=[owners])["code"] == "forbidden"
    assert hermes.tool("forget", ids=[fact], matching="key")["code"] == "usage"
    assert hermes.tool("recall")["code"] == "usage"
    assert hermes.tool("forget", ids=[fact])["erased"] == [fact]
    assert home.texts() == ["The studio key is under the pot."]


def test_every_choice_that_a_tool_offers_is_accepted(hermes, url):
    schemas = {tool["name"]: tool for tool in hermes.start(url).get_all_tool_schemas()}
    for key, value in schemas["keepstone_remember"]["parameters"]["properties"].items():
        for choice in value.get("enum", ()):
            assert "id" in hermes.tool("remember", text=f"A fact of {choice}.", **{key: choice})


def test_the_builtin_memory_is_mirrored_across_restarts(hermes, home, url):
    home.run("remember", "The user likes tea.")
    hermes.start(url)
    for entry in ("The user lives in Porto.", "The user has a cat.", "The user likes tea."):
        hermes.edit_builtin_memory("add", content=entry)
    hermes.manager.shutdown_all()

    hermes.start(url)
    hermes.edit_builtin_memory("replace", old_text="Porto", content="The user lives in Faro.")
    hermes.edit_builtin_memory("remove", old_text="a cat")
    hermes.edit_builtin_memory("remove", old_text="tea")
    hermes.manager.shutdown_all()
    assert {item["text"]: item["status"] for item in home.items()} == {
        "The user likes tea.": "current",
        "The user lives in Porto.": "superseded",
        "The user lives in Faro.": "current",
    }


@pytest.mark.parametrize("context", ["subagent", "cron", "flush"])
def test_only_the_primary_agent_writes(hermes, home, url, context):
    fact = home.run("remember", "The kiln fires on Fridays.")["id"]
    manager = hermes.start(url, context)
    manager.sync_all("A scheduled prompt.", "Done.")
    hermes.edit_builtin_memory("add", content="A note.")
    assert hermes.tool("remember", text="A fact.")["code"] == "forbidden"
    assert hermes.tool("show", id=fact)["id"] == fact
    names = {tool["name"] for tool in manager.get_all_tool_schemas()}
    assert names == {"keepstone_recall", "keepstone_show"}
    manager.shutdown_all()
    assert home.texts() == ["The kiln fires on Fridays."]


def test_a_turn_during_a_pause_does_not_arrive_later(hermes, home, url):
    manager = hermes.start(url)
    home.run("pause")
    manager.sync_all("Off the record.", "Understood.")
    hermes.settle()
    home.run("resume")
    manager.sync_all("On the record.", "")
    manager.shutdown_all()
    assert home.texts() == ["On the record."]


def test_the_model_is_told_of_an_outage_and_the_turns_arrive_after_it(hermes, home):
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        manager = hermes.start(f"http://{address}")
        manager.sync_all("First.", "One.")
        manager.sync_all("Second.", "Two.")
        assert manager.flush_pending(60)
        assert "memory is unavailable" in manager.prefetch_all("Hello")
        assert hermes.tool("recall", query="kiln")["code"] == "unreachable"
    with home.start("serve", "--listen", address) as server:
        try:
            manager.shutdown_all()
        finally:
            server.terminate()
    assert home.texts() == ["First.", "One.", "Second.", "Two."]


def test_shutdown_gives_up_on_a_server_that_stays_down_and_says_so(hermes, monkeypatch, caplog):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        manager = hermes.start(f"http://127.0.0.1:{reserved.getsockname()[1]}")
        monkeypatch.setattr(sys.modules[type(hermes.provider).__module__], "FLUSH_SECONDS", 0.05)
        manager.sync_all("A private matter.", "Yes.")
        manager.shutdown_all()
    assert "keepstone import --auto" in caplog.text
    assert "private matter" not in caplog.text


def test_a_misspelt_setting_stores_nothing_and_is_told_to_the_model(hermes, home, url):
    (hermes.folder / "keepstone.json").write_text(json.dumps({"url": url, "mnid": "work"}))
    manager = hermes.start(None)
    assert "keepstone.json" in manager.prefetch_all("Hello")
    manager.sync_all("About work.", "Yes.")
    manager.shutdown_all()
    assert home.texts() == []
