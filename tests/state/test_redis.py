import re
import socket
import socketserver
import threading
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest

import storysofar
from storysofar.consumers.scheduling.backoff import retry_during_outage
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.publish import Publisher
from storysofar.engine.domain.errors import StoreError, StorysofarError, Unavailable
from storysofar.models import shipped
from storysofar.state import open_store
from storysofar.state.redis import client
from tests.newsroom import arrivals, article, content, story
from tests.servers import Redis, certificate, free_port, wait_for
from tests.servers.redis import DURABLE

pytestmark = pytest.mark.redis

MANUAL = Path(__file__).parents[2] / "docs" / "operators" / "operations.md"


@contextmanager
def lossy_proxy(port, lose=lambda _: False):
    """A proxy to Redis that hangs up in place of the reply to a request, if `lose(request)`."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            doomed = threading.Event()
            with socket.create_connection(("127.0.0.1", port())) as redis, suppress(OSError):
                threading.Thread(target=self.reply, args=(redis, doomed), daemon=True).start()
                while request := self.request.recv(2**20):
                    if lose(request):
                        doomed.set()
                    redis.sendall(request)

        def reply(self, redis, doomed):
            with suppress(OSError):
                while (reply := redis.recv(2**20)) and not doomed.is_set():
                    self.request.sendall(reply)
                self.request.shutdown(socket.SHUT_RDWR)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"redis://127.0.0.1:{server.server_address[1]}"
        server.shutdown()


@pytest.mark.parametrize(
    "write", [b"configure", b"file", b"store_digests", b"record_ranking", b"mark_delivered"]
)
def test_a_write_whose_reply_is_lost_is_retried_and_counts_once(redis_server, redis_url, write):
    records, topic, attempts, stop = story(seed=1, size=5), [], count(), threading.Event()

    def lose(request):
        return b"\r\n%s\r\n" % write in request and next(attempts) == 0

    with closing(open_store(redis_url)) as direct:
        direct.delete("loads the script")
    with lossy_proxy(lambda: redis_server.port, lose) as url, closing(open_store(url)) as store:
        tries, publisher = count(), Publisher(store, shipped(), topic.extend)
        retry_during_outage(
            lambda: (next(tries), ingest(store, shipped(), "bridge", arrivals(records))), stop
        )
        retry_during_outage(lambda: (next(tries), publisher.publish("bridge")), stop)
    assert next(tries) == 3
    assert [(t.revision, content(t)) for t in topic] == [(1, content(storysofar.build(records)))]


def test_stories_spread_over_a_cluster(cluster_server):
    cluster_server.flush()
    records = story(seed=1, size=5)
    with storysofar.connect(cluster_server.url) as stories:
        for name in "abcdef":
            stories.ingest(name, records)
            assert content(stories.publish(name)) == content(storysofar.build(records))
    assert all(node.call("KEYS", "*:head") for node in cluster_server.nodes)


def test_tls_is_verified_and_a_password_is_never_repeated(launch, tmp_path):
    (cert, key), port = certificate(tmp_path), free_port()
    tls = ["--tls-port", port, "--tls-cert-file", cert, "--tls-key-file", key]
    tls += ["--tls-auth-clients", "no", "--requirepass", "hunter2"]
    with launch(Redis, options=[*DURABLE, *tls]):
        url = f"rediss://:hunter2@127.0.0.1:{port}"
        with storysofar.connect(f"{url}?ssl_ca_certs={cert}") as stories:
            assert stories.ingest("bridge", story(seed=1, size=1)[:1]).accepted == 1
        for wrong, cause in [
            (url, "certificate verify failed"),
            (f"{url.replace('hunter2', 'hunter3')}?ssl_ca_certs={cert}", "refused the credentials"),
            (url.replace("hunter2", "hunter/2"), "malformed"),
        ]:
            with pytest.raises(StorysofarError, match=cause) as raised:
                storysofar.connect(wrong)
            assert "hunter" not in str(raised.value)


def documented_user(server):
    """The address of a user with the permissions that the manual gives."""
    rules = re.search(r"`(~storysofar:.+?)`", MANUAL.read_text())[1].split()
    server.call("ACL", "SETUSER", "desk", "on", ">secret", *rules)
    return server.url.replace("//", "//desk:secret@")


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        (["--appendonly", "no"], "set appendonly yes"),
        ([*DURABLE, "--maxmemory", "1gb", "--maxmemory-policy", "allkeys-lru"], "noeviction"),
    ],
)
def test_a_redis_that_can_lose_data_is_refused_unless_that_is_accepted(launch, settings, advice):
    with launch(Redis, options=settings) as server:
        with pytest.raises(StoreError, match=advice):
            storysofar.connect(server.url)
        with pytest.raises(StoreError, match=advice):
            storysofar.connect(documented_user(server))
        with storysofar.connect(f"{server.url}?accept_data_loss=yes") as stories:
            assert stories.list_stories() == []


def test_a_redis_that_hides_its_settings_is_refused(launch):
    with launch(Redis) as server:
        url = documented_user(server)
        server.call("ACL", "SETUSER", "desk", "-info")
        with pytest.raises(StoreError, match=r"\+info"):
            storysofar.connect(url)


def test_a_log_that_is_not_synced_at_each_write_is_warned_of(launch, caplog):
    with launch(Redis) as server:
        storysofar.connect(server.url).close()
        server.call("CONFIG", "SET", "appendfsync", "everysec")
        storysofar.connect(server.url).close()
    assert ["appendfsync always" in each for each in caplog.messages] == [True]


def one_node_cluster(launch, **options):
    """Redis 6.2 has no setting for its bus, which takes the port 10,000 higher."""
    return launch(Redis, options=[*DURABLE, "--cluster-enabled", "yes"], **options)


def take_every_slot(node):
    node.call("CLUSTER", "ADDSLOTS", *range(16_384))
    wait_for(lambda: b"state:ok" in node.call("CLUSTER", "INFO"))


@pytest.mark.parametrize("oldest", [False, True])
def test_the_documented_user_can_use_a_cluster(launch, oldest):
    with one_node_cluster(launch, oldest=oldest) as node:
        take_every_slot(node)
        with storysofar.connect(documented_user(node)) as stories:
            assert stories.ingest("bridge", story(seed=1, size=1)[:1]).accepted == 1


def test_a_cluster_whose_nodes_change_address_is_found_again_by_the_one_given(launch):
    with one_node_cluster(launch) as node, one_node_cluster(launch) as moved:
        take_every_slot(node)
        take_every_slot(moved)
        current, news = [node.port], story(seed=1, size=1)[:1]
        with lossy_proxy(lambda: current[0]) as url, storysofar.connect(url) as stories:
            stories.ingest("bridge", news)
            node.kill()
            current[0] = moved.port
            (giving_up := threading.Timer(60, (stop := threading.Event()).set)).start()
            retry_during_outage(lambda: stories.ingest("bridge", news), stop)
            giving_up.cancel()
        assert moved.call("KEYS", "*bridge*:articles")


@pytest.mark.parametrize("oldest", [False, True])
def test_a_full_redis_is_an_outage_that_deleting_a_story_can_end(launch, cli, oldest):
    with launch(Redis, oldest=oldest) as server, closing(open_store(server.url)) as store:
        stories, news = storysofar.Stories(store), story(seed=1, size=3)
        stories.ingest("old", news[:1])
        stories.publish("old")
        server.call("CONFIG", "SET", "maxmemory", "1")
        with pytest.raises(Unavailable):
            stories.ingest("old", news)
        assert cli("stories", "delete", "old", "--yes", "--store", server.url).returncode == 0
        assert store.article_ids("old") == []
        assert [(each.revision, each.entries) for each in store.revisions("old", 1, 9)] == [(2, ())]


@pytest.mark.parametrize("oldest", [False, True])
def test_the_documented_user_can_do_everything(launch, oldest, caplog):
    with (
        launch(Redis, oldest=oldest) as server,
        storysofar.connect(documented_user(server)) as stories,
    ):
        records = story(seed=1, size=5)
        stories.ingest("bridge", [*records, article("libel", "2024-03-26", "He was drunk.")])
        stories.erase("bridge", "libel")
        stories.close_story("bridge")
        assert content(stories.show("bridge")) == content(storysofar.build(records))
    assert caplog.messages == []


@pytest.mark.parametrize("oldest", [False, True])
def test_after_a_failover_the_same_address_is_dialled_again(launch, oldest):
    with launch(Redis, oldest=oldest) as old, launch(Redis) as new:
        primary = [old.port]
        with lossy_proxy(lambda: primary[0]) as url, storysofar.connect(url) as stories:
            stories.ingest("bridge", story(seed=1, size=3)[:1])
            old.call("REPLICAOF", "127.0.0.1", free_port())
            primary[0] = new.port
            with pytest.raises(Unavailable, match="read only"):
                stories.ingest("bridge", story(seed=2, size=3))
            stories.ingest("bridge", story(seed=2, size=3))
        assert new.call("KEYS", "*bridge*:articles")


def test_a_redis_that_is_too_old_is_named(redis_url, monkeypatch):
    monkeypatch.setattr(client, "LEAST_VERSION", (99, 0))
    with pytest.raises(StoreError, match=r"this is Redis \d.*needs 99.0 or later"):
        storysofar.connect(redis_url)


def test_sentinel_is_refused_by_name(launch, tmp_path):
    (config := tmp_path / "sentinel.conf").touch()
    with launch(Redis, options=[config, "--sentinel"]) as sentinel:
        for url in (sentinel.url, sentinel.url.replace("redis", "redis+sentinel")):
            with pytest.raises(StorysofarError, match="Sentinel is not supported"):
                storysofar.connect(url)


def test_a_newer_format_is_refused(redis_server, redis_url):
    redis_server.call("SET", "storysofar:format", 99)
    with pytest.raises(StoreError, match=r"format 99.*upgrade storysofar"):
        storysofar.connect(redis_url)
