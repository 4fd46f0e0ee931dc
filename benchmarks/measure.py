"""What a benchmark reports, and how it times things."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from storysofar.consumers.sized_cache import DEFAULT_MEGABYTES, SizedCache
from storysofar.engine import function_cache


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


def clear_caches() -> None:
    """So that what follows pays for reading each day, story and sentence."""
    SizedCache.resize(DEFAULT_MEGABYTES)
    function_cache.clear()
