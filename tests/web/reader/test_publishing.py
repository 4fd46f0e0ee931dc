"""A newsroom's name on the public pages, and what readers meet there, in Chromium."""

import json
import os
import re
import signal
import uuid
from collections import Counter

import pytest
from playwright.sync_api import expect

from storysofar import sample
from storysofar.formats.input_reading import read_file
from storysofar.web.reader.site_style import DARK_PANEL, LIGHT_PANEL, contrast, readable_on
from tests.ferry_news import ARREST, INQUIRY, RESIGNED, SANK, TOLL, TRIVIA, FerryNews
from tests.newsroom import article, sample_records, write_lines
from tests.servers import Worker, free_port, wait_for
from tests.web.newspaper import newspaper

LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="9"/></svg>'


@pytest.fixture
def news(stories):
    return FerryNews(stories)


@pytest.fixture
def client(server):
    return server(anonymous=True)


@pytest.fixture
def flood(stories, client):
    stories.ingest("flood", sample_records(), dates=5)
    stories.publish("flood")
    return f"{client.base_url}/stories/flood"


def test_a_story_has_its_title_and_the_sites_look_and_can_be_shared(stories, news, client, page):
    news.report(SANK, ARREST)
    stories.configure("ferry", title="Ferry sinks off Ellery", standfirst="What we know.")
    css = "h1 { font-style: italic; }"
    stories.configure_site(name="The Gazette", masthead="#052962", logo=LOGO, stylesheet=css)
    page.goto(f"{client.base_url}/stories/ferry?utm_source=x")
    expect(page).to_have_title("Ferry sinks off Ellery: the story so far | The Gazette")
    expect(page.locator("h1")).to_have_css("font-style", "italic")
    expect(page.locator(".masthead")).to_have_css("color", "rgb(255, 255, 255)")
    assert page.locator(".masthead img").evaluate("image => image.naturalWidth")
    address = f"{client.base_url}/stories/ferry"
    expect(page.locator("[rel=canonical]")).to_have_attribute("href", address)
    expect(page.locator("[property='og:description']")).to_have_attribute(
        "content", "What we know."
    )
    data = json.loads(page.locator("#linked-data").text_content())
    assert (data["@type"], data["url"]) == ("LiveBlogPosting", address)
    embed = client.get(page.locator("[type$=oembed]").get_attribute("href")).json()
    assert embed["title"] == "Ferry sinks off Ellery" and f'src="{address}"' in embed["html"]
    assert client.get("/stories/ferry/timeline?format=markdown").text.startswith("# Ferry sinks")

    stories.configure("ferry", title="Ellery ferry disaster")
    news.retract(ARREST)
    expect(page.locator("h1")).to_have_text("Ellery ferry disaster")
    page.wait_for_function("() => !document.documentElement.outerHTML.includes('captain')")


def test_links_use_the_sites_address_and_never_guess_one_behind_a_proxy(stories, news, client):
    news.report(SANK)
    proxied = client.get("/stories/ferry", headers={"X-Forwarded-Proto": "https"}).text
    assert '"canonical" href="../stories/ferry"' in proxied and "og:url" not in proxied
    stories.configure_site(url="https://news.example/live/")
    assert 'href="https://news.example/live/stories/ferry"' in client.get("/stories/ferry").text

    def oembed(url, **limits):
        return client.get("/oembed", params={"url": url, **limits})

    small = oembed("https://news.example/live/stories/ferry?x=<b>", maxheight=300).json()
    assert (small["height"], "ferry?compact=1" in small["html"]) == (300, True)
    assert oembed("https://other.example/stories/ferry").status_code == 404


@pytest.mark.parametrize("colour", ["#ffff00", "#000000", "#ffffff", "#005689"])
def test_any_accent_is_made_readable(colour):
    for panel in (LIGHT_PANEL, DARK_PANEL):
        assert contrast(readable_on(panel, colour), panel) >= 4.5


def test_the_front_page_lists_only_chosen_stories_and_a_404_leads_there(
    stories, news, client, page
):
    news.report(SANK)
    FerryNews(stories, "private").report(ARREST)
    stories.configure("ferry", featured=True)
    page.goto(f"{client.base_url}/stories/fery")
    page.get_by_role("link", name="All stories").click()
    expect(page.locator("article")).to_have_text([re.compile(f"Ferry.*{SANK}", re.S)])
    page.goto(str(client.base_url))
    expect(page).to_have_url(f"{client.base_url}/front")


