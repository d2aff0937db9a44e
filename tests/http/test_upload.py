"""Files sent as a request's body, and folders sent as a zip."""

import http.client
import io
import json
import resource
import socket
import sys
import zipfile
from contextlib import closing
from urllib.parse import quote, urlsplit

import pytest
from program import as_lines
from serving import serving, token_for

ROUTE = "/v1/upload/file"
MB = 1 << 20
SESSION = "0a1b2c3d-0000-4000-8000-000000000001"


@pytest.fixture
def server(home):
    with serving(home) as server:
        server.owner = server.sign_in()
        yield server


def headers_for(token, **options):
    return {
        "Authorization": f"Bearer {token}",
        "Keepstone-Options": quote(json.dumps(options, ensure_ascii=False)),
    }


def send(server, body, token=None, **options):
    """The status and the reply. A body that is a list is sent in chunks."""
    with closing(http.client.HTTPConnection(urlsplit(server.address).netloc, timeout=120)) as link:
        link.request("POST", ROUTE, body, headers_for(token or server.owner, **options))
        reply = link.getresponse()
        return reply.status, json.load(reply)


def open_request(server, path, headers):
    link = socket.create_connection(("127.0.0.1", urlsplit(server.address).port), timeout=60)
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", *map(": ".join, headers.items())]
    link.sendall("\r\n".join([*lines, "", ""]).encode())
    return link


def status_on(link):
    with http.client.HTTPResponse(link) as reply:
        reply.begin()
        reply.read()
        return reply.status


def zipped(files, folder=""):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(folder + name, content)
    return buffer.getvalue()


def test_a_body_is_read_as_upload_reads_it(home, server):
    home.run("mind", "create", "work")
    status, reply = send(server, [b"The roof ", b"is new."], name="Café 100%41+.md", mind="work")
    assert (status, reply["added"]) == (200, 1)
    assert reply.keys() == server.call("upload", server.owner, name="b.md", text="B")[1].keys()
    (note,) = home.items("--mind", "work")
    assert (note["title"], note["text"]) == ("Café 100%41+", "The roof is new.")
    entries = server.call("audit", server.owner)[1]["entries"]
    assert [each["minds"] for each in entries if each["operation"] == "upload"] == [
        ["personal"],
        ["work"],
    ]

    for body, options, advice in [
        (b"x", {}, "NAME is missing"),
        (b"x", {"name": "a.md", "no_embd": True}, "no_embed"),
        (b"x", {"name": "a.md", "text": "y"}, "Leave out text"),
        (b"", {"name": "empty.zip"}, "empty.zip"),
        (b"PK\x03\x04" + bytes(99), {"name": "torn.zip"}, "torn.zip"),
    ]:
        status, reply = send(server, body, **options)
        assert status == 400 and advice in reply["error"]["message"]
    reply = server.request(ROUTE, b"x", server.owner, {"Keepstone-Options": "name=a.md"})[2]
    assert b"Keepstone-Options" in reply


def peak_memory(process):
    with open(f"/proc/{process.pid}/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the peak from /proc.")
def test_a_file_beyond_every_other_limit_is_not_held_in_memory(home, server):
    send(server, b"First", name="first.md")
    before = peak_memory(server.process)
    body = zipped({".ballast": bytes(140 * MB), "last.md": "At the very end"})
    assert send(server, body, name="large.zip")[1]["added"] == 1
    assert peak_memory(server.process) - before < 70 * MB
    assert "At the very end" in home.texts()
    assert not list(home.path.glob("upload*"))


def test_a_caller_who_may_not_upload_is_refused_before_the_body(home, server):
    writer = token_for(home, "writer", "--scope", "write")
    headers = headers_for(writer, name="a.md") | {"Content-Length": str(10**9)}
    with open_request(server, ROUTE, headers) as link:
        assert status_on(link) == 403
    (entry,) = server.call("audit", server.owner, who="writer")[1]["entries"]
    assert (entry["operation"], entry["outcome"]) == ("upload", "forbidden")


@pytest.mark.parametrize("path, is_owner", [(ROUTE, False), ("/v1/remember", True)])
def test_other_bodies_are_still_cut_off(server, path, is_owner):
    headers = headers_for(server.owner if is_owner else "kst_wrong", name="a.md")
    chunk = b"100000\r\n" + bytes(MB) + b"\r\n"
    headers["Transfer-Encoding"] = "chunked"
    with open_request(server, path, headers) as link, pytest.raises(ConnectionError):
        for _ in range(400):
            link.sendall(chunk)


