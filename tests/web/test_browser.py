"""The pages in Chromium, served by the real command."""

import re

import httpx
import pytest
from playwright.sync_api import expect

import storysofar
from tests.newsroom import article
from tests.servers import Worker, free_port
from tests.web.newspaper import newspaper

SANK = article("a", "2024-03-26", "A ferry sank off Port Ellery.", url="https://gazette.example/a")
RUMOUR = article("b", "2024-03-27", "Saboteurs were blamed for the disaster.")
RAISED = article("c", "2024-03-28", "Salvage cranes lifted the wreck from the seabed.")


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "storysofar.db")


@pytest.fixture
def site(tmp_path):
    port = free_port()
    command = ["serve", "--port", port, "--every", "0.1"]
    with Worker(
        command, tmp_path / "serve.log", port=port, variables={"STORYSOFAR_TOKEN": "secret"}
    ) as worker:
        post(worker, SANK)
        yield worker


def post(site, record):
    address = f"http://127.0.0.1:{site.port}/stories/ferry/articles"
    httpx.post(
        address, json=record, headers={"Authorization": "Bearer secret"}, timeout=60
    ).raise_for_status()


def entries(page):
    return page.locator("#entries > li .text")


def test_an_open_page_follows_an_article_a_retraction_and_a_restart(site, page, stories):
    page.goto(f"http://127.0.0.1:{site.port}/stories/ferry")
    expect(entries(page)).to_have_text([SANK["text"]])
    expect(page.locator("#entries .credit a")).to_have_attribute("href", SANK["url"])
    page.get_by_text("Why this day").press("Enter")

    post(site, RUMOUR)
    expect(entries(page)).to_have_text([SANK["text"], RUMOUR["text"]])
    expect(page.locator("#day-2024-03-27 mark")).to_have_text("new")
    expect(page.locator("#day-2024-03-26 summary")).to_be_focused()
    expect(page.get_by_text("1 article came out that day").first).to_be_visible()

    post(site, {"id": "b", "status": "retracted"})
    expect(page.locator("body")).not_to_contain_text("Saboteurs")

    assert site.stop() == 0
    expect(page.locator("#connection")).to_have_text("Reconnecting")
    stories.ingest("ferry", [RAISED])
    site.start()
    expect(entries(page)).to_have_text([SANK["text"], RAISED["text"]])
    post(site, {**RUMOUR, "id": "d"})
    page.reload()  # with that update still pending
    expect(entries(page)).to_have_text([SANK["text"], RUMOUR["text"], RAISED["text"]])


def test_the_embed_snippet_stays_live_on_another_origin_through_a_proxys_prefix(site, page):
    with newspaper(site.port) as paper:
        page.goto(f"http://127.0.0.1:{paper.server_port}/live/stories/ferry")
        expect(page.locator("#embed")).to_have_value(re.compile("/live/stories/ferry"))
        paper.home = f"<h1>The Gazette</h1>{page.locator('#embed').input_value()}"
        page.goto(f"http://localhost:{paper.server_port}/")
        frame = page.frame_locator("iframe")
        expect(frame.locator("#connection")).to_have_text("Live")
        post(site, RAISED)
        expect(entries(frame)).to_have_text([SANK["text"], RAISED["text"]])
        expect(page.locator("iframe")).not_to_have_css("height", "800px")


def test_an_editor_signs_in_rewords_hides_and_undoes_behind_a_proxy(site, page):
    with newspaper(site.port) as paper:
        page.goto(f"http://127.0.0.1:{paper.server_port}/live/stories/ferry/edit")
        page.get_by_label("Token").fill("secret")
        # The buttons are there before the script that works them, so wait for the whole page.
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.get_by_role("button", name="Reword").click()
        page.get_by_label("Text", exact=True).fill("The Ellery ferry went down.")
        page.get_by_role("button", name="Publish").click()
        expect(entries(page)).to_have_text(["The Ellery ferry went down."])
        expect(page.locator("#entries .tag")).to_have_text("Edited")
        expect(page.locator("#day-2024-03-26")).to_be_focused()
        page.get_by_role("button", name="Undo").click()
        expect(entries(page)).to_have_text([SANK["text"]])
        page.get_by_role("button", name="Hide").click()
        expect(page.get_by_text("No entries yet.")).to_be_visible()


def test_a_search_from_the_index_page_becomes_a_live_story(server, page, tmp_path):
    storysofar.archive([SANK, RUMOUR], path := tmp_path / "news.archive")
    client = server(archive=str(path), scheduling=True)
    page.goto(str(client.base_url))
    page.get_by_label("Search the archive").fill("ferry, wreck")
    page.keyboard.press("Enter")
    expect(entries(page)).to_have_text([SANK["text"]])
    page.get_by_label("Name it").fill("Ellery ferry")
    page.get_by_role("button", name="Follow this story").click()
    expect(page.locator("h1")).to_have_text("Ellery ferry")
    client.post("/articles", json=RAISED)
    expect(entries(page)).to_have_text([SANK["text"], RAISED["text"]])


def test_a_headline_and_the_day_meant_arrive_on_the_open_page(site, page):
    page.goto(f"http://127.0.0.1:{site.port}/stories/ferry")
    text = "Police arrested the captain of the Port Ellery ferry yesterday."
    post(site, article("d", "2024-03-30", text, title="Police arrest Port Ellery ferry captain"))
    entry = page.locator("#day-2024-03-29")
    expect(entry.locator(".headline .title")).to_have_text(
        "Police arrest Port Ellery ferry captain"
    )
    expect(entry.locator(".text")).to_have_text(text)
    expect(entry.locator(".meant")).to_have_text("(yesterday: Fri 29 Mar 2024)")
