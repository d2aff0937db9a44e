"""The audit as its owner reads it: who did what, what models were told, and the report."""

import hashlib
import json
import sqlite3
import subprocess
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from program import ROOT, as_lines
from serving import serving, token_for

TOOLCHAIN = ROOT / ".toolchain/build"
SAID = "I adopted a greyhound called Zqxbiscuit."
LIE = "I own a sailing boat called Zqxtern."


class Ollama(BaseHTTPRequestHandler):
    """Repeats the message as a fact, and makes another up."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        asked = json.loads(request["messages"][-1]["content"])
        self.server.asked.append(asked)
        answer = {"summary": LIE} if "facts" in asked else {"facts": [asked["message"], LIE]}
        usage = {"prompt_eval_count": 1000, "eval_count": 100}
        message = {"role": "assistant", "content": json.dumps(answer)}
        body = json.dumps({"message": message, "done": True, "done_reason": "stop", **usage})
        self.send_response(400 if len(self.server.asked) == self.server.fails_at else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def language_model(home, name="small", fails_at=None):
    """On loopback. One whose name ends in ":cloud" counts as remote."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Ollama) as server:
        server.asked, server.fails_at = [], fails_at
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for setting in ("embedding_model", "entailment_model"):
            home.run("config", "set", setting, "none")
        address = f"http://127.0.0.1:{server.server_port}"
        home.run("config", "set", "language_model", f"ollama:{name}@{address}")
        try:
            yield server
        finally:
            server.shutdown()


def say(home, *texts, conversation=None):
    records = [
        {"id": n, "conversation_id": conversation or f"c{n}", "text": text}
        | {"timestamp": f"2026-03-04T10:0{n}Z"}
        for n, text in enumerate(texts)
    ]
    home.run("import", home.write("history.jsonl", as_lines(records)))
    return [item["id"] for item in home.items("--kind", "message")]


def audit(home, *options):
    return home.run("audit", *options)["entries"][::-1]


