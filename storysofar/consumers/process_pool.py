"""Sharing a large job between this process and worker processes, one to a core."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any, TypeVar

import loky

from storysofar.consumers.batching import batches
from storysofar.engine.domain.errors import InvalidSetting

# A worker takes a few tenths of a second to start, so none does until this much work is done and
# most is still to do.
WORTH_SECONDS = 0.1
# With this many chunks for each process, none waits long for the last.
CHUNKS_PER_PROCESS = 24

A = TypeVar("A")
B = TypeVar("B")


class ProcessPool:
    def __init__(self, processes: int | None) -> None:
        """`processes` includes this one. None means one for every core."""
        if processes and processes < 0:
            raise InvalidSetting(f"processes must be 1 or more, not {processes}")
        self.processes = processes or loky.cpu_count()  # It heeds a container's quota.
        self._seconds_worked = 0.0
        self._lock = threading.Lock()
        self._workers: Executor | None = None
        self._started: Future[Any] = Future()

    def map(self, function: Callable[[A], B], items: Sequence[A]) -> list[B]:
        """Apply a pure function to each item, and return the results in order.

        This process works alone until the workers have started. Then they take chunks from the
        end while it takes them from the start. It also redoes any chunk that a worker failed.
        """
        results: list[B] = []
        while len(results) < len(items) and not self._started.done():
            start = time.perf_counter()
            results.append(function(items[len(results)]))
            if 1 < len(results) < len(items) / 2:  # The first may load a model.
                self._count(time.perf_counter() - start, function)
        rest = items[len(results) :]
        chunks = list(batches(rest, len(rest) // (CHUNKS_PER_PROCESS * self.processes) + 1))
        offers = {n: self._submit(function, chunks[n]) for n in reversed(range(1, len(chunks)))}
        try:
            for n, chunk in enumerate(chunks):
                is_ours = n not in offers or offers[n].cancel() or offers[n].exception()
                results += _map_chunk(function, chunk) if is_ours else offers[n].result()
        finally:
            for offer in offers.values():
                offer.cancel()
        return results

    def close(self) -> None:
        if self._workers:
            self._workers.shutdown()

    def _submit(self, function: Callable[[A], B], chunk: list[A]) -> Future[list[B]]:
        """Offer a chunk to the workers. If there are none, the future never starts."""
        with suppress(RuntimeError):  # A worker has died, or the pool has been closed.
            if self._workers:
                return self._workers.submit(_map_chunk, function, chunk)
        return Future()

    def _count(self, seconds: float, function: Callable[[A], B]) -> None:
        """Add to the time worked alone, and start the workers once it makes them worthwhile."""
        with self._lock:
            self._seconds_worked += seconds
            if self._seconds_worked > WORTH_SECONDS and self.processes > 1 and not self._workers:
                # Not forked: this process may have Kafka's threads running.
                context = multiprocessing.get_context("spawn")
                # Python 3.11's own executor breaks if a worker dies once a future is cancelled.
                self._workers = loky.ProcessPoolExecutor(
                    self.processes - 1, context=context, initializer=_set_up_worker
                )
                # Receiving the function makes a worker import all that it needs.
                for _ in range(self.processes - 1):
                    self._started = self._submit(function, [])


def _map_chunk(function: Callable[[A], B], chunk: Sequence[A]) -> list[B]:
    return list(map(function, chunk))


def _set_up_worker() -> None:
    """Leave Ctrl-C to the parent, and exit when it does, even if it was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A worker makes many small objects and few cycles, and has nothing to tidy when it ends.
    gc.set_threshold(50_000)
    atexit.register(os._exit, 0)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
