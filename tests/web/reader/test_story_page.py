"""The story's page in Chromium as the public reads it, on its own and inside another site's."""

import codecs
import csv
import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from storysofar import sample
from storysofar.formats.input_reading import read_file
from tests.engine.grading.test_quality import MINE
from tests.newsroom import article, sample_records
from tests.web.newspaper import newspaper

SANK = article("a", "2024-03-26T08:00", "A ferry sank off Port Ellery, killing four people.")
RUMOUR = article("b", "2024-03-27T09:00", "Saboteurs were blamed for the Ellery ferry disaster.")
RAISED = article("c", "2024-03-28T10:00", "Salvage cranes lifted the café deck of the ferry.")
ELEVEN = article("d", "2024-03-26T12:00", "The Port Ellery ferry's death toll rose to eleven.")
TEXTS = [each["text"] for each in (SANK, RUMOUR, RAISED)]


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "news.db")


@pytest.fixture
def publish(stories):
    def send(*records, **options):
        stories.ingest("ellery-ferry", records, **options)
        return stories.publish("ellery-ferry")

    return send


@pytest.fixture
def address(server):
    return f"{server(anonymous=True).base_url}/stories/ellery-ferry"


@pytest.fixture
def embed(address, page):
    """Open another site's page with the story framed far down in it, and return both."""
    with newspaper(int(re.search(r":(\d+)", address)[1])) as paper:

        def open_page(query=""):
            live = f"http://127.0.0.1:{paper.server_port}/live"
            paper.home = (
                '<!doctype html><div style="height:900px"></div>'
                f'<iframe src="{live}/stories/ellery-ferry{query}" width="700"></iframe>'
                f'<script src="{live}/static/embed.js"></script><div style="height:900px"></div>'
            )
            page.goto(f"http://localhost:{paper.server_port}/")
            return page.frame_locator("iframe")

        open_page.paper = paper
        yield open_page


def entries(page):
    return page.locator("#entries > li .text")


def retraction(record):
    return {"id": record["id"], "status": "retracted"}


def test_key_points_and_the_open_log_follow_a_rising_toll_across_midnight(publish, address, page):
    publish(SANK, RUMOUR, dates=1, sentences=1)
    page.goto(address)
    points = page.locator("#key-points > li > .prose .text")
    expect(points).to_have_text([SANK["text"], RUMOUR["text"]])
    publish(ELEVEN)
    expect(points).to_have_text([ELEVEN["text"], RUMOUR["text"]])
    expect(page.locator("#key-points time")).to_have_text(["Tue 12:00", "Tue 08:00", "Wed 09:00"])
    expect(page.locator("#key-points .superseded")).to_contain_text("killing four")
    expect(page.locator(".removed")).to_have_count(0)
    expect(page.locator("#entries")).not_to_contain_text("killing four")


def test_an_entry_links_to_its_day_whose_page_is_live_and_can_be_shared(publish, address, page):
    publish(SANK, RUMOUR, RAISED)
    page.goto(address)
    page.locator("#day-2024-03-26").get_by_role("link", name="Reports from this day").click()
    expect(page).to_have_url(f"{address}?day=2024-03-26")
    expect(page).to_have_title("Ellery ferry: Tue 26 Mar 2024")
    publish(ELEVEN)
    expect(page.locator("#latest .text")).to_have_text([ELEVEN["text"], SANK["text"]])
    publish(retraction(SANK))
    expect(page.locator("body")).not_to_contain_text("killing four")
    page.get_by_role("link", name="Wed 27 Mar 2024").click()
    expect(page.locator("#latest .text")).to_have_text([RUMOUR["text"]])


def test_a_long_log_unfolds_and_is_paged(publish, address, page):
    text = "Police said {} people were rescued from the Ellery ferry."
    reports = (article(f"r{n}", f"2024-03-26T09:{n:02}", text.format(n + 2)) for n in range(60))
    publish(*reports, method="sdf")  # which finds no threads to fold them into
    page.goto(address)
    lines = page.locator("#latest li:visible")
    expect(lines).to_have_count(8)
    page.get_by_text("Earlier reports").click()
    expect(lines).to_have_count(50)
    page.get_by_role("link", name="Tue 26 Mar 2024 in full (60 reports)").click()
    page.get_by_role("link", name="Earlier reports").click()
    expect(page.locator("#latest time")).to_have_text([f"09:0{n}" for n in range(9, -1, -1)])


def test_the_public_narrows_the_view_and_it_follows_a_retraction(publish, address, page):
    publish(SANK, RUMOUR, RAISED)
    page.goto(address)
    page.get_by_text("Length and window").click()
    page.get_by_label("From").fill("2024-03-27")
    page.get_by_role("button", name="Show").click()
    expect(entries(page)).to_have_text(TEXTS[1:])
    publish(retraction(RUMOUR))
    expect(page.locator("body")).not_to_contain_text("Saboteurs")
    page.goto(f"{address}?dates=1")
    expect(entries(page)).to_have_count(1)


