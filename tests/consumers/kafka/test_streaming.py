"""The streaming commands, against Apache Kafka."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from threading import Event

import kafka
import pytest

from scripts.chaos import read_topic
from storysofar import Stories, build, connect, sample, search
from storysofar.consumers.kafka import clients
from storysofar.consumers.kafka.article_consumer import ArticleConsumer
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.engine.english import dates
from storysofar.models import shipped
from storysofar.state.sqlite.archive import Archive
from tests.consumers.kafka.topics import GOOD, create, produce
from tests.newsroom import article, content, sample_records, write_lines
from tests.servers import Worker, wait_for
from tests.servers.feeds import answer
from tests.servers.kafka import PASSWORD, USER
from tests.wire import WIRE, offer_feeds

pytestmark = [pytest.mark.kafka, pytest.mark.xdist_group("kafka")]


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
        pool.submit(
            ArticleConsumer(store, shipped(), settings, ProcessMonitor("consume", 60), stop).run
        )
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
def test_feeds_go_through_a_topic_to_a_consumer_that_finds_and_follows_their_stories(
    settings, start, cli, redis_url, publisher, monkeypatch
):
    wire = replace(settings, newswire_topics=f"{settings.group}.wire")
    monkeypatch.setenv("STORYSOFAR_DISCOVERY", "follow")
    consumer = start(wire, "consume", "--store", redis_url)
    for _ in range(2):
        assert cli("watch", *offer_feeds(publisher), "--wire", "--once", **variables(wire)).stdout
    wait_for(lambda: sum(each["records"] for each in consumer.events("ingested")) == 2 * len(WIRE))
    with connect(redis_url) as stories:
        assert sorted(stories.publish(e.story).articles for e in stories.list_stories()) == [4, 5]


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