def test_no_line_shows_twice_and_no_date_is_repeated(stories, client, page):
    stories.ingest("flood", [*sample_records()[:6], *read_file(sample.FIRST_DAY)])
    stories.publish("flood")
    page.goto(f"{client.base_url}/stories/flood")
    shown = Counter(page.locator(".text").all_text_contents())
    assert len(shown) > 10 and set(shown.values()) == {1}
    reports = (article(text, "2024-03-26", text) for text in (SANK, ARREST, INQUIRY))
    stories.ingest("ferry", reports)
    stories.publish("ferry")
    page.goto(f"{client.base_url}/stories/ferry?day=2024-03-26")
    expect(page.locator("#latest time")).to_have_count(3)
    expect(page.locator("#latest time:not(.unseen)")).to_have_count(0)


def test_tokenised_text_is_set_as_it_was_printed(stories, news, client):
    news.report(
        text := "The ferry -LRB- built in 1990 -RRB- did n't reach Ellery 's port , police said ."
    )
    printed = "The ferry (built in 1990) didn&#39;t reach Ellery&#39;s port, police said."
    assert printed in client.get("/stories/ferry").text
    assert "LRB" not in client.get("/stories/ferry/timeline?format=markdown").text
    assert stories.show("ferry").entries[0].sentences[0].text == text


def test_any_day_is_reached_from_the_chart_and_the_way_back_keeps_the_view(flood, page):
    page.goto(f"{flood}?dates=2")
    page.locator("#chart a:not(.chosen)").last.click(force=True)
    expect(page.locator("#latest .text").first).to_be_visible()
    page.get_by_role("link", name="← Flood").click()
    expect(page.locator("#entries > li")).to_have_count(2)
    page.get_by_text("Go to a day").click()
    page.get_by_label("Day", exact=True).fill("2024-03-14")
    page.get_by_role("button", name="Go").click()
    expect(page).to_have_url(f"{flood}?day=2024-03-14&dates=2")


def test_a_months_view_holds_only_that_month_for_editors_too(flood, client, server, page):
    view = "?from=2024-03-01&to=2024-03-31"
    editor = server()
    for caller in (client, editor):
        month = caller.get(f"/stories/flood/timeline{view}").json()
        assert month["entries"] and not (month["key_points"] or month["upcoming"] or month["logs"])
        assert month["latest"] == {"date": None, "sentences": []}
    public = client.get(f"/stories/flood/timeline{view}").json()
    page.goto(f"{editor.base_url}/stories/flood{view}")
    expect(page.locator("#entries > li")).to_have_count(len(public["entries"]))
    assert editor.get(f"/stories/flood/timeline{view}&public=1").json() == public
    page.get_by_role("link", name="Open it on the desk").click()
    expect(page.locator("#afresh")).to_contain_text("ranked afresh")


def test_a_correction_is_announced_as_one_and_a_retraction_as_a_removal(news, client, page):
    news.report(SANK, TRIVIA, ARREST, RESIGNED)
    page.goto(f"{client.base_url}/stories/ferry?day=2024-03-26")
    expect(page.locator("#connection")).to_have_text("Live")
    news.correct(TRIVIA, TRIVIA.replace("tourists", "commuters"))
    expect(page.locator("#latest li", has_text="commuters").locator("mark")).to_have_text(
        "corrected"
    )
    expect(page.locator(".removed")).to_have_count(0)
    news.retract(ARREST)
    expect(page.locator("#latest .removed")).to_have_text("A report of 08:20 has been removed.")


def test_a_closed_story_is_not_live_and_an_unapproved_day_says_so(stories, news, client, page):
    stories.configure("ferry", approval=True)
    news.report(SANK)
    page.goto(f"{client.base_url}/stories/ferry?day=2024-03-26")
    expect(page.locator("#facts")).to_have_text(
        "No report from this day has been published here yet."
    )
    expect(page.locator("#connection")).to_have_text("Live")
    stories.close_story("ferry")
    expect(page.locator("#connection")).to_have_text("Ended")


