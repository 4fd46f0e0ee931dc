"""The streaming commands, against Apache Kafka."""

import io
import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from threading import Event

import kafka
import pytest

from scripts import sharing
from scripts.chaos import read_topic
from storysofar import Stories, StorysofarError, build, sample, search
from storysofar.consumers.kafka import clients
from storysofar.consumers.kafka.article_consumer import ArticleConsumer
from storysofar.consumers.kafka.scheduler_group import (
    ALL_PARTITIONS,
    PartitionShare,
    SchedulerGroup,
)
from storysofar.consumers.kafka.sender import Message, Sender
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.kafka.timelines_topic import TimelineTopic
from storysofar.consumers.monitoring.monitor import Monitor
from storysofar.consumers.steps.publish import Publisher
from storysofar.engine.english import dates
from storysofar.models import shipped
from storysofar.state import open_store
from storysofar.state.sqlite.archive import Archive
from tests.newsroom import article, content, sample_records, story, write_lines
from tests.servers import Worker, wait_for
from tests.servers.feeds import answer
from tests.servers.kafka import PASSWORD, USER

pytestmark = [pytest.mark.kafka, pytest.mark.xdist_group("kafka")]

GOOD = article("good", "2024-03-26", "A ferry sank off Port Ellery.")


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "news.db")


@pytest.fixture
def settings(broker):
    own = uuid.uuid4().hex
    topics = {f"{name}_topic": f"{own}.{name}" for name in ("articles", "timelines", "rejected")}
    return KafkaSettings(kafka=broker.address, group=own, partitions=1, **topics)


def variables(settings):
    return {f"STORYSOFAR_{k.upper()}": str(v) for k, v in asdict(settings).items() if v}


@pytest.fixture
def start(tmp_path, store_url):
    with ExitStack() as running:

        def worker(settings, *arguments, **named):
            named |= variables(settings) | {
                "STORYSOFAR_STORE": store_url,
                "STORYSOFAR_EVERY": "0.1",
            }
            log = tmp_path / f"{uuid.uuid4().hex}.log"
            return running.enter_context(Worker(arguments, log, variables=named))

        yield worker


@pytest.fixture
def admin(settings):
    with closing(kafka.KafkaAdminClient(bootstrap_servers=settings.kafka)) as client:
        yield client


def produce(settings, *records, topic=None, **options):
    topic = topic or settings.articles_topic
    clients.create_topics(settings, topic)
    limit = {"max_request_size": 2 * clients.MAX_RECORD}
    with closing(kafka.KafkaProducer(bootstrap_servers=settings.kafka, **limit, **options)) as out:
        for key, value in records:
            out.send(
                topic, json.dumps(value).encode() if isinstance(value, dict) else value, key
            ).get(30)


def create(admin, topic, limit):
    layout = {"num_partitions": 1, "configs": {"max.message.bytes": str(limit)}}
    admin.create_topics({topic: layout}, wait_for_metadata=True)


def test_sent_articles_reach_a_follower_as_build_would_have_them_over_tls_and_sasl(
    broker, settings, start, cli, admin
):
    secure = replace(settings, kafka=broker.secure_address, kafka_ca_file=str(broker.ca_file))
    secure = replace(secure, kafka_tls=True, sasl_mechanism="PLAIN", sasl_username=USER)
    refused = cli(
        "send",
        sample.ARTICLES,
        "--story",
        "flood",
        **variables(replace(secure, sasl_password="wrong")),
    )
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert "password" in refused.stderr

    secure = replace(secure, sasl_password=PASSWORD)
    workers = [start(secure, "consume"), start(secure, "schedule")]
    follower = start(secure, "follow", "flood", "--history", "--format", "json")
    wait_for(lambda: workers[0].events("consuming"))
    assert (
        cli(
            "send", sample.ARTICLES, "--story", "flood", "--rate", 20, **variables(secure)
        ).returncode
        == 0
    )
    expected = build(sample_records()).to_dict()
    sections = ("entries", "latest", "upcoming")
    wait_for(lambda: any(all(t[s] == expected[s] for s in sections) for t in follower.lines()))
    revisions = [timeline["revision"] for timeline in follower.lines()]
    assert revisions == list(range(1, len(revisions) + 1))

    late = start(secure, "follow", "flood", "--format", "json")
    assert wait_for(late.lines) == follower.lines()[-1:]
    assert [worker.stop() for worker in (*workers, follower)] == [0, 0, 0]
    assert not any(PASSWORD in worker.log.read_text() for worker in workers)
    assert admin.describe_groups([settings.group])[settings.group]["members"] == []
    resource = kafka.admin.ConfigResource("TOPIC", settings.timelines_topic)
    configs = admin.describe_configs([resource])["topic"][settings.timelines_topic]
    assert configs["cleanup.policy"]["value"] == "compact"


