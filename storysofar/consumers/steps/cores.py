"""Sharing pure work between this process and others, one to a core."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

from storysofar.consumers.steps.writing import batches
from storysofar.engine.domain.errors import InvalidSetting

# A process takes a few tenths of a second to start, so none does until this much work is done and
# most is still to do.
WORTH_SECONDS = 0.1
# With this many shares for each process, none waits long for the last.
SHARES = 24

A = TypeVar("A")
B = TypeVar("B")


class Cores:
    def __init__(self, processes: int | None) -> None:
        """This one counts among the `processes`. None is one for every core."""
        if processes is not None and processes < 1:
            raise InvalidSetting(f"processes must be 1 or more, not {processes}")
        self._processes = processes or _cores()
        self._spent = 0.0
        self._lock = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._started: Future[object] = Future()

    def map(self, function: Callable[[A], B], items: Sequence[A]) -> list[B]:
        """The others take shares from the end, and this process from the start, until they meet."""
        done: list[B] = []
        while len(done) < len(items) and not self._started.done():
            start = time.perf_counter()
            done.append(function(items[len(done)]))
            if 1 < len(done) < len(items) / 2:  # The first may load a model.
                self._count(time.perf_counter() - start, function)
        if not self._pool or len(rest := items[len(done) :]) < 2:
            return done + _each(function, items[len(done) :])
        shares = list(batches(rest, len(rest) // (SHARES * self._processes) + 1))
        offers = [self._pool.submit(_each, function, share) for share in reversed(shares)]
        for share, offer in zip(shares, reversed(offers), strict=True):
            done += _each(function, share) if offer.cancel() else offer.result()
        return done

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def _count(self, seconds: float, function: Callable[[A], B]) -> None:
        with self._lock:
            self._spent += seconds
            if self._spent > WORTH_SECONDS and self._processes > 1 and not self._pool:
                # Not forked: this process may have Kafka's threads running.
                context = multiprocessing.get_context("spawn")
                self._pool = ProcessPoolExecutor(self._processes - 1, context, _follow_parent)
                # Receiving the function makes a process load all that it needs.
                for _ in range(self._processes - 1):
                    self._started = self._pool.submit(_each, function, [])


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
