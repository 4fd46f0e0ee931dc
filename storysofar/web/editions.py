"""What readers are shown of a story, worked out once for each ranking however many ask."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from storysofar.consumers.editorial.approving import proposals
from storysofar.consumers.editorial.editing import edit_history
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.settings import last_revision, settings_of
from storysofar.engine.domain.approvals import Proposal
from storysofar.engine.domain.edits import EditHistory
from storysofar.engine.domain.settings import ViewOptions
from storysofar.engine.domain.timeline import DayCoverage, DayLog, Timeline
from storysofar.engine.selecting.shorter_views import cut
from storysofar.state.store import Store, StoryHead

CACHED_PARTS, CACHED_LEADS = 500, 2_000

# As many proposals, and entries of the log, as an editor can take in.
ON_THE_DESK = 100

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class DeskView:
    approval: bool
    history: EditHistory
    waiting: list[Proposal]
    total: int
    since: float | None
    rejected: list[Proposal]


class Memo:
    """Values that hold until their story is next ranked. Those who ask at once wait for one."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[Hashable, tuple[Hashable, Any]] = LRUCache(size)
        self._lock = threading.Lock()

    def get(self, head: StoryHead, name: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            key = head.story, head.epoch, name
            ranked, value = self._values.get(key, (None, None))
            # With its time, since a store that has gone back gives the same stamps again.
            if ranked != (now := (head.ranked, head.ranked_at)):
                self._values[key] = now, (value := make())
            return cast(T, value)


class Editions:
    def __init__(self, store: Store, publisher: Publisher) -> None:
        self._store, self._publisher = store, publisher
        self._parts, self.leads = Memo(CACHED_PARTS), Memo(CACHED_LEADS)

    def timeline(self, head: StoryHead, view: ViewOptions, *, insider: bool) -> Timeline:
        if view and insider and not settings_of(head).approval:
            return self._publisher.preview(head.story, **view)
        return cut(last_revision(self._store, head), view, partial(self._best_first, head))

    def log(self, head: StoryHead, day: date) -> DayLog:
        return self._parts.get(head, day, partial(self._publisher.log, head.story, day))

    def coverage(self, head: StoryHead) -> list[DayCoverage]:
        return self._parts.get(head, "coverage", partial(self._publisher.coverage, head.story))

    def _best_first(self, head: StoryHead) -> list[date]:
        return self._parts.get(head, "order", partial(self._publisher.best_first, head.story))

    def desk(self, head: StoryHead) -> DeskView:
        where = self._store, self._publisher, head.story
        found = proposals(*where)
        waiting = [each for each in found if not each.rejected]
        return DeskView(
            settings_of(head).approval,
            edit_history(*where, last=ON_THE_DESK),
            waiting[:ON_THE_DESK],
            len(waiting),
            head.pending_since,
            [each for each in found if each.rejected][:ON_THE_DESK],
        )
