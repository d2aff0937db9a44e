"""Who gets in, who is refused, and what the refusal says."""

import json
import shutil
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress

from devices import device, holds, host_of, new_home, pair, views
from program import ROOT
from serving import serving


def test_a_code_works_once_however_it_is_typed(two, tmp_path):
    two.desk.run("remember", "My kayak is orange.")
    phone, stranger = new_home(tmp_path, "tablet"), new_home(tmp_path, "stranger")
    code = two.desk.run("device", "invite")["code"]

    joined = phone.run("device", "join", host_of(two.server), code.lower().replace("-", " "))
    refused = stranger.error("device", "join", host_of(two.server), code)

    assert joined["received"] > 0 and phone.texts() == ["My kayak is orange."]
    assert refused["code"] == "unauthenticated" and "wrong, used" in refused["message"]
    assert not stranger.mind.exists()


def test_five_wrong_guesses_or_ten_minutes_end_a_code(two, tmp_path):
    guest = new_home(tmp_path, "guest")
    code = two.desk.run("device", "invite")["code"]
    wrong = code[:-1] + ("0" if code[-1] != "0" else "1")
    for typed in [wrong] * 5 + [code]:
        assert "wrong" in guest.error("device", "join", host_of(two.server), typed)["message"]

    code = two.desk.run("device", "invite")["code"]
    file = two.desk.path / "sync/invitations"
    stored = json.loads(file.read_text())
    stored[code[:2]]["expires_at"] -= 600_000
    file.write_text(json.dumps(stored))
    assert "ten minutes" in guest.error("device", "join", host_of(two.server), code)["message"]


def test_slips_are_explained_and_change_nothing(two, tmp_path):
    guest = new_home(tmp_path, "guest")
    guest.run("remember", "A mind of my own.")
    code = two.desk.run("device", "invite")["code"]
    address = host_of(two.server)

    assert "HOST:PORT" in guest.error("device", "join", "desk", code, status=2)["message"]
    assert "ten letters" in guest.error("device", "join", address, "123")["message"]
    assert "device join" in guest.error("device", "join", address, status=2)["message"]
    assert "knows no other device" in guest.error("sync")["message"]
    assert "the others call it" in two.desk.error("sync")["message"]
    assert "not paired" in guest.error("sync", address)["message"]
    assert "--mind" in guest.error("device", "join", address, code)["message"]
    assert guest.texts() == ["A mind of my own."]
    assert guest.run("--mind", "shared", "device", "join", address, code)["mind"] == "shared"


def test_a_mind_keeps_its_name_and_takes_the_place_of_an_empty_one(tmp_path):
    desk, laptop = new_home(tmp_path, "desk"), new_home(tmp_path, "laptop")
    desk.run("mind", "create", "acme")
    desk.run("--mind", "acme", "remember", "We ship on Fridays.")
    laptop.env["KEEPSTONE_PASSPHRASE"] = "four quiet herons wading"
    laptop.run("mind", "create", "acme", "--encrypt")
    with serving(desk) as server:
        code = desk.run("--mind", "acme", "device", "invite")["code"]
        assert laptop.run("device", "join", host_of(server), code)["mind"] == "acme"

    assert laptop.texts("--mind", "acme") == ["We ship on Fridays."]
    assert not holds(laptop, "Fridays")


@contextmanager
def wiretap(server):
    """A relay to the server. Gives its address, and all that passes."""
    passed = []
    host, port = host_of(server).split(":")

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                passed.append(data)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def relay(listener):
        with suppress(OSError):
            while True:
                with listener.accept()[0] as near, socket.create_connection((host, port)) as far:
                    back = threading.Thread(target=pump, args=(far, near))
                    back.start()
                    pump(near, far)
                    back.join()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, args=(listener,), daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}", passed


def test_neither_text_nor_the_code_crosses_in_the_clear(two, tmp_path):
    two.desk.run("remember", "The gate code is quillwort.")
    guest = new_home(tmp_path, "guest")
    code = two.desk.run("device", "invite")["code"]
    with wiretap(two.server) as (address, passed):
        guest.run("device", "join", address, code)

    seen = b"".join(passed)
    assert holds(guest, "quillwort") and b"POST /sync" in seen
    assert b"quillwort" not in seen and code.replace("-", "")[2:].encode() not in seen


