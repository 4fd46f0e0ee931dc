"""Managing destinations, the guards on their addresses, and chat and mail."""

import json
import sys

import pytest

from storysofar import StorysofarError, connect
from tests.ferry_news import ARREST, SANK, FerryNews
from tests.newsroom import write_lines
from tests.servers import Worker, free_port, wait_for
from tests.servers.receivers import mail_server

KEY = "TIiajkdnlazkcOXrIdevi7FQ"


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "storysofar.db")


def test_mail_arrives_with_its_source_and_page_and_no_injected_header(stories):
    news = FerryNews(stories, "port ferry")
    with mail_server() as (address, mails):
        stories.alerts.add(news.story, address)
        news.report(SANK, source="Gazette\r\nBcc: everyone@gazette.example")
        stories.configure_site(url="https://live.example")
        stories.alerts.send()
        news.retract(SANK)
        stories.alerts.send()
    alert, correction = (mail.get_body().get_content() for mail in mails)
    assert [(mail["Subject"], mail["Bcc"]) for mail in mails] == [
        ("Port ferry", None),
        ("Port ferry: correction", None),
    ]
    assert {mail.get_content_type() for mail in mails} == {"text/plain"}
    assert SANK in alert and "https://news.example/0" in alert
    assert "https://live.example/stories/port%20ferry" in alert
    assert "has been retracted" in correction and "four" not in correction


def test_an_article_cannot_mention_a_channel_or_add_markup_in_chat(stories, news, receiver):
    stories.alerts.add("ferry", f"mmost://{receiver.address}/{KEY}")
    news.report(SANK)
    markup = "@channel <!here> <@U1> **big** [click](evil) `x` ||y|| #general"
    stories.edit("ferry", "post", text=f"Hello {markup}", at="2024-03-26T09:00Z", pin=True)
    news.report(ARREST, source="@everyone", url="https://news.example/@all/[a](b)")
    stories.alerts.send()
    [call] = receiver.calls
    text = json.loads(call.body)["text"]
    assert SANK in text and ARREST in text and "channel" in text
    assert set(text).isdisjoint("@<>*[]`|#")


@pytest.mark.parametrize("scheme", ["http", "json"])
def test_an_untrusted_address_reaches_only_the_private_networks_that_are_named(
    stories, receiver, scheme
):
    address = f"{scheme}://localhost:{receiver.server_port}/hook"
    added = stories.alerts.add("ferry", address, trusted=False, private_networks="127.0.0.1,::1")
    with pytest.raises(StorysofarError, match="private, loopback or link-local"):
        stories.alerts.test(added.id)
    assert receiver.calls == []
    stories.alerts.test(added.id, private_networks="127.0.0.1")
    assert len(receiver.calls) == 1


def test_a_proxy_is_not_asked_for_a_private_address(stories, receiver, monkeypatch):
    added = stories.alerts.add("ferry", f"json://127.0.0.1:{free_port()}/hook", trusted=False)
    monkeypatch.setenv("http_proxy", receiver.url(""))
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    with pytest.raises(StorysofarError, match="private, loopback or link-local"):
        stories.alerts.test(added.id)
    assert receiver.calls == []


@pytest.mark.parametrize(
    ("address", "options", "cause"),
    [
        (f"http://127.0.0.1/{KEY}", {"trusted": False}, "private"),
        (
            f"mailto://u:{KEY}@127.0.0.1?to=a@b.example&from=a@b.example",
            {"trusted": False},
            "private",
        ),
        (f"slack://T1/B2/{KEY}?%74emplate=notes.json", {"trusted": False}, "names a file"),
        (f"gopher://{KEY}", {}, "neither http"),
        (f"https:///{KEY}", {}, "http://HOST"),
        ("https://hooks.example/a", {"secret": KEY[:8]}, "24 to 64 bytes"),
        ("https://hooks.example/a", {"when": "always"}, "when must be one of"),
        ("https://hooks.example/a", {"digest": "0h"}, "hourly, daily"),
        ("https://hooks.example/a", {"digest": "1d", "at": "25:00"}, "like 07:30"),
        ("https://hooks.example/a", {"digest": "1d", "timezone": "Mars/Tharsis"}, "Mars"),
        ("https://hooks.example/a", {"at": "07:00"}, "for a digest"),
    ],
)
def test_a_bad_destination_is_refused_with_its_cause(stories, store, address, options, cause):
    with pytest.raises(StorysofarError, match=cause) as refusal:
        stories.alerts.add("ferry", address, **options)
    assert KEY[:8] not in str(refusal.value)
    assert (store.destinations.all(), store.deliveries.all()) == ({}, {})


def test_no_listing_error_or_export_holds_a_key(stories, news, receiver):
    news.report(SANK)
    receiver.status = lambda _: 403
    addresses = (
        f"http://me:{KEY}@{receiver.address}/plainword{KEY}?key={KEY}",
        f"mmost://{receiver.address}/{KEY}",
    )
    added = [stories.alerts.add("ferry", each) for each in addresses]
    news.report(ARREST)
    attempts = stories.alerts.send()
    chat = stories.alerts.add("ferry", f"https://hooks.slack.com/services/T1JJ/A1BR/{KEY}")
    assert (chat.to, chat.secret) == ("Slack (https://…)", None)
    assert ["403" in each.error for each in attempts] == [True, True]
    shown = added, attempts, stories.alerts.destinations(), [*stories.export_story("ferry")]
    assert KEY not in repr(shown) and added[0].secret not in repr(shown)


def test_without_apprise_the_error_names_the_extra(stories, monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    with pytest.raises(StorysofarError, match=r"storysofar\[chat\]"):
        stories.alerts.add("ferry", f"slack://T1/B2/{KEY}")


def test_the_commands_add_list_test_send_and_remove(cli, receiver, tmp_path):
    added = cli("alerts", "add", "ferry", "--to", "-", "--digest", "1s", stdin=receiver.url())
    assert "whsec_" in added.stdout and "no story 'ferry' yet" in added.stderr
    assert (
        "already" in cli("alerts", "add", "ferry", "--to", receiver.url(), "--digest", "1s").stderr
    )
    assert cli("alerts", "test", "ferry").returncode == 0
    write_lines(tmp_path / "a.jsonl", [{"published": "2024-03-26", "text": SANK}])
    cli("ingest", "a.jsonl", "--story", "ferry")
    wait_for(lambda: cli("alerts", "send").stdout == "1 alert sent\n")
    assert receiver.told() == ["test", SANK]
    assert SANK in cli("alerts", "major", "ferry").stdout
    listed = cli("alerts", "list").stdout
    assert "every 1s; last delivered" in listed and "whsec_" not in listed
    receiver.status = lambda _: 410
    id = listed.split(":")[0]
    assert "410 Gone" in cli("alerts", "test", id).stderr
    cli("alerts", "remove", id)
    assert cli("alerts", "list", "--json").stdout == "[]\n"


def test_a_server_links_alerts_to_itself_unless_it_is_told_its_address(
    store_url, receiver, tmp_path
):
    with (
        connect(store_url) as stories,
        Worker(
            ["serve", "--port", port := free_port(), "--every", 0.05], tmp_path / "log", port=port
        ),
    ):
        stories.alerts.add("ferry", receiver.url())
        FerryNews(stories).report(SANK, publish=False)
        wait_for(receiver.told)
    assert receiver.calls[0].alerts[0]["page"] == f"http://127.0.0.1:{port}/stories/ferry"
