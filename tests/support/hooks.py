"""Plays Claude Code's part towards `keepstone hook`."""

import json
import uuid
from datetime import UTC, datetime


class AgentSession:
    def __init__(self, home, *options, folder=None):
        self.home = home
        self.options = options
        self.folder = folder or home.scratch
        self.id = str(uuid.uuid4())
        self.log = home.write(f"user/.claude/projects/p/{self.id}.jsonl", "")

    def say(self, role, text):
        line = {
            "type": role,
            "sessionId": self.id,
            "uuid": str(uuid.uuid4()),
            "cwd": str(self.folder),
            "timestamp": datetime.now(UTC).isoformat(),
            "message": {"role": role, "content": [{"type": "text", "text": text}]},
        }
        with self.log.open("a") as file:
            file.write(json.dumps(line) + "\n")

    def fire(self, event, **fields):
        payload = {
            "hook_event_name": event,
            "session_id": self.id,
            "transcript_path": str(self.log),
            "cwd": str(self.folder),
            **fields,
        }
        done = self.home.call("hook", *self.options, stdin=json.dumps(payload))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def injected(self, event="UserPromptSubmit", **fields):
        return self.fire(event, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")

    def turn(self, prompt, reply):
        self.say("user", prompt)
        self.say("assistant", reply)
        self.fire("Stop", last_assistant_message=reply)
