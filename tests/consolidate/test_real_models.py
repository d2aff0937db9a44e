"""Consolidation with a real small model: through llama.cpp, and through a real Ollama."""

import re

import pytest
from small_models import GGUF, LLAMA_MODULE, free_port, prepare, running_ollama

ENTAILER = "cross-encoder/nli-MiniLM2-L6-H768"
TURNS = [
    "I work as a nurse in Leeds.",
    "My sister Mira is allergic to walnuts.",
    "I have a dog called Biscuit.",
]


@pytest.fixture(scope="module")
def ollama():
    prepare()
    with running_ollama() as url:
        yield url


@pytest.fixture
def history(home):
    home.use_real_models(ENTAILER)
    home.run("config", "set", "embedding_model", "none")
    home.run("config", "set", "embedding_threads", 1)
    home.run("config", "set", "llama_module", LLAMA_MODULE)
    home.load(TURNS)
    return home


def facts_by(home, model):
    facts = [home.run("show", fact["id"]) for fact in home.items("--kind", "fact")]
    return " ".join(fact["text"] for fact in facts if fact.get("model") == model)


def test_a_gguf_model_consolidates_in_process_as_the_fallback_of_a_dead_server(history):
    prepare()
    dead = f"ollama:gone@http://127.0.0.1:{free_port()}"
    history.run("config", "set", "language_model", f"{dead}, {GGUF}")

    done = history.run("consolidate")

    assert any(f"{GGUF.name} answered as a fallback" in notice for notice in done["notices"])
    assert done["spent"]["output_tokens"] > 0 == done["spent"]["remote_tokens"]
    assert done["pages"] > 0
    written = facts_by(history, GGUF.name)
    assert "nurse" in written and "walnuts" in written


@pytest.mark.parametrize("protocol, path", [("ollama", ""), ("openai", "/v1"), ("anthropic", "")])
def test_each_protocol_consolidates_through_a_real_server(history, ollama, protocol, path):
    history.run("config", "set", "language_model", f"{protocol}:chat@{ollama}{path}")

    done = history.run("consolidate")

    assert done["model"] == f"{protocol}:chat"
    assert done["spent"]["output_tokens"] > 0 == done["spent"]["remote_tokens"]
    # Ollama's Anthropic route ignores the schema, and so small a model then misses some turns.
    assert re.search("nurse|walnuts|Biscuit", facts_by(history, f"{protocol}:chat"))


@pytest.mark.parametrize("protocol, path", [("ollama", ""), ("openai", "/v1")])
def test_embeddings_from_a_real_server_find_by_meaning(home, ollama, protocol, path):
    home.run("config", "set", "embedding_model", f"{protocol}:embedder@{ollama}{path}")
    home.load([*TURNS, "The bicycle needs a new chain.", "?! " * 150])

    found = home.run("recall", "hospital job")

    assert found["mode"] == "hybrid"
    assert found["results"][0]["text"] == TURNS[0]


def test_without_its_server_recall_is_by_keyword_and_says_why(home):
    home.run("config", "set", "embedding_model", f"ollama:gone@http://127.0.0.1:{free_port()}")

    assert any("cannot be reached" in notice for notice in home.load(TURNS)["notices"])
    assert home.recall("walnuts") == [TURNS[1]]


def test_a_choice_that_cannot_work_is_refused_when_it_is_set(home):
    home.write("notes.gguf", "not a model")
    for key, value, advice in [
        ("language_model", "qwen3", "ollama:MODEL"),
        ("language_model", "notes.gguf", "not a GGUF file"),
        ("classifying_model", "openai:m@http://me:hunter2@localhost/v1", "environment variables"),
        ("embedding_model", "anthropic:m@http://localhost", "no embeddings"),
        ("token_prices", "m=3", "MODEL=INPUT/OUTPUT"),
    ]:
        message = home.error("config", "set", key, value)["message"]
        assert advice in message and "hunter2" not in message