def test_a_preview_follows_the_retraction_of_a_line_that_no_revision_has(publish, server, page):
    later = {**RAISED, "published": "2024-04-20T10:00"}
    before = publish(SANK, RUMOUR, later, start="2024-04-01")
    page.goto(f"{server().base_url}/stories/ellery-ferry/edit?from=2024-03-01")
    expect(entries(page)).to_have_text(TEXTS)
    assert publish(retraction(RUMOUR)).revision == before.revision
    expect(entries(page)).to_have_text([SANK["text"], RAISED["text"]])


def test_an_export_is_saved_with_the_view_a_proper_title_and_a_mark_for_excel(
    publish, address, page
):
    publish(SANK, RUMOUR, RAISED)
    page.goto(f"{address}?from=2024-03-28")
    page.get_by_text("Download or embed").click()

    def saved(label):
        with page.expect_download() as download:
            page.get_by_role("link", name=label, exact=True).click()
        return download.value.suggested_filename, download.value.path().read_bytes()

    name, table = saved("CSV")
    assert (name, table[:3]) == ("ellery-ferry.csv", codecs.BOM_UTF8)
    rows = csv.DictReader(table.decode("utf-8-sig").splitlines())
    assert [row["text"] for row in rows if row["section"] == "timeline"] == [RAISED["text"]]
    assert b"<title>Ellery ferry</title>" in saved("Web page")[1]
    assert saved("Markdown")[1].startswith(b"# Ellery ferry\n")


def test_a_removal_is_seen_and_a_line_that_returns_is_not_new(publish, stories, address, page):
    publish(SANK, RUMOUR, RAISED)
    page.goto(address)
    hide = stories.edit("ellery-ferry", "hide", day="2024-03-27")
    expect(page.locator("#entries > li").nth(1)).to_have_text(
        "The entry for Wed 27 Mar 2024 has been removed."
    )
    stories.undo("ellery-ferry", hide.id)
    expect(entries(page)).to_have_text(TEXTS)
    expect(page.locator("mark, .removed")).to_have_count(0)


def test_only_new_words_are_marked_and_only_the_last_few(publish, address, page):
    publish(SANK)
    page.goto(address)
    publish({**SANK, "id": "copy", "source": "Post", "published": "2024-03-26T09:00"})
    expect(page.locator("#entries")).to_contain_text("also in Post")
    expect(page.locator("mark")).to_have_count(0)
    for count, record in enumerate(sample_records()[6:14], start=3):
        publish(record, dates=30)
        expect(page.locator("#facts")).to_contain_text(f"From {count} articles")
    assert page.locator("#entries > li[data-key]").count() > 5
    assert 1 <= page.locator("#entries mark").count() <= 3


def test_the_article_count_rises_with_no_new_revision(publish, address, page):
    before = publish(SANK)
    page.goto(address)
    expect(page.locator("#facts")).to_contain_text("From 1 article,")
    assert publish({**SANK, "id": "again"}).revision == before.revision
    expect(page.locator("#facts")).to_contain_text("From 2 articles")


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("dates=many", "Days must be a whole number"),
        ("sentences=11", "Sentences must be a whole number from 1 to 10"),
        ("from=2024-04-01&to=2024-03-01", "From must not be later than To"),
        ("day=tuesday", "names no day"),
    ],
)
def test_a_bad_value_is_explained_on_the_live_story(publish, address, page, query, problem):
    publish(SANK)
    page.goto(f"{address}?{query}")
    expect(page.get_by_role("alert")).to_contain_text(problem)
    publish(RAISED)
    expect(entries(page)).to_have_text([SANK["text"], RAISED["text"]])


def test_an_empty_window_says_so_and_offers_the_whole_story(publish, address, page):
    publish(SANK)
    page.goto(f"{address}?from=2024-01-01&to=2024-01-31")
    expect(page.locator(".nothing")).to_contain_text(
        "no entry on or after Mon 1 Jan 2024 and on or before Wed 31 Jan 2024."
    )
    expect(page.locator(".text:visible")).to_have_count(0)
    page.get_by_role("link", name="Show the whole story").click()
    expect(entries(page)).to_have_text([SANK["text"]])


def test_why_a_day_is_here_is_plain_and_stays_open_when_its_entry_changes(publish, address, page):
    publish(SANK)
    page.goto(address)
    page.get_by_text("Why this day").click()
    publish(ELEVEN)
    expect(entries(page)).to_have_text([ELEVEN["text"]])
    expect(page.locator(".why p")).to_be_visible()
    expect(page.locator(".why p")).to_have_text(
        "A day is chosen by what its reports tell, how widely that was reported, and how often "
        "later ones recall it. 2 articles came out that day."
    )


def test_an_article_with_no_outlet_is_credited_to_its_site(publish, address, page):
    publish({**SANK, "source": None, "url": "https://www.ellery-echo.example/ferry"})
    page.goto(address)
    expect(page.locator("#entries .credit")).to_have_text("ellery-echo.example")


