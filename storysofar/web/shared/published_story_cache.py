"""Reading the parts of a story that readers are shown, once for each ranking of it."""

import threading
from collections.abc import Callable, Hashable
from datetime import date
from functools import partial
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.story_management import last_revision, settings_of
from storysofar.engine.alerts.public_corrections import Corrections, corrections_in
from storysofar.engine.domain.settings import ViewOptions
from storysofar.engine.domain.timeline_types import DayCoverage, DayLog, Timeline
from storysofar.engine.selecting.shorter_views import cut
from storysofar.state.store_protocol import Store, StoryHead

CACHED_PARTS = 500

T = TypeVar("T")


def ranking_key(head: StoryHead) -> Hashable:
    """Identifies the story's last ranking. It has the time, as a restored store reuses stamps."""
    return head.epoch, head.ranked, head.ranked_at


class PublishedStoryCache:
    """Every view and page of a story needs the same logs, counts and order of days."""

    def __init__(self, store: Store, publisher: Publisher) -> None:
        self._store, self._publisher = store, publisher
        self._parts: LRUCache[Hashable, tuple[Hashable, Any]] = LRUCache(CACHED_PARTS)
        self._lock = threading.Lock()

    def timeline(self, head: StoryHead, view: ViewOptions, *, afresh: bool = False) -> Timeline:
        """The last revision, cut to the view. With approval off, it can be ranked `afresh`."""
        if view and afresh and not settings_of(head).approval:
            return self._publisher.preview(head.story, **view)
        return cut(last_revision(self._store, head), view, partial(self._best_first, head))

    def log(self, head: StoryHead, day: date) -> DayLog:
        return self._cached(head, day, partial(self._publisher.log, head.story, day))

    def coverage(self, head: StoryHead) -> list[DayCoverage]:
        return self._cached(head, "coverage", partial(self._publisher.coverage, head.story))

    def corrections(self, head: StoryHead) -> Corrections:
        return self._cached(
            head,
            "corrections",
            lambda: corrections_in(head.story, self._publisher.alert_log(head.story)),
        )

    def _best_first(self, head: StoryHead) -> list[date]:
        return self._cached(head, "order", partial(self._publisher.best_first, head.story))

    def _cached(self, head: StoryHead, part: Hashable, compute: Callable[[], T]) -> T:
        """It computes under the lock, so that callers who come together share one result."""
        with self._lock:
            ranking, value = self._parts.get((head.story, part), (None, None))
            if ranking != ranking_key(head):
                value = compute()
                self._parts[head.story, part] = ranking_key(head), value
            return cast(T, value)