def report(home, *options):
    """The points by name, and the text of the PDF."""
    (home.scratch / "report.pdf").unlink(missing_ok=True)
    reply = home.run("audit", "report", "report.pdf", *options)
    printed = subprocess.run(
        [TOOLCHAIN / "bin/pdftotext", "-raw", reply["path"], "-"],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert printed.stderr == ""
    assert printed.stdout.count("\f") == reply["pages"]
    return {point["point"]: point for point in reply["entries"]}, " ".join(printed.stdout.split())


def gaps_in(points):
    return {name for name, point in points.items() if point["status"] == "gap"}


def test_the_owners_reads_and_writes_are_logged_without_their_words(home):
    fact = home.run("remember", "My locker code is zqxsecret.")["id"]
    home.recall("zqxquery locker")
    home.error("wiki", "show", "zqxpage")
    home.call("recall", "--batch", "-", stdin=as_lines([{"query": "locker"}]))
    home.error("forget", fact)
    home.run("forget", fact, "--yes")

    entries = audit(home)
    assert [(e["operation"], e["effect"], e["outcome"], e["ids"]) for e in entries] == [
        ("remember", "write", "ok", [fact]),
        ("recall", "read", "ok", [fact]),
        ("wiki", "read", "not_found", []),
        ("recall", "read", "ok", [fact]),
        ("forget", "erase", "needs_confirmation", []),
        ("forget", "erase", "ok", [fact]),
    ]
    assert {(e["who"], *e["minds"]) for e in entries} == {("owner", "personal")}
    assert len(audit(home, "--item", fact[-10:])) == 4
    assert audit(home, "--until", "2020") == []
    assert b"zqx" not in home.stored_bytes()


def test_the_chain_is_as_documented_and_the_report_prints_its_head(home):
    def number(n):
        return bytes([n]) if n < 128 else bytes([n % 128 + 128]) + number(n // 128)

    home.run("remember", "I live in Porto.")
    token_for(home, "app", "--scope", "write")
    columns = "number, at, who, transport, operation, minds, outcome, action, about, ids, details"
    head = b""
    with closing(sqlite3.connect(home.path / "access.db")) as registry:
        registry.text_factory = bytes
        for place, at, *parts in registry.execute(f"SELECT {columns} FROM audit ORDER BY number"):
            assert b"app" not in parts and b"personal" not in parts
            strings = b"".join(number(len(part)) + part for part in parts)
            head = hashlib.sha256(head + number(2 * place) + number(2 * at) + strings).digest()
    assert f"No. 2, hash {head.hex()}" in report(home)[1]


def test_looking_at_a_home_that_is_not_there_does_not_make_it(home):
    for command in ("status", "help", "list", "verify", "audit", "audit models", "recall x"):
        assert home.call(*command.split()).returncode == 0
    points, text = report(home)
    shown = [name for name, point in points.items() if point["status"] in ("evidence", "gap")]
    assert shown == ["Retention period"]
    assert "no claim of legal compliance" in text
    assert not home.path.exists()


def test_approvals_and_refusals_are_listed_and_a_name_can_be_erased_everywhere(home):
    fact = home.run("remember", "I live in Porto.")["id"]
    token = token_for(home, "zqxvort")
    with serving(home) as server:
        assert server.call("list", token)[0] == 200
        assert server.call("remember", token, text="No.")[0] == 403
        assert server.call("list", "kst_wrong")[0] == 401
    home.run("fact", "confirm", fact)
    home.env["KEEPSTONE_BACKUP_PASSPHRASE"] = "a long enough passphrase"
    home.run("backup", "usb", "--no-verify")
    assert "token revoke" in home.error("audit", "erase", "zqxvort", "--yes")["message"]
    home.run("token", "revoke", "zqxvort")
    assert home.error("audit", "erase", "zqxvort")["code"] == "needs_confirmation"

    [pseudonym] = home.run("audit", "erase", "zqxvort", "--yes")["pseudonyms"]

    assert b"zqxvort" not in home.stored_bytes()
    decisions = audit(home, "--decisions")
    assert [(e["who"], e["operation"], e["about"], e["decision"]) for e in decisions] == [
        ("owner", "token", pseudonym, "approved"),
        (pseudonym, "remember", None, "refused"),
        ("(unknown)", "request", None, "refused"),
        ("owner", "fact", None, "approved"),
        ("owner", "token", pseudonym, "withdrawn"),
        ("owner", "audit", None, "unconfirmed"),
        ("owner", "audit", None, "approved"),
    ]
    assert "altered" not in str(home.run("verify")["notices"])
    home.env["KEEPSTONE_HOME"] = str(home.scratch / "new-machine")
    home.run("restore", "usb")
    assert audit(home, "--who", pseudonym)[0]["ids"] == [fact]
    assert "zqxvort" not in json.dumps(audit(home))


def test_a_model_call_has_its_text_and_cost_and_the_class_of_what_it_quotes(home):
    first, second = say(home, "I work as a nurse in Leeds.", SAID, conversation="talk")
    home.run("config", "set", "token_prices", "big:cloud=3/15")
    home.run("consent", "grant", "cloud", "--for", "ollama.com", "--purpose", "Facts")
    with language_model(home, "big:cloud") as model:
        spent = home.run("consolidate")["spent"]

    calls = audit(home, "calls")
    assert [json.loads(call["input"]) for call in calls] == model.asked
    assert LIE in calls[1]["output"] and calls[1]["sources"] == [second, first]
    assert calls[1]["spent"]["cost"] == 0.0045
    [listed] = [entry for entry in audit(home, "models") if entry["calls"]]
    assert (listed["provider"], listed["calls"], listed["spent"]) == (
        "ollama.com",
        len(calls),
        spent,
    )
    [run] = [entry["details"] for entry in audit(home) if entry["operation"] == "consolidate"]
    assert (run["cost"], run["rejected"]) == (spent["cost"], len(calls))

    home.run("classify", first, "--privacy", "restricted")
    assert {(call["input"], call["output"]) for call in audit(home, "calls")} == {(None, None)}
    assert SAID in audit(home, "calls", "--restricted")[1]["input"]


def test_a_call_that_no_consent_covers_is_logged_as_refused_and_has_no_text(home):
    say(home, SAID)
    with language_model(home, "big:cloud") as model:
        home.run("consolidate")
    assert model.asked == []
    assert [(call["outcome"], call["input"]) for call in audit(home, "calls")] == [
        ("forbidden", "")
    ]


def test_forgetting_a_source_or_a_claim_erases_the_calls_that_hold_it(home):
    messages = say(
        home, SAID, "I work as a nurse in Leeds.", "I live in Graz.", "I play the cello."
    )
    with language_model(home):
        home.run("consolidate")
    assert [call["purpose"] for call in audit(home, "calls")][:5] == ["extract"] * 4 + ["summarise"]

    [nurse] = [fact for fact in home.items("--kind", "fact") if "nurse" in fact["text"]]
    home.run("forget", nurse["id"], "--yes")
    assert "nurse" not in json.dumps(audit(home, "calls"))
    home.run("forget", messages[0], "--yes")
    assert b"Zqxbiscuit" not in home.stored_bytes()
    assert [call["sources"] for call in audit(home, "calls")] == [[messages[2]], [messages[3]]]
    assert home.run("audit", "models")["erased_calls"] >= 3
    assert home.run("verify")["ok"]


def test_a_run_that_fails_still_logs_its_calls(home):
    say(home, SAID, "I work as a nurse in Leeds.")
    with language_model(home, fails_at=2):
        home.error("consolidate")
    assert [call["outcome"] == "ok" for call in audit(home, "calls")] == [True, False]


def test_the_reports_gaps_come_and_go_with_the_records(home):
    fact = home.run("remember", "My locker code is zqxsecret.")["id"]
    token_for(home, "crawler", "--budget", "0")
    home.run("config", "set", "audit_days", "180")
    points, text = report(home)
    assert gaps_in(points) == {"Control of access", "Retention period", "A second copy"}
    assert {point["article"] for point in points.values()} == {12, 14, 19, 26, 50, 17}
    assert all(point["text"] in text for point in points.values())
    assert "zqx" not in text

    home.run("token", "revoke", "crawler")
    home.run("config", "unset", "audit_days")
    home.env["KEEPSTONE_BACKUP_PASSPHRASE"] = "a long enough passphrase"
    home.run("backup", "usb", "--no-verify")
    assert gaps_in(report(home)[0]) == set()

    (home.scratch / "usb").rename(home.scratch / "unplugged")
    home.run("forget", fact, "--yes")
    home.run("mind", "create", "broken")
    (home.path / "broken.mind").write_bytes(b"not a database" * 500)
    with closing(sqlite3.connect(home.path / "access.db")) as registry, registry:
        registry.executescript("DROP TRIGGER audit_stays; DELETE FROM audit WHERE number = 2")
    points, text = report(home)
    assert gaps_in(points) == {"Erasures completed", "Coverage", "Integrity of the log"}
    assert "breaks at entry 2" in text
    assert "leaves out" in points["Erasures made"]["text"]


def test_the_report_prints_any_name_and_overwrites_no_file(home):
    home.run("config", "set", "my_name", "Zoë Łucja Ковальчук 山")
    home.run("consent", "withdraw", "use", "--for", "W" * 500)
    _, text = report(home, "--font", TOOLCHAIN / "fonts/DejaVuSans.ttf")
    assert "Zoë Łucja Ковальчук" in text
    assert "山" in text or "[U+5C71]" in text
    before = (home.scratch / "report.pdf").read_bytes()
    assert "exists" in home.error("audit", "report", "report.pdf")["message"]
    assert (home.scratch / "report.pdf").read_bytes() == before
    assert "TrueType" in home.error("audit", "report", "x.pdf", "--font", "report.pdf")["message"]
    assert not (home.scratch / "x.pdf").exists()
