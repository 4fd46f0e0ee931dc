"""Stream stories through two consumers and two schedulers while killing things, then audit.

Midway, Redis is put back to an old snapshot, and the deployment is recovered as the manual says.
Then two schedulers share many stories, and one is killed.

python -m scripts.chaos [--kills 60] [--restarts 2] [--seed 0] [--topics DATASET_DIR]
                        [--stories 2000]
"""

import argparse
import io
import itertools
import json
import random
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from threading import Event

from kafka import OffsetAndMetadata
from kafka.errors import KafkaError

import storysofar
from scripts import sharing
from storysofar.consumers.batching import batches
from storysofar.consumers.kafka.clients import open_consumer, partitions_of
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.kafka.topic_producer import Message, TopicProducer
from storysofar.consumers.scheduling.backoff import retry_during_outage
from storysofar.engine.domain.article_versions import ArticleVersions, apply_item
from storysofar.engine.domain.incoming_records import IncomingRecord
from storysofar.formats.input_reading import read_file
from storysofar.formats.records.validation import encode
from storysofar.state import codec, open_store
from tests import newsroom
from tests.servers import Kafka, Redis, Worker, wait_for

# What an editor gives one story after the snapshot, and which no replay could bring back.
DATES, BANNED = 7, "An outlet that reports nothing"


def invented_stories(seed, size):
    return {f"story-{n}": newsroom.arrivals(newsroom.story(seed + n, size, 60)) for n in range(6)}


def real_stories(dataset):
    files = sorted(dataset.glob("*/articles.jsonl.gz"))
    return {
        f.parent.name: [r for r in read_file(f) if isinstance(r, IncomingRecord)] for f in files
    }


def interleave(stories):
    """One stream, with each story's records spread evenly along it and in their own order."""
    placed = sorted(
        (number / len(arrivals), story, arrival.item)
        for story, arrivals in stories.items()
        for number, arrival in enumerate(arrivals)
    )
    return [Message(story.encode(), encode(item, story)) for _, story, item in placed]


def read_topic(settings, topic):
    with open_consumer(settings) as consumer:
        consumer.assign(partitions := partitions_of(consumer, topic))
        ends, records = consumer.end_offsets(partitions), []
        while any(consumer.position(partition) < end for partition, end in ends.items()):
            records += itertools.chain(*consumer.poll(200).values())
        return records


