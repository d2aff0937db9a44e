"""The web app in a real browser, used by the names that a person sees."""

from playwright.sync_api import expect
from program import ROOT

AXE = ROOT / "tests/node_modules/axe-core/axe.min.js"
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 20_000

expect.set_options(timeout=PATIENCE_MS)


class App:
    def __init__(self, browser, server, **options):
        self.server = server
        self.faults = []
        usual = {"locale": "en-GB", "timezone_id": "UTC", "reduced_motion": "reduce"}
        context = browser.new_context(**{**DESKTOP, **usual, "service_workers": "block", **options})
        context.set_default_timeout(PATIENCE_MS)
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self.note_message)
        self.page.on("request", self.note_request)
        self.main = self.page.get_by_role("main")
        self.dialog = self.page.get_by_role("dialog").last
        self.page.goto(server.sign_in_url)
        self.page.wait_for_url(lambda url: url.endswith(("#/search", "#/welcome")))

    def note_message(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def note_request(self, request):
        if not request.url.startswith(f"{self.server.address}/"):
            self.faults.append(f"It asked for {request.url}")

    def open(self, path):
        self.page.goto(f"{self.server.address}/#/{path}")
        self.settle()

    def settle(self):
        self.page.evaluate(
            """async (patience) => {
                const deadline = Date.now() + patience;
                for (let calm = 0; calm < 3; ) {
                    await new Promise(requestAnimationFrame);
                    calm = document.querySelector("[aria-busy=true]") ? 0 : calm + 1;
                    if (Date.now() > deadline) throw new Error("The view is still loading.");
                }
            }""",
            PATIENCE_MS,
        )

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def follow(self, name, within=None):
        (within or self.main).get_by_role("link", name=name).first.click()

    def rows(self, name):
        return self.page.get_by_role("list", name=name, exact=True).get_by_role("listitem")

    def search(self, words):
        self.main.get_by_role("searchbox").fill(words)

    def says(self, text, within=None):
        expect(within or self.page.locator("body")).to_contain_text(text)

    def drop(self, path):
        """As the desktop does it, so that a folder can be dropped too."""
        browser = self.page.context.new_cdp_session(self.page)
        dragged = {
            "x": 600,
            "y": 300,
            "data": {"items": [], "files": [str(path)], "dragOperationsMask": 1},
        }
        for step in ("dragEnter", "dragOver"):
            browser.send("Input.dispatchDragEvent", {"type": step, **dragged})
        self.says("Drop to import")
        browser.send("Input.dispatchDragEvent", {"type": "drop", **dragged})

    def barriers(self):
        """What axe finds serious or critical, and a page that is wider than its screen."""
        self.settle()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        found = self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        barriers = [
            (violation["id"], node["html"][:120])
            for violation in found["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
        width = self.page.evaluate("document.documentElement.scrollWidth")
        return barriers + [("too wide", width)] * (width > self.page.viewport_size["width"])
