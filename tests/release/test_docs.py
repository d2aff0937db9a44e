"""The docs' commands run as shown, in their order, and the docs' links lead somewhere."""

import json
import re
import shlex
import zipfile
from contextlib import ExitStack

import pytest
from devices import host_of, new_home, pair
from postgres import postgres
from program import ROOT
from scripted_chat import scripted_chat
from serving import serving

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)
COMMAND = re.compile(r"^(?:(\w*)\$ +)?(keepstone .*)", re.M)
SHOWN_ID = r"\b(?=[0-9A-Z]*\d)[0-9A-Z]{10}\b"

# The tests of their own areas set up what these need. Here each must get as far as to miss it.
LACKING = {
    "anchor setup": "unreachable",
    "verify --chain": "invalid_settings",
    "plan approve": "not_found",
    "plan resume": "not_found",
    "mind encrypt personal --passphrase --keyring": "locked",
    "identity enrol": "not_found",
    "identity check": "not_found",
    "connect --undo": "not_found",
    "config set language_model ~/models": "model_unavailable",
    "chatmodel use": "not_found",
    "chatmodel download": "model_unavailable",
    "embed": "model_unavailable",
    "device invite --phone": "invalid_input",
    "voice download": "model_unavailable",
    "chat --voice": "model_unavailable",
    "chat --audio": "model_unavailable",
    "import memo.mp3": "not_found",
}


def lack_of(command):
    begins = command.removeprefix("keepstone ").startswith
    return next((code for start, code in LACKING.items() if begins(start)), None)


def commands_on(page):
    """Each with the device that its prompt names."""
    return [
        (device, command)
        for language, block in BLOCK.findall(page.read_text())
        if language in ("sh", "console")
        for device, line in COMMAND.findall(block)
        for command in line.split(" && ")
    ]


class Reader:
    """Follows a page, with a history of their own, and says yes when asked."""

    def __init__(self, page, scratch, stack):
        self.scratch, self.stack = scratch, stack
        self.homes, self.servers = {}, {}
        self.model = stack.enter_context(scripted_chat())
        if "rover$" in page.read_text():
            pair(self.home("desk"), self.serve("desk"), self.home("rover"))
        self.last_id = self.home("").run("recall", "greyhound")["results"][0]["id"]
        self.code = self.signer = self.database = None

    def home(self, device):
        if device not in self.homes:
            self.homes[device] = home = new_home(self.scratch, device or "own")
            home.env.update(KEEPSTONE_CHAT_MODEL=self.model.url, BROWSER="true")
            # With no programs to find, no real service, keyring or microphone is touched.
            home.env["PATH"] = str(home.scratch / "no programs")
            if device in ("", "desk"):
                self.furnish(home)
        return self.homes[device]

    def furnish(self, home):
        for kind in ("", "BACKUP_", "IDENTITY_"):
            home.env[f"KEEPSTONE_{kind}PASSPHRASE"] = "correct horse battery"
        home.run("token", "create", "old-laptop")
        home.run("token", "revoke", "old-laptop")
        home.write("user/.hermes/memories/MEMORY.md", "Prefers short answers.")
        home.run("import", ROOT / "examples/sample-history.jsonl")
        home.run("remember", "The gate code is 4417.")
        for folder in ("usb", "user/work/acme", "user/code/queue", "user/.codex", "user/Downloads"):
            (home.scratch / folder).mkdir(parents=True)
        said = {"author": {"role": "user"}, "content": {"content_type": "text", "parts": ["Hi."]}}
        with zipfile.ZipFile(home.scratch / "user/Downloads/chatgpt-export.zip", "w") as export:
            chat = {"id": "c", "current_node": "a", "mapping": {"a": {"message": said}}}
            export.writestr("conversations.json", json.dumps([chat]))

    def serve(self, device, *options):
        if device not in self.servers:
            self.servers[device] = self.stack.enter_context(serving(self.home(device), *options))
        return self.servers[device]

    def own_words(self, command, home):
        """In place of the page's ids, folders and addresses."""
        if "postgresql://" in command:
            self.database = self.database or self.stack.enter_context(postgres())
        for shown, own in {
            r"desk\.local:7437 \S+": lambda _: f"{host_of(self.servers['desk'])} {self.code}",
            r"postgresql://\S+": lambda _: self.database.url,
            r"http://127\.0\.0\.1:\d+/v1": self.model.url,
            r"127\.0\.0\.1:8545": "127.0.0.1:0",
            r"chat_model MODEL": f"chat_model openai:scripted@{self.model.url}",
            r"ollama:[\w:-]+": r"\g<0>@http://127.0.0.1:0",
            r" --listen \S+": "",
            r"/media/usb": str(home.scratch / "usb"),
            r" ~/": f" {home.env['HOME']}/",
            r"--signer KEY": f"--signer {self.signer}",
            SHOWN_ID: self.last_id,
        }.items():
            command = re.sub(shown, own, command)
        return shlex.split(command, comments=True)[1:]

    def follow(self, device, command):
        """The code of its error, if it fails."""
        home = self.home(device)
        words = self.own_words(command, home)
        if words[0] == "serve":
            self.serve(device, *words[1:])
            return None
        reply = self.reply_to(home, words)
        if reply.get("error", {}).get("code") == "needs_confirmation":
            reply = self.reply_to(home, [*words, "--yes"])
        self.code = reply.get("code", self.code)
        if words[0] == "prove":
            self.signer = re.search(r"[0-9a-f]{64}", json.dumps(reply["signers"]))[0]
        if words == ["signin"]:
            self.servers[device].sign_in(reply["url"])
        if words == ["signin", "list"]:
            self.last_id = reply["browsers"][0]["id"]
        if words[0] in ("chat", "remember"):
            self.last_id = reply.get("trace") or reply.get("id") or self.last_id
        return reply.get("error")

    @staticmethod
    def reply_to(home, words):
        return json.loads(home.call("--json", *words).stdout or "{}")


@pytest.mark.parametrize("page", [*filter(commands_on, PAGES)], ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, tmp_path):
    surprises = []
    with ExitStack() as stack:
        reader = Reader(page, tmp_path, stack)
        for device, command in commands_on(page):
            error = reader.follow(device, command)
            if (error and error["code"]) != lack_of(command):
                surprises.append(f"{command}: {error}")
    assert not surprises, "\n".join(surprises)


def test_every_command_and_option_named_in_a_sentence_exists(home):
    def offers(*typed):
        return set(re.findall(r"^\S+", home.call("completions", "bash", "--", *typed).stdout, re.M))

    options = {command: offers(command, "-") for command in offers("")}
    named = [
        (page.name, command, set(re.findall(r"(?<= )--?[a-z][a-z-]*", rest)))
        for page in PAGES
        for own, command, rest in re.findall(
            r"`(keepstone )?([a-z]+)((?: [^`\n]*)?)`", page.read_text()
        )
        # A file's first line is no command.
        if (own or command in options) and not rest.endswith(("\\n", " 1"))
    ]
    assert len(named) > 300
    wrong = [each for each in named if each[1] not in options or each[2] - options[each[1]]]
    assert not wrong, str(wrong)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_leads_to_every_page():
    broken, from_readme = [], set()
    for page in PAGES:
        prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = (page.parent / file).resolve() if file else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append((page.name, file, anchor))
            if page == PAGES[0]:
                from_readme.add(target)
    assert broken == []
    assert set(PAGES[1:]) - from_readme == set()
