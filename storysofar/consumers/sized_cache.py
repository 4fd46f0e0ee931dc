"""What a process keeps so as not to read it again. Losing any of it costs only time."""

import threading
from collections.abc import Hashable
from operator import itemgetter
from typing import Generic, TypeVar

from cachetools import LRUCache

DEFAULT_MEGABYTES = 256

T = TypeVar("T")


class SizedCache(Generic[T]):
    """The most recently used things, up to a size.

    A thing in use is out of it: no other thread sees it, and a failure drops it.
    """

    def __init__(self, megabytes: float = DEFAULT_MEGABYTES) -> None:
        self._lock = threading.Lock()
        self.resize(megabytes)

    def resize(self, megabytes: float) -> None:
        """This empties it."""
        self._things: LRUCache[Hashable, tuple[T, float]] = LRUCache(1e6 * megabytes, itemgetter(1))

    def take(self, key: Hashable) -> T | None:
        with self._lock:
            return self._things.pop(key, (None,))[0]

    def keep(self, key: Hashable, thing: T, size: int) -> None:
        """Its `size` is in bytes. One that is too large was just in use, so it may stay, alone."""
        with self._lock:
            self._things[key] = thing, min(size, self._things.maxsize)