def test_a_file_that_is_cut_short_stores_nothing(home, server):
    headers = headers_for(server.owner, name="a.md") | {"Content-Length": "100"}
    with open_request(server, ROUTE, headers) as link:
        link.sendall(b"Only the start")
        link.shutdown(socket.SHUT_WR)
        while link.recv(4096):
            pass
    assert home.texts() == []


@pytest.mark.skipif(sys.platform != "linux", reason="It needs prlimit.")
def test_a_full_disk_is_a_clear_error(home, server):
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2 * MB, 2 * MB))
    status, reply = send(server, b"word " * MB, name="long.txt")
    assert status == 507 and "Free some space" in reply["error"]["message"]
    assert send(server, b"A short one", name="short.txt")[1]["added"] == 1


def turn(number, role, text):
    return {
        "type": role,
        "uuid": f"{SESSION[:-1]}{number}",
        "sessionId": SESSION,
        "cwd": "/home/mira/shop",
        "timestamp": f"2026-03-04T10:0{number}:00Z",
        "message": {"role": role, "content": text},
    }


FOLDER = {
    "Garden/Café.md": "---\ntags: [plants]\n---\nThe figs ripen in August. [[Roof]]",
    "Roof.md": "The roof was mended in May.",
    "boiler.txt": "The boiler was serviced.",
    ".obsidian/notes.md": "Not a note",
    "memories/USER.md": "Likes tea",
    f"-home-mira-shop/{SESSION}.jsonl": as_lines(
        [turn(2, "user", "Why is the build slow?"), turn(3, "assistant", "The cache is off.")]
    ),
    f"-home-mira-shop/{SESSION}/tool-results/1.txt": "A tool's output",
    "-home-mira-shop/memory/notes.md": "The shop uses Postgres.",
}


@pytest.mark.parametrize("name", ["My Vault", ".claude"])
def test_a_zipped_folder_reads_as_the_folder_would(home, server, name):
    for path, content in FOLDER.items():
        home.write(f"{name}/{path}", content)
    home.run("mind", "create", "direct")
    direct = home.run("import", name, "--mind", "direct")
    sent = send(server, zipped(FOLDER, name + "/"), name=name + ".zip")[1]

    def contents(*mind):
        keys = ("kind", "source", "title", "project", "tags", "links", "text")
        return sorted(str([item.get(key) for key in keys]) for item in home.items(*mind))

    assert sent | {"import": None} == direct | {"import": None}
    assert contents() == contents("--mind", "direct") and sent["added"] == 7


def test_a_folder_sent_again_adds_only_new_versions(home, server):
    def counts(files, token=None):
        reply = send(server, zipped(files, "Vault/"), token, name="Vault.zip")[1]
        return reply["added"], reply["updated"]

    assert counts(FOLDER) == (7, 0)
    assert counts(FOLDER) == (0, 0)
    assert counts(FOLDER | {"Roof.md": "The roof was mended in June."}) == (1, 1)
    assert home.recall("roof mended")[0] == "The roof was mended in June."
    assert "The roof was mended in May." not in home.recall("roof mended")
    # Neither another sender's folder nor a lone file of the same name replaces the owner's note.
    assert counts({"Roof.md": "No roof."}, token_for(home, "app", "--scope", "admin")) == (1, 0)
    for text in (b"One roof", b"Another roof"):
        assert send(server, text, name="Roof.md")[1]["updated"] == 0


def test_only_the_owner_readmits_and_only_with_yes(home, server):
    send(server, b"The roof is new.", name="a.md")
    home.run("forget", "--matching", "roof", "--yes")
    admin = token_for(home, "admin", "--scope", "admin")
    assert send(server, b"The roof is new.", name="a.md")[1]["held_back"] == 1
    assert send(server, b"The roof is new.", admin, name="a.md", readmit=True, yes=True)[0] == 403
    assert send(server, b"The roof is new.", name="a.md", readmit=True)[0] == 409
    assert home.texts() == []
    assert (
        send(server, b"The roof is new.", name="a.md", readmit=True, yes=True)[1]["readmitted"] == 1
    )


def test_dates_and_encodings_can_be_settled(home, server):
    table = "timestamp,text\n01/02/2026,Привет\n".encode("koi8-r")
    assert send(server, table, name="a.csv", encoding="koi8-r")[0] == 400
    assert send(server, table, name="a.csv", encoding="koi8-r", date_order="day-first")[0] == 200
    (item,) = home.items()
    assert (item["text"], item["occurred_at"][:10]) == ("Привет", "2026-02-01")