def test_unusable_records_are_set_aside_and_the_next_is_processed(settings, start, store, admin):
    create(admin, settings.rejected_topic, 200_000)
    at_the_limit = b"\xff" * (clients.MAX_RECORD - 100)
    produce(
        settings,
        (b"ferry", b"\x80\x81 garbage"),
        (b"ferry", None),
        (None, GOOD),
        (b"\xff\n", GOOD),
        (b"ferry", at_the_limit),
        (b"ferry", {"text": "No date."}),
        (b"ignored", {**GOOD, "story": "ferry"}),
    )
    produce(settings, (b"ferry", {**GOOD, "id": "packed"}), compression_type="zstd")
    consumer = start(settings, "consume")
    wait_for(lambda: store.article_ids("ferry") == ["good", "packed"])
    assert consumer.stop() == 0

    notes = [json.loads(r.value) for r in read_topic(settings, settings.rejected_topic)]
    notes.sort(key=lambda note: note["origin"])
    causes = ["not valid JSON", "is null", "no story", "cannot name", "not valid JSON", "no publ"]
    for offset, (note, cause) in enumerate(zip(notes, causes, strict=True)):
        assert note["origin"] == f"{settings.articles_topic}[0]@{offset}"
        assert cause in note["reason"]
        assert note["truncated"] == (offset == 4)
    assert json.loads(notes[2]["record"]) == GOOD
    assert {row.story: row.total for row in Stories(store).ops().rejected} == {"ferry": 4, None: 2}
    [position] = admin.list_group_offsets(settings.group)[settings.group].values()
    assert position.offset == 8


def test_an_article_that_breaks_the_engine_blocks_nothing(settings, store, monkeypatch):
    stop, tag = Event(), dates.tag
    monkeypatch.setattr(
        dates, "tag", lambda text, day: 1 / 0 if "Poison" in text else tag(text, day)
    )
    produce(settings, (b"ferry", {**GOOD, "id": "bad", "text": "Poison."}), (b"ferry", GOOD))
    with ThreadPoolExecutor(1) as pool, ExitStack() as finally_:
        finally_.callback(stop.set)
        pool.submit(ArticleConsumer(store, shipped(), settings, Monitor("consume", 60), stop).run)
        wait_for(lambda: store.article_ids("ferry") == ["good"])
    [note] = read_topic(settings, settings.rejected_topic)
    assert "ZeroDivisionError" in json.loads(note.value)["reason"]


def test_records_that_expired_unread_are_reported_and_consumption_goes_on(
    settings, start, store, admin
):
    produce(settings, (b"ferry", GOOD))
    first = start(settings, "consume")
    wait_for(lambda: first.events("ingested"))
    first.stop()
    produce(settings, *((b"ferry", {**GOOD, "id": id}) for id in ("lost", "lost too", "kept")))
    admin.delete_records({kafka.TopicPartition(settings.articles_topic, 0): 3})
    second = start(settings, "consume")
    wait_for(lambda: store.article_ids("ferry") == ["good", "kept"])
    assert [e["records"] for e in second.events("records expired before they were read")] == [2]
    wait_for(lambda: troubles(store) == {"RecordsExpired"})
    Stories(store).dismiss("RecordsExpired")
    assert troubles(store) == set()


def troubles(store):
    return {each.kind for each in Stories(store).ops().troubles}