def test_it_works_through_tls_with_a_certificate_that_nobody_signed(tmp_path):
    desk, laptop = new_home(tmp_path, "desk"), new_home(tmp_path, "laptop")
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = ["req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=desk"]
    openssl = ROOT / ".toolchain/test/bin/openssl"
    subprocess.run([openssl, *request, "-out", cert, "-keyout", key], check=True)
    desk.run("remember", "My kayak is orange.")
    with serving(desk, "--tls-cert", cert, "--tls-key", key) as server:
        assert ssl.get_server_certificate(tuple(host_of(server).split(":")))
        pair(desk, server, laptop)
        assert laptop.run("sync")["received"] == 0
    assert laptop.texts() == ["My kayak is orange."]


def test_a_revoked_device_is_refused_and_can_be_invited_back(two):
    two.laptop.run("remember", "Said in time.")
    two.laptop.run("sync")
    two.laptop.run("remember", "Said too late.")
    two.desk.run("device", "revoke", "laptop")
    two.desk.run("remember", "Not for the laptop.")

    refused = two.laptop.error("sync")
    assert refused["code"] == "forbidden" and "'laptop' was revoked" in refused["message"]
    assert not holds(two.laptop, "Not for the laptop") and not holds(two.desk, "too late")
    assert "revoked" in device(two.laptop, "desk")["fault"]

    pair(two.desk, two.server, two.laptop)
    assert len(two.desk.texts()) == 3 and views(two.desk) == views(two.laptop)


def test_what_a_revoked_device_slips_through_another_is_set_aside(two, tmp_path):
    nas = new_home(tmp_path, "nas")
    pair(two.desk, two.server, nas)
    nas.run("config", "set", "sync_seconds", "0")
    two.laptop.run("sync")
    two.desk.run("device", "revoke", "laptop")
    two.laptop.run("remember", "Planted by a thief.")
    with serving(nas) as at_nas:
        two.laptop.run("sync", host_of(at_nas))
        assert nas.texts() == ["Planted by a thief."]
        nas.run("sync")
        assert two.laptop.error("sync", host_of(at_nas))["code"] == "forbidden"

    assert nas.texts() == two.desk.texts() == [] and nas.run("verify")["ok"]
    laptop = device(two.desk, "laptop")
    assert laptop["set_aside"] == 1
    two.desk.run("device", "revoke", "laptop", "--last-seq", laptop["last_seq"] + 1)
    nas.run("sync")
    assert nas.texts() == two.desk.texts() == ["Planted by a thief."]


def test_a_copied_home_is_noticed_and_loses_nothing(two, tmp_path):
    two.laptop.run("remember", "Written before the copy.")
    copy = new_home(tmp_path, "copy")
    shutil.copytree(two.laptop.path, copy.path, dirs_exist_ok=True)
    assert "another machine or folder" in copy.run("remember", "On the copy.")["notices"][0]
    two.laptop.run("remember", "On the original.")

    assert "is a copy of 'laptop'" in copy.error("sync")["message"]
    pair(two.desk, two.server, copy)
    two.laptop.run("sync")
    copy.run("sync")
    assert len(two.desk.texts()) == 3 and views(two.desk) == views(copy) == views(two.laptop)


def test_an_exact_clone_forks_the_log_and_both_branches_are_kept(two, tmp_path):
    laptop = two.laptop
    shutil.copytree(laptop.path, tmp_path / "snapshot")
    first = laptop.run("remember", "On one clone.")["id"]
    laptop.run("sync")
    shutil.rmtree(laptop.path)
    shutil.copytree(tmp_path / "snapshot", laptop.path)
    second = laptop.run("remember", "On the other clone.")["id"]

    assert "exact copy of this home" in " ".join(laptop.run("sync")["notices"])
    assert len(two.desk.texts()) == 2 and views(two.desk) == views(laptop)
    verdict = two.desk.run("verify")
    assert verdict["ok"] and "Two copies of one home" in " ".join(verdict["notices"])
    for id in first, second:
        two.desk.run("prove", id)

    two.desk.run("export", tmp_path / "export")
    restored = new_home(tmp_path, "restored")
    restored.run("restore", tmp_path / "export")
    assert restored.run("verify")["ok"] and views(restored) == views(two.desk)


def test_bytes_that_are_no_frame_get_a_reason(two):
    for junk in b"", b"\x01", b"\x07later", b"\x01\x02\x01x\x01y", b"\x01\x00" + b"\xff" * 99:
        status, _, reply = two.server.request("/sync", junk)
        assert status == 200 and reply[0] > 0, junk
    foreign = {"Origin": "https://example.org"}
    assert two.server.request("/sync", b"\x01", headers=foreign)[0] == 403
    assert two.laptop.run("sync")["received"] == 0
