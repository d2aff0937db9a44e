"""`serve --tls`, and the invitations that depend on how a server is reached."""

import hashlib
import socket
import ssl
import subprocess
from datetime import UTC, datetime, timedelta

from devices import new_home
from program import ROOT
from screen import Screen
from serving import serving
from waiting import eventually


def port_of(server):
    return int(server.address.rsplit(":", 1)[1])


def fingerprint_shown(home, server, name="127.0.0.1"):
    """To a client that trusts the home's certificate, and checks it strictly."""
    context = ssl.create_default_context(cafile=home.path / "keys/tls.pem")
    with (
        socket.create_connection(("127.0.0.1", port_of(server))) as plain,
        context.wrap_socket(plain, server_hostname=name) as secured,
    ):
        return hashlib.sha256(secured.getpeercert(binary_form=True)).digest().hex(":").upper()


def openssl(*args):
    program = ROOT / ".toolchain/test/bin/openssl"
    return subprocess.run([program, *args], check=True, capture_output=True, text=True).stdout


def test_the_certificate_is_kept_until_it_lacks_a_name_or_is_damaged(home):
    kept = home.path / "keys/tls.pem"
    with serving(home, "--tls") as server:
        first = fingerprint_shown(home, server, "localhost")
        assert server.announced["fingerprint"] == first and kept.stat().st_mode & 0o077 == 0
    described = openssl("x509", "-in", kept, "-noout", "-text")
    assert "Web Server Authentication" in described and "CA:FALSE" in described
    with serving(home, "--tls") as server:
        assert fingerprint_shown(home, server) == first
    with serving(home, "--tls", "--allow-host", "desk.example") as server:
        assert fingerprint_shown(home, server, "desk.example") != first
    kept.write_text("damaged")
    with serving(home, "--tls") as server:
        assert fingerprint_shown(home, server) == server.announced["fingerprint"]


def test_a_running_server_renews_it_a_month_before_its_end(home):
    (home.path / "keys").mkdir(parents=True)
    end = datetime.now(UTC) + timedelta(days=30, seconds=3)
    pem = openssl(
        *("req", "-x509", "-newkey", "ed25519", "-noenc", "-keyout", "-", "-subj", "/CN=old"),
        *("-addext", "subjectAltName=IP:127.0.0.1", "-not_after", f"{end:%Y%m%d%H%M%SZ}"),
    )
    (home.path / "keys/tls.pem").write_text(pem)
    with serving(home, "--tls", "--advertise", "127.0.0.1") as server:

        def published():
            return home.call("device", "invite", "--phone").stdout.strip()[-95:]

        old = openssl(
            "x509", "-in", home.write("old.pem", pem), "-noout", "-fingerprint", "-sha256"
        )
        assert eventually(lambda: published() not in old)
        assert published() == fingerprint_shown(home, server)
    assert (home.path / "keys/tls.pem").read_text() != pem


def test_a_phone_is_invited_only_where_it_can_reach_with_tls(home):
    def refusal():
        message = home.error("device", "invite", "--phone")["message"]
        assert "--listen 0.0.0.0:7437 --tls" in message
        return message

    assert "No server" in refusal()
    with serving(home, "--tls"):
        assert "this machine only" in refusal()
    with serving(home, "--advertise", "desk.example"):
        assert "no TLS" in refusal()
    with serving(home, "--no-tls", "--advertise", "proxy.example") as server:
        url = home.run("device", "invite", "--phone")["url"]
        assert url.startswith("https://proxy.example/#signin=")
        token = server.sign_in(url, label="A phone")
        (phone,) = home.run("device")["browsers"]
        assert "A phone" in home.call("device").stdout

        home.run("device", "revoke", phone["id"].lower())

        assert server.call("status", token)[0] == 401 and not home.mind.exists()


def test_a_terminal_gets_the_link_as_a_qr_code(home):
    with serving(home, "--tls", "--advertise", "desk.example"):
        shown = Screen(home, "device", "invite", "--phone", "--color", "never").read_until()
    lines = [line for line in shown.splitlines() if line.startswith("████")]
    rows = [
        "".join("." if cell in ("█", half) else "#" for cell in line[4:-4])
        for line in lines
        for half in "▀▄"
    ]
    size = len(rows[0])
    corner = ["#######", "#.....#", "#.###.#", "#.###.#", "#.###.#", "#.....#", "#######"]
    for x, y in ((0, 0), (size - 7, 0), (0, size - 7)):
        assert [row[x : x + 7] for row in rows[4 + y : 11 + y]] == corner
    assert size % 4 == 1 and "https://desk.example:" in shown


def test_an_invitation_has_the_command_that_joins(tmp_path):
    desk, laptop = new_home(tmp_path, "desk"), new_home(tmp_path, "laptop")
    with serving(desk):
        assert "this machine only" in desk.run("device", "invite")["notices"][0]
    with serving(desk, "--tls", "--advertise", "127.0.0.1"):
        printed = desk.call("device", "invite").stdout
        command = next(line for line in printed.splitlines() if "device join" in line).split()
        assert laptop.run(*command[1:])["received"] > 0


def test_options_that_contradict_are_refused(home):
    for options, hint in {
        ("--tls", "--no-tls"): "Leave one",
        ("--tls", "--tls-cert", "a", "--tls-key", "b"): "its own certificate",
        ("--advertise", "https://desk/"): "HOST:PORT",
    }.items():
        assert hint in home.error("serve", *options, status=2)["message"]