def test_lag_behind_a_stopped_consumer_is_seen_to_grow_and_to_clear(
    settings, start, stories, store
):
    consumer = start(settings, "consume", STORYSOFAR_STUCK_AFTER="3")
    start(settings, "schedule", STORYSOFAR_STUCK_AFTER="3")
    produce(settings, (b"ferry", GOOD))
    wait_for(lambda: store.head("ferry").delivered and not troubles(store))

    assert consumer.stop() == 0
    assert "Nothing consumes articles from Kafka" in stories.ops().troubles[0].message
    produce(settings, *((b"ferry", {**GOOD, "id": f"late-{n}"}) for n in range(7)))
    wait_for(lambda: troubles(store) == {"ServiceMissing", "ConsumersBehind"})
    wait_for(lambda: (seen := stories.ops()).consumer_lag == 7 and seen.staleness > 3)
    assert not stories.ops().current

    consumer.start()
    wait_for(lambda: len(store.article_ids("ferry")) == 8)
    wait_for(lambda: not troubles(store) and stories.ops().consumer_lag == 0)


def test_revisions_that_kafka_refuses_are_trouble_until_it_takes_them(
    settings, start, stories, store, admin
):
    def stamps_may_be_older_by(ms):
        limit = {"message.timestamp.before.max.ms": str(ms)}
        admin.alter_configs([kafka.admin.ConfigResource("TOPIC", settings.timelines_topic, limit)])

    clients.create_topics(settings, settings.timelines_topic)
    stamps_may_be_older_by(0)
    stories.ingest("ferry", [GOOD])
    start(settings, "schedule")
    wait_for(lambda: troubles(store) == {"RevisionsUndelivered"})
    assert "in 'ferry': Kafka" in stories.ops().troubles[0].message
    stamps_may_be_older_by(10**9)
    wait_for(lambda: store.head("ferry").delivered == 1 and not troubles(store))


def test_a_watch_that_feeds_kafka_reports_to_the_store_that_is_named(
    settings, start, stories, store, publisher
):
    url = publisher.offer("/feed", answer([GOOD, {"id": "undated", "text": "Divers went down."}]))
    watcher = start(settings, "watch", url, "--story", "ferry")
    wait_for(lambda: [feed.state for feed in stories.ops().feeds] == ["working"])
    assert [(r.story, r.article_id) for r in stories.ops().rejections] == [("ferry", "undated")]
    assert watcher.stop() == 0
    assert troubles(store) == {"ServiceMissing"}


def test_send_skips_a_record_too_large_for_the_topic_and_sends_the_rest(
    settings, cli, admin, tmp_path
):
    create(admin, settings.articles_topic, 100_000)
    records = [GOOD, {**GOOD, "id": "huge", "text": "Oh. " * 62_500}, {**GOOD, "id": "next"}]
    result = cli(
        "send",
        write_lines(tmp_path / "n.jsonl", records),
        "--story",
        "ferry",
        **variables(settings),
    )
    assert "n.jsonl:2: at 250," in result.stderr
    sent = [json.loads(record.value) for record in read_topic(settings, settings.articles_topic)]
    assert [record["id"] for record in sent] == ["good", "next"]


def published(settings):
    return [json.loads(r.value)["revision"] for r in read_topic(settings, settings.timelines_topic)]


def test_an_old_revision_left_last_on_the_topic_is_followed_by_the_newest(settings, store, stories):
    with closing(TimelineTopic(store, settings)) as topic:
        for record in story(seed=1)[:1] + sample_records()[:1]:
            stories.ingest("flood", [record])
            Publisher(store, shipped(), topic.deliver).publish("flood")
        topic.repair()
        assert published(settings) == [1, 2]
        topic.deliver(store.revisions("flood", 1, 1))  # As a slow scheduler would.
        topic.repair()
        topic.repair()
    assert published(settings) == [1, 2, 1, 2]


def test_a_revision_too_large_for_the_topic_is_set_aside_and_blocks_no_later_one(
    settings, store, stories, admin
):
    create(admin, settings.timelines_topic, 10_000)
    with closing(TimelineTopic(store, settings)) as topic:
        for length in (20, 1):
            stories.ingest("flood", sample_records(), dates=length)
            Publisher(store, shipped(), topic.deliver).publish("flood")
            topic.repair()
    assert published(settings) == [2]
    [note] = read_topic(settings, settings.rejected_topic)
    assert json.loads(note.value)["origin"] == "revision 1 of flood"


