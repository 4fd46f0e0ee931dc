"""Storing a fresh digest for each dirty day, reading only the articles that have changed."""

from collections.abc import Iterable
from datetime import date

from storysofar.consumers.batching import WRITE_SIZE, batches
from storysofar.consumers.sized_cache import SizedCache
from storysofar.consumers.stories.story_management import settings_of
from storysofar.consumers.upgrades.upgrade_near_copy_bans import upgrade
from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.summarising.day_summary import DaySummariser, summarise_each
from storysofar.state.store_protocol import DirtyDay, Store, StoryHead

# Asking a stored day whether it has an article costs this much less than reading one excerpt.
LOOKUPS_PER_EXCERPT = 8
# From this many days up, it is quicker to use other cores than this process's cache.
MANY_DAYS = 30

# By story and day: a summariser, and the story's head when it was last brought up to date. Stores
# can share this, since each store treats a head from another as unknown and gives the whole day.
kept_days: SizedCache[tuple[StoryHead, DaySummariser]] = SizedCache()


def summarise_days(store: Store, models: Models, story: str, days: Iterable[date]) -> None:
    """Store a fresh digest for each of the days that is still dirty."""
    for group in batches(days, WRITE_SIZE):
        upgrade(store, store.head(story))
        if len(group) >= MANY_DAYS and models.spread is not map:
            done = _summarise_in_parallel(store, models, story, group)
        else:
            done = [each for day in group if (each := _summarise_cached(store, models, story, day))]
        if done:
            store.store_digests(done[0][0].head, [(read.stamp, digest) for read, digest in done])


def _summarise_in_parallel(
    store: Store, models: Models, story: str, days: list[date]
) -> list[tuple[DirtyDay, DayDigest]]:
    reads = {day: read for day in days if (read := store.read_day(story, day))}
    if not reads:
        return []
    # A day that was read under older settings has been stamped again since, and will be redone.
    settings = settings_of(list(reads.values())[-1].head)
    digests = summarise_each({day: reads[day].excerpts for day in reads}, settings, models)
    return list(zip(reads.values(), digests, strict=True))


def _summarise_cached(
    store: Store, models: Models, story: str, day: date
) -> tuple[DirtyDay, DayDigest] | None:
    """The day as read and its digest, or None if it is not dirty."""
    head, kept = kept_days.take((story, day)) or (None, None)
    read = store.read_day(story, day, head, LOOKUPS_PER_EXCERPT * kept.articles if kept else 0)
    if not read:
        if head and kept:
            kept_days.keep((story, day), (head, kept), kept.size)
        return None
    if not kept or not kept.suits(settings_of(read.head), models):
        if read.changed is not None:
            # The second attempt reads every excerpt.
            return _summarise_cached(store, models, story, day)
        kept = DaySummariser(day, settings_of(read.head), models)
    kept.update(read.excerpts, read.changed)
    digest = kept.digest()
    kept_days.keep((story, day), (read.head, kept), kept.size)
    return read, digest
