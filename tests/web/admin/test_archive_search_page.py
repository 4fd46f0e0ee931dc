"""Searching, following, and the errors on the way, in Chromium."""

import threading
import time

import pytest
import time_machine
from playwright.sync_api import expect

import storysofar
from storysofar.consumers.newswire import follow_query
from tests.consumers.stepping import Crash, Watched
from tests.newsroom import article

SANK = article("a", "2024-03-26", "A ferry that was built on 2 May 1989 sank off Port Ellery.")
RUMOUR = article("b", "2024-03-27", "Saboteurs were blamed for the disaster.")
RAISED = article("c", "2024-03-28", "Salvage cranes lifted the ferry from the seabed.")


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "news.db")


@pytest.fixture
def archive(tmp_path):
    storysofar.archive([SANK, RUMOUR, RAISED], path := tmp_path / "news.archive")
    return str(path)


def follow(page, name):
    page.get_by_label("Name it").fill(name)
    page.get_by_role("button", name="Follow this story").click()


def test_a_small_or_is_pointed_out_and_the_archives_dates_are_given(server, page, archive):
    page.goto(f"{server(archive=archive).base_url}/search")
    expect(page.locator("#syntax")).to_contain_text("spill OR leak")
    page.get_by_label("Search the archive").fill("cranes or saboteurs")
    page.get_by_label("From").fill("2024-03-28")
    page.keyboard.press("Enter")
    expect(page.locator("#matched")).to_contain_text("from Tue 26 Mar 2024 to Thu 28 Mar 2024")
    page.get_by_role("link", name="cranes OR saboteurs").click()
    expect(page.locator("#matched")).to_have_text("1 article matched.")
    expect(page.locator("#hint")).to_have_count(0)


@pytest.mark.parametrize("end", [None, "2024-03-27"])
def test_following_under_a_used_name_warns_and_takes_the_searchs_window(
    server, page, stories, archive, end
):
    stories.follow("ellery", "saboteurs", archive=archive, start="2024-03-27")
    page.goto(f"{server(archive=archive).base_url}/search?q=ferry&to=2024-03-27")
    expect(page.locator("#follow")).to_contain_text("Otherwise To is dropped")
    page.get_by_label("End its timeline").set_checked(bool(end))
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    follow(page, "ellery")
    expect(page.locator("h1")).to_have_text("Ellery")
    expect(page.locator("#entries")).to_contain_text(SANK["text"])
    assert "saboteurs\nArticles that match only that query will leave" in asked[0]
    settings = stories.list_stories()[0].settings
    assert (settings["start"], settings["end"]) == (None, end)


def test_a_long_follow_shows_its_progress(server, page, store, archive, monkeypatch):
    monkeypatch.setattr(follow_query, "BATCH", 1)
    freed = threading.Event()
    slow = Watched(store, lambda name: name == "file" and store.article_ids("x") and freed.wait(60))
    page.goto(f"{server(store=slow, archive=archive).base_url}/search?q=ferry")
    follow(page, "a/b")
    expect(page.locator("#following")).to_contain_text("a story’s name cannot")
    follow(page, "x")
    expect(page.locator("#following")).to_contain_text("1 of 2 articles")
    freed.set()
    expect(page.locator("#facts")).to_contain_text("From 2 articles")


def test_a_follow_that_was_cut_short_is_marked_until_it_is_finished(
    server, page, stories, archive, monkeypatch
):
    def die_halfway(done, _):
        if done:
            raise Crash

    monkeypatch.setattr(follow_query, "BATCH", 1)
    with time_machine.travel(time.time() - 600), pytest.raises(Crash):
        stories.follow("ferry", "ferry", archive=archive, progress=die_halfway)
    stories.configure("ferry", query="ferry")  # With no archive, this cannot finish it.
    page.goto(f"{server(archive=archive, scheduling=True).base_url}/stories/ferry")
    expect(page.locator("#facts")).to_contain_text("Incomplete")
    with page.expect_navigation():
        page.get_by_role("link", name="Stories").click()
    expect(page.locator(".stories")).to_contain_text("was cut short: 1 of 2 articles")
    assert [each.kind for each in stories.ops().troubles] == ["StoriesIncomplete"]
    page.get_by_role("button", name="Finish").click()
    expect(page.locator(".stories")).not_to_contain_text("Filling")
    assert (stories.publish("ferry").articles, stories.ops().troubles) == (2, [])


def test_errors_name_their_cause_on_a_page_with_a_way_back(server, page, tmp_path):
    client = server(archive=str(tmp_path / "gone.archive"))
    causes = {
        "/stories/a/b": "a story's name must be",
        "/stories/a%2Fb": "story's name must be",
        "/stories/%20a": "cannot name a story",
        "/stories/a/articles": "Nothing answers GET /stories/a/articles",
        "/search?q=oil": "There is no archive at",
        "/search?q=oil&limit=abc": "'limit' will not do",
    }
    for path, cause in causes.items():
        page.goto(f"{client.base_url}{path}")
        expect(page.locator("main")).to_contain_text(cause)
        page.get_by_role("link", name="All stories").click()
        expect(page.locator("h1")).to_have_text("Stories")
    assert client.get("/search?q=oil&limit=abc").json()["detail"][0]["loc"] == ["query", "limit"]