def run(folder, stories, kills, restarts, seed):
    rng = random.Random(seed)
    with ExitStack() as running:
        redis, kafka = running.enter_context(Redis(folder)), running.enter_context(Kafka(folder))
        settings = KafkaSettings(kafka=kafka.address, partitions=6)
        variables = {"KAFKA": kafka.address, "STORE": redis.url, "PARTITIONS": "6"}
        variables |= {"EVERY": "0.1", "SESSION_TIMEOUT": "2"}
        variables = {f"STORYSOFAR_{name}": value for name, value in variables.items()}
        workers = [
            running.enter_context(Worker([role], folder / f"{role}-{n}.log", variables=variables))
            for role in ("consume", "schedule")
            for n in (1, 2)
        ]
        victims = [rng.choice(workers) for _ in range(kills)] + [redis, kafka] * restarts
        rng.shuffle(victims)

        sender = running.enter_context(closing(TopicProducer(settings, settings.articles_topic)))
        sending = running.enter_context(ThreadPoolExecutor(1))
        running.callback((stop := Event()).set)
        messages, sent = interleave(stories), []
        bursts = batches(messages, len(messages) // (8 * len(victims) + 1) + 1)
        store = running.enter_context(closing(open_store(redis.url)))
        drill = RestoreDrill(redis, store, settings, workers, next(iter(stories)))
        events = {
            len(victims) // 3: drill.back_up,
            2 * len(victims) // 3: drill.restore_and_recover,
        }
        for number, victim in enumerate(victims):
            # Each victim dies at work: articles are arriving, and it has had time to start.
            for burst in itertools.islice(bursts, 8):
                sent.append(sending.submit(retry_during_outage, partial(sender.send, burst), stop))
                time.sleep(rng.uniform(0.05, 0.5))
            if number in events:
                events[number]()
            assert victim.child.poll() is None, f"it had died by itself: {victim.log.read_text()}"
            if victim is kafka:  # A lone broker does not sync each write, so it must stop cleanly.
                victim.stop()
            else:
                victim.kill()
            victim.start()
        sent += [
            sending.submit(retry_during_outage, partial(sender.send, burst), stop)
            for burst in bursts
        ]
        assert not any(future.result(300) for future in sent)

        wait_for(lambda: _settled(store, settings), 300, "the workers to catch up")
        tally = audit(store, settings, stories, drill)
        wait_for(lambda: all(worker.has_started() for worker in workers), 60, "the last restart")
        statuses = [worker.stop() for worker in workers]
        assert not any(statuses), f"the workers exited with {statuses}"
        busy = sum(bool(worker.events("ingested")) for worker in workers)
        return {"kills": kills, "restarts": 2 * restarts, "busy_consumers": busy, **tally}


class RestoreDrill:
    """Puts Redis back to a snapshot, and then recovers as the manual says."""

    def __init__(self, redis, store, settings, workers, edited):
        self.redis, self.store, self.settings, self.workers = redis, store, settings, workers
        self.edited, self.stories = edited, storysofar.Stories(store)
        self.lost = {}  # for each story, the revision numbers that may have been used twice

    def back_up(self):
        wait_for(lambda: self.store.head(self.edited).revision)
        self.backed_up = {head.story: head.delivered or 0 for head in self.store.heads()}
        self.snapshot = self.redis.snapshot()
        self.stories.configure(self.edited, dates=DATES)
        self.stories.edit(self.edited, "ban-source", text=BANNED)
        self.export = b"".join(self.stories.export_story(self.edited))

    def restore_and_recover(self):
        """The workers go on for a while on the old data, until one of them raises the alarm."""
        wait_for(lambda: all(worker.has_started() for worker in self.workers))
        self.redis.restore(self.snapshot)
        wait_for(lambda: any(worker.events("store lost") for worker in self.workers))

        assert not any(worker.stop() for worker in self.workers)
        self.redis.restore(self.snapshot)
        self.stories.import_story(io.BytesIO(self.export), merge=True)
        wait_for(self._rewind)
        for record in read_topic(self.settings, self.settings.timelines_topic):
            story, number = record.key.decode(), codec.timeline(record.value).revision
            highest = max(number, self.store.head(story).revision, *self.lost.get(story, [0]))
            self.lost[story] = range(self.backed_up.get(story, 0) + 1, highest + 1)
        for worker in self.workers:
            worker.start()

    def _rewind(self):
        settings = self.settings
        with open_consumer(settings, group_id=settings.group) as consumer, suppress(KafkaError):
            partitions = partitions_of(consumer, settings.articles_topic)
            consumer.commit(dict.fromkeys(partitions, OffsetAndMetadata(0, "", -1)))
            return True


def _settled(store, settings):
    with open_consumer(settings, group_id=settings.group) as consumer:
        ends = consumer.end_offsets(partitions_of(consumer, settings.articles_topic))
        if any((consumer.committed(partition) or 0) < end for partition, end in ends.items()):
            return False
    return all(
        h.counter == h.ranked and h.delivered == h.revision and not h.dirty for h in store.heads()
    )


def audit(store, settings, stories, drill):
    def topic():
        seen = defaultdict(list)
        for record in read_topic(settings, settings.timelines_topic):
            seen[record.key.decode()].append(record.value)
        return all(_is_current(seen[story], store.head(story)) for story in stories) and seen

    seen = wait_for(topic, 60, "subscribers to hold the newest revisions, last on the topic")
    for story, arrivals in stories.items():
        versions = defaultdict(ArticleVersions)
        for arrival in arrivals:
            versions[arrival.item.id] = apply_item(versions[arrival.item.id], arrival.item)
        stored = store.articles(story, list(versions))
        assert [_kept(each.versions) for each in stored] == list(map(_kept, versions.values())), (
            story
        )

        # Identical repeats drop out here; one that differed would stay, and break the count.
        revisions = [codec.timeline(value) for value in dict.fromkeys(seen[story])]
        lost, every = drill.lost.get(story, ()), range(1, store.head(story).revision + 1)
        numbers = [each.revision for each in revisions if each.revision not in lost]
        assert numbers == [number for number in every if number not in lost], story
        held = codec.timeline(seen[story][-1])
        built = storysofar.build(arrivals, **({"dates": DATES} if story == drill.edited else {}))
        assert newsroom.content(held) == newsroom.content(built), story
    assert [edit.text for edit in drill.stories.edits(drill.edited).in_force] == [BANNED]
    assert read_topic(settings, settings.rejected_topic) == []
    revisions = sum(head.revision for head in store.heads())
    repeats = sum(len(values) - len(set(values)) for values in seen.values())
    return {"records": sum(map(len, stories.values())), "revisions": revisions, "repeats": repeats}


def _is_current(values, head):
    """A subscriber keeps the first that it gets of the highest number; a newcomer, the last."""
    numbers = [codec.timeline(value).revision for value in values]
    return max(numbers) == head.revision and values[numbers.index(head.revision)] == values[-1]


def _kept(versions):
    return versions.dated, versions.undated, versions.retraction, sorted(versions.superseded)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=60, help="kill -9s of workers")
    parser.add_argument("--restarts", type=int, default=2, help="of Redis, and of Kafka")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--topics", type=Path, help="stream each TOPIC/articles.jsonl.gz here")
    parser.add_argument("--stories", type=int, default=2_000, help="for two schedulers to share")
    options = parser.parse_args()
    stories = (
        real_stories(options.topics) if options.topics else invented_stories(options.seed, 200)
    )
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(run(Path(folder), stories, options.kills, options.restarts, options.seed)))
    with tempfile.TemporaryDirectory() as name, Redis(Path(name)) as r, Kafka(Path(name)) as k:
        print(
            json.dumps(
                sharing.run(Path(name), r.url, KafkaSettings(kafka=k.address), options.stories)
            )
        )


if __name__ == "__main__":
    main()
