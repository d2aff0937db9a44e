"""Talking to the assistant, whose model is scripted."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from app import PHONE
from crashing import crash_during_a_command
from playwright.sync_api import expect
from program import PROGRAM, as_lines
from sandbox import has_sandbox
from scripted_chat import Failure

MARKUP = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"
DOG = "My dog is called Biscuit."
needs_sandbox = pytest.mark.skipif(not has_sandbox(), reason="bubblewrap cannot run here")


class Provider(BaseHTTPRequestHandler):
    """An Ollama with one model, and a hub that sends only the start of a file."""

    def do_GET(self):
        if self.path == "/api/tags":
            return self.send(b'{"models": [{"name": "tiny:1b", "size": 1000}]}')
        self.send(b"x" * 2000, length=10**9)
        self.server.closing.wait()

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send(b'{"capabilities": ["completion"]}')

    def send(self, body, length=None):
        self.send_response(200)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.closing = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.closing.set()
        server.shutdown()


def box_of(app):
    return app.main.get_by_role("textbox", name="Your message")


def say(app, text):
    box_of(app).fill(text)
    app.press("Send")


def turns_of(app):
    return app.page.get_by_role("list", name="Conversation").locator("> li")


def test_with_no_model_it_offers_some_and_shows_a_download(home, provider, start):
    home.run("config", "set", "model_hub", provider)
    home.run("config", "set", "language_model_megabytes", "4000")
    # Any file will do, since no download ends.
    home.run("config", "set", "llama_module", PROGRAM)
    home.env.update(OLLAMA_HOST=provider, KEEPSTONE_OFFLINE="0")
    app = start()
    app.open("chat")
    expect(box_of(app)).to_have_count(0)
    app.press("Download", app.rows("Models").last)
    app.says(re.compile(r"Downloading a model.* of [\d.]+ GB"), app.main)
    app.press("Stop")
    app.press("Use")
    app.says("Model: ollama:tiny:1b", app.main)
    expect(box_of(app)).to_be_visible()


def test_an_answer_streams_stops_and_shows_what_it_rests_on(home, model, start):
    dog = home.run("remember", DOG)["id"]
    model.reply = f"Your dog is called Biscuit [{dog[-10:]}]. You live in Oslo."
    app = start()
    app.follow("Chat", app.page.get_by_role("complementary"))
    app.says(re.compile(r"is an AI.*Model: openai:scripted"), app.main)
    expect(box_of(app)).to_be_focused()
    app.page.keyboard.type("Tell me:")
    box_of(app).dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    app.page.keyboard.press("Shift+Enter")
    app.page.keyboard.type("what is my dog called?\n")

    answer = turns_of(app).last
    app.follow("Source 1", answer)
    app.says(DOG, app.dialog)
    app.page.keyboard.press("Escape")
    app.says(re.compile("Oslo.? Unverified.*your memory does not support", re.S), answer)
    assert home.run("assistant", "turns")["turns"][0]["text"] == "Tell me:\nwhat is my dog called?"
    assert app.barriers() == []

    app.follow("Trace", answer)
    app.page.reload()
    app.says(re.compile("Perceive.*Gather.*Answer", re.S), app.main)
    assert app.barriers() == []
    app.follow(dog[-10:])
    app.says(DOG, app.dialog)
    assert app.page.title() == "Chat · Keepstone"

    model.reply, model.delay = "On it goes. " * 3000, 0.005
    app.open("chat")
    say(app, "Hello")
    app.says(re.compile("Writing….*On it goes. On it goes."), answer)
    app.page.wait_for_function("() => scrollY > 100")
    app.page.evaluate("scrollTo(0, 0)")
    length = len(answer.inner_text())
    app.says(re.compile(f".{{{length + 300}}}"), answer)
    assert app.page.evaluate("scrollY") == 0
    app.follow("Timeline", app.page.get_by_role("complementary"))
    app.page.go_back()
    app.press("Stop")
    app.says("Stopped", answer)
    expect(turns_of(app)).to_have_count(4)
    kept = home.run("assistant", "turns")["turns"][-1]["text"]
    assert kept.startswith("On it goes.") and len(kept) < len(model.reply) / 2

    model.reply = Failure(400)
    say(app, "Hello again")
    expect(app.main.get_by_role("alert")).to_be_visible()
    expect(box_of(app)).to_have_value("Hello again")


def test_a_model_can_make_nothing_live(home, model, start):
    model.reply = (
        f"Zebras {MARKUP} [go](https://example.org/a) https://example.org/b "
        "![pixel](http://127.0.0.1:9/p.png) [0123456789] [[Profile]]"
    )
    # Without the policy, so that the app's own care is what is tested.
    app = start(bypass_csp=True)
    app.open("chat")
    say(app, f"Hello {MARKUP}")
    expect(app.main.get_by_role("link", name="Trace")).to_be_visible()
    answer = home.run("assistant", "turns")["turns"][-1]
    for view in ("chat", f"chat/trace/{answer['trace']}", f"item/{answer['id']}"):
        app.open(view)
        app.says(f"Zebras {MARKUP} [go](https://example.org/a)", app.main)
        planted = "main img, body script, [onerror], main .prose a"
        assert app.page.locator(planted).count() == 0, view
    assert app.page.evaluate("window.ran") is None


@needs_sandbox
def test_a_command_waits_through_a_restart_and_runs_only_when_approved(home, model, start):
    home.run("chat", "run `echo $((6 * 7))`")
    app = start(**PHONE, color_scheme="dark")
    app.follow("Chat", app.page.get_by_role("navigation", name="Views"))
    plan = app.main.get_by_role("region", name="Unfinished plan")
    command = plan.get_by_role("group", name="The command")
    expect(command).to_have_text("echo $((6 * 7))")
    assert app.barriers() == []
    app.press("Approve")
    expect(plan).to_have_count(0)
    app.main.get_by_text("Plan Done").click()
    app.main.get_by_text("Signed evidence", exact=True).click()
    expect(app.main.locator(".goals pre")).to_have_text(re.compile("42"))

    say(app, "run `echo a\u200bb`")
    expect(command).to_have_text("echo aU+200Bb")
    app.press("Decline")
    app.says("Plan Declined", app.main)
    plans = home.run("plan", "list", "--all")["plans"]
    assert sorted(plan["state"] for plan in plans) == ["achieved", "declined"]


@needs_sandbox
def test_a_plan_cut_off_by_a_crash_can_be_resumed_and_cancelled(home, model, start):
    folder = home.write("work/notes.txt", "").parent
    home.run("assistant", "allow", folder)
    crash_during_a_command(home, folder)
    app = start()
    app.open("chat")
    plan = app.main.get_by_role("region", name="Unfinished plan")
    app.press("Resume", plan)
    expect(plan.get_by_role("button", name="Approve")).to_be_visible()
    app.press("Cancel the plan", plan)
    expect(plan).to_have_count(0)
    assert [plan["state"] for plan in home.run("plan", "list", "--all")["plans"]] == ["cancelled"]


def test_earlier_turns_load_and_a_reminder_arrives_by_itself(home, model, start):
    greetings = as_lines({"text": f"Hello {n}!"} for n in range(22))
    assert home.call("chat", "--batch", "-", stdin=greetings).returncode == 0
    app = start()
    app.open("chat")
    expect(turns_of(app)).to_have_count(40)
    expect(turns_of(app).last).to_be_in_viewport()
    app.press("Show earlier turns")
    expect(turns_of(app)).to_have_count(44)
    expect(turns_of(app).filter(has_text="Hello 2!")).to_be_in_viewport()
    app.says("Hello 0!", turns_of(app).first)

    home.run(
        "assistant",
        "note",
        "--kind",
        "commitment",
        "--text",
        "Water the fig",
        "--due",
        "2020-01-01",
    )
    app.says("Water the fig", turns_of(app).last)


def test_the_assistants_identity_manner_and_record_can_be_changed(home, model, start):
    home.run("assistant", "set", "--value", "Be curious", "--value", "Be brief")
    home.run("assistant", "allow", "--folder", home.write("notes/a.md", "A note").parent)
    home.run("config", "set", "entailment_model", "none")
    for wish in ("From now on, never use emoji.", "Call yourself Bob."):
        home.run("chat", wish)
    assert home.run("assistant", "reflect")["proposals"] == 2
    app = start(**PHONE)
    app.open("chat/assistant")
    assert app.barriers() == []
    app.press("Dismiss", app.rows("Proposals").filter(has_text="Bob"))
    expect(app.rows("Proposals")).to_have_count(1)
    app.press("Accept")
    app.says("Never use emoji.", app.main.get_by_role("region", name="Identity"))
    app.press("Edit")
    app.dialog.get_by_label("Name").fill("Juniper")
    app.dialog.get_by_label("Values").fill("Be curious\nBe exact")
    app.press("Save")
    expect(app.main.get_by_role("heading", name="Juniper")).to_be_visible()
    app.says("Be brief", app.rows("Earlier versions").first)
    app.press("Blunt")
    expect(app.main.get_by_role("button", name="Blunt", pressed=True)).to_be_visible()
    shown = home.run("assistant", "show")
    assert shown["identity"]["values"] == ["Be curious", "Be exact"]
    assert shown["manner"]["tone"] == "blunt"
    assert "Bob" not in [each["name"] for each in home.run("assistant", "history")["versions"]]

    app.follow("Record")
    app.press("Add an entry")
    app.dialog.get_by_label("What").fill("Send the draft")
    app.dialog.get_by_label("Due").fill("2099-03-04T09:30")
    app.press("Add")
    app.says("Due 4 Mar 2099, 09:30", app.rows("Open commitments"))
    app.press("Mark done")
    app.says("Send the draft", app.rows("So far").first)
    app.follow("Folders")
    expect(app.rows("Granted folders")).to_have_text([str(home.scratch / "notes")])
