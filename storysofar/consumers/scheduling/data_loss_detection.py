"""Noticing that the store was emptied or restored, and keeping revision numbers rising after."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.stories.story_management import amend, settings_of
from storysofar.engine.domain.errors import NotFound
from storysofar.state.store_protocol import Store, StoryHead


class DataLossDetector:
    """Compares each story's head with the one that it saw last."""

    def __init__(self, store: Store, monitor: ProcessMonitor) -> None:
        self._store, self._monitor = store, monitor
        self._seen: dict[str, StoryHead] = {}
        self._heartbeat_losses = 0

    def check(self, heads: Sequence[StoryHead]) -> bool:
        """True if nothing was lost. Otherwise it repairs what it can, so `heads` are stale."""
        now = {head.story: head for head in heads}
        pairs = ((now.get(story) or StoryHead(story), seen) for story, seen in self._seen.items())
        lost = [(head, seen) for head, seen in pairs if _has_lost(head, seen)]
        if self._heartbeat_losses < self._monitor.heartbeat_losses:
            # There is no telling which stories went back: they may have caught up since.
            self._heartbeat_losses = self._monitor.heartbeat_losses
            lost += [(head, head) for head in heads]
        elif lost:
            self._monitor.store_lost(f"{lost[0][0].story!r} has less than it had")
        for head, seen in lost:
            if settings_of(seen).approval and not settings_of(head).approval:
                _put_back_under_approval(self._store, head.story)
            if highest := max(seen.revision, seen.revision_floor - 1):
                continue_numbering_after(self._store, head.story, highest)
        self._seen = now
        return not lost

    def published(self, story: str, revision: int) -> None:
        self._seen[story] = replace(self._seen[story], revision=revision)


def continue_numbering_after(
    store: Store, story: str, revision: int, held_since: float = 0
) -> None:
    """Make the story's next revision higher than one that subscribers hold and the store lost.

    It is published at once, unless the story was last ranked before `held_since`. Such a story
    may have moved to another store, so this one waits for it to change.
    """
    while (head := store.head(story)).revision_floor <= revision and head.revision <= revision:
        store.raise_revision_floor(head, revision + 1, at_once=(head.ranked_at or 0) >= held_since)


def _put_back_under_approval(store: Store, story: str) -> None:
    """Articles keep arriving for the story, and they must not be published unapproved."""
    store.under_approval.change(story, lambda _: True)
    with suppress(NotFound):
        amend(store, story, lambda c: replace(c, settings=replace(c.settings, approval=True)))


def _has_lost(head: StoryHead, seen: StoryHead) -> bool:
    went_back = head.counter < seen.counter or head.revision < seen.revision
    return went_back or (head.writes == seen.writes and head.mark != seen.mark)
