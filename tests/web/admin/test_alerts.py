"""Alerts over HTTP and in Chromium: destinations, the feed of major news, and what is new."""

import feedparser
import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.ferry_news import ARREST, RESIGNED, SANK, SANK_AGAIN, TRIVIA, FerryNews

SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def news(stories):
    (news := FerryNews(stories)).report(SANK)
    return news


def test_an_administrator_adds_tests_and_removes_a_destination(news, server, page, receiver):
    page.goto(f"{server().base_url}/")
    page.get_by_role("link", name="Alerts").click()
    page.get_by_label("Address").fill(receiver.url("/hook/hunter2"))
    page.get_by_label("A name").fill("<b>Night desk</b>")
    page.get_by_label("How often").select_option("daily")
    page.get_by_label("Time zone").fill("Asia/Tokyo")
    page.get_by_role("button", name="Add").click()
    row = page.locator("#destinations tr").nth(1)
    expect(row).to_contain_text("<b>Night desk</b>")
    expect(row).to_contain_text("every 1d at 08:00 Asia/Tokyo")
    page.get_by_role("button", name="Send a test").click()
    expect(page.locator("#outcome")).to_have_text("The test was delivered.")
    [call] = receiver.calls
    assert Webhook(page.locator("#secret").inner_text()).verify(call.body, call.headers)
    assert "hunter2" not in page.content()
    receiver.status = lambda _: 500
    page.get_by_role("button", name="Send a test").click()
    expect(page.locator("#outcome")).to_contain_text("answered 500")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#fresh")).to_have_text("No one gets alerts yet.")


def test_the_api_refuses_a_private_address_and_ops_shows_a_failing_one(
    stories, news, server, receiver
):
    client = server(networks="")
    refused = client.post("/alerts", json={"story": "ferry", "to": receiver.url()})
    assert (refused.status_code, receiver.calls) == (400, [])
    stories.alerts.add("ferry", receiver.url(), name="Night desk")
    receiver.status = lambda _: 502
    news.report(ARREST)
    stories.alerts.send()
    assert "Alerts to Night desk have failed" in client.get("/ops").text
    assert "502" in client.get("/alerts?story=ferry").json()[0]["error"]


def test_the_feed_has_only_major_news_and_a_withdrawn_entry_becomes_a_notice(news, server):
    client = server(anonymous=True)

    def entries():
        return feedparser.parse(client.get("/stories/ferry/major").content).entries

    news.report(SANK_AGAIN, TRIVIA, ARREST)
    arrest, sinking = entries()
    assert ARREST in arrest.summary and SANK in sinking.summary
    news.retract(ARREST)
    notice, _ = entries()
    assert (notice.id, notice.title) == (arrest.id, "Correction")
    assert "captain" not in str(notice) + client.get("/stories/ferry/major?format=json").text


def test_a_returning_reader_sees_what_is_new_once(news, server, page):
    page.goto(address := f"{server(anonymous=True).base_url}/stories/ferry")
    expect(page.locator("#connection")).to_have_text("Live")
    expect(page.locator("#since")).to_be_hidden()
    assert "sank" not in page.evaluate("JSON.stringify(localStorage)")
    page.goto("about:blank")
    news.report(ARREST, RESIGNED)
    page.goto(address)
    expect(page.locator("#since")).to_contain_text("2 new since your last visit.")
    expect(page.locator("#latest [data-missed] .text")).to_have_text([RESIGNED, ARREST])
    page.get_by_role("button", name="Show me").click()
    expect(page.locator("[data-missed]").first).to_be_focused()
    page.reload()
    expect(page.locator("#connection")).to_have_text("Live")
    expect(page.locator("#since")).to_be_hidden()


def test_a_background_tab_counts_what_arrives_in_its_title(news, server, page):
    page.clock.install()
    page.goto(f"{server(anonymous=True).base_url}/stories/ferry")
    expect(page.locator("#connection")).to_have_text("Live")
    title = page.title()
    page.evaluate(SET_HIDDEN, True)
    news.report(ARREST, RESIGNED)
    page.clock.run_for(10_000)
    expect(page).to_have_title(f"(2) {title}")
    page.evaluate(SET_HIDDEN, False)
    expect(page).to_have_title(title)
    expect(page.locator("#since")).to_contain_text("2 new")


def test_a_tab_that_slept_shows_what_it_missed_when_it_wakes(news, server, page):
    page.goto(f"{server(anonymous=True).base_url}/stories/ferry?utm_source=mail")
    expect(page.locator("#connection")).to_have_text("Live")
    page.evaluate(SET_HIDDEN, True)
    news.report(ARREST)
    page.evaluate(SET_HIDDEN, False)
    expect(page.locator("#since")).to_contain_text("1 new")
    assert "utm" not in page.evaluate("JSON.stringify(localStorage)")
