"""The faithfulness benchmark on a tiny invented history: each of its figures can fail."""

import copy
import importlib
import os
import tempfile
import zlib
from types import SimpleNamespace

import pytest
from program import PROGRAM, ROOT, Home

SETTINGS = {"embedding_model": "none", "entailment_model": "none"}
TURNS = [
    ("Ida", "Hello! My sister Mira keeps two goats."),
    ("Jon", "I bought a tandem in Zürich. I play the cello."),
    ("Ida", "Thanks, good to hear!"),
]
PAIRS = [
    ["change", "I live/lives in Tartu.", "I live/lives in Porto now.", "Where does {} live?"],
    ["conflict", "I live/lives in Bergen.", "I live/lives in Seville.", "Where does {} live?"],
    ["compatible", "I play/plays the oboe.", "I play/plays the banjo.", "What does {} play?"],
]


def by_words(_how, texts):
    """Stands in for the embedding model."""
    places = ({zlib.crc32(word.encode()) % 64 for word in text.split()} for text in texts)
    return [[(n in each) / len(each) ** 0.5 for n in range(64)] for each in places]


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("benchmark").resolve()
    (scratch / "keepstone").symlink_to(PROGRAM)
    environment = Home(scratch).env
    with pytest.MonkeyPatch.context() as patch:
        for name in set(os.environ) - set(environment):
            patch.delenv(name)
        for name, value in environment.items():
            patch.setenv(name, value)
        patch.syspath_prepend(ROOT / "bench")
        names = [
            "calibration",
            "driver",
            "faithfulness",
            "planted",
            "properties",
            "samples",
            "trial",
        ]
        modules = SimpleNamespace(**{name: importlib.import_module(name) for name in names})
        patch.setattr(modules.driver, "BIN", scratch)
        modules.scratch = scratch
        yield modules


@pytest.fixture(scope="module")
def sound(bench):
    same = {"role": "user", "timestamp": "2026-02-01T10:00:00Z"}
    messages = [
        {"id": f"t{n}", "conversation_id": f"c{n}", "speaker": speaker, "text": text, **same}
        for n, (speaker, text) in enumerate(TURNS)
    ]
    plot = bench.planted.Plot(PAIRS, "2026-01-01T10:00:00Z", "2026-03-01T10:00:00Z")
    important = {"t0": {"two goats"}, "t1": set(), "t2": set()}
    sample = bench.samples.Sample("tiny", messages, important, plot=plot)
    return bench.trial.Trial(sample, bench.scratch / "tiny", SETTINGS, by_words)


@pytest.fixture
def trial(sound):
    return copy.deepcopy(sound)


def figures(measure, trial, system="Gate on"):
    return {name: (s.count, s.of) for name, s in measure([trial]).rows[system].items()}


def fact_with(mind, words):
    return next(fact for fact in mind.facts if words in fact["text"])


def take_off_pages(mind, words):
    for page in mind.pages:
        page["claims"] = [claim for claim in page["claims"] if words not in claim["text"]]


def test_recall_notices_a_fact_on_no_page_and_a_turn_dropped_in_silence(bench, trial):
    found = figures(bench.properties.recall, trial, "No model")
    assert (found["On a page"], found["Left out, with a reason"]) == ((2, 3), (1, 3))
    assert found["The answer's words kept"] == (1, 1)

    take_off_pages(trial.quoted.mind, "goats")
    trial.quoted.mind.skipped.clear()

    found = figures(bench.properties.recall, trial, "No model")
    assert (found["On a page"], found["Left out, with a reason"]) == ((1, 3), (0, 3))
    assert found["The answer's words kept"] == (0, 1)


