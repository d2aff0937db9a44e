"""Sends writes in order, off the turn's thread, and holds them while the server is away."""

import logging
import threading
from collections import deque
from collections.abc import Callable

from keepstone import KeepstoneError

logger = logging.getLogger(__name__)

MOST_WAITING = 1000
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 30.0
RECOVERY = "`keepstone import --auto` takes the missed turns from Hermes's own history."


def _may_pass(error: KeepstoneError) -> bool:
    # Never `paused` or `forbidden`: what the owner kept out must not arrive later.
    if error.code == "bad_reply":
        return error.status in (429, 502, 503, 504)
    return error.code in ("unreachable", "busy", "over_limit", "interrupted", "disk_full")


class Outbox:
    """Writes must be safe to repeat. They wait in memory, as erasure could not reach a file."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], object]] = deque()
        self._changed = threading.Condition()
        self._is_sending = False
        self._is_flushing = False

    def put(self, write: Callable[[], object]) -> None:
        with self._changed:
            if len(self._waiting) >= MOST_WAITING:
                logger.warning("Too many writes wait for Keepstone; dropped one. %s", RECOVERY)
                return
            self._waiting.append(write)
            if not self._is_sending:
                threading.Thread(target=self._send_all, name="keepstone", daemon=True).start()
                self._is_sending = True

    def flush(self, seconds: float) -> None:
        """Retries at once, and gives up on what has not gone in `seconds`."""
        with self._changed:
            self._is_flushing = True
            self._changed.notify_all()
            if not self._changed.wait_for(lambda: not self._waiting, seconds):
                logger.warning("Keepstone missed %d writes. %s", len(self._waiting), RECOVERY)
                self._waiting.clear()
            self._is_flushing = False

    def _send_all(self) -> None:
        pause = FIRST_PAUSE
        while True:
            with self._changed:
                if not self._waiting:
                    self._is_sending = False
                    return
                write = self._waiting[0]
            is_settled = self._attempt(write)
            with self._changed:
                if not is_settled:
                    self._changed.wait(FIRST_PAUSE if self._is_flushing else pause)
                elif self._waiting and self._waiting[0] is write:
                    self._waiting.popleft()
                    self._changed.notify_all()
            pause = FIRST_PAUSE if is_settled else min(pause * 2, LONGEST_PAUSE)

    @staticmethod
    def _attempt(write: Callable[[], object]) -> bool:
        """False if it is worth another try."""
        try:
            write()
        except KeepstoneError as error:
            if _may_pass(error):
                return False
            level = logging.INFO if error.code == "paused" else logging.WARNING
            logger.log(level, "Keepstone refused a write: %s", error)
        except Exception as error:
            # Its message could quote the conversation.
            logger.warning("A write to Keepstone failed with %s.", type(error).__name__)
        return True
