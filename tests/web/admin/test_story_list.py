"""From an empty server to a live story, and on to a thousand, in Chromium."""

import os
import subprocess

import pytest
from playwright.sync_api import expect

from storysofar.consumers.stories.story_management import configure
from tests.newsroom import article, rss
from tests.servers import Worker, free_port, wait_for
from tests.servers.feeds import answer
from tests.servers.process import program
from tests.web.newspaper import newspaper

SANK = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
RAISED = article("c", "2024-03-28", "Salvage cranes lifted the wreck from the seabed.")


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "news.db")


def sign_in(page, address, token):
    page.goto(address)
    page.get_by_label("Token").fill(token)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def paste(page, **variables):
    program("curl", "install it")
    command = ["sh", "-c", page.locator("pre.command").inner_text()]
    subprocess.run(command, env=os.environ | variables, capture_output=True)


def test_the_printed_link_leads_to_a_command_that_works_and_the_story_is_noticed(page, tmp_path):
    port = free_port()
    with Worker(["serve", "--port", port, "--every", 0.1], tmp_path / "log", port=port) as server:
        page.goto(wait_for(lambda: server.events("open this link to sign in"))[0]["link"])
        paste(page)
        page.get_by_role("link", name="First story").click()
        expect(page.locator("#entries")).to_contain_text("A storm closed the harbour")
        page.get_by_role("link", name="Stories").click()
        expect(page.locator(".stories li")).to_contain_text("News just now")


def test_the_command_works_behind_a_proxy_with_any_token(server, page, stories):
    token = """it's"$x`!\\"""
    with newspaper(server(anonymous=True, token=token).base_url.port) as paper:
        sign_in(page, root := f"http://127.0.0.1:{paper.server_port}/live/", token)
        expect(page.locator("pre.command")).to_contain_text(root)
        paste(page, STORYSOFAR_TOKEN=token)
        stories.delete("first-story")
        page.get_by_label("type a token").fill(token)
        paste(page)
    assert stories.publish("first-story").articles == 1


def test_a_feed_that_is_added_keeps_its_story_live_until_it_is_removed(server, page, publisher):
    def item(record):
        return f"<guid>{record['id']}</guid><description>{record['text']}</description>"

    client = server(scheduling=True, reporting=True)
    page.goto(str(client.base_url))
    page.get_by_label("Name", exact=True).fill("Ellery ferry")
    page.get_by_label("Feed’s URL").fill(url := publisher.offer("/feed", answer(status=404)))
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#outcome")).to_contain_text("the server answered 404")
    assert client.get("/stories").json() == []

    publisher.offer("/feed", answer(rss(item(SANK)).encode()))
    page.get_by_role("button", name="Create").click()
    page.get_by_role("link", name="Open the story").click()
    expect(page.locator("#entries")).to_contain_text(SANK["text"])
    client.post("/stories/Ellery ferry/feeds", json={"url": url, "every": 0.1})
    publisher.offer("/feed", answer(rss(item(RAISED)).encode()))
    expect(page.get_by_role("main")).to_contain_text(RAISED["text"])

    with page.expect_navigation():  # The button is there before the script that works it.
        page.get_by_role("link", name="Operations").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#feeds")).to_contain_text("None.")


def test_an_upload_says_what_was_skipped_and_what_gives_no_sentence(server, page):
    page.goto(str(server(scheduling=True).base_url))
    table = f"id,published,text\na,2024-03-26,{SANK['text']}\nb,soon,x\nc,2024-03-26,<b>hello\n"
    page.get_by_label("Name", exact=True).fill("..")
    file = {"name": "news.csv", "mimeType": "text/csv", "buffer": table.encode("utf-8-sig")}
    page.get_by_label("a file of articles").set_input_files(file)
    page.get_by_role("button", name="Create").click()
    expect(outcome := page.locator("#outcome")).to_contain_text("a story’s name cannot be")
    page.get_by_label("Name", exact=True).fill("ferry")
    page.get_by_role("button", name="Create").click()
    expect(outcome).to_contain_text("From news.csv: 2 accepted, 1 rejected")
    expect(outcome).to_contain_text("'published' is not a date")
    expect(outcome).to_contain_text("c gives no sentence, because its text has fewer than 3 words")

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Name", exact=True).fill("Ferry")
    page.get_by_label("a file of articles").set_input_files(file)
    page.get_by_role("button", name="Create").click()
    expect(outcome).to_contain_text("2 duplicates")

    page.get_by_role("button", name="Add the sample story").click()
    expect(page.locator("h1")).to_have_text("Averwick flood")
    expect(page.locator("#entries > li")).to_have_count(13)


def test_a_new_storys_query_is_mended_on_request(server, page, stories):
    page.goto(str(server().base_url))
    page.get_by_label("Name", exact=True).fill("ferry")
    page.get_by_label("a query").fill("ferry or wreck")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("button", name="Change it to: ferry OR wreck").click()
    expect(page.locator("#outcome")).to_contain_text("The query is now")
    assert stories.list_stories()[0].settings["query"] == "ferry OR wreck"


def test_only_those_who_may_are_offered_feeds_and_the_way_to_the_index(server, page, stories):
    stories.ingest("ferry", [SANK])
    client, token = server(anonymous=True), stories.add_token("desk", "edit")
    sign_in(page, str(client.base_url), token)
    expect(page.get_by_label("Feed’s URL")).to_have_count(0)
    with page.expect_response("**/ferry") as insiders:
        page.get_by_role("link", name="Ferry").click()
    expect(page.get_by_role("link", name="Stories")).to_be_visible()
    assert "private" in insiders.value.headers["cache-control"]
    assert "Operations" not in client.get("/stories/ferry").text


def test_a_thousand_stories_are_paged_and_filtered_and_an_edit_is_not_news(
    server, page, store, stories
):
    for number in range(998):
        configure(store, f"local-news-{number:03}")
    for story in ("older", "newer"):
        stories.ingest(story, [SANK])
    stories.edit("older", "write", day="2024-03-25", text="A gale was forecast.")
    page.goto(str(server().base_url))
    names = page.locator(".stories h2")
    expect(names).to_have_count(100)
    assert names.all_inner_texts()[:2] == ["Newer", "Older"]
    expect(page.locator("#fresh")).to_contain_text("Page 1 of 10")
    page.get_by_label("Filter by name").press_sequentially("997 News")
    expect(names).to_have_text(["Local news 997"])
    page.reload()
    expect(names).to_have_text(["Local news 997"])
