"""One cache of loaded stories for all the threads of a process that rank, edit or show them."""

from collections.abc import Hashable
from typing import Any

from storysofar.consumers.sized_cache import SizedCache
from storysofar.consumers.steps.publish import Deliver, Publisher
from storysofar.engine.domain.model_protocols import Models
from storysofar.state.store import Store

# Enough for the scheduler, the public and a few editors. It stops a crowd on one story from
# pushing every other story out.
MAX_COPIES = 8


class StoryCache(SizedCache[Any]):
    """Keeps a story once for each thread that has needed it at the same time, within one budget.

    A thread changes a loaded story as it uses it, so two cannot use one copy. Waiting for the copy
    would let a slow view hold up publishing, so the second thread loads its own, and both are kept.
    The first slot is used whenever it can be, so spare copies age out once the rush is over.
    """

    def publisher(self, store: Store, models: Models, deliver: Deliver | None = None) -> Publisher:
        """A publisher that keeps its loaded stories here. All must use the same models."""
        publisher = Publisher(store, models, deliver)
        publisher._copies = self
        return publisher

    def take(self, key: Hashable) -> Any:
        with self._lock:
            for slot in range(MAX_COPIES):
                if (key, slot) in self._things:
                    return self._things.pop((key, slot))[0]
        return None

    def keep(self, key: Hashable, thing: Any, size: int) -> None:
        with self._lock:
            free = (slot for slot in range(MAX_COPIES) if (key, slot) not in self._things)
            self._things[key, next(free, 0)] = thing, min(size, self._things.maxsize)
