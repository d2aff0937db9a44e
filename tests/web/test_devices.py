"""The Devices view, and a phone that is paired over TLS."""

import pytest
from app import PHONE, App
from devices import device, holds, new_home, pair
from playwright.sync_api import expect
from program import as_lines
from serving import serving


@pytest.fixture
def desk(home, tmp_path):
    """It serves, and `home` has joined it as 'laptop'."""
    desk = new_home(tmp_path, "desk")
    home.run("config", "set", "embedding_model", "none")
    with serving(desk) as server:
        code = desk.run("device", "invite", "--name", "laptop")["code"]
        desk.run("device", "set", desk.run("device")["devices"][0]["device"], "--name", "desk")
        home.run("device", "join", server.address, code)
        desk.server = server
        yield desk


def row(app, name, of="Paired devices"):
    return app.rows(of).filter(has=app.page.get_by_role("heading", name=name))


def test_a_device_is_invited_narrowed_made_merger_and_revoked(home, start, tmp_path):
    home.run("remember", "My savings are at Quillbank.")
    guest = new_home(tmp_path, "guest")
    app = start()
    app.open("devices")
    app.press("Pair a phone")
    app.says("no phone can reach it", app.dialog)
    app.press("Close")
    app.press("Invite a device")
    app.dialog.get_by_label("Name").fill("work")
    app.dialog.get_by_label("What it may hold").select_option("part")
    for name in ("Shareable", "Public"):
        app.dialog.get_by_label(name).uncheck()
    app.press("Make a code")
    app.says("Tick at least one class", app.dialog)
    assert app.barriers() == []
    app.dialog.get_by_label("Public").check()
    app.press("Make a code")
    code = app.dialog.get_by_text("keepstone device join").inner_text().split()[-1]
    app.press("Close")

    guest.run("device", "join", app.server.address, code)

    app.says("Holds only public items", row(app, "work"))
    assert not holds(guest, "Quillbank")
    app.press("Edit work")
    app.dialog.get_by_label("Name").fill("office")
    app.dialog.get_by_label("What it may hold").select_option("whole")
    app.press("Save")
    app.press("Make merger", row(app, "office"))
    app.press("Make merger", app.dialog)
    app.says("It is office, in epoch 2")
    app.press("Revoke office")
    assert not device(home, "office")["revoked"]
    app.press("Revoke", app.dialog)
    app.says("Revoked", row(app, "office"))
    assert app.barriers() == []
    assert device(home, "office")["revoked"]


def test_a_body_is_validated_released_and_stopped(home, desk, start, tmp_path):
    rover = new_home(tmp_path, "rover")
    pair(desk, desk.server, rover)
    rover.run("body", "set", "--sensor", "lidar", "--actuator", "wheel=-0.0625..0.5:m/s")
    rover.run("body", "stop")
    rover.run("sync")
    app = start(**PHONE, color_scheme="dark")
    app.open("devices")
    app.press("Sync now")
    body = row(app, "rover", "Bodies")
    app.says("Not validated", body)
    app.says("Holds only shareable and public items", row(app, "rover"))

    app.press("Validate", body)
    app.says("wheel: -0.0625 to 0.5 m/s", app.dialog)
    assert app.barriers() == []
    app.press("Validate", app.dialog)
    app.says("Validated just now", body)
    app.press("Release", body)
    app.press("Release", app.dialog)
    expect(body).not_to_contain_text("Stopped")
    app.press("Emergency stop", body)
    app.says("Stopped from laptop", body)
    home.run("sync")
    rover.run("sync")
    assert "emergency stop" in rover.error("body", "check", "--sensor", "lidar")["message"]

    desk.server.process.terminate()
    desk.server.process.wait()
    app.press("Sync now")
    expect(row(app, "desk").locator(".callout")).to_be_visible()
    assert app.barriers() == []


def test_work_for_the_merger_and_from_a_former_one_reads_rightly(home, desk, start):
    said = {"role": "user", "timestamp": "2026-03-04T10:00Z", "text": "I work as a nurse in Leeds."}
    home.run("device", "merger")
    desk.run("import", desk.write("said.jsonl", as_lines([said])))
    desk.run("consolidate")
    desk.run("assistant", "set", "--name", "Ada")
    home.run("sync")
    app = start()
    app.open("trust/reviews")
    app.says("no longer the merger", app.rows("Proposals"))
    app.says("nurse", app.rows("Proposed facts"))
    app.press("Accept", app.rows("Proposed facts"))
    app.says("It is a fact now")
    assert "nurse" in home.texts("--kind", "fact")[0]

    home.run("device", "merger", "desk")
    app.open("wiki")
    app.main.get_by_role("button", name="Distil").click()
    app.says("Handed to the merger")
    app.says("'desk'")


def test_a_phone_is_paired_over_tls_and_signed_out(home, browser):
    home.run("remember", "Mira is allergic to walnuts.")
    with serving(home, "--tls", "--advertise", "localhost") as server:
        computer = App(browser, server, ignore_https_errors=True)
        computer.open("devices")
        computer.press("Pair a phone")
        expect(computer.dialog.get_by_role("img", name="QR code")).to_be_visible()
        computer.says(server.announced["fingerprint"], computer.dialog)
        assert computer.barriers() == []
        server.sign_in_url = computer.dialog.get_by_text("#signin=").inner_text()
        assert computer.faults == []
        computer.page.context.close()

        server.address = server.announced["reachable_at"]
        phone = App(browser, server, **PHONE, ignore_https_errors=True)

        assert phone.page.url.startswith("https://localhost:")
        phone.search("walnuts")
        phone.says("Mira is allergic", phone.main)
        home.run("device", "revoke", home.run("device")["browsers"][0]["id"])
        phone.page.reload()
        phone.says("Sign in to Keepstone")
        assert phone.faults == []
        phone.page.context.close()