def test_a_newswire_topic_feeds_the_archive_and_a_story_followed_halfway(
    settings, start, cli, stories, tmp_path
):
    wire = replace(settings, newswire_topics=f"{settings.group}.wire")
    records, path = sample_records(), tmp_path / "news.archive"
    stories.follow("early", "korvane")
    workers = [start(wire, "consume"), start(wire, "archive", "--archive", path)]
    cli("send", write_lines(tmp_path / "first.jsonl", records[:25]), **variables(wire))
    wait_for(lambda: workers[1].events("archived"))
    with closing(Archive(path)) as archive:
        wait_for(archive.caught_up_at)
    stories.follow("late", "korvane", archive=path)
    produce(wire, *((None, record) for record in records[25:]), topic=wire.newswire_topics)

    for worker, event in zip(workers, ("ingested", "archived"), strict=True):
        wait_for(
            lambda w=worker, e=event: sum(each["records"] for each in w.events(e)) == len(records)
        )
        assert worker.stop() == 0
    searched = content(search("korvane", path).timeline)
    assert content(stories.publish("late")) == content(stories.publish("early")) == searched
    assert read_topic(wire, wire.rejected_topic) == []


@pytest.mark.redis
def test_the_topic_gets_only_what_is_approved_and_follows_edits_on_redis(
    settings, start, cli, redis_url
):
    def run(*arguments):
        return cli(*arguments, "--store", redis_url).stdout

    def published():
        return [[q["text"] for e in t["entries"] for q in e["sentences"]] for t in follower.lines()]

    def waiting():
        return json.loads(run("edit", "pending", "ferry", "--json"))

    rumour = article("rumour", "2024-03-27", "Saboteurs were blamed for the Ellery ferry disaster.")
    run("stories", "configure", "ferry", "--approval", "on")
    consumer, _ = (start(settings, role, "--store", redis_url) for role in ("consume", "schedule"))
    follower = start(settings, "follow", "ferry", "--history", "--format", "json")
    wait_for(lambda: consumer.events("consuming"))
    produce(settings, (b"ferry", GOOD), (b"ferry", rumour))
    wait_for(lambda: len(waiting()) == 2)

    run("edit", "approve", "ferry", "2024-03-26")
    run("edit", "reword-line", "ferry", GOOD["text"], "A ferry went down.")
    run("edit", "write", "ferry", "2024-03-25", "A gale was forecast.")
    produce(settings, (b"ferry", {"id": "good", "status": "retracted"}))
    wait_for(lambda: len(published()) == 4)
    assert published() == [
        [GOOD["text"]],
        ["A ferry went down."],
        ["A gale was forecast.", "A ferry went down."],
        ["A gale was forecast."],
    ]
    assert "Saboteurs" not in json.dumps(follower.lines())


def test_our_topics_refuse_a_small_batch_that_unpacks_past_the_limit(settings):
    produce(settings, (b"ferry", GOOD), compression_type="gzip")
    with pytest.raises(kafka.errors.MessageSizeTooLargeError):
        produce(settings, (b"ferry", bytes(clients.MAX_RECORD + 1)), compression_type="gzip")


def test_a_transactions_markers_are_not_taken_for_expired_records(settings, start, store, admin):
    clients.create_topics(settings, settings.articles_topic)
    partition = kafka.TopicPartition(settings.articles_topic, 0)
    consumer = start(settings, "consume")
    options = {"bootstrap_servers": settings.kafka, "transactional_id": settings.group}
    with closing(kafka.KafkaProducer(**options)) as out:
        out.init_transactions()
        for id, end in (("good", out.commit_transaction), ("undone", out.abort_transaction)):
            out.begin_transaction()
            out.send(partition.topic, json.dumps({**GOOD, "id": id}).encode(), b"ferry").get(30)
            end()
    with clients.open_consumer(settings, group_id=settings.group) as group:
        wait_for(lambda: group.committed(partition) == 4, seconds=30)
    admin.delete_records({partition: 4})
    produce(settings, (b"ferry", {**GOOD, "id": "next"}))
    wait_for(lambda: store.article_ids("ferry") == ["good", "next"])
    assert consumer.events("records expired before they were read") == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"articles_topic": ".."}, "InvalidTopic"), ({"partitions": 100_000}, "PolicyViolation")],
)
def test_a_refusal_that_will_not_pass_ends_the_worker(settings, cli, store_url, change, cause):
    result = cli("consume", "--store", store_url, **variables(replace(settings, **change)))
    assert result.returncode == 1 and cause in result.stderr.splitlines()[-1]


