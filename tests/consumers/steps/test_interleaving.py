"""Two consumers, two schedulers and an operator on one story, in seeded orders."""

import random
from functools import partial
from itertools import pairwise

import pytest

from storysofar import build
from storysofar.consumers.batching import batches
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.story_management import configure, settings_of
from storysofar.engine.domain.incoming_records import IncomingRecord
from storysofar.models import shipped
from tests.consumers.stepping import Watched, interleave
from tests.newsroom import arrivals, scramble, story, weighed


class Audit:
    """Checks, around each write, that a writer who read stale state changed nothing."""

    def __init__(self, store):
        self.store, self.summarised = store, {}

    def __getattr__(self, name):
        return getattr(self.store, name)

    def file(self, read, changes, arrived):
        now = self.store.articles("bridge", [c.article_id for c in changes])
        current = self.store.head("bridge").generation == read.generation
        applied = self.store.file(read, changes, arrived)
        assert applied == [
            current and a.stamp == c.read.stamp for a, c in zip(now, changes, strict=True)
        ]
        return applied

    def store_digests(self, read, digests):
        before, marks = self.store.head("bridge"), self._marks()
        self.store.store_digests(read, digests)
        given = {d.day: stamp for stamp, d in digests} if before.epoch == read.epoch else {}
        newer = {day: s for day, s in given.items() if s > self.summarised.get(day, 0)}
        self.summarised |= newer
        assert self.store.head("bridge").counter == before.counter + len(newer)
        assert self._marks() == {day: s for day, s in marks.items() if s != given.get(day)}

    def record_ranking(self, read, *ranking):
        now = self.store.head("bridge")
        fresh = (now.epoch, now.revision) == (read.epoch, read.revision)
        recorded = self.store.record_ranking(read, *ranking)
        assert recorded == (fresh and read.counter > now.ranked)
        return recorded

    def _marks(self):
        days = self.store.dirty_days("bridge")
        return {day: self.store.read_day("bridge", day).stamp for day in days}


@pytest.mark.parametrize("seed", range(20))
def test_any_interleaving_ends_as_build_does_with_every_revision_delivered(store, seed):
    rng, records = random.Random(seed), story(seed, size=8, days=4)
    topic, publishers, deletes = [], [], seed % 2

    audit = Audit(store)

    def consumer(delivery, pause):
        for batch in batches(arrivals(delivery), 2):
            ingest(Watched(audit, pause), shipped(), "bridge", batch)

    def scheduler(pause):
        def deliver(revisions):
            for revision in revisions:
                pause()
                topic.append(revision)

        live = [pause]
        publisher = Publisher(
            Watched(audit, lambda name: live and pause(name)),
            shipped(),
            lambda r: deliver(r) if live else topic.extend(r),
        )
        publishers.append(publisher)
        while working:
            publisher.publish("bridge")
        live.clear()

    def operator(pause):
        watched = Watched(audit, pause)
        configure(watched, "bridge", keywords="freighter", dates=3)
        if deletes:
            for _ in range(rng.randrange(300)):  # Late enough that there is something to delete.
                pause()
            watched.delete("bridge")
        configure(watched, "bridge", keywords="tunnels", sentences=3)

    consumers = [partial(consumer, scramble(records, rng)) for _ in range(2)]
    working = [*consumers, operator]

    def work(actor, pause):
        try:
            actor(pause)
        finally:
            working.remove(actor)

    stalling([*(partial(work, actor) for actor in working), scheduler, scheduler], rng)

    if deletes:  # Which articles outlive the deletion depends on the order.
        stored = store.articles("bridge", store.article_ids("bridge"))
        records = [IncomingRecord("", a.versions.current) for a in stored if a.versions.current]
    assert settings_of(store.head("bridge")).keywords == ("tunnels",)
    options = {"keywords": "tunnels", "sentences": 3, "dates": "default" if deletes else 3}
    expected = weighed(build(records, **options))
    for publisher in publishers:  # Each with whatever it has cached, made to rank once more.
        assert weighed(publisher.publish("bridge")) == expected
        assert weighed(publisher.preview("bridge")) == expected

    revisions = list(dict.fromkeys(topic))
    assert [t.revision for t in revisions] == list(range(1, store.head("bridge").revision + 1))
    assert all(weighed(old) != weighed(new) for old, new in pairwise(revisions))


def stalling(actors, rng):
    """Interleave, with some writers held just before their write while the others get ahead."""

    def stalled(actor, pause):
        def before(name=None):
            write = name in ("file", "store_digests", "record_ranking")
            for _ in range(rng.choice([1, 1, 30, 100]) if write else 1):
                pause()

        actor(before)

    interleave([partial(stalled, actor) for actor in actors], rng)
