"""Sharing pure work between this process and others, one to a core."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

from storysofar.consumers.steps.writing import batches
from storysofar.engine.domain.errors import InvalidSetting

# A process takes a few tenths of a second to start, so none does until this much work is done and
# most is still to do.
WORTH_SECONDS = 0.1
# With this many shares for each process, none waits long for the last.
SHARES = 32
# Shares that each of the others holds at once, so that it has the next when it ends one.
AHEAD = 2

A = TypeVar("A")
B = TypeVar("B")


class Cores:
    def __init__(self, processes: int | None) -> None:
        """This one counts among the `processes`. None is one for every core."""
        if processes and processes < 0:
            raise InvalidSetting(f"processes must be 1 or more, not {processes}")
        self._processes = processes or _cores()
        self._spent = 0.0
        self._lock = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._started: Future[Any] = Future()

    def map(self, function: Callable[[A], B], items: Sequence[A]) -> list[B]:
        """The others take shares from the end, and this process from the start, until they meet."""
        done: list[B] = []
        while len(done) < len(items) and not self._started.done():
            start = time.perf_counter()
            done.append(function(items[len(done)]))
            if 1 < len(done) < len(items) / 2:  # The first may load a model.
                self._count(time.perf_counter() - start, function)
        rest = items[len(done) :]
        shares = deque(batches(rest, len(rest) // (SHARES * self._processes) + 1))
        offers: list[tuple[list[A], Future[list[B]]]] = []
        while shares:
            own, waiting = shares.popleft(), sum(not offer.done() for _, offer in offers)
            for _ in range(min(AHEAD * (self._processes - 1) - waiting, len(shares))):
                if offer := self._offer(function, shares[-1]):
                    offers.append((shares.pop(), offer))
            done += _each(function, own)
        for share, offer in reversed(offers):
            is_lost = isinstance(offer.exception(), BrokenProcessPool)
            done += _each(function, share) if is_lost else offer.result()
        return done

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()

    def _offer(self, function: Callable[[A], B], share: list[A]) -> Future[list[B]] | None:
        """None once another process has died, after which this one works alone."""
        with suppress(BrokenProcessPool):
            return self._pool.submit(_each, function, share) if self._pool else None
        return None

    def _count(self, seconds: float, function: Callable[[A], B]) -> None:
        with self._lock:
            self._spent += seconds
            if self._spent > WORTH_SECONDS and self._processes > 1 and not self._pool:
                # Not forked: this process may have Kafka's threads running.
                context = multiprocessing.get_context("spawn")
                self._pool = ProcessPoolExecutor(self._processes - 1, context, _follow_parent)
                # Receiving the function makes a process load all that it needs.
                for _ in range(self._processes - 1):
                    self._started = self._offer(function, []) or self._started


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _each(function: Callable[[A], B], items: Sequence[A]) -> list[B]:
    return list(map(function, items))


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # It makes many small objects and few cycles, and has nothing to tidy when it ends.
    gc.set_threshold(50_000)
    atexit.register(os._exit, 0)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
