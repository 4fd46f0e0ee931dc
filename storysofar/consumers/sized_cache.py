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

# Enough for the scheduler, the public and a few editors. It stops a crowd on one story from
# pushing every other story out.
MAX_COPIES = 8

T = TypeVar("T")


class SizedCache(Generic[T]):
    """Values by key. All instances share one budget, and the least recently used value goes first.

    A value is taken out while it is in use, so no other thread sees it and a failure drops it. A
    thread that finds none makes its own, since waiting would let a slow view hold up publishing.
    Both are then kept. The first copy is used whenever it can be, so the spare ones age out.
    """

    _lock = threading.Lock()
    _shared: ClassVar[LRUCache[Hashable, tuple[Any, float]]]

    @classmethod
    def resize(cls, megabytes: float) -> None:
        """Set the budget for all of the process's caches, and drop every day and story."""
        function_cache.set_limit(megabytes / 2)
        cls._shared = LRUCache(1e6 * megabytes / 2, itemgetter(1))

    def take(self, key: Hashable) -> T | None:
        with self._lock:
            for copy in range(MAX_COPIES):
                if (self, key, copy) in self._shared:
                    value: T = self._shared.pop((self, key, copy))[0]
                    return value
        return None

    def keep(self, key: Hashable, value: T, size: int) -> None:
        """`size` is in bytes.

        No value counts for more than half of the room, so that a huge day and its story can both
        stay, and do not push each other out at every update.
        """
        with self._lock:
            free = (copy for copy in range(MAX_COPIES) if (self, key, copy) not in self._shared)
            self._shared[self, key, next(free, 0)] = value, min(size, self._shared.maxsize / 2)


SizedCache.resize(DEFAULT_MEGABYTES)