def test_a_topic_that_cannot_be_configured_so_is_not_tried_again(settings, monkeypatch):
    monkeypatch.setattr(clients, "_ARTICLES_CONFIG", {"compression.type": "unheard-of"})
    with pytest.raises(StorysofarError, match=r"Kafka refused us.*InvalidConfiguration"):
        clients.create_topics(settings, settings.articles_topic)


@pytest.mark.parametrize("revisions_since", [0, 1, 3])
def test_a_new_store_numbers_on_from_the_topic(settings, tmp_path, admin, revisions_since):
    def revise(store, topic, *tolls):
        for toll in tolls:
            Stories(store).ingest("ferry", [{**GOOD, "text": f"A ferry sank with {toll} aboard."}])
            Publisher(store, shipped(), topic.deliver).publish("ferry")

    with (
        closing(open_store(str(tmp_path / "a"))) as old,
        closing(TimelineTopic(old, settings)) as t,
    ):
        revise(old, t, 1, 2, 3)
    signs = []
    with (
        closing(open_store(str(tmp_path / "b"))) as new,
        closing(TimelineTopic(new, settings, signs.append)) as topic,
    ):
        revise(new, topic, *range(10, 10 + revisions_since))
        wait_for(lambda: topic.repair() or signs)
        assert published(settings)[3:] == list(range(1, revisions_since + 1))
        revise(new, topic, 40)
        topic.repair()
    assert (published(settings)[-1], len(signs)) == (4, 1)
    resource = kafka.admin.ConfigResource("TOPIC", settings.timelines_topic)
    configs = admin.describe_configs([resource])["topic"][settings.timelines_topic]
    assert configs["max.compaction.lag.ms"]["value"] == "86400000"


def test_the_old_copy_of_a_moved_story_does_not_outbid_the_new(settings, store, stories, tmp_path):
    with (
        closing(TimelineTopic(store, settings)) as old_topic,
        closing(open_store(str(tmp_path / "new"))) as new,
        closing(TimelineTopic(new, settings)) as new_topic,
    ):
        stories.ingest("ferry", [GOOD])
        (old_publisher := Publisher(store, shipped(), old_topic.deliver)).publish("ferry")
        Stories(new).import_story(io.BytesIO(b"".join(stories.export_story("ferry"))))
        Stories(new).ingest("ferry", [{"id": "good", "status": "retracted"}])
        Publisher(new, shipped(), new_topic.deliver).publish("ferry")
        wait_for(lambda: old_topic.repair() or store.head("ferry").revision_floor)
        old_publisher.publish("ferry")
    assert published(settings) == [1, 2]


def test_two_schedulers_share_the_stories_and_one_takes_over(settings, store_url, tmp_path):
    tally = sharing.run(tmp_path, store_url, replace(settings, partitions=4), stories=40)
    assert sum(tally["ranked_by_each"]) == 40


def test_a_share_holds_the_stories_whose_revisions_go_to_its_partitions(settings):
    settings, names = replace(settings, partitions=5), [f"færge {n}" for n in range(30)]
    with closing(Sender(settings, settings.timelines_topic)) as sender:
        sender.send([Message(name.encode(), b"{}") for name in names])
    records, share = (
        read_topic(settings, settings.timelines_topic),
        PartitionShare(frozenset({1, 3}), 5),
    )
    placed = {record.key.decode() for record in records if record.partition in (1, 3)}
    assert placed == {name for name in names if name in share} != set()