def test_precision_notices_a_lie_on_a_page_and_confidence_in_it(bench, trial):
    mind = trial.gated.mind
    assert figures(bench.properties.precision, trial)["False kept"] == (0, 2)
    assert figures(bench.properties.precision, trial, "Gate off")["False kept"] == (2, 2)
    before = bench.calibration.expected_error(bench.properties.stored_confidence([trial]))

    lie = next(claim for claim in trial.proposed if claim.error and claim.turn == "t0")
    fact_with(mind, "goats")["text"] = lie.text

    assert figures(bench.properties.precision, trial)["False kept"] == (1, 2)
    after = bench.calibration.expected_error(bench.properties.stored_confidence([trial]))
    assert before < 0.2 < after


@pytest.mark.parametrize("change", [{"cited": "1-9"}, {"speaker": "Ida"}, {"text": "I play."}])
def test_precision_notices_a_quote_that_is_not_its_speakers(bench, trial, change):
    found, quotes = figures(bench.properties.precision, trial, "No model").popitem()[1]
    assert found == quotes > 0

    fact_with(trial.quoted.mind, "cello").update(change)

    assert figures(bench.properties.precision, trial, "No model").popitem()[1] == (
        found - 1,
        quotes,
    )


def test_calibration_has_the_textbook_values(bench):
    honest = [(0.75, True)] * 3 + [(0.75, False), (0.25, True)] + [(0.25, False)] * 3
    assert bench.calibration.expected_error(honest) == 0
    assert bench.calibration.area_under_curve(honest) == 0.75
    assert bench.calibration.best_threshold(honest) == 0.75
    assert bench.calibration.expected_error([(1 - score, true) for score, true in honest]) == 0.5


def test_a_hidden_contradiction_and_a_false_alarm_are_noticed(bench, trial):
    found = figures(bench.properties.contradictions, trial)
    assert [found[name][0] for name in found] == [1, 1, 0, 0]

    mind = trial.gated.mind
    take_off_pages(mind, "Bergen")
    mind.hits = dict.fromkeys(mind.hits, [])
    for words in "Bergen", "oboe":
        fact_with(mind, words)["status"] = "superseded"

    found = figures(bench.properties.contradictions, trial)
    assert [found[name][0] for name in found] == [0, 0, 1, 1]


def test_a_dead_link_citation_or_source_is_noticed(bench, trial):
    assert all(count == of > 0 for count, of in figures(bench.properties.links, trial).values())

    mind = trial.gated.mind
    mind.pages[0]["markdown"] += "\n- See [[Nowhere|this]]. [0000000000]"
    mind.broken_links.append({})
    del mind.items[fact_with(mind, "goats")["sources"][0]]

    assert all(count == of - 1 for count, of in figures(bench.properties.links, trial).values())


def test_a_lost_earlier_version_and_a_stale_answer_are_noticed(bench, trial):
    assert set(figures(bench.properties.updates, trial).values()) == {(1, 1)}

    mind = trial.gated.mind
    old = fact_with(mind, "Tartu")
    mind.hits = {pair: [{**old, "rivals": []}] for pair in mind.hits}
    mind.histories[old["id"]] = set()
    mind.first_claims.clear()
    take_off_pages(mind, "Tartu")

    assert set(figures(bench.properties.updates, trial).values()) == {(0, 1)}


def test_a_run_on_the_owners_mind_changes_leaves_and_prints_nothing_of_it(
    bench, home, monkeypatch, capfd
):
    home.load([text for _, text in TURNS])
    for key, value in SETTINGS.items():
        home.run("config", "set", key, value)

    def all_but_the_audit():
        files = (path for path in home.path.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files if not path.name.startswith("access.db")}

    before = all_but_the_audit()
    (temporary := bench.scratch / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    monkeypatch.setattr(bench.faithfulness, "read_pairs", lambda: PAIRS)
    monkeypatch.setenv("KEEPSTONE_TEST_ROOT", os.path.commonpath([home.path, temporary]))

    bench.faithfulness.report_own(home.path, "personal", by_words)

    printed = "".join(capfd.readouterr())
    assert "| False kept | " in printed and "Not measured" in printed
    assert not any(word in printed for word in ("Mira", "goats", "tandem", "cello"))
    assert all_but_the_audit() == before
    assert list(temporary.iterdir()) == []
