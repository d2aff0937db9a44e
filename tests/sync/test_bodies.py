"""A body has no rights until it is validated, and with actuators it reads nothing private."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from devices import device, holds, new_home, pair
from serving import serving, token_for

ROVER = ("--profile", "rover", "--sensor", "lidar", "--actuator", "wheel=-0.5..0.5:m/s")


def body(home, *name):
    bodies = home.run("body", "list", *name)["bodies"]
    return next(each for each in bodies if name or each["current"])


def verdict(home, *use):
    done = home.call("--json", "body", "check", *(use or ("--actuator", "wheel=0.5")))
    reply = json.loads(done.stdout)
    assert done.returncode == (0 if reply["allowed"] else 1)
    return reply["reason"] or "allowed"


def commission(desk, rover):
    rover.run("sync")
    rover.run("body", "stop")
    rover.run("sync")
    desk.run("body", "validate", "laptop", "--yes")
    desk.run("body", "release", "laptop")
    rover.run("sync")


@pytest.fixture
def rover(two):
    """The laptop, on wheels and validated."""
    two.desk.run("body", "set", "laptop", *ROVER)
    commission(two.desk, two.laptop)
    return two.laptop


def test_a_body_has_rights_only_once_its_stop_is_tried_and_its_limits_validated(two):
    desk, rover = two.desk, two.laptop
    desk.run("assistant", "set", "--name", "Ada")
    identity = desk.run("assistant", "history")
    assert verdict(rover) == "not_validated"
    desk.run("body", "set", "laptop", *ROVER)
    desk.run("body", "stop", "laptop")
    assert "not been tried" in desk.error("body", "validate", "laptop", "--yes")["message"]

    rover.run("sync")
    rover.run("body", "stop")
    rover.run("sync")
    assert desk.error("body", "validate", "laptop")["code"] == "needs_confirmation"
    assert "wheel: -0.5 to 0.5 m/s" in desk.call("body", "validate", "laptop", "--dry-run").stdout
    assert body(desk, "laptop")["state"] == "unvalidated"
    desk.run("body", "validate", "laptop", "--yes")
    rover.run("sync")
    assert verdict(rover) == "stopped"
    desk.run("body", "release", "laptop")
    rover.run("sync")

    assert verdict(rover) == verdict(rover, "--sensor", "lidar") == "allowed"
    assert verdict(rover, "--actuator", "wheel=-0.51") == "beyond_limit"
    assert (
        verdict(rover, "--actuator", "arm=0") == verdict(rover, "--sensor", "mic") == "undeclared"
    )
    assert verdict(desk) == "not_validated"
    assert desk.run("assistant", "history") == identity and rover.run("verify")["ok"]


def test_a_change_voids_the_validation_even_one_made_apart(two, rover):
    desk = two.desk
    desk.run("body", "set", "laptop", "--profile", "cart")
    assert body(desk, "laptop")["state"] == "validated"
    seen = desk.run("body", "validate", "laptop", "--dry-run")["plan"]
    rover.run("body", "set", "--calibration", "radius=0.04")
    assert verdict(rover) == "not_validated"
    for _ in range(3):
        desk.run("body", "validate", "laptop", "--yes")

    rover.run("sync")

    assert body(desk, "laptop")["state"] == body(rover)["state"] == "changed"
    assert "changed" in desk.error("body", "validate", "laptop", "--yes", "--plan", seen)["message"]
    commission(desk, rover)
    assert verdict(rover) == "allowed"
    for limit in ("wheel=-1..1", "wheel=-0.5..0.5:m/s"):
        desk.run("body", "set", "laptop", "--actuator", limit)
    rover.run("sync")
    assert verdict(rover) == "not_validated"


def test_a_stop_works_offline_and_outlasts_a_release_that_had_not_seen_it(two, rover):
    two.desk.run("body", "stop", "laptop")
    rover.run("sync")
    assert rover.error("body", "release")["code"] == "forbidden"
    settings = rover.path / "config.toml"
    sound = settings.read_text()
    settings.write_text("not toml")
    rover.run("body", "stop")
    settings.write_text(sound)
    for text in ("One.", "Two.", "Three."):
        two.desk.run("remember", text)
    two.desk.run("body", "release", "laptop")

    rover.run("sync")

    assert verdict(rover) == "stopped" and body(two.desk, "laptop")["stopped_by"] == ["laptop"]
    rover.run("body", "release")
    assert verdict(rover) == "allowed"


def test_neither_a_body_nor_a_copy_of_it_can_give_itself_rights(two, rover, tmp_path):
    rover.run("remember", "The gate code is zqgate.")
    copy = new_home(tmp_path, "copy")
    shutil.copytree(rover.path, copy.path, dirs_exist_ok=True)

    assert verdict(copy) == "new_body" and verdict(rover) == "allowed"
    assert copy.texts() == [] and copy.run("body", "stop")
    for home in (rover, copy):
        for attempt in (
            ("body", "set", "--actuator", "wheel=-9..9"),
            ("body", "set", "laptop", "--remove", "wheel"),
            ("body", "validate", "laptop", "--yes"),
            ("device", "merger"),
            ("device", "invite"),
        ):
            assert home.error(*attempt)["code"] == "forbidden", attempt


def test_a_mind_put_back_to_before_a_stop_is_a_new_body(rover):
    before = rover.mind.read_bytes()
    rover.run("body", "stop")
    rover.mind.write_bytes(before)
    assert verdict(rover) == "new_body"


def test_a_damaged_stop_still_stops(rover):
    rover.run("body", "stop")
    with closing(sqlite3.connect(rover.mind)) as db:
        (stop,) = db.execute("SELECT salt FROM bodies ORDER BY position DESC").fetchone()
    rover.mind.write_bytes(rover.mind.read_bytes().replace(stop, bytes(16)))
    assert verdict(rover) == "damaged"


def test_what_a_device_granted_itself_after_it_was_narrowed_does_not_count(two):
    desk, laptop = two.desk, two.laptop
    desk.run("body", "set", "laptop", *ROVER)
    laptop.run("body", "set", "--sensor", "camera")
    laptop.run("body", "stop")
    laptop.run("body", "validate", "--yes")
    laptop.run("body", "release")
    assert verdict(laptop, "--sensor", "camera") == "allowed"

    laptop.run("sync")

    assert verdict(laptop, "--sensor", "camera") == "not_validated"
    assert body(desk, "laptop")["sensors"] == body(laptop)["sensors"]


def test_a_controller_with_a_token_may_check_and_stop_and_no_more(rover):
    token = token_for(rover, "controller")
    with serving(rover) as server:

        def ask(**request):
            return server.call("body", token, **request)

        assert ask(action="check", actuator="wheel=0.2")[1]["allowed"] is True
        assert ask(action="check", actuator="wheel=nan")[0] == 400
        assert [each["name"] for each in ask()[1]["bodies"]] == ["laptop"]
        assert ask(action="stop")[0] == 200
        status, reply = ask(action="check", sensor="lidar")
        assert (status, reply["allowed"], reply["reason"]) == (403, False, "stopped")
        for action in ("release", "validate", "set", "learn"):
            assert ask(action=action)[0] == 403
        assert ask(action="stop", target="desk")[0] == 403


def test_a_motor_skill_stays_with_its_body(two, rover):
    rover.run("body", "learn", "zqdock", "--parameter", "wheel=0.1", "--parameter", "seconds=3")
    rover.run("body", "learn", "dash", "--parameter", "wheel=2")
    rover.run("sync")

    assert rover.run("body", "check", "--skill", "zqdock")["parameters"]["seconds"] == 3
    assert verdict(rover, "--skill", "dash") == "beyond_limit"
    assert "zqdock" not in str(two.desk.run("body"))
    assert "no actuators" in two.desk.error("body", "learn", "zqdock")["message"]
    for home in (rover, two.desk):
        assert home.recall("zqdock") == [] and home.items("--restricted") == []
    with closing(sqlite3.connect(two.desk.mind)) as db:
        (skill,) = db.execute("SELECT max(id) FROM envelopes WHERE type = 'body'").fetchone()
    two.desk.run("mind", "create", "team", "--scope", "team")
    for command in ("promote", "move", "forget"):
        to = () if command == "forget" else ("--to", "team")
        assert two.desk.error(command, skill, *to, "--yes")["code"] == "not_found"
    rover.run("body", "unlearn", "zqdock")
    assert verdict(rover, "--skill", "zqdock") == "undeclared"


def test_actuators_take_private_text_away_until_they_go(two):
    desk, rover = two.desk, two.laptop
    desk.run("remember", "My savings are at Quillbank.")
    desk.run("remember", "The dock is in the hall.", "--privacy", "shareable")
    rover.run("sync")
    assert holds(rover, "Quillbank")

    desk.run("body", "set", "laptop", *ROVER)
    desk.run("device", "set", "laptop", "--whole")
    desk.run("remember", "My doctor is Zorawski.")
    rover.run("sync")

    assert not holds(rover, "Quillbank") and not holds(rover, "Zorawski")
    assert rover.texts() == ["The dock is in the hall."] and device(desk, "laptop")["has_actuators"]
    assert "Has actuators, so it holds only" in desk.call("device").stdout
    assert "actuators" in desk.error("device", "merger", "laptop")["message"]
    desk.run("body", "set", "laptop", "--remove", "wheel")
    rover.run("sync")
    assert rover.texts() == desk.texts() and len(rover.texts()) == 3


def test_nobody_on_a_body_with_actuators_reads_what_it_still_holds(two, tmp_path):
    # Whole words, since a signature in base64 may hold any two letters.
    private = re.compile("Zq(sister|doctor|notes)")
    rover = two.laptop
    rover.load(["My sister Zqsister lives in Graz."])
    fact = rover.run("remember", "My sister Zqsister keeps bees in Graz.")["id"]
    rover.run("remember", "My doctor in Graz is Zqdoctor.", "--privacy", "restricted")
    rover.run("remember", "Graz is in Austria.", "--privacy", "public")
    rover.run("wiki", "edit", "Graz", "--text", "Zqnotes on Graz.")
    rover.run("body", "set", *ROVER)
    rover.env["KEEPSTONE_BACKUP_PASSPHRASE"] = "correct horse battery staple"
    assert holds(rover, "Zqsister")

    assert "actuators" in rover.run("recall", "Graz")["notices"][0]
    assert rover.recall("Graz", "--restricted") == ["Graz is in Austria."]
    for command in (
        ("recall", "zqs", "--partial"),
        ("context", "Graz"),
        ("list", "--restricted"),
        ("show", fact),
        ("fact", "history", fact),
        ("graph", "Graz"),
        ("timeline", "--conversations"),
        ("wiki", "show", "Graz"),
        ("wiki", "export", tmp_path / "laptop/out/wiki"),
        ("export", tmp_path / "laptop/out/part", "--kind", "fact", "--restricted"),
        ("prove", fact, "--content"),
        ("forget", "--matching", "Graz", "--dry-run"),
        ("remember", "My sister keeps bees in Graz."),
    ):
        done = rover.call("--json", *command)
        assert done.returncode in (0, 1) and not private.search(done.stdout + done.stderr), command
    written = [path.read_bytes() for path in (tmp_path / "laptop/out").rglob("*") if path.is_file()]
    text = b"".join(written).decode(errors="replace")
    assert "Austria" in text and not private.search(text)
    for command in (
        ("export", rover.scratch / "whole"),
        ("backup", rover.scratch / "backup"),
        ("chat", "Who is my sister?"),
        ("assistant", "turns"),
        ("fact", "confirm", fact),
        ("classify", fact, "--privacy", "public", "--yes"),
        ("wiki", "edit", "Graz", "--text", "New."),
    ):
        assert "has actuators" in rover.error(*command)["message"], command
    prompt = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Graz Austria"}
    injected = rover.call("hook", stdin=json.dumps(prompt)).stdout
    assert "is in Austria" in injected and "Zq" not in injected
    with serving(rover) as server:
        protocols = f"keepstone, bearer.{server.sign_in()}, page.{b'Graz'.hex()}"
        upgrade = {"Upgrade": "websocket", "Sec-WebSocket-Protocol": protocols}
        status, _, reply = server.request("/live", headers=upgrade)
        assert status == 403 and b"has actuators" in reply


def test_a_device_given_the_lease_and_actuators_apart_is_no_merger(two):
    two.laptop.run("body", "set", *ROVER)
    two.desk.run("device", "merger", "laptop")
    two.laptop.run("sync")

    assert not device(two.desk, "laptop")["merger"]
    assert "device merger" in two.desk.run("device")["notices"][0]
    assert two.desk.run("device", "merger")["merger"]["name"] == "desk"


def test_actuators_need_another_device_that_holds_everything(tmp_path):
    desk, nas = new_home(tmp_path, "desk"), new_home(tmp_path, "nas")
    assert "device invite" in desk.error("body", "set", *ROVER)["message"]
    desk.run("body", "set", "--sensor", "camera")
    with serving(desk) as server:
        pair(desk, server, nas)
    assert "device merger" in desk.error("body", "set", *ROVER)["message"]
    desk.run("device", "merger", "nas")
    desk.run("body", "set", *ROVER)
    assert body(desk)["sensors"] == ["camera", "lidar"]


def test_a_copy_of_a_lone_device_starts_again_and_is_still_the_merger(home, tmp_path):
    copy = new_home(tmp_path, "copy")
    steps = (("set", "--sensor", "camera"), ("stop",), ("validate", "--yes"), ("release",))
    for step in steps:
        home.run("body", *step)
    shutil.copytree(home.path, copy.path, dirs_exist_ok=True)

    assert verdict(home, "--sensor", "camera") == "allowed"
    assert verdict(copy, "--sensor", "camera") == "new_body"
    assert not copy.run("consolidate")["submitted"]
    for step in steps:
        copy.run("body", *step)
    assert verdict(copy, "--sensor", "camera") == "allowed"


def test_bad_input_says_what_is_wanted(home):
    for limit in (
        "wheel",
        "wheel=1",
        "wheel=2..1",
        "wheel=0..inf",
        "wheel=0...5",
        "wheel=0..1:a b",
    ):
        assert "MIN..MAX" in home.error("body", "set", "--actuator", limit, status=2)["message"]
    for command, hint in {
        ("set",): "Say what to set",
        ("set", "--profile", "my private words"): "letters, digits",
        ("set", "--calibration", "bias=high"): "NAME=NUMBER",
        ("check",): "one thing",
        ("check", "--sensor", "a", "--skill", "b"): "one thing",
        ("stop", "--yes"): "body stop [DEVICE]",
    }.items():
        assert hint in home.error("body", *command, status=2)["message"]
    assert not home.mind.exists()
