"""Retrying with exponential backoff."""

import logging
import random
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from storysofar.engine.domain.errors import ShutdownRequested, Unavailable

FIRST_WAIT = 0.2
# Recovery is noticed within this many seconds, however long the outage was.
LONGEST_WAIT = 10.0

T = TypeVar("T")

_log = logging.getLogger("storysofar")


class Backoff:
    def __init__(self, first: float = FIRST_WAIT, longest: float = LONGEST_WAIT) -> None:
        self._first, self._longest = first, longest
        self._wait = 0.0
        self._until = 0.0

    @property
    def waiting(self) -> bool:
        return time.monotonic() < self._until

    def failed(self, at_least: float = 0) -> float:
        """Start the next wait, and return its length. Jitter keeps workers from acting as one."""
        self._wait = min(2 * self._wait or self._first, self._longest)
        seconds = round(max(self._wait * random.uniform(0.5, 1), at_least), 2)
        self._until = time.monotonic() + seconds
        return seconds

    def succeeded(self) -> None:
        self._wait = self._until = 0.0


def retry_during_outage(work: Callable[[], T], stop: threading.Event) -> T:
    """Do `work` again after each outage, until it succeeds or `stop` is set."""
    backoff = Backoff()
    while True:
        started = time.monotonic()
        try:
            return work()
        except Unavailable as error:
            if time.monotonic() - started > 6 * LONGEST_WAIT:  # It ran well: a new outage.
                backoff.succeeded()
            seconds = backoff.failed()
            _log.warning("outage", extra={"error": str(error), "retry_in": seconds})
            if stop.wait(seconds):
                raise ShutdownRequested from error
