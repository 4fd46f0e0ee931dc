"""Delivery when receivers fail and schedulers die."""

import json
import random
import threading
import time
from contextlib import ExitStack

import pytest
import time_machine
from standardwebhooks import Webhook, WebhookVerificationError

from storysofar import StorysofarError
from tests.ferry_news import ARREST, INQUIRY, RESIGNED, SANK, TOLL, FerryNews
from tests.servers import Worker, wait_for


def test_a_webhook_verifies_with_its_secret_and_no_other(stories, news, receiver):
    added, other = (stories.alerts.add(story, receiver.url()) for story in ("ferry", "other"))
    news.report(SANK.replace("Ellery", "Éllery"))
    stories.configure_site(url="https://live.example")
    [attempt] = stories.alerts.send()
    [call] = receiver.calls
    [alert] = Webhook(added.secret).verify(call.body, call.headers)["data"]["alerts"]
    assert (attempt.alerts, alert["kind"], alert["story"]) == (1, "major", "ferry")
    assert alert["line"]["url"] == "https://news.example/0"
    assert alert["page"] == "https://live.example/stories/ferry"
    with pytest.raises(WebhookVerificationError):
        Webhook(other.secret).verify(call.body, call.headers)


def test_a_dead_destination_backs_off_shows_on_ops_and_gets_one_catch_up(stories, news, receiver):
    stories.alerts.add("ferry", receiver.url("/hook?key=hunter2hunter2"))
    path, receiver.status = "/hook?key=hunter2hunter2", lambda _: 503
    with time_machine.travel(time.time(), tick=False) as clock:
        news.report(SANK)
        for _ in range(60):
            stories.alerts.send()
            clock.shift(1)
        assert 5 <= len(receiver.calls) <= 7
        news.report(TOLL, ARREST, RESIGNED, INQUIRY)
        [trouble] = (each for each in stories.ops().troubles if each.kind == "AlertsFailing")
        assert "503 Service Unavailable" in trouble.message and "hunter2" not in str(stories.ops())
        receiver.status = lambda _: 200
        clock.shift(300)
        stories.alerts.send()
    assert receiver.told(path) == [SANK, TOLL, ARREST, RESIGNED, INQUIRY]
    *tries, catch_up = (call.headers["webhook-id"] for call in receiver.calls)
    assert len(set(tries)) == 1 and catch_up not in tries
    assert len({call.body for call in receiver.calls[:-1]}) == 1
    assert stories.ops().destinations[0].error is None


def test_retry_after_is_heeded_until_a_test_arrives(stories, news, receiver, no_waits):
    added = stories.alerts.add("ferry", receiver.url())
    receiver.status, receiver.headers = lambda _: 429, {"Retry-After": "600"}
    news.report(SANK)
    stories.alerts.send()
    receiver.status = lambda _: 200
    assert stories.alerts.send() == []
    stories.alerts.test(added.id)
    stories.alerts.send()
    assert receiver.told() == ["test", SANK]


@pytest.mark.parametrize(
    ("status", "then"), [(503, [SANK]), (504, [SANK, "retracted"]), (None, [SANK, "retracted"])]
)
def test_a_retry_leaves_out_what_was_withdrawn_and_tells_whoever_may_have_got_it(
    stories, news, receiver, no_waits, status, then
):
    stories.alerts.add("ferry", receiver.url())
    news.report(SANK, ARREST)
    receiver.status = lambda _: status
    stories.alerts.send()
    news.retract(ARREST)
    receiver.status = lambda _: 200
    stories.alerts.send()
    assert receiver.told() == then
    assert receiver.calls[0].headers["webhook-id"] == receiver.calls[1].headers["webhook-id"]


@pytest.mark.parametrize(("status", "first"), [(503, [SANK, ARREST]), (504, [SANK])])
def test_a_digest_that_has_failed_for_days_comes_once_on_return(
    stories, news, receiver, status, first
):
    with time_machine.travel("2024-03-26T15:00Z", tick=False) as clock:
        stories.alerts.add("ferry", receiver.url(), digest="daily")
        news.report(SANK)
        receiver.status = lambda _: status
        clock.move_to("2024-03-27T08:00Z")
        stories.alerts.send()
        news.report(ARREST)
        receiver.status = lambda _: 200
        clock.move_to("2024-03-29T15:00Z")
        stories.alerts.send()
        assert (len(receiver.taken()), receiver.told()) == (1, first)
        clock.move_to("2024-03-30T08:00Z")
        stories.alerts.send()
    assert receiver.told() == [SANK, ARREST]


def test_a_redirect_is_a_failure_and_is_not_followed(stories, receiver):
    added = stories.alerts.add("ferry", receiver.url())
    receiver.status, receiver.headers = lambda _: 307, {"Location": receiver.url("/elsewhere")}
    with pytest.raises(StorysofarError, match="307"):
        stories.alerts.test(added.id)
    assert len(receiver.calls) == 1


def test_a_slow_destination_delays_no_other(stories, store_url, news, receiver, tmp_path):
    release = threading.Event()
    receiver.status = lambda path: 200 if path == "/hook" or release.wait(60) else None
    for path in ("/slow", "/hook"):
        stories.alerts.add("ferry", receiver.url(path))
    with Worker(["schedule", "--store", store_url, "--every", 0.05], tmp_path / "schedule.log"):
        for count, text in enumerate((SANK, ARREST), 1):
            news.report(text)
            wait_for(lambda count=count: len(receiver.told()) == count)
        assert receiver.told("/slow") == []
        release.set()
        wait_for(lambda: receiver.told("/slow") == [SANK, ARREST])


def test_every_alert_arrives_in_order_through_failures_and_kills_of_two_schedulers(
    stories, store_url, receiver, tmp_path
):
    """Each story has a destination, so that one whose lease a kill has left holds up no others."""
    chance, texts = random.Random(29), (SANK, TOLL, ARREST, RESIGNED)
    arrived = threading.Semaphore(0)

    def flaky(_):
        arrived.release()
        time.sleep(0.05)  # The kill then often comes between the request and its answer.
        return chance.choice((200, 500)) if is_flaky else 200

    is_flaky, receiver.status = True, flaky
    newsrooms = [FerryNews(stories, f"ferry-{n}") for n in range(5)]
    for each in newsrooms:
        stories.alerts.add(each.story, receiver.url(f"/{each.story}"))
    arguments = ["schedule", "--store", store_url, "--every", 0.05]
    with ExitStack() as running:
        pair = [running.enter_context(Worker(arguments, tmp_path / f"{n}.log")) for n in (0, 1)]
        for kill, (text, news) in enumerate((t, n) for t in texts for n in newsrooms):
            news.report(text)
            arrived.acquire(timeout=0.5)
            pair[kill % 2].kill()
            pair[kill % 2].start()
        is_flaky = False
        wait_for(lambda: all(len(set(receiver.told(f"/{n.story}"))) == 4 for n in newsrooms))
    ids = {}
    for call in receiver.calls:
        for alert in json.loads(call.body)["data"]["alerts"]:
            told = ids.setdefault((call.path, alert["line"]["text"]), set())
            told.add((call.headers["webhook-id"], alert["id"]))
    assert {len(each) for each in ids.values()} == {1}
    assert {tuple(dict.fromkeys(receiver.told(f"/{n.story}"))) for n in newsrooms} == {texts}
    assert len(receiver.calls) > len({call.headers["webhook-id"] for call in receiver.calls})
