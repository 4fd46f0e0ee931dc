import socket
import socketserver
import threading
from contextlib import closing, contextmanager, suppress
from itertools import count

import pytest

import storysofar
from storysofar.consumers.running.backoff import persist
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.publish import Publisher
from storysofar.engine.domain.errors import StoreError, StorysofarError, Unavailable
from storysofar.models import shipped
from storysofar.state import open_store
from tests.newsroom import arrivals, content, story
from tests.servers import Redis, certificate, free_port

pytestmark = pytest.mark.redis


@contextmanager
def lossy_proxy(port, lose):
    """A proxy to Redis that hangs up in place of the reply to a request, if `lose(request)`."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            doomed = threading.Event()
            with socket.create_connection(("127.0.0.1", port)) as redis, suppress(OSError):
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
    with lossy_proxy(redis_server.port, lose) as url, closing(open_store(url)) as store:
        tries, publisher = count(), Publisher(store, shipped(), topic.extend)
        persist(lambda: (next(tries), ingest(store, shipped(), "bridge", arrivals(records))), stop)
        persist(lambda: (next(tries), publisher.publish("bridge")), stop)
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
    with launch(Redis, options=[*tls, "--tls-auth-clients", "no", "--requirepass", "hunter2"]):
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


def test_settings_that_can_lose_data_are_warned_of(launch, caplog):
    with launch(Redis) as server:
        storysofar.connect(server.url).close()
        assert caplog.messages == []
        server.call("CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
        server.call("CONFIG", "SET", "appendfsync", "everysec")
        storysofar.connect(server.url).close()
    assert ["may evict" in caplog.messages[0], "may lose" in caplog.messages[1]] == [True, True]


def test_a_full_redis_is_an_outage_that_deleting_a_story_can_end(launch):
    with launch(Redis) as server, storysofar.connect(server.url) as stories:
        stories.ingest("old", story(seed=1, size=1))
        server.call("CONFIG", "SET", "maxmemory", "1")
        with pytest.raises(Unavailable):
            stories.ingest("bridge", story(seed=1, size=1))
        with closing(open_store(server.url)) as store:
            store.delete("old")
            assert store.article_ids("old") == []


def test_a_newer_format_is_refused(redis_server, redis_url):
    redis_server.call("SET", "storysofar:format", 99)
    with pytest.raises(StoreError, match=r"format 99.*upgrade storysofar"):
        storysofar.connect(redis_url)
