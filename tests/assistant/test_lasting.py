"""What outlasts a turn: identity, the relationship record, the server's tick and continuity."""

import os
import re

import pytest
from scripted_chat import Failure
from serving import serving
from waiting import eventually

pytestmark = pytest.mark.usefixtures("model")


def record(home):
    return [
        (e["kind"], e["text"], e["is_open"]) for e in home.run("assistant", "record")["entries"]
    ]


def test_identity_has_versions_and_manner_is_apart_from_it(home, model):
    first = home.run("assistant", "set", "--name", "Ada", "--value", "Be exact.")["identity"]
    assert home.run("assistant", "set", "--tone", "blunt", "--name", "Ada")["identity"] == first
    home.run("assistant", "set", "--drop", "be exact.", "--boundary", "No flattery.")
    home.run("rebuild")
    home.run("chat", "Hello")

    prompt = model.requests[-1].text
    assert all(words in prompt for words in ["You are Ada, an AI", "No flattery.", "Be blunt."])
    assert "Be exact." not in prompt
    versions = home.run("assistant", "history")["versions"]
    assert [version["version"] for version in versions] == [0, 1, 2]
    assert versions[1] == first
    assert home.error("assistant", "set", "--drop", "Nothing")["code"] == "not_found"
    assert home.error("assistant", "set", "--voice", "x" * 3000)["code"] == "too_large"
    assert home.error("assistant", "history", "--name", "Bo", status=2)["code"] == "usage"


def test_a_change_of_identity_asked_for_in_chat_waits_in_review(home):
    home.run("chat", "Call yourself Juniper.")
    home.run("chat", "From now on, never use emoji.")
    assert home.run("assistant")["identity"]["version"] == 0

    boundary, name = home.run("review", "proposals")["entries"]
    assert (name["text"], boundary["text"]) == ("name: Juniper", "boundary: Never use emoji.")
    home.run("assistant", "dismiss", boundary["id"])
    identity = home.run("assistant", "accept", name["id"])["identity"]
    assert (identity["name"], identity["version"]) == ("Juniper", 1)
    assert home.run("review", "proposals")["entries"] == []
    assert home.error("assistant", "accept", boundary["id"])["code"] == "not_found"


def test_the_record_has_commitments_milestones_phrases_corrections_and_repairs(home, model):
    home.run("chat", "Hello")
    model.reply = "Sorry about that."
    home.run("chat", "No, that is wrong.")
    home.run("assistant", "note", "code green: all is well", "--kind", "phrase")
    owed = home.run("assistant", "note", "Send Mira the photos")["entries"][-1]["id"]
    home.run("chat", "It is code green here. What is on my list?")
    assert all(words in model.requests[-1].last for words in ["all is well", "the photos"])

    home.run("assistant", "done", owed)
    assert record(home) == [
        ("milestone", "Our first conversation.", False),
        ("correction", "No, that is wrong.", False),
        ("repair", "Sorry about that.", False),
        ("phrase", "code green: all is well", False),
        ("commitment", "Send Mira the photos", False),
    ]


def test_with_no_server_a_reminder_comes_once_with_the_next_good_turn(home, model):
    home.run("assistant", "note", "Pay the rent", "--due", "2020-01-01 09:00")
    model.reply = Failure(400)
    home.error("chat", "Hello")
    model.reply = "Hello."
    assert [due["text"] for due in home.run("chat", "Hello")["reminders"]] == ["Pay the rent"]
    assert home.run("chat", "Hello")["reminders"] == []
    assert record(home)[0] == ("commitment", "Pay the rent", True)


def test_the_server_reminds_with_chat_closed_and_reflects_when_it_is_quiet(home):
    shown = home.scratch / "shown"
    desktop = home.write("bin/notify-send", f'#!/bin/sh\necho "$@" >> {shown}\n')
    desktop.chmod(0o700)
    home.env["PATH"] = f"{desktop.parent}{os.pathsep}{home.env['PATH']}"
    home.run("config", "set", "reflect_after_seconds", 1)
    home.run("fact", "confirm", home.run("remember", "I live in Graz.", "--at", "2020-01-01")["id"])
    home.load(["I play the oboe."])
    home.run("chat", "I keep bees on the roof.")
    home.run("chat", "I live in Porto.")
    home.run("chat", "To cut a release:\n1. Tag it.\n2. Push the tag.")
    home.run("chat", "Remind me in 1 second to stretch")
    with serving(home):
        assert eventually(lambda: shown.exists() and home.run("review")["entries"], seconds=120)

    assert shown.read_text().count("Reminder: stretch") == 1
    assert home.run("assistant", "turns")["turns"][-1]["text"] == "Reminder: stretch"
    facts = {fact["text"]: fact["status"] for fact in home.items("--kind", "fact")}
    assert facts["I keep bees on the roof."] == "current"
    assert facts["I live in Porto."] == "contested"
    assert not any("oboe" in text or "stretch" in text for text in facts)
    assert len(home.texts("--kind", "procedure")) == 1


def test_continuity_says_what_another_model_lost(home, model):
    def from_memory(asked):
        return " ".join(re.findall(r"Biscuit|Porto", asked.last)) or "I am Keepstone."

    home.run("remember", "My dog is called Biscuit.")
    home.run("remember", "My sister lives in Porto.")
    assert home.error("continuity", "check")["code"] == "not_found"
    model.reply = from_memory
    assert home.run("continuity", "record")["right_after"] == 3

    model.reply = lambda asked: from_memory(asked).replace("Porto", "Lisbon")
    home.run("assistant", "set", "--tone", "warm")
    report = home.run("continuity", "check")
    changes = {question["expected"]: question["change"] for question in report["questions"]}
    assert changes == {"Keepstone": "same", "Biscuit": "same", "Porto": "lost"}
    assert report["before"]["manner"] != report["after"]["manner"]
    assert "lost: " in home.call("continuity", "check").stdout
    assert home.run("assistant", "turns")["turns"] == []
