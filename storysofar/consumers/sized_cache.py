"""The days and stories that a process keeps in memory, and the budget for all of its caches.

Losing any of it costs only time.
"""

import threading
from collections.abc import Hashable
from operator import itemgetter
from typing import Any, ClassVar, Generic, TypeVar

from cachetools import LRUCache

from storysofar.engine import function_cache

# Half of the budget is for days and stories, and half for the engine's `function_cache`.
DEFAULT_MEGABYTES = 2 * function_cache.DEFAULT_MEGABYTES

T = TypeVar("T")


class SizedCache(Generic[T]):
    """Values by key. All instances share one budget, and the least recently used value goes first.

    A value is taken out while it is in use, so no other thread sees it and a failure drops it.
    """

    _lock = threading.Lock()
    _shared: ClassVar[LRUCache[Hashable, tuple[Any, float]]]

    def __init__(self, _megabytes: float = 0) -> None:
        """The argument is ignored: only `resize` sets the budget."""

    @classmethod
    def resize(cls, megabytes: float) -> None:
        """Set the budget for all of the process's caches, and drop every day and story."""
        function_cache.set_limit(megabytes / 2)
        cls._shared = LRUCache(1e6 * megabytes / 2, itemgetter(1))

    def take(self, key: Hashable) -> T | None:
        with self._lock:
            value: T | None = self._shared.pop((self, key), (None,))[0]
        return value

    def keep(self, key: Hashable, value: T, size: int) -> None:
        """`size` is in bytes.

        No value counts for more than half of the room, so that a huge day and its story can both
        stay, and do not push each other out at every update.
        """
        with self._lock:
            self._shared[self, key] = value, min(size, self._shared.maxsize / 2)


SizedCache.resize(DEFAULT_MEGABYTES)
