"""Sharing pure work between this process and others, one to a core."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

import loky

from storysofar.consumers.stories.optimistic_writes import batches
from storysofar.engine.domain.errors import InvalidSetting

# A process takes a few tenths of a second to start, so none does until this much work is done and
# most is still to do.
WORTH_SECONDS = 0.1
# With this many shares for each process, none waits long for the last.
SHARES = 24
# Shares that each of the others holds at once, so that it has the next when it ends one.
AHEAD = 2

A = TypeVar("A")
B = TypeVar("B")


class ProcessPool:
    def __init__(self, processes: int | None) -> None:
        """This one counts among the `processes`. None is one for every core."""
        if processes and processes < 0:
            raise InvalidSetting(f"processes must be 1 or more, not {processes}")
        self.processes = processes or loky.cpu_count()  # It heeds a container's quota.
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
        if not self._pool or len(rest) < 2:
            return done + _each(function, rest)
        shares = list(batches(rest, len(rest) // (SHARES * self.processes) + 1))
        left, results = deque(range(len(shares))), dict[int, list[B]]()

        def hand_out(pool: ProcessPoolExecutor) -> None:
            for number in _until_empty(left.pop):
                results[number] = pool.submit(_each, function, shares[number]).result()

        couriers = AHEAD * (self.processes - 1)
        with ThreadPoolExecutor(couriers) as threads, ExitStack() as ending:
            ending.callback(left.clear)
            for _ in range(min(couriers, len(shares) - 1)):
                threads.submit(hand_out, self._pool)
            for number in _until_empty(left.popleft):
                results[number] = _each(function, shares[number])
        # A share that failed elsewhere, or whose process died, is done or fails again here.
        for number, share in enumerate(shares):
            done += results.get(number) or _each(function, share)
        return done

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()

    def _count(self, seconds: float, function: Callable[[A], B]) -> None:
        with self._lock:
            self._spent += seconds
            if self._spent > WORTH_SECONDS and self.processes > 1 and not self._pool:
                # Not forked: this process may have Kafka's threads running.
                context = multiprocessing.get_context("spawn")
                self._pool = ProcessPoolExecutor(self.processes - 1, context, _follow_parent)
                # Receiving the function makes a process load all that it needs.
                with suppress(BrokenProcessPool):
                    for _ in range(self.processes - 1):
                        self._started = self._pool.submit(_each, function, [])


def _until_empty(take: Callable[[], int]) -> Iterator[int]:
    with suppress(IndexError):
        while True:
            yield take()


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
