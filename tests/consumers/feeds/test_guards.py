"""A feed reaches no private address without leave, and its key goes nowhere but to its server."""

import io
import socket
import socketserver
import threading
from contextlib import contextmanager
from ipaddress import ip_address

import pytest

import storysofar
from storysofar import StorysofarError
from storysofar.formats.exports import export
from tests.newsroom import article, rss
from tests.servers.feeds import answer

SANK = article("sank", "2024-03-26", "A ferry sank off Port Ellery with forty people aboard.")
KEY = "k3y0f7h3f33d9x2q"
KEYED = [f"/feed?key={KEY}", f"/{KEY}/feed", f"/feed;token={KEY}", f"/feed?appid={KEY}"]


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "fec0::1"),
        *("::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_an_address_that_is_not_public_is_known_in_every_form(address):
    from storysofar.consumers.private_addresses import is_public

    assert is_public(ip_address("93.184.215.14")) and not is_public(ip_address(address))


def test_an_operators_address_is_trusted_but_not_its_redirect(cli, publisher):
    inside = publisher.offer("/inside", answer([SANK]))
    watch = "watch", publisher.offer("/feed", answer(status=302, Location=inside)), "--story", "s"
    refused = cli(*watch, "--once")
    assert (refused.returncode, list(publisher.requests)) == (1, ["/feed"])
    assert "private_networks" in refused.stdout + refused.stderr
    assert "1 accepted" in cli(*watch, "--once", STORYSOFAR_PRIVATE_NETWORKS="127.0.0.1").stdout


def test_the_address_that_was_checked_is_the_one_dialled(stories, publisher, monkeypatch):
    answers, look_up = iter(["127.0.0.1"]), socket.getaddrinfo

    def changing(host, *rest, **options):
        named = host in ("gazette.example", b"gazette.example")
        return look_up(next(answers, "127.0.0.2") if named else host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", changing)
    url = publisher.offer("/feed", answer([SANK])).replace("127.0.0.1", "gazette.example")
    assert stories.add_feed("ferry", url, trusted=False, private_networks="127.0.0.1").accepted
    assert publisher.requests["/feed"][0]["Host"].startswith("gazette.example:")


def test_an_imported_feed_is_paused_until_it_is_added_again(stories, publisher):
    stories.add_feed("ferry", url := publisher.offer("/feed", answer([SANK])))
    stories.import_story(io.BytesIO(b"".join(stories.export_story("ferry"))), story="copy")
    assert {each.story: each.state for each in stories.ops().feeds}["copy"] == "paused"
    stories.add_feed("copy", url)
    assert [(each.feeds, each.paused_feeds) for each in stories.list_stories()] == [
        ((url,), ())
    ] * 2


@pytest.mark.parametrize("path", KEYED)
def test_a_key_is_in_no_link_listing_or_export(stories, publisher, path):
    links = "#sank", "sank.html", f"https://gazette.example{path}"
    items = (
        f"<link>{link}</link><description>Divers found {n + 2} bodies in the ferry.</description>"
        for n, link in enumerate(links)
    )
    publisher.offer(path.partition("?")[0], answer(rss(*items).encode()))
    assert stories.add_feed("ferry", f"http://{publisher.address}{path}").accepted == 3
    log = export(stories.day_log("ferry", "2024-03-26"), "json")
    exported = b"".join(stories.export_story("ferry")).decode()
    assert KEY not in log + exported + repr([stories.list_stories(), stories.ops()])
    assert KEY.encode() in b"".join(stories.export_story("ferry", with_keys=True))


@pytest.mark.parametrize("key", ["Xk3_9fQ-Lm2pZ_7aB-c8", "48213390571264839201"])
def test_other_kinds_of_key_in_a_path_are_not_shown(stories, publisher, key):
    stories.add_feed("ferry", publisher.offer(f"/Top-Stories-2024/{key}/rss", answer([])))
    assert stories.list_stories()[0].feeds[0].endswith("/Top-Stories-2024/…/rss")


def test_a_word_that_is_named_like_a_key_is_left_in_the_items(stories, publisher):
    link = "https://gazette.example/business/ferry"
    url = publisher.offer("/feed", answer([SANK | {"url": link}]))
    stories.add_feed("ferry", f"{url}?key=business")
    assert stories.show("ferry").entries[0].sentences[0].url == link


@pytest.mark.parametrize("path", KEYED)
@pytest.mark.parametrize("status", [200, 401])
@pytest.mark.parametrize("padding", [0, 180, 190])
def test_a_key_is_in_no_error(stories, publisher, path, status, padding):
    refusal = f'{{"status": "error", "message": "{"x" * padding} {KEY} is not valid"}}'
    publisher.offer(path.partition("?")[0], answer(refusal.encode(), status))
    with pytest.raises(StorysofarError) as refused:
        stories.add_feed("ferry", f"http://{publisher.address}{path}")
    assert KEY[:10] not in str(refused.value) + repr(stories.ops())


def test_a_feed_that_was_exported_without_its_key_needs_it_to_resume(stories, publisher):
    url = publisher.offer("/feed", answer([SANK]))
    stories.add_feed("ferry", f"{url}?key={KEY}")
    stories.import_story(io.BytesIO(b"".join(stories.export_story("ferry"))), story="copy")
    with pytest.raises(StorysofarError, match="give its whole address"):
        stories.add_feed("copy", url)
    stories.add_feed("copy", f"{url}?key={KEY}")
    assert [(each.feeds, each.paused_feeds) for each in stories.list_stories()] == [
        ((url,), ())
    ] * 2


@contextmanager
def socks_proxy(to):
    """It relays one request to the port `to` on loopback, whatever address it is asked for."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            for reply in (b"\x05\x00", b"\x05\x00\x00\x01" + bytes(6)):
                self.request.recv(512)
                self.request.sendall(reply)
            with socket.create_connection(("127.0.0.1", to)) as server:
                server.sendall(self.request.recv(4_096))
                self.request.sendall(server.makefile("rb").read())

    with socketserver.TCPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield f"socks5://127.0.0.1:{proxy.server_address[1]}"
        proxy.shutdown()


@pytest.fixture
def only_proxies(monkeypatch, publisher):
    def use(**variables):
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name.upper(), raising=False)
            monkeypatch.setenv(name, variables.get(name, ""))

    return use


def test_a_socks_proxy_is_used(publisher, only_proxies):
    publisher.offer("/feed", answer([SANK]))
    with socks_proxy(publisher.server_port) as proxy:
        only_proxies(all_proxy=proxy)
        assert storysofar.check("http://gazette.example/feed")[0].articles == 1


@pytest.mark.parametrize("exempt", ["[::1]", "fd00::/8", "::1"])
def test_an_ipv6_address_among_those_that_need_no_proxy_is_harmless(
    publisher, only_proxies, exempt
):
    only_proxies(https_proxy="http://[::1]:1", no_proxy=f"{exempt},127.0.0.1")
    assert storysofar.check(publisher.offer("/feed", answer([SANK])))[0].articles == 1
