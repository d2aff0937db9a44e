"""An Xvfb, a session bus and an accessibility bus of the tests' own, with real GTK windows."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from program import ROOT

TOOLS = ROOT / ".toolchain/desktop"
BUS_CONFIG = """<busconfig><type>session</type><listen>unix:path={0}/bus</listen>
<servicedir>{0}/services</servicedir><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


class Application:
    def __init__(self, process):
        self.process = process

    def show(self, title, number=0):
        self.process.stdin.write(f"{number} {title}\n")
        self.process.stdin.flush()


class Desktop:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.env = {
            "PATH": f"{TOOLS}/bin:{os.environ['PATH']}",
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/bus",
            "GSETTINGS_BACKEND": "memory",
        }
        (folder / "services").mkdir()
        (folder / "services/org.a11y.Bus.service").write_text(
            f"[D-BUS Service]\nName=org.a11y.Bus\nExec={TOOLS}/libexec/at-spi-bus-launcher\n"
        )
        (folder / "bus.conf").write_text(BUS_CONFIG.format(folder))
        (folder / "libdbus-1.so.3").symlink_to(TOOLS / "lib/libdbus-1.so.3")

    def start(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = subprocess.Popen(command, env=self.env, text=True, process_group=0, **pipes)
        self.processes.append(process)
        return process

    def log_in(self):
        screen = self.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset")
        self.env["DISPLAY"] = f":{int(screen.stdout.readline())}"
        bus = self.start("dbus-daemon", f"--config-file={self.folder}/bus.conf", "--print-address")
        assert bus.stdout.readline()

    def log_out(self):
        for process in reversed(self.processes):
            with process, suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
                os.killpg(process.pid, signal.SIGCONT)
        self.processes.clear()

    def admit(self, home):
        home.env["DBUS_SESSION_BUS_ADDRESS"] = self.env["DBUS_SESSION_BUS_ADDRESS"]
        home.env["LD_LIBRARY_PATH"] = str(self.folder)

    def open(self, name, title):
        script = Path(__file__).with_name("gtk_windows.py")
        application = Application(
            self.start(sys.executable, script, TOOLS / "lib/libgtk-3.so.0", name)
        )
        application.show(title)
        return application


@contextmanager
def running_desktop():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        desktop = Desktop(Path(folder))
        try:
            desktop.log_in()
            yield desktop
        finally:
            desktop.log_out()
