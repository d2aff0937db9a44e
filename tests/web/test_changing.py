"""Import, facts, forgetting, the graph and procedures."""

import json
import re

from history import NOTE, chatgpt_export
from playwright.sync_api import expect


def test_from_an_empty_mind_through_import_search_source_correct_and_forget(home, start):
    home.use_real_models()
    app = start()
    app.says("Welcome to Keepstone")
    app.drop(home.write("conversations.json", chatgpt_export()))
    app.says("Added 13 items (ChatGPT).")
    app.press("Distil facts and pages")
    app.says("Open the wiki")
    expect(app.page.get_by_role("region", name="Under way")).to_have_count(0)
    assert home.run("status")["mode"] == "hybrid"

    app.search("which food must my sibling avoid")
    app.main.get_by_role("searchbox").press("Enter")
    expect(app.rows("Results").first).to_contain_text("walnuts")
    app.open("facts?q=walnuts")
    app.follow("allergic to walnuts")
    app.follow("Open “A cake for Ana”")
    expect(app.main.locator("[aria-current] mark")).to_contain_text("allergic to walnuts")

    app.page.go_back()
    app.press("Correct")
    app.dialog.get_by_label("The right words").fill("My sister Ana is allergic to pecans.")
    app.press("Save correction")
    expect(app.rows("History")).to_have_text(
        [re.compile("pecans"), re.compile("^Corrected.*walnuts")]
    )

    app.press("Forget")
    app.dialog.get_by_label("Also forget what it came from").check()
    app.says("1 message, 2 facts, and 1 conversation title", app.dialog)
    assert any("walnuts" in text for text in home.texts())
    app.press("Forget for good")
    app.says("Erased 3 items", app.dialog)
    with app.page.expect_download() as saving:
        app.press("Save the receipt")
    receipt = home.write("receipt.json", saving.value.path().read_bytes())
    assert home.run("verify", "--receipt", receipt)["ok"]
    app.press("Done")

    assert not re.search(b"walnuts|pecans", home.stored_bytes())
    assert not re.search("walnuts|pecans", app.page.content())
    assert not re.search("walnuts|pecans", json.dumps(app.page.context.storage_state()))


def test_a_folder_is_imported_once_and_a_bad_file_says_why(home, start):
    home.run("config", "set", "embedding_model", "none")
    home.write("Vault/plants/Garden.md", NOTE)
    home.write("Vault/.trash/Old.md", "Thrown away.")
    app = start()
    app.open("import")
    app.drop(home.scratch / "Vault")
    app.says("Added 1 item (Notes).")
    with app.page.expect_file_chooser() as choosing:
        app.press("Choose a folder")
    choosing.value.set_files(home.scratch / "Vault")
    app.says("Nothing was added. 1 was here already.")
    app.drop(home.write("broken.json", '[{"mapping": '))
    app.says("broken.json", app.main.get_by_role("alert"))

    app.drop(home.write("dates.csv", "text,date\nThe roof was mended.,01/02/2026\n"))
    app.press("The day comes first")
    app.says("Added 1 item (Other chats).")
    assert [item["occurred_at"][:10] for item in home.items()] == ["2025-11-03", "2026-02-01"]

    app.press("Forget this import…", app.rows("Imports").first)
    app.press("Forget for good")
    app.press("Done")
    expect(app.main).not_to_contain_text("dates.csv")
    assert len(home.items()) == 1

    app.drop(home.scratch / "dates.csv")
    app.press("The day comes first")
    app.press("Let in what was forgotten")
    app.says("Added 1 item (Other chats).")


def test_the_receipt_for_a_fact_offers_to_forget_its_source(app, lived_in):
    app.open("facts")
    app.follow("I swim")
    app.press("Forget")
    app.press("Forget for good")
    app.press("Forget its source too…")
    app.says("1 message", app.dialog)
    app.press("Forget for good")
    app.press("Done")
    assert b"I swim" not in lived_in.stored_bytes()


def test_a_long_job_shows_its_progress_outlives_a_reload_and_can_be_stopped(home, start):
    home.use_real_models()
    app = start()
    lines = [json.dumps({"text": f"Entry {n}. " + "The tide was high. " * 40}) for n in range(5000)]
    app.drop(home.write("tides.jsonl", "\n".join(lines)))
    app.says("Added 5,000 items")
    bar = app.page.get_by_role("progressbar", name="Indexing by meaning")
    expect(bar).to_be_visible()
    app.page.reload()
    expect(bar).to_have_attribute("value", re.compile("^[1-9]"))
    app.press("Stop")
    expect(bar).to_have_count(0)
    assert 0 < home.run("status")["counts"]["embedded"] < 5000


def test_forgetting_previews_all_of_it_and_refuses_if_that_has_changed(home, start):
    home.load([f"The gate code is {n}." for n in range(25)] + ["The roof is sound."])
    app = start()
    app.search("gate code")
    app.press("Forget all that holds these words…")
    app.says("25 messages", app.dialog)
    expect(app.rows("What will be erased")).to_have_count(20)
    app.press("Next")
    expect(app.rows("What will be erased")).to_have_count(5)

    home.run("forget", home.items()[0]["id"], "--yes")
    home.run("remember", "The gate code is in the vault.", "--privacy", "restricted")
    app.press("Forget for good")
    app.says("has changed since the preview", app.dialog)
    app.says("24 messages and 1 fact", app.dialog)
    app.says("A restricted fact", app.dialog)
    assert "in the vault" not in app.page.content() and len(home.texts("--restricted")) == 26
    app.press("Forget for good")
    app.says("Erased 25 items", app.dialog)
    assert home.texts("--restricted") == ["The roof is sound."] and "gate" not in app.page.url


