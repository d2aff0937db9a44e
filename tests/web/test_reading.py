"""Search, conversations, the timeline and the wiki."""

import re

from history import chatgpt_export
from playwright.sync_api import expect


def test_search_answers_half_a_word_and_its_url_brings_the_results_back(app):
    app.page.keyboard.type("tenmo")
    expect(app.rows("Results").first).to_contain_text("Tenmoku")
    expect(app.main.locator("mark").first).to_have_text("Tenmoku")
    app.page.reload()
    expect(app.main.get_by_role("searchbox")).to_have_value("tenmo")
    expect(app.rows("Results").first).to_contain_text("Tenmoku")
    assert "enmo" not in app.page.title()

    app.main.get_by_role("searchbox").press("Enter")
    app.says("Nothing close to that")


def test_filters_narrow_a_search(app):
    app.search("Tidewater")
    app.press("Filters")
    app.main.get_by_label("Kind").select_option("Messages")
    expect(app.rows("Results").filter(has_text="Tidewater")).to_have_count(2)
    app.main.get_by_label("Source").select_option("Claude")
    expect(app.rows("Results").filter(has_text="Tidewater")).to_have_text([re.compile("Inês")])
    app.main.get_by_label("To", exact=True).fill("2025-03-01")
    app.says("Nothing close to that")
    app.press("Clear filters")
    app.says("hydrologist", app.main)


def test_a_hit_opens_a_long_conversation_at_its_turn_by_keyboard_alone(home, start):
    turns = [f"Turn {n} of the café's 北京 story." for n in range(200)]
    turns[120] = "Naïve 😀 words, and then a zeppelin."
    home.run("import", home.write("long.json", chatgpt_export({("Long", "2025-01-01"): turns})))
    app = start()
    app.open("trust")
    app.page.keyboard.press("/")
    expect(app.main.get_by_role("searchbox")).to_be_focused()
    app.page.keyboard.type("zeppelin")
    expect(app.rows("Results").first).to_contain_text("zeppelin")
    app.page.keyboard.press("ArrowDown")
    app.page.keyboard.press("Enter")

    turn = app.main.locator("[aria-current]")
    expect(turn.locator("mark")).to_have_text("zeppelin")
    expect(turn).to_be_in_viewport()
    expect(turn).to_be_focused()
    app.press("Show earlier turns")
    app.press("Show later turns")
    expect(app.main.get_by_role("listitem")).to_have_count(200)
    app.page.go_back()
    expect(app.main.get_by_role("searchbox")).to_have_value("zeppelin")


def test_an_answer_is_formatted_and_can_be_seen_as_written(app):
    app.follow("Glaze for the bowls")
    expect(app.main.locator("ol ol strong").first).to_have_text("Tenmoku")
    app.main.get_by_label("Exact text").check()
    app.says("1. **Tenmoku**, which")


def test_the_timeline_goes_from_months_to_a_day_and_by_source(app):
    app.open("timeline")
    listed = app.rows("Conversations and notes")
    expect(app.main.get_by_role("link", name="November 2025: 9 items")).to_be_visible()
    expect(listed).to_have_count(5)
    app.follow("14 November 2025: 4 items")
    expect(listed).to_have_count(2)
    app.main.get_by_role("button", name="Claude").click()
    app.follow("October 2025: 2 items")
    expect(listed).to_have_text([re.compile("Unpacking")])
    app.follow("Unpacking")
    app.says("Register your new address")


def test_a_sentence_of_the_wiki_opens_the_words_that_it_rests_on(app):
    app.open("wiki")
    app.follow("Profile")
    app.main.get_by_text("I swim every Sunday").click(position={"x": 30, "y": 12})
    expect(app.dialog.locator("blockquote mark")).to_have_text("I swim every Sunday morning.")
    app.page.keyboard.press("Escape")
    expect(app.dialog).to_have_count(0)

    app.follow("Source of: I swim")
    app.follow("Open “Evenings”", app.dialog)
    expect(app.main.locator("[aria-current] mark")).to_have_text("I swim every Sunday morning.")


def test_a_contradiction_is_called_out_until_it_is_settled(app):
    app.open("wiki/Profile")
    app.says("2 sentences here conflict with others")
    app.follow("Settle it")
    app.press("This is right", app.main.get_by_role("listitem").filter(has_text="Pereira"))
    app.says("No contradictions")
    app.open("wiki/Profile")
    app.says("My dentist is Dr Pereira")
    expect(app.main).not_to_contain_text("conflict")


def test_an_edit_corrects_a_fact_and_shows_in_the_history(app, lived_in):
    app.open("wiki/Profile")
    app.follow("Edit")
    editor = app.main.get_by_role("textbox")
    editor.get_by_text("I swim every").click()
    app.page.keyboard.press("Home")
    for _ in "- “I ":
        app.page.keyboard.press("ArrowRight")
    app.page.keyboard.insert_text("rarely ")
    app.page.keyboard.press("Control+End")
    app.page.keyboard.insert_text("\n\nAsk about the boiler.")

    app.follow("Facts", app.page.get_by_role("complementary"))
    app.page.go_back()
    app.says("I rarely swim", editor)
    app.press("Save")
    app.says("Saved: 1 fact corrected, your text updated.")
    app.says("Ask about the boiler.", app.main.get_by_role("article"))
    assert "I rarely swim every Sunday morning." in lived_in.recall("swim", "--kind", "fact")

    app.follow("History")
    expect(app.rows("Changes").locator("ins b")).to_have_text(["rarely "])
    app.follow("Version 1")
    app.says("The first version")


def test_a_page_that_changed_meanwhile_keeps_what_was_typed(app, lived_in):
    app.open("wiki")
    app.press("New page")
    app.dialog.get_by_label("Its name").fill("Trip / plans?")
    app.press("Start writing")
    app.main.get_by_role("textbox").fill("See [[Profile]].")
    app.press("Save")
    expect(app.main.get_by_role("article").get_by_role("link")).to_have_text("Profile")

    app.follow("Edit")
    app.main.get_by_role("textbox").fill("Mine.")
    lived_in.run("wiki", "edit", "Trip plans", "--text", "From the terminal.")
    app.says("From the terminal", app.main.get_by_role("textbox"))
    app.says("Mine", app.main.get_by_role("textbox"))
    assert lived_in.run("wiki", "show", "Trip plans")["markdown"] == "From the terminal."
