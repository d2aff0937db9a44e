"""How the owner gets into a browser, and out again."""

import json
import os
import signal
import sqlite3
import sys
from contextlib import closing

from serving import Server, serving, token_for
from waiting import eventually


def test_browsers_outlive_a_restart_until_they_are_signed_out(home):
    with serving(home) as server:
        links = [home.run("signin") for _ in range(2)]
        assert links[0]["url"] == f"{server.address}/#signin={links[0]['code']}"
        laptop = server.sign_in(links[1]["url"], label=" Firefox\x1b\u202e on\nLinux ")
        phone = server.sign_in(links[0]["url"], label="x" + "é" * 100)
        tablet = server.sign_in(server.call("signin", phone)[1]["url"])
        server.process.kill()

    with serving(home) as server:
        browsers = server.call("signin", laptop, action="list")[1]["browsers"]
        assert [(each["label"], each["current"]) for each in browsers] == [
            ("", False),
            ("x" + "é" * 39, False),
            ("Firefox on Linux", True),
        ]
        assert "Firefox on Linux" in home.call("signin", "list").stdout
        lost = browsers[1]["id"]
        spare = server.call("signin", phone)[1]["code"]
        assert home.run("signin", "revoke", lost.lower())["revoked"] == lost
        assert server.request("/signin", {"code": spare})[0] == 401
        assert server.call("signin", laptop, action="revoke", id=lost)[0] == 404
        assert server.call("signin", laptop, action="revoke")[0] == 400
        assert server.request("/signout", {}, tablet)[0] == 200
        assert [server.call("status", each)[0] for each in (laptop, phone, tablet)] == [
            200,
            401,
            401,
        ]
    assert not any(secret.encode() in home.stored_bytes() for secret in (laptop, links[0]["code"]))


def test_sign_ins_are_in_the_audit(home):
    with serving(home) as server:
        owner = server.sign_in()
        (browser,) = home.run("signin", "list")["browsers"]
        server.request("/work", token=owner)
        server.request("/signout", {}, owner)
    entries = [each for each in home.run("audit")["entries"] if each["transport"] == "http"]
    assert [(each["action"], each["effect"], each["details"]) for each in entries] == [
        (action, "manage", {"browser": browser["id"]}) for action in ("leave", "enter")
    ]


def test_a_link_needs_a_server_that_is_running(home):
    assert "keepstone serve" in home.error("signin")["message"]
    assert not home.path.exists()
    with serving(home) as first, serving(home) as second:
        assert home.call("signin").stdout.startswith(first.address + "/#signin=")
        first.process.kill()
        first.process.wait()
        link = eventually(lambda: home.call("signin").stdout)
        assert link.startswith(second.address + "/#signin=")
        second.process.kill()
    assert "No server is running" in home.error("signin")["message"]


def test_no_token_gets_a_link_or_the_owners_routes(home):
    token = token_for(home, "strongest", "--scope", "admin")
    with serving(home) as server:
        for path, body in [
            ("/v1/signin", {}),
            ("/v1/signin", {"action": "list"}),
            ("/signout", {}),
            ("/work", None),
            ("/work/stop", {"id": 1}),
        ]:
            assert server.request(path, body, token)[0] == 403, path
            assert server.request(path, body)[0] == 401, path
        assert server.request("/signin", {"code": token})[0] == 401


def test_a_registry_of_format_two_gains_sign_ins_and_keeps_its_tokens(home):
    token = token_for(home, "old")
    with closing(sqlite3.connect(home.path / "access.db")) as registry:
        registry.executescript(
            "DROP TABLE browsers; DROP TABLE sign_in_codes; PRAGMA user_version = 2"
        )
    with serving(home) as server:
        assert server.call("status", token)[0] == 200
        assert server.call("status", server.sign_in())[0] == 200
    assert "create" in [entry["action"] for entry in home.run("audit")["entries"]]
    with closing(sqlite3.connect(home.path / "access.db")) as registry:
        assert registry.execute("PRAGMA user_version").fetchone() == (3,)


def browser_that(home, then):
    """Gives a function that waits for the process id and the arguments with which it was run."""
    seen = home.scratch / "seen.json"
    program = home.write(
        "a browser",
        f"#!{sys.executable}\nimport json, os, sys, time\n"
        "json.dump([os.getpid(), sys.argv[1:]], file := open('seen.new', 'w')); file.close()\n"
        f"os.rename('seen.new', 'seen.json')\n{then}\n",
    )
    program.chmod(0o700)
    home.env["BROWSER"] = f"no-such-browser:{program}"

    def wait():
        assert eventually(seen.exists)
        return json.loads(seen.read_text())

    return wait


def test_open_starts_a_browser_that_outlives_ctrl_c(home):
    opened = browser_that(home, "time.sleep(120)")
    with home.start(
        "serve", "--open", "--json", "--listen=127.0.0.1:0", process_group=0
    ) as process:
        try:
            server = Server(process, json.loads(process.stdout.readline()))
            browser, (url,) = opened()
            assert server.call("status", server.sign_in(url))[0] == 200
        finally:
            os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "") and process.returncode == 0
    assert os.getpgid(browser) == browser
    os.kill(browser, signal.SIGKILL)


def test_open_makes_a_fresh_link_for_a_server_that_runs_already(home):
    opened = browser_that(home, "")
    with serving(home) as server:
        done = home.call("serve", "--open")
        _, (url,) = opened()
        assert (done.returncode, done.stderr) == (0, "")
        assert url in done.stdout and url.startswith(server.address) and url != server.sign_in_url
        server.sign_in(url)

        (home.scratch / "seen.json").unlink()
        (home.scratch / "a browser").rename(home.scratch / "browser")
        home.env["BROWSER"] = "./browser $HOME; --app=%s"
        url = home.run("serve", "--open")["url"]
        assert opened()[1] == ["$HOME;", f"--app={url}"]

        for broken in ("no-such-browser", "false"):
            home.env["BROWSER"] = broken
            reply = home.run("serve", "--open")
            assert "by hand" in reply["notices"][0]
            server.sign_in(reply["url"])


def test_a_log_is_given_no_link(home):
    with home.start("serve", "--listen=127.0.0.1:0") as process:
        try:
            printed = process.stdout.readline() + process.stdout.readline()
        finally:
            process.terminate()
    assert "`keepstone signin`" in printed and "kst_" not in printed
