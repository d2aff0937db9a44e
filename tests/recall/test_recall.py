"""Recall and context through the program, with the real models."""

import re

import pytest
from program import ROOT, as_lines

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
GERMAN = [
    "Wir haben gestern einen Hund aus dem Tierheim geholt, und er ist sehr scheu.",
    "Die Heizung ist kaputt, und der Handwerker kommt nicht vor Montag.",
    "Ich backe am Sonntag einen Kuchen mit Äpfeln für meine Mutter.",
]
CHINESE = ["我下个月要坐飞机去上海出差。", "医生说我的血压有点高，要少吃盐。", "女儿开始学钢琴了。"]


@pytest.fixture
def sample(home):
    home.use_real_models("intfloat/e5-small-v2", RERANKER)
    home.run("import", ROOT / "examples/sample-history.jsonl")
    return home


def test_the_explanation_adds_up_to_the_score_and_names_what_was_read(sample):
    asked = ["recall", "what did I adopt last winter", "--now", "2026-06-01", "--explain"]
    reply = sample.run(*asked, "--effort", "best")
    assert "greyhound" in reply["results"][0]["text"] and not reply["notices"]
    assert reply["explain"]["speakers"] == ["user"]
    assert [(d["first"], d["last"]) for d in reply["explain"]["dates"]] == [
        ("2025-12-01", "2026-02-28")
    ]
    for hit in reply["results"]:
        points = sum(s["value"] * s["weight"] for s in hit["explain"]["signals"])
        assert points == pytest.approx(hit["score"], abs=0.01)
    assert {"reranker", "said_then"} <= {
        s["name"] for s in reply["results"][0]["explain"]["signals"]
    }
    assert re.search(r"Score \d+\.\d: .*said_then \+", sample.call(*asked).stdout, re.S)


def test_the_docs_give_the_weights_in_use(sample):
    manual = (ROOT / "docs/recall.md").read_text()
    source = (ROOT / "src/recall/signals.cpp").read_text()
    weights = re.findall(r'\{"(\w+)", (-?[\d.]+)F\}', source)
    assert len(weights) > 20
    for name, weight in weights:
        assert f"| `{name}` | {weight} |" in manual
    for column, profile in enumerate(["balanced", "recent", "important", "connected"]):
        hit = sample.run("recall", "glaze", "--explain", "--profile", profile)["results"][0]
        recency = next(s for s in hit["explain"]["signals"] if s["name"] == "recency")
        row = re.search(r"^\| `recency` \|(.*)", manual, re.M)[1].split("|")
        assert float(row[column]) == recency["weight"]


def test_an_unrelated_query_gets_nothing_and_is_told_so(sample):
    reply = sample.run("recall", "the Treaty of Westphalia")
    assert reply["results"] == [] and reply["relevance"] == "none"
    assert "--loose" in reply["notices"][0]
    assert len(sample.recall("the Treaty of Westphalia", "--loose")) == 10
    assert sample.call("context", "the Treaty of Westphalia").stdout == ""


def test_context_quotes_the_episode_with_ids_that_can_be_shown(sample):
    reply = sample.run("context", "what should I bake for my sister", "--budget", 300)
    assert "> My sister Ana is coming" in reply["text"] and "tenmoku" not in reply["text"].lower()
    assert 0 < reply["tokens"] <= 300
    cited = re.findall(r"^\[(\w{10})\]", reply["text"], re.M)
    assert [sample.run("show", id)["id"] for id in cited] == reply["sources"]
    assert "150" in sample.error("context", "cake", "--budget", 10, status=2)["message"]


def test_context_prefers_the_project_of_the_current_folder(home):
    home.run("remember", "The build uses make.", "--project", "elsewhere")
    here = home.run("remember", "The build uses ninja.", "--project", home.scratch.resolve())["id"]
    assert home.run("context", "build")["sources"][0] == here


def test_showing_an_item_counts_as_a_use(home):
    home.run("remember", "The boiler is old.", "--at", "2026-01-01")
    second = home.run("remember", "The boiler is loud.", "--at", "2026-01-01")["id"]
    assert home.recall("boiler")[0] == "The boiler is old."
    home.run("show", second)
    assert home.recall("boiler")[0] == "The boiler is loud."


def test_other_languages_suggest_a_model_that_then_finds_across_them(home):
    home.use_real_models(MULTILINGUAL)
    assert home.load(["The roof is leaking and we have to mend it."], "--no-embed")["notices"] == []
    records = [{"conversation_id": text, "text": text} for text in GERMAN + CHINESE]
    (advice,) = home.run("import", home.write("more.jsonl", as_lines(records)), "--no-embed")[
        "notices"
    ]
    for command in re.findall(r"`keepstone ([^`]+)`", advice):
        home.run(*command.split())

    for query, wanted in {
        "unser neues Haustier": GERMAN[0],
        "Warum ist es in der Wohnung kalt?": GERMAN[1],
        "孩子在学什么乐器": CHINESE[2],
        "apple pie": GERMAN[2],
        "business trip": CHINESE[0],
        "Was hat der Arzt gesagt?": CHINESE[1],
        "我们养了一只狗": GERMAN[0],
        "Das Dach ist undicht": "The roof is leaking and we have to mend it.",
    }.items():
        assert home.recall(query)[:1] == [wanted], query
    assert home.load(GERMAN)["notices"] == []


def test_a_model_is_refused_for_the_wrong_job(home):
    assert "embedding" in home.error("config", "set", "embedding_model", RERANKER)["message"]
    assert "reranking" in home.error("config", "set", "reranking_model", "e5-small-v2")["message"]
