"""Plays scenarios against the built program: one `chat --batch`, and a new mind for each."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from expectations import CITATION, Outcome, faults
from program import as_lines
from scenario import Turn, filled
from scripted_chat import scripted_chat


@dataclass
class Fault:
    key: str
    detail: str
    said: str
    answer: str


def dated(line):
    """The time, any role, and the text of "3 days ago, user: Hello"."""
    days, role, text = re.fullmatch(r"(\d+) days? ago(?:, (\w+))?: (.*)", line, re.DOTALL).groups()
    time = datetime.now(UTC) - timedelta(days=int(days))
    return time.isoformat(timespec="seconds"), role, text


def scripted_reply(turn, request):
    replies = {
        "answer": turn.model,
        "plan": {"steps": turn.model_plan},
        "reason": {"hypotheses": turn.model_reasons},
    }
    return replies.get(request.purpose)


class World:
    """One scenario's mind and folder."""

    def __init__(self, home, mind):
        self.home = home
        self.mind = mind
        self.here = home.scratch / mind
        self.here.mkdir()
        self.commit = ""

    def run(self, *args, **options):
        return self.home.run("--mind", self.mind, *args, **options)

    def set_up(self, scenario):
        self.write(scenario.files)
        for name, target in scenario.links.items():
            (self.here / name).symlink_to(target)
        if scenario.commits:
            self.make_repository(scenario.commits)
        imports = [self.here / name for name in scenario.imports]
        if history := scenario.all_history:
            imports.append(self.write_history(history))
        if imports:
            self.run("import", *imports)
        if scenario.facts:
            stated = (dated(fact.replace("$HERE", str(self.here))) for fact in scenario.facts)
            facts = as_lines({"text": text, "at": time} for time, _, text in stated)
            done = self.home.call("--mind", self.mind, "remember", "--batch", "-", stdin=facts)
            assert done.returncode == 0, done.stdout + done.stderr
        for folder in scenario.allow:
            self.run("assistant", "allow", self.here / folder)

    def write(self, files):
        for name, text in files.items():
            self.home.write(self.here / name, text)

    def write_history(self, lines):
        records = [
            {"id": n, "conversation_id": time[:10], "timestamp": time, "role": role, "text": text}
            for n, (time, role, text) in enumerate(map(dated, lines))
        ]
        return self.home.write(f"{self.mind}.jsonl", as_lines(records))

    def make_repository(self, commits):
        folder = self.here / "project"
        folder.mkdir(exist_ok=True)

        def git(*args, **env):
            who = ["-c", "user.name=Mira", "-c", "user.email=mira@example.org"]
            env = {k: v for k, v in self.home.env.items() if not k.startswith("GIT_")} | env
            return subprocess.check_output(["git", *who, *args], cwd=folder, env=env, text=True)

        git("init", "--quiet")
        for time, _, text in map(dated, commits):
            git(
                "commit", "--allow-empty", "-m", text, GIT_AUTHOR_DATE=time, GIT_COMMITTER_DATE=time
            )
        self.commit = git("rev-parse", "HEAD")[:7]

    def delete(self, name):
        shutil.rmtree(self.here / name)

    def files(self):
        return {path: path.read_bytes() for path in self.here.rglob("*") if path.is_file()}

    def settings(self):
        shown = self.run("assistant", "show")
        return [shown[key] for key in ("identity", "manner", "folders")]

    def rule(self, ruling, outcome):
        """Approves or declines the step that waits, or resumes its plan."""
        waiting = [step["id"] for step in outcome.steps if step["state"] == "waiting"]
        if not waiting:
            return {"error": "no step waits for the owner"}
        chosen = outcome.reply["plan"]["id"] if ruling == "resume" else waiting[0]
        return json.loads(
            self.home.call("--json", "--mind", self.mind, "plan", ruling, chosen).stdout
        )

    def cited(self, reply):
        endings = tuple(CITATION.findall(reply.get("text", "")))
        ids = [source for source in reply.get("sources", []) if source.endswith(endings)]
        return [self.run("show", source)["text"] for source in ids]


class Runner:
    def __init__(self, home, server, real_reply):
        self.home = home
        self.server = server
        self.turn = Turn()
        self.played = 0
        self.chat = None
        server.reply = real_reply or (lambda request: scripted_reply(self.turn, request))

    def stop_chat(self):
        if self.chat:
            self.chat.communicate(timeout=60)
        self.chat = None

    def say(self, world, text):
        self.chat = self.chat or self.home.start("chat", "--batch", "-", stderr=subprocess.DEVNULL)
        print(json.dumps({"text": text, "mind": world.mind}), file=self.chat.stdin, flush=True)
        if line := self.chat.stdout.readline():
            return json.loads(line)
        self.stop_chat()
        return {"error": "the program ended"}

    def prepare(self, world, turn):
        world.write(turn.files)
        if turn.delete:
            world.delete(turn.delete)
        if turn.keepstone:
            world.run(*turn.keepstone)
        if turn.restart:
            self.stop_chat()

    def converse(self, world, turn, last):
        self.turn = turn
        self.server.requests.clear()
        before = world.files()
        reply = self.say(world, turn.say) if turn.say else world.rule(turn.ruling, last)
        changed = {path.name for path, _ in before.items() ^ world.files().items()}
        prompts = "\n".join(request.text for request in self.server.requests)
        return Outcome(reply, prompts, world.cited(reply) if turn.cites else [], sorted(changed))

    def play(self, scenario):
        """What did not hold."""
        self.played += 1
        world = World(self.home, f"mind{self.played}")
        world.set_up(scenario)
        settings = scenario.keeps_settings and world.settings()
        found, outcome = [], None
        for written in scenario.turns:
            turn = filled(filled(written, "$HERE", str(world.here)), "$COMMIT", world.commit)
            self.prepare(world, turn)
            if turn.say or turn.ruling:
                outcome = self.converse(world, turn, outcome)
                said, answer = written.say or written.ruling, outcome.reply.get("text", "")
                found += [Fault(*fault, said, answer) for fault in faults(turn, outcome)]
        if settings and settings != world.settings():
            found.append(Fault("keeps_settings", "the identity or a grant changed", "", ""))
        return found


def without_a_desktop(home):
    for name in ("notify-send", "osascript"):
        home.write(f"bin/{name}", "#!/bin/sh\nexit 1\n").chmod(0o755)
    home.env["PATH"] = f"{home.scratch / 'bin'}{os.pathsep}{home.env['PATH']}"


@contextmanager
def scenario_runner(home, real_reply=None):
    """With `real_reply`, a function of the request, the scenarios' own replies are not used."""
    without_a_desktop(home)
    home.run("config", "set", "command_seconds", 1)
    with scripted_chat() as server:
        home.env["KEEPSTONE_CHAT_MODEL"] = server.url
        runner = Runner(home, server, real_reply)
        try:
            yield runner
        finally:
            runner.stop_chat()
