"""What must hold in every view: no barrier, three states, and text that stays text."""

from urllib.parse import quote

import pytest
from app import DESKTOP, PHONE
from history import chatgpt_export
from playwright.sync_api import expect

EMPTY = {
    "search": "No chats or notes yet",
    "chat": "Choose a model to talk to",
    "chat/assistant/record": "Nothing on the record yet",
    "timeline": "Nothing on the timeline yet",
    "wiki": "No pages yet",
    "wiki/Profile": "There is no page of this name",
    "facts": "No facts yet",
    "graph": "Nobody and nothing is named yet",
    "procedures": "No procedures yet",
    "devices": "This mind is on no other device",
    "trust": "Nothing to check yet",
    "trust/reviews": "No contradictions",
    "trust/reads": "No agent has read anything",
    "trust/access": "Nobody else has access",
    "trust/identity": "Gating is off",
    "welcome": "Bring in your history",
}
MARKUP = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"


def id_of(home, words, kind):
    return next(item["id"] for item in home.items("--kind", kind) if words in item["text"])


def views_of(home):
    fact = id_of(home, "Lisbon", "fact")
    return [
        *EMPTY,
        "import",
        "search?q=greyhound&kind=message",
        f"item/{id_of(home, 'data dictionary', 'message')}",
        f"facts/{fact}",
        f"procedures/{id_of(home, 'template', 'procedure')}",
        f"wiki/Profile?fact={fact}",
        "wiki/Profile/history",
        "wiki/Profile/edit",
        "graph/Biscuit",
    ]


@pytest.mark.parametrize(("screen", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_no_view_has_a_serious_barrier(lived_in, start, screen, scheme):
    app = start(**screen, color_scheme=scheme)
    found = {}
    for view in views_of(lived_in):
        app.open(view)
        expect(app.page.locator("h1")).to_have_count(1)
        found[view] = app.barriers()
    app.open(f"facts/{id_of(lived_in, 'Lisbon', 'fact')}")
    for button in ("Correct", "Cancel", "Forget", "Forget for good"):
        app.press(button)
        found[button] = app.barriers()
    assert {view: barriers for view, barriers in found.items() if barriers} == {}

    app.press("Done")
    app.main.evaluate("main => main.append(document.createElement('button'))")
    assert [rule for rule, _ in app.barriers()] == ["button-name"]


def test_each_view_has_its_empty_loading_and_error_states(home, start):
    app = start()
    held = []
    for view, empty in EMPTY.items():
        app.open(view)
        app.page.route("**/v1/*", lambda route: held.append(route))
        app.page.reload()
        expect(app.main.get_by_role("status", name="Loading").first).to_be_visible()
        app.page.route("**/v1/*", lambda route: route.abort())
        while held:
            held.pop().abort()
        app.says("Keepstone did not answer", app.main)
        app.page.unroute_all(behavior="ignoreErrors")
        app.settle()
        while (retry := app.main.get_by_role("button", name="Try again")).count():
            retry.first.click()
            app.settle()
        app.says(empty, app.main)
    app.open("elsewhere")
    app.says("There is no such view")
    assert not home.mind.exists()


def test_markup_is_shown_and_never_run(home, start):
    answer = f"Zebras: {MARKUP} [go](javascript:window.ran=1) ![pixel](http://127.0.0.1:9/p.png)"
    chat = {(f"Title {MARKUP}", "2025-01-01"): [f"My friend Zoe keeps zebras {MARKUP}", answer]}
    home.run("import", home.write("chat.json", chatgpt_export(chat)), "--project", MARKUP)
    fact = home.run("remember", f"My sister Zoe writes {MARKUP} on zebras.")["id"]
    procedure = home.run("remember", f"1. Feed zebras {MARKUP}", "--trigger", MARKUP)["id"]
    home.run("consolidate")
    home.run("entity", "rename", "Zoe", MARKUP)
    home.run("wiki", "edit", "Mine", "--text", f"{MARKUP}\n\n{answer}")
    # Without the policy, so that the app's own care is what is tested.
    app = start(bypass_csp=True)
    for view in (
        "search",
        "search?q=zebras",
        f"item/{id_of(home, 'Zebras', 'message')}",
        "timeline",
        "wiki/Profile",
        "wiki/Mine",
        "wiki/Mine/history",
        "wiki/Mine/edit",
        f"facts/{fact}",
        "graph",
        f"graph/{quote(MARKUP, safe='')}",
        f"procedures/{procedure}",
        f"facts?fact={fact}",
    ):
        app.open(view)
        expect(app.page.get_by_text(MARKUP).first).to_be_visible()
        planted = "main img, dialog img, body script, [onerror], [href^=javascript]"
        assert app.page.locator(planted).count() == 0, view
    assert app.page.evaluate("window.ran") is None


def test_the_policy_would_stop_markup_that_got_through(app):
    outcome = app.page.evaluate(
        """(markup) => {
            try { document.body.innerHTML = markup; } catch (refusal) { return refusal.name; }
        }""",
        MARKUP,
    )
    assert outcome == "TypeError"
    policy = app.server.request("/")[1]["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy and ":" not in policy
    app.faults.clear()
