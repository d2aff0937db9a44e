"""Two browser pages edit one wiki page."""

from playwright.sync_api import expect


def second_page(app, path):
    page = app.page.context.new_page()
    page.on("pageerror", lambda error: app.faults.append(str(error)))
    page.on("console", app.note_message)
    page.goto(f"{app.server.address}/#/{path}")
    return page, page.get_by_role("main").get_by_role("textbox")


def type_at(editor, key, text):
    editor.press(f"Control+{key}")
    editor.page.keyboard.insert_text(text)


def test_two_pages_edit_together_through_a_save_and_a_forgetting(app, lived_in):
    app.open("wiki/Ana/edit")
    mine = app.main.get_by_role("textbox")
    other, theirs = second_page(app, "wiki/Ana/edit")
    app.says("Also editing: Chrome")

    type_at(theirs, "End", "\n\nBring 🎂")
    app.says("Bring 🎂", mine)
    expect(mine.locator(".cm-other")).to_have_count(1)
    type_at(mine, "End", " and candles")
    app.says("Bring 🎂 and candles", theirs)
    assert app.barriers() == []

    other.get_by_role("button", name="Save").click()
    app.says("## Notes", mine)
    app.says("Nobody else is editing")
    assert mine.inner_text().count("candles") == 1
    assert lived_in.run("wiki", "show", "Ana")["markdown"].endswith("Bring 🎂 and candles")

    type_at(mine, "End", " for plum cake")
    lived_in.run("forget", "--matching", "plum cake", "--yes")
    app.says("unsaved changes were discarded")
    app.says("candles", mine)
    expect(mine).not_to_contain_text("plum")


def test_what_is_typed_with_the_socket_down_is_kept(home, start):
    home.run("config", "set", "embedding_model", "none")
    home.run("wiki", "edit", "Plan", "--text", "Pack.")
    app = start()
    # While it is down, sockets are sent to a path that is refused.
    switch = """window.WebSocket = class extends WebSocket {
        constructor(url, protocols) {
            super(window.isDown ? url + "-down" : url, protocols);
            window.socket = this;
        }
    }"""
    page = app.page.context.new_page()
    page.on("pageerror", lambda error: app.faults.append(str(error)))
    page.add_init_script(switch + "; window.isDown = true")
    page.goto(f"{app.server.address}/#/wiki/Plan/edit")
    editor = page.get_by_role("textbox")
    app.says("Not connected", page.get_by_role("main"))
    type_at(editor, "End", " Go.")
    page.get_by_role("button", name="Save").click()
    app.says("Pack. Go.", page.get_by_role("article"))

    page.evaluate("window.isDown = false")
    page.get_by_role("link", name="Edit").click()
    app.says("Nobody else is editing", page.get_by_role("main"))
    page.evaluate("window.isDown = true; window.socket.close()")
    app.says("Not connected", page.get_by_role("main"))
    type_at(editor, "End", " Rest.")
    home.run("wiki", "edit", "Plan", "--text", "Wake. Pack. Go.")
    page.evaluate("window.isDown = false")
    expect(editor).to_have_text("Wake. Pack. Go. Rest.")
