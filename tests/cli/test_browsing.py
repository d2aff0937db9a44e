"""Paging through items, the timeline, and search as you type."""

import json

import pytest
from program import as_lines
from serving import serving, token_for


@pytest.fixture
def history(home):
    def said(talk, when, text):
        return {"conversation_id": talk, "title": f"On {talk}", "timestamp": when, "text": text}

    chats = [
        said("dogs", "2026-03-04T10:00Z", "Our greyhound is called Pip."),
        said("dogs", "2026-03-04T23:30Z", "x" + "é" * 200),
        said("kilns", "2026-03-06T09:00Z", "The kiln is cool."),
    ]
    home.run("import", home.write("chats.jsonl", as_lines(chats)), "--project", "home")
    hidden = [said("tests", "2026-03-05T12:00Z", "The biopsy is on Friday.")]
    home.run("import", home.write("hidden.jsonl", as_lines(hidden)), "--privacy", "restricted")
    home.run("import", home.write("loose.csv", "text\nNo date on this.\n"))
    home.run("remember", "I keep bees.", "--at", "2026-03-04")
    return home


def days(home, *options):
    return [(day["day"], day["items"]) for day in home.run("timeline", *options)["days"]]


def test_a_list_can_go_from_the_newest_and_leave_out_what_was_replaced(home):
    for year, city in enumerate(["Lisbon", "Porto", "Graz"], 2020):
        home.run("remember", f"I live in {city}.", "--at", year)
    home.run("remember", "I keep bees.", "--at", 2019)
    assert home.texts("--newest") == home.texts()[::-1]
    page = home.run("list", "--newest", "--offset", 1, "--limit", 2)
    assert [item["text"] for item in page["items"]] == ["I live in Porto.", "I live in Lisbon."]
    assert (page["total"], page["next_offset"]) == (4, 3)
    assert home.texts("--newest", "--standing") == ["I live in Graz.", "I keep bees."]
    assert home.run("list", "--standing")["total"] == 2


def test_a_dry_run_pages_through_all_that_would_be_forgotten(home):
    home.load([f"gate code {n}" for n in range(43)] + ["something else"])
    home.run(
        "remember", "I own a lock.", "--from", home.items()[0]["id"], "--privacy", "restricted"
    )
    asked = ("forget", "--matching", "gate")
    pages = [home.run(*asked, "--dry-run", "--offset", n) for n in (0, 20, 40, 60)]
    assert [item["id"] for page in pages for item in page["preview"]] == pages[0]["erased"]
    assert [page["next_offset"] for page in pages] == [20, 40, None, None]
    assert (pages[1]["kinds"], pages[1]["preview_total"]) == ({"message": 43, "fact": 1}, 44)
    assert "And 4 more." in home.call(*asked, "--dry-run", "--offset", 20).stdout

    assert "--dry-run" in home.error(*asked, "--yes", "--offset", 20, status=2)["message"]
    assert len(home.items("--restricted")) == 45


def test_the_timeline_counts_what_was_said_by_the_owners_days(history):
    reply = history.run("timeline")
    source = reply["sources"][0]["name"]
    assert reply["days"][0] == {"day": "2026-03-04", "items": 2, "sources": {source: 2}}
    assert reply["projects"] == [{"name": "home", "items": 3}]
    assert (reply["undated"], reply["total"]) == (1, 4)
    assert days(history) == [("2026-03-04", 2), ("2026-03-06", 1)]
    assert ("2026-03-05", 1) in days(history, "--restricted")
    assert days(history, "--kind", "fact") == [("2026-03-04", 1)]

    history.env["TZ"] = "JST-9"
    assert days(history) == [("2026-03-04", 1), ("2026-03-05", 1), ("2026-03-06", 1)]
    assert days(history, "--since", "2026-03-05", "--until", "2026-03-05") == [("2026-03-05", 1)]


def test_the_timeline_lists_conversations_by_the_items_that_pass(history):
    page = history.run("timeline", "--conversations", "--project", "home", "--limit", 1)
    assert [entry["title"] for entry in page["conversations"]] == ["On kilns"]
    assert (page["total"], page["next_offset"]) == (2, 1)

    late = history.run("timeline", "--conversations", "--since", "2026-03-04T12:00Z", "--offset", 1)
    [dogs] = late["conversations"]
    assert (dogs["items"], dogs["project"], late["next_offset"]) == (1, "home", None)
    assert dogs["first_at"] == dogs["last_at"] == "2026-03-04T23:30:00Z"
    assert dogs["first"]["text"] == "x" + "é" * 119
    assert history.run("show", dogs["first"]["id"])["conversation"] == dogs["conversation"]

    [fact] = history.run("timeline", "--conversations", "--kind", "fact")["conversations"]
    assert (fact["conversation"], fact["title"], fact["project"]) == (None, None, None)
    assert "On tests" not in json.dumps(history.run("timeline", "--conversations"))
    assert "--conversations" in history.error("timeline", "--limit", 3, status=2)["message"]