def test_a_stuck_scheduler_gives_up_its_share_until_it_gets_on_again(settings):
    settings, stop = replace(settings, partitions=2, session_timeout=3), Event()
    monitors = [Monitor("schedule", 600) for _ in range(2)]
    stuck, fit = pair = [SchedulerGroup(settings, monitor, stop) for monitor in monitors]
    with ThreadPoolExecutor(2) as threads, ExitStack() as running:
        running.callback(stop.set)
        for each in pair:
            threads.submit(each.run)
        wait_for(lambda: len(stuck.share.partitions) == len(fit.share.partitions) == 1, 90)
        monitors[0].progress("publishing", -601)
        wait_for(lambda: fit.share.partitions == {0, 1} and stuck.share == ALL_PARTITIONS, 90)
        monitors[0].progress("publishing")
        wait_for(lambda: len(stuck.share.partitions) == len(fit.share.partitions) == 1, 90)


def test_no_story_is_left_without_a_scheduler_when_the_topic_grows(settings, admin):
    settings, stop = replace(settings, partitions=2, session_timeout=3), Event()
    leader, follower = pair = [
        SchedulerGroup(settings, Monitor("schedule", 600), stop) for _ in range(2)
    ]
    with ThreadPoolExecutor(2) as threads, ExitStack() as running:
        running.callback(stop.set)
        threads.submit(leader.run)
        wait_for(lambda: leader.share.total, 90)
        admin.create_partitions({settings.timelines_topic: 5})
        wait_for(
            lambda: len(admin.describe_topics([settings.timelines_topic])[0]["partitions"]) == 5
        )
        threads.submit(follower.run)
        wait_for(lambda: follower.share.total and leader.share.total == follower.share.total, 90)
        wait_for(lambda: all(sum(each.owns(f"s{n}") for each in pair) == 1 for n in range(50)), 90)


def erase_after_delivery(stories, store, topic, name="ferry"):
    publisher = Publisher(store, shipped(), topic.deliver)
    stories.ingest(name, [GOOD, article("libel", "2024-03-27", "Police arrested Zorblatt.")])
    publisher.publish(name)
    yield
    stories.erase(name, "libel")
    publisher.publish(name)


def quoting_the_erased(settings):
    return [r for r in read_topic(settings, settings.timelines_topic) if b"Zorblatt" in r.value]


def create_quickly_compacted(admin, topic):
    """As an earlier release made it: with no limit on how long compaction may be put off."""
    configs = {"cleanup.policy": "compact", "segment.ms": 1_000, "min.cleanable.dirty.ratio": 0}
    layout = {"num_partitions": 1, "configs": {name: str(v) for name, v in configs.items()}}
    admin.create_topics({topic: layout}, wait_for_metadata=True)


def test_erased_text_leaves_a_quiet_partition(settings, store, stories, admin):
    create_quickly_compacted(admin, settings.timelines_topic)
    with closing(TimelineTopic(store, settings)) as topic:
        list(erase_after_delivery(stories, store, topic))
        wait_for(lambda: topic.repair() or not quoting_the_erased(settings), 40)
        sent = len(published(settings))
        topic.repair()
    assert (published(settings)[-1], len(published(settings)) <= sent) == (2, True)
    resource = kafka.admin.ConfigResource("TOPIC", settings.timelines_topic)
    configs = admin.describe_configs([resource])["topic"][settings.timelines_topic]
    assert configs["max.compaction.lag.ms"]["value"] == "86400000"


def test_erased_text_leaves_the_partition_that_its_story_has_left(settings, store, stories, admin):
    name = next(n for n in map(str, range(9)) if n in PartitionShare(frozenset({1}), 2))
    create_quickly_compacted(admin, settings.timelines_topic)
    with closing(TimelineTopic(store, settings)) as topic:
        next(steps := erase_after_delivery(stories, store, topic, name))
        topic.close()
        admin.create_partitions({settings.timelines_topic: 2})
        wait_for(
            lambda: len(admin.describe_topics([settings.timelines_topic])[0]["partitions"]) == 2
        )
        list(steps)
        wait_for(lambda: topic.repair() or not quoting_the_erased(settings), 40)
    last = {
        r.partition: json.loads(r.value) for r in read_topic(settings, settings.timelines_topic)
    }
    assert [(last[n]["revision"], len(last[n]["entries"])) for n in (0, 1)] == [(0, 0), (2, 1)]
