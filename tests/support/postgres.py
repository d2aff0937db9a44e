"""A real PostgreSQL, in a folder of its own, on a free loopback port."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from program import ROOT

BIN = ROOT / ".toolchain/test/bin"
PASSWORD = "herons-wading"


@cache
def not_as_root():
    """The user to run it as, and what to put before the command. It refuses to run as root."""
    if os.geteuid() != 0:
        return None, []
    with suppress(PermissionError, subprocess.CalledProcessError):
        subprocess.check_output([BIN / "postgres", "--version"], user="nobody", cwd="/")
        return "nobody", []
    # This clone is in a folder that only root can enter.
    return None, [BIN / "bwrap", "--unshare-user", "--uid", "1000", "--dev-bind", "/", "/"]


class Postgres:
    def __init__(self, folder):
        self.data = folder / "data"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"postgresql://team:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        (folder / "password").write_text(PASSWORD)
        login = ["-U", "team", "-A", "scram-sha-256", "--pwfile", folder / "password"]
        self.run("initdb", "-D", self.data, "--no-sync", "--locale", "C", "-E", "UTF8", *login)

    def run(self, program, *args):
        user, wrapper = not_as_root()
        command = [*wrapper, BIN / program, *args]
        return subprocess.check_output(command, user=user, cwd=self.data.parent, text=True)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k ''"
        self.run("pg_ctl", "-D", self.data, "-o", options, "-l", self.data / "log", "start")

    def crash(self):
        if (self.data / "postmaster.pid").exists():
            self.run("pg_ctl", "-D", self.data, "-m", "immediate", "stop")

    def sql(self, statement):
        return self.run("psql", "-X", "-At", self.url, "-c", statement).strip()

    def table_bytes(self):
        self.sql("CHECKPOINT")
        files = (self.data / "base").rglob("*")
        return b"".join(path.read_bytes() for path in files if path.is_file())


@contextmanager
def postgres():
    with tempfile.TemporaryDirectory() as folder:
        if user := not_as_root()[0]:
            shutil.chown(folder, user)
        database = Postgres(Path(folder))
        database.start()
        try:
            yield database
        finally:
            database.crash()