def test_a_correction_outlives_a_lost_connection(app, lived_in):
    app.open("facts")
    app.follow("I swim")
    app.press("Correct")
    app.dialog.get_by_label("The right words").fill("I row every Sunday.")
    app.page.context.set_offline(True)
    app.press("Save correction")
    app.says("Keepstone did not answer", app.dialog)
    app.settle()
    app.page.context.set_offline(False)
    app.press("Save correction")
    app.says("Corrected.")
    assert "I row every Sunday." in lived_in.texts("--kind", "fact")


def test_a_draft_outlives_a_change_of_mind_but_not_a_forgetting(app):
    editor = app.main.get_by_role("textbox")
    app.open("wiki/Ana/edit")
    editor.press_sequentially("Unsaved ")
    app.open("facts?mind=personal")
    app.open("wiki/Ana/edit")
    app.says("Unsaved", editor)

    app.open("search?q=plum cake")
    app.press("Forget all that holds these words…")
    app.says("unsaved wiki edits will be discarded", app.dialog)
    app.press("Forget for good")
    app.press("Done")
    app.open("wiki/Ana/edit")
    expect(editor).not_to_contain_text("plum")


def test_a_fact_is_confirmed_replaced_and_restored_with_its_history(app, lived_in):
    app.open("facts")
    app.follow("I moved to Lisbon")
    expect(app.rows("History").last).to_contain_text("8 Feb 2025 to")
    app.press("Confirm")
    app.says("Confirmed by you", app.main.get_by_role("region", name="The fact"))

    app.follow("All facts")
    app.press("Add a fact")
    app.dialog.get_by_label("The fact").fill("I moved to Faro.")
    app.press("Remember")
    app.says("It replaces an earlier fact.")
    app.follow("Lisbon", app.rows("History"))
    app.press("Restore")
    app.press("Restore", app.dialog)
    app.says("Restored.")
    assert lived_in.recall("moved", "--kind", "fact") == ["I moved to Lisbon last week."]


def test_the_graph_changes_with_the_date(app):
    app.open("graph")
    picture = app.main.get_by_role("group", name="Entities")
    expect(picture.get_by_role("link", name="Lisbon")).to_be_visible()
    slider = app.main.get_by_role("slider")
    slider.press("Home")
    expect(slider).to_have_attribute("aria-valuetext", "8 Feb 2025")
    expect(picture.get_by_role("link", name="Lisbon")).to_have_count(0)
    expect(app.page).to_have_url(re.compile("on=2025-02-08"))
    app.follow("You", picture)
    expect(app.rows("Relations").filter(has_text="Porto")).to_have_count(1)
    app.main.get_by_role("slider").press("End")
    expect(app.rows("Relations").filter(has_text="Porto")).to_have_count(0)
    app.follow("Lisbon", app.rows("Relations"))
    app.says("I moved to Lisbon", app.dialog)


def test_entities_are_renamed_merged_and_split(app, lived_in):
    def rule(action, name=None):
        app.press(action)
        if name:
            app.dialog.locator("input[name=other]").fill(name)
        app.press(action, app.dialog)

    def heading_is(name):
        expect(app.main.get_by_role("heading", level=1)).to_have_text(name)
        app.settle()

    app.open("graph/Rui")
    rule("Rename", "Rui Matos")
    heading_is("Rui Matos")
    rule("Merge", "Nobody")
    app.says("No entity has that name", app.dialog)
    app.press("Cancel")
    app.open("graph/Mei")
    rule("Merge", "Ana")
    heading_is("Ana")
    assert lived_in.run("graph", "Mei")["entity"]["name"] == "Ana"
    rule("Split")
    heading_is("Mei")

    app.open("graph/Inês")
    app.press("Split")
    app.dialog.get_by_label("The other one's name").fill("Inês from work")
    app.dialog.get_by_label("Tidewater").check()
    app.press("Split", app.dialog)
    heading_is("Inês from work")
    assert len(lived_in.run("graph", "Inês from work")["facts"]) == 1


def test_a_procedure_is_edited_as_a_new_version_and_forgotten_whole(app, lived_in):
    app.open("procedures")
    app.follow("send an invoice")
    expect(app.rows("Steps")).to_have_count(3)
    app.press("Edit")
    app.dialog.get_by_label("Called for by").fill("bill a client")
    app.dialog.get_by_label("Steps").fill("1. Bill {client}.\n2. Chase it.")
    app.page.once("dialog", lambda question: question.dismiss())
    app.page.keyboard.press("Escape")
    app.press("Save")
    expect(app.rows("Steps")).to_have_text(["Bill {client}.", "Chase it."])
    expect(app.rows("History")).to_have_count(2)
    assert "Chase it" in lived_in.run("context", "bill a client")["text"]

    app.press("Forget")
    app.says("2 procedures", app.dialog)
    app.press("Forget for good")
    app.press("Done")
    app.says("No procedures yet")