def test_an_editor_posts_from_the_desk(publish, server, page):
    publish(SANK)
    page.goto(f"{server().base_url}/stories/ellery-ferry/edit")
    page.get_by_label("Post to the log").fill("The harbour is shut.")
    page.get_by_label("Time, if not now").fill("2024-03-26T07:00")
    page.get_by_role("button", name="Post", exact=True).click()
    post = page.locator("#latest li").last
    expect(post).to_contain_text(re.compile("07:00.*The harbour is shut.*From the editor", re.S))
    post.get_by_role("button", name="Keep as key point").click()
    expect(page.locator("#key-points .text")).to_have_text(["The harbour is shut.", SANK["text"]])


def test_an_embed_shows_our_error_and_recovers(publish, store, embed):
    frame = embed()
    expect(frame.get_by_text("There is no story")).to_be_visible()
    publish(SANK)
    expect(entries(frame)).to_have_text([SANK["text"]])


def test_an_embed_that_loaded_a_proxys_error_page_recovers(publish, embed):
    publish(SANK)
    embed.paper.down = True
    frame = embed()
    expect(frame.get_by_text("Bad Gateway")).to_be_visible()
    embed.paper.down = False
    expect(entries(frame)).to_have_text([SANK["text"]])


@pytest.mark.parametrize("framed", [True, False])
def test_text_stays_under_the_reader_when_news_arrives_above_it(
    publish, address, embed, page, framed
):
    publish(*sample_records(), dates=13)
    story = embed() if framed else page.goto(address) and page
    expect(story.locator("#connection")).to_have_text("Live")
    reading = story.locator("#day-2024-04-09")
    page.wait_for_function("() => document.documentElement.scrollHeight > 3000")
    page.evaluate("top => scrollBy(0, top - 5)", reading.bounding_box()["y"])
    before = page.evaluate("scrollY")

    days = timedelta(days=(date(2024, 7, 19) - date(2024, 3, 12)).days)
    flashes = [record.item for record in read_file(sample.FIRST_DAY)]
    publish(
        *(
            article(f.id, (f.published + days).isoformat(), f.text.split(" on ")[0] + ".")
            for f in flashes
        )
    )
    page.wait_for_function("before => scrollY > before + 200", arg=before)
    assert reading.bounding_box()["y"] == pytest.approx(5, abs=2)


def test_an_embeds_chart_and_day_links_scroll_the_page_around_it(publish, embed):
    publish(*sample_records(), dates=13)
    frame = embed("?theme=dark")
    frame.locator("#chart a[href='#day-2024-07-02']").click()
    entry = frame.locator("#day-2024-07-02")
    expect(entry).to_be_in_viewport(ratio=1)
    entry.get_by_role("link", name="Reports from this day").click()
    expect(frame.get_by_role("heading", name="Tue 2 Jul 2024", level=1)).to_be_in_viewport()
    expect(frame.locator("html")).to_have_attribute("data-theme", "dark")


@pytest.mark.parametrize(
    ("system", "chosen", "paper"),
    [
        ("light", "dark", "22, 21, 20"),
        ("dark", "light", "255, 254, 251"),
        ("dark", "", "22, 21, 20"),
    ],
)
def test_the_host_chooses_light_or_dark(publish, address, page, system, chosen, paper):
    publish(SANK)
    page.emulate_media(color_scheme=system)
    page.goto(address)
    page.get_by_text("Download or embed").click()
    page.get_by_label("Colours").select_option(chosen)
    page.goto(re.search('src="(.*?)"', page.locator("#embed").input_value())[1])
    expect(page.locator("body")).to_have_css("background-color", f"rgb({paper})")


@pytest.mark.parametrize("query", ["", "?day=2024-03-12", "?dates=3"])
def test_nothing_is_wider_than_a_phone(publish, address, page, query):
    publish(*sample_records(), *read_file(sample.FIRST_DAY))
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(address + query)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_turning_point_stands_out_and_a_change_of_importance_is_no_update(server, stories, page):
    stories.ingest("mine", MINE[:12])
    stories.publish("mine")
    page.goto(f"{server(anonymous=True).base_url}/stories/mine")
    expect(page.locator("#connection")).to_have_text("Live")
    stories.ingest("mine", MINE[12:])
    entries = stories.publish("mine").entries
    expect(page.locator("#entries > [data-key]")).to_have_count(len(entries))
    turning = [f"day-{entry.date}" for entry in entries if entry.importance >= 0.8]
    marked = page.locator("#entries > .turning-point")
    assert 0 < len(turning) < len(entries)
    assert marked.evaluate_all("items => items.map(item => item.id)") == turning
    expect(marked.first.locator(".text")).to_have_css("font-weight", "700")
    expect(page.locator("#day-2025-03-03 mark")).to_have_count(0)
