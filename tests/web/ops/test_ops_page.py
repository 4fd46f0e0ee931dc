"""The operations page, left open in Chromium."""

import time

import pytest
from playwright.sync_api import expect

from storysofar.state.heartbeat_types import Heartbeat
from tests.newsroom import article
from tests.servers import Redis, Worker, free_port, wait_for

WELL = "Readers are getting current timelines"


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "news.db")


def test_it_goes_on_around_a_selection_and_a_scrolled_table_on_a_phone(
    server, page, store, stories
):
    stories.ingest("ferry", [article("first-bad", None, "No date.")])
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{server(scheduling=True).base_url}/ops")
    page.get_by_role("cell", name="first-bad").select_text()
    (table := page.locator("#rejections")).evaluate("table => table.scrollLeft = 120")

    stories.ingest("ferry", [article("second-bad", None, "No date.")])
    store.put_heartbeat(Heartbeat("node-2:7", "consume", time.time() - 900))
    expect(table).to_contain_text("second-bad")
    assert page.evaluate("String(getSelection())").strip() == "first-bad"
    assert table.evaluate("table => table.scrollLeft") == 120
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#verdict")).to_have_text(WELL)


def test_an_expired_sign_in_is_not_taken_for_an_outage(server, page, stories):
    client, token = server(anonymous=True), stories.add_token("on call", "edit")
    page.goto(f"{client.base_url}/ops")
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_have_text(WELL)

    stories.revoke_token("on call")
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    expect(page.locator("main")).not_to_contain_text(WELL)
    page.get_by_role("link", name="Sign in again").click()
    page.get_by_label("Token").fill("secret")
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_have_text(WELL)


@pytest.mark.redis
def test_pages_opened_during_an_outage_recover_when_redis_returns(launch, page, tmp_path):
    port = free_port()
    with launch(Redis) as redis:
        command = ["serve", "--port", port, "--store", redis.url]
        with Worker(command, tmp_path / "serve.log", port=port) as serve:
            site = f"http://127.0.0.1:{port}"
            page.goto(wait_for(lambda: serve.events("open this link to sign in"))[0]["link"])
            redis.stop()
            assert page.goto(f"{site}/ops").status == 503
            expect(page.locator("#verdict")).to_contain_text("The store is out of reach")
            (index := page.context.new_page()).goto(site)
            expect(index.locator("main")).to_contain_text("Redis is unavailable")
            redis.start()
            expect(page.locator("#verdict")).to_have_text(WELL)
            expect(index.locator("h1")).to_have_text("Stories")

            serve.kill()
            expect(page.get_by_role("alert")).to_contain_text("out of reach")
            expect(page.locator("main")).not_to_contain_text(WELL)
