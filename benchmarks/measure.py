"""What a benchmark reports, and how it times things."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from storysofar.consumers.sized_cache import DEFAULT_MEGABYTES
from storysofar.consumers.steps.summarise import kept_days


@dataclass(frozen=True)
class Row:
    measure: str
    result: str
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    unit: str
    bars: dict[str, float] = field(default_factory=dict)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def forget() -> None:
    """Empty the engine's caches, so that what follows pays for reading each sentence."""
    kept_days.resize(DEFAULT_MEGABYTES)
    for name, module in list(sys.modules.items()):
        for function in vars(module).values() if name.startswith("storysofar.engine") else ():
            if hasattr(function, "cache_clear"):
                function.cache_clear()