@pytest.mark.kafka
@pytest.mark.redis
def test_on_redis_and_kafka_an_embed_outlasts_a_server_that_is_down_or_frozen(
    broker, redis_url, cli, page, tmp_path
):
    own, port = uuid.uuid4().hex, free_port()
    variables = {
        f"STORYSOFAR_{n}_TOPIC": f"{own}.{n}" for n in ("ARTICLES", "TIMELINES", "REJECTED")
    }
    variables |= {"STORYSOFAR_KAFKA": broker.address, "STORYSOFAR_GROUP": own}
    variables |= {"STORYSOFAR_STORE": redis_url, "STORYSOFAR_PARTITIONS": "1"}

    def send(*records):
        cli("send", write_lines(tmp_path / "a.jsonl", records), "--story", "ferry", **variables)

    arguments = ["serve", "--port", port, "--every", 0.1]
    with (
        Worker(arguments, tmp_path / "serve.log", port=port, variables=variables) as site,
        newspaper(port) as paper,
    ):
        send(first := article("a", "2024-03-26T08:00", SANK))
        wait_for(lambda: site.events("published"))
        page.goto(f"http://127.0.0.1:{port}/stories/ferry")
        page.get_by_text("Download or embed").click()
        page.get_by_label("Size").select_option("The top three key points")
        paper.home = page.locator("#embed").input_value()
        site.stop()
        page.goto(f"http://localhost:{paper.server_port}/")
        site.start()
        frame = page.frame_locator("iframe")
        expect(frame.locator(".compact .text")).to_have_text([SANK])
        send(
            first
            | {"text": (mended := SANK.replace("four", "five")), "updated": "2024-03-26T09:00"}
        )
        expect(frame.locator(".compact .text")).to_have_text([mended])
        expect(frame.locator("#connection")).to_have_text("Live")
        os.kill(site.child.pid, signal.SIGSTOP)
        try:
            expect(frame.locator("#connection")).to_have_text("Reconnecting")
        finally:
            os.kill(site.child.pid, signal.SIGCONT)
        expect(frame.locator("#connection")).to_have_text("Live")


def open_with_a_toll(news, client, page):
    news.report(SANK, TRIVIA, ARREST, TOLL)
    news.report(INQUIRY, published="2024-03-27T09:00Z")
    page.goto(f"{client.base_url}/stories/ferry")
    expect(page.locator("#connection")).to_have_text("Live")


def test_a_retracted_key_point_leaves_a_notice_and_no_mark_on_the_line_that_returns(
    news, client, page
):
    open_with_a_toll(news, client, page)
    news.correct(TOLL, TOLL.replace("11", "12"))
    expect(page.locator("#key-points mark")).to_have_text("corrected")
    news.retract(TOLL)
    expect(page.locator("#key-points .removed")).to_be_visible()
    expect(page.locator("mark", has_text="corrected")).to_have_count(0)
    page.reload()
    expect(page.locator("#corrections")).to_contain_text(
        "from Outlet 3 about Tue 26 Mar 2024 was retracted"
    )


def test_a_compact_page_with_no_key_points_has_the_latest_days(stories, news, client):
    stories.configure("ferry", approval=True)
    news.report(SANK)
    stories.edit("ferry", "write", day="2024-03-25", text="A gale was forecast.")
    assert "A gale was forecast." in client.get("/stories/ferry?compact=1").text


def test_a_compact_page_says_when_nothing_is_published(stories, news, client):
    stories.configure("ferry", approval=True)
    news.report(SANK)
    assert "Nothing has been published yet." in client.get("/stories/ferry?compact=1").text


def test_a_returning_reader_is_told_that_a_line_is_corrected_and_not_that_it_is_new(
    news, client, page
):
    open_with_a_toll(news, client, page)
    page.goto("about:blank")
    news.correct(TOLL, mended := TOLL.replace("11", "12"))
    wait_for(lambda: mended in client.get("/stories/ferry").text)
    page.goto(f"{client.base_url}/stories/ferry")
    expect(page.locator("#since span")).to_have_text("1 corrected since your last visit.")
    page.reload()
    expect(page.locator("#since")).to_be_hidden()
    expect(page.locator("#key-points li", has_text=mended).locator(".corrected")).to_have_text(
        "Corrected"
    )


@pytest.mark.parametrize("width", [375, 1200])
def test_every_bar_of_the_chart_leads_to_its_own_day(flood, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(flood)
    page.locator("#chart").scroll_into_view_if_needed()
    are_on_top = page.locator("#chart a").evaluate_all(
        """links => links.map((link) => {
          const { x, width } = link.lastElementChild.getBoundingClientRect();
          const { y, height } = link.getBoundingClientRect();
          return document.elementFromPoint(x + width / 2, y + height / 2).closest("a") === link;
        })"""
    )
    assert len(are_on_top) > 10 and all(are_on_top)
