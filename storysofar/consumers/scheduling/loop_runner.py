"""Running a process's loops side by side, and stopping them together."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from storysofar.engine.domain.errors import ShutdownRequested

Loop = Callable[[], object]


def run_together(loops: Iterable[Loop], stop: threading.Event) -> None:
    """Run each loop until `stop`. If one ends or fails, so do the rest, and its error is raised."""

    def run(loop: Loop) -> None:
        try:
            with suppress(ShutdownRequested):
                loop()
        finally:
            stop.set()

    loops = list(loops)
    with ThreadPoolExecutor(len(loops)) as pool:
        list(pool.map(run, loops))
