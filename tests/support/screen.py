"""The program on a real pseudo-terminal."""

import os
import pty
import re


class Screen:
    def __init__(self, home, *args, **options):
        self.fd, theirs = pty.openpty()
        self.process = home.start(*args, stdin=theirs, stdout=theirs, stderr=theirs, **options)
        os.close(theirs)
        self.seen = b""

    def read_until(self, pattern=None):
        while not (pattern and re.search(pattern, self.seen.decode(errors="replace"))):
            try:
                chunk = os.read(self.fd, 65536)
            except OSError:
                chunk = b""
            if not chunk:
                self.process.wait()
                os.close(self.fd)
                assert not pattern, self.seen
                break
            self.seen += chunk
        return self.seen.decode(errors="replace")