def test_a_long_timeline_is_drawn_by_month(home):
    assert home.call("timeline").stdout == "No items.\n"
    dates = [f"2025-{month:02}-{day:02}" for month in (1, 2, 3) for day in range(1, 8 * month + 9)]
    records = [{"timestamp": f"{date}T12:00Z", "text": date} for date in dates[:-1]]
    home.run("import", home.write("year.jsonl", as_lines(records)))
    lines = home.call("timeline").stdout.splitlines()
    assert [(*line.split()[:2], line.count("█")) for line in lines[:3]] == [
        ("2025-01", "16", 13),
        ("2025-02", "24", 19),
        ("2025-03", "31", 24),
    ]
    assert home.call("timeline", "--since", "2025-03").stdout.startswith("2025-03-01  1  █")


def test_a_partial_query_is_searched_with_its_last_word_finished(history):
    assert history.recall("greyh") == []
    reply = history.run("recall", "our greyh", "--partial")
    assert reply["completed"] == "our greyhound"
    assert [hit["text"] for hit in reply["results"]] == ["Our greyhound is called Pip."]
    assert history.call("recall", "greyh", "--partial").stdout.startswith("Searched for: greyhound")
    assert history.run("recall", "greyh ", "--partial")["completed"] is None

    history.run("mind", "create", "work")
    history.run("remember", "Greyh is a codename for the kilometre study.", "--mind", "work")
    assert history.run("recall", "kilo", "--partial", "--all-minds")["completed"] == "kilometre"
    assert history.run("recall", "greyh", "--partial", "--all-minds")["completed"] is None


def test_a_server_never_offers_a_word_that_another_process_forgot_or_restricted(history):
    with serving(history) as server:
        owner = server.sign_in()

        def completed(query, **more):
            return server.call("recall", owner, query=query, partial=True, **more)[1]["completed"]

        assert (completed("greyh"), completed("kil")) == ("greyhound", "kiln")
        assert (completed("biop"), completed("biop", restricted=True)) == (None, "biopsy")
        history.run("classify", "--matching", "kiln", "--privacy", "restricted", "--yes")
        assert (completed("kil"), completed("kil", restricted=True)) == (None, "kiln")
        history.run("forget", "--matching", "greyhound", "--yes")
        assert completed("greyh", restricted=True) is None
        history.run("remember", "I saw a greyhen.")
        assert completed("greyh") == "greyhen"

        admin = token_for(history, "admin", "--scope", "admin")
        assert server.call("recall", admin, query="greyh", partial=True)[0] == 403
    assert b"greyhound" not in history.stored_bytes()


def test_items_are_listed_by_id_less_those_that_are_gone_or_hidden(history):
    ids = {item["text"][:7]: item["id"] for item in history.items("--restricted")}
    history.run("forget", ids["Our gre"], "--yes")
    wanted = [f"--item={ids[start]}" for start in ("I keep ", "Our gre", "The bio", "The kil")]
    assert history.texts(*wanted, "--item=ZZZZZZZZZZ") == ["I keep bees.", "The kiln is cool."]
    assert history.error("list", *wanted, "--kind=fact", status=2)["code"] == "usage"


def test_the_audit_can_leave_out_the_owner_and_takes_the_timeline_for_a_read(history):
    token = token_for(history, "notes")
    with serving(history) as server:
        server.call("recall", token, query="kiln")
        server.call("recall", "kst_unknown", query="kiln")
    history.run("timeline")
    assert history.run("audit", "--limit=1")["entries"][0]["effect"] == "read"
    assert [entry["who"] for entry in history.run("audit", "--agents")["entries"]] == ["notes"]


def test_an_uploaded_note_is_dated_by_when_it_was_changed(home):
    home.run("upload", "roof.md", "--text", "Mended.", "--modified", "2026-03-04T10:00:00.250Z")
    assert home.items()[0]["occurred_at"] == "2026-03-04T10:00:00Z"
