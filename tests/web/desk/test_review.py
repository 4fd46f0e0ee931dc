"""What an editor has to go by: the order of the queue, sources, date notes and the history."""

import re

import pytest
from playwright.sync_api import expect

from tests.ferry_news import ARREST, SANK, TRIVIA, FerryNews
from tests.newsroom import article

CAFE = "The Port Ellery ferry's café had been painted blue {}, a regular passenger recalled."
LATE = "Police arrested the captain of the Port Ellery ferry yesterday."


@pytest.fixture
def news(stories):
    return FerryNews(stories)


@pytest.fixture
def desk(server, page):
    def open_desk(query=""):
        page.goto(f"{client.base_url}/stories/ferry/edit{query}")
        expect(page.locator("#connection")).to_have_text("Live")

    client = server()
    page.on("dialog", lambda dialog: dialog.accept())
    return open_desk


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def published(stories):
    return {each.text for each in stories.day_log("ferry", "2024-03-26").developments}


def test_approving_the_main_list_leaves_the_log_whose_threads_are_one_item(
    stories, news, desk, page
):
    stories.configure("ferry", approval=True, sentences=1)
    news.report(
        SANK, *(cafes := [CAFE.format(when) for when in ("last year", "a year ago")]), ARREST
    )
    desk()
    expect(page.locator("#waiting .text")).to_have_text([SANK, ARREST])
    expect(page.locator("#waiting .at .facts")).to_contain_text(["New entry", "New key point"])
    button(page, "Approve these entries and key points").click()
    expect(page.locator("#waiting li")).to_have_count(0)
    assert published(stories) == {SANK, ARREST}
    page.get_by_text("Other lines for the log (2)").click()
    expect(page.locator("#waiting-log > li")).to_have_count(1)
    button(page, "Approve all 2").click()
    expect(page.locator("#count")).to_have_text("Nothing is waiting.")
    assert published(stories) == {SANK, ARREST, *cafes}


def test_a_story_with_no_log_proposes_and_shows_only_entries_key_points_and_posts(stories, news):
    stories.configure("ferry", approval=True, log=False, sentences=1)
    news.report(SANK, CAFE.format("last year"), ARREST)
    waiting = stories.pending("ferry")
    assert [each.what for each in waiting] == ["new entry", "new key point"]
    stories.approve("ferry", waiting)
    stories.edit("ferry", "post", text="The port is shut.", at="2024-03-26T09:00Z")
    timeline = stories.show("ferry")
    assert {SANK, ARREST} <= {each.text for each in timeline.key_points}
    assert (
        {each.text for each in timeline.latest.sentences}
        == published(stories)
        == {"The port is shut."}
    )


def test_the_source_is_shown_with_its_sentence_marked_until_it_is_retracted(
    stories, news, desk, page
):
    stories.configure("ferry", approval=True, sentences=1)
    text = SANK.replace(" on ", "  on ") + "\n\nIt was built in <1981>."
    news.report(text)
    news.report(SANK.replace("four", "six"))
    desk()
    page.locator(".queue li", has_text="six").first.focus()
    page.keyboard.press("s")
    button(page.locator("#source"), "Read its source").first.click()
    expect(page.locator("#source mark")).to_have_text(SANK)
    expect(page.locator("#source .article")).to_contain_text("It was built in <1981>.")
    expect(page.locator("#source ol")).to_contain_text("six people")
    news.retract(text)
    expect(page.locator("#source")).to_contain_text("may have been retracted")


def test_the_picker_shows_a_date_note_and_an_editor_mends_or_drops_it(stories, desk, page):
    reports = [article("a", "2024-03-26T08:00", SANK), article("b", "2024-03-27T08:00", LATE)]
    stories.ingest("ferry", reports, sentences=1)
    stories.publish("ferry")
    desk()
    button(page.locator("#day-2024-03-26"), "Other sentences").click()
    expect(page.locator("#picking .meant", has_text="(")).to_have_text(
        "(yesterday: Tue 26 Mar 2024)"
    )
    button(page.locator("#picking"), "Mend the date note").click()
    page.get_by_label("“yesterday” means").fill("2024-03-25")
    button(page, "Save").click()
    expect(page.locator("#picking")).to_contain_text("(yesterday: Mon 25 Mar 2024)")
    page.locator("#picking button.prose", has_text="captain").click()
    expect(page.locator("#day-2024-03-26 .meant")).to_have_text("(yesterday: Mon 25 Mar 2024)")
    button(page.locator("#day-2024-03-26"), "Mend the date note").click()
    button(page, "Drop the note").click()
    expect(page.locator("main > section .meant")).to_have_count(0)
    page.get_by_text("History").click()
    expect(page.locator("#log li").first).to_contain_text(
        re.compile(r"Dropped a date note.*\w{3} \d+ \w{3} \d{4}, \d\d:\d\d UTC", re.S)
    )
    button(page.locator("#log li").first, "Undo").click()
    expect(page.locator("#day-2024-03-26 .meant")).to_contain_text("Mon 25 Mar")


def test_the_command_line_reads_a_source_and_mends_a_note(stories, store_url, cli):
    stories.ingest("ferry", [article("b", "2024-03-27T08:00", LATE)])
    assert LATE in cli("edit", "source", "ferry", "b", "--store", store_url).stdout
    note = "edit", "note", "ferry", LATE, "2024-03-25", "--store", store_url
    assert "'yesterday'" in cli(*note, "--words", "Tuesday").stderr
    cli(*note)
    [line] = stories.day_log("ferry", "2024-03-27").developments
    assert [str(each.value) for each in line.dates] == ["2024-03-25"]
    stories.edit("ferry", "reword-line", text="The captain was held yesterday.", replaces=LATE)
    [[named]] = (each.dates for each in stories.day_log("ferry", "2024-03-27").developments)
    assert (named.start, named.text, str(named.value)) == (21, "yesterday", "2024-03-25")


def test_a_long_list_says_how_long_and_shows_more(stories, news, desk, page):
    stories.configure("ferry", approval=True)
    news.report(SANK, ARREST, TRIVIA)
    stories.reject("ferry", stories.pending("ferry"))
    total = len(stories.pending("ferry", rejected=True))
    desk("?shown=1")
    page.get_by_text("Rejected", exact=True).first.click()
    expect(page.locator("#more-rejected")).to_contain_text(f"These are 1 of {total}.")
    page.locator("#more-rejected a").click()
    expect(page.locator("#rejected > li:visible")).to_have_count(total)


def test_a_draft_post_keeps_its_time_and_a_failure_clears_when_it_is_saved(news, desk, page):
    news.report(SANK)
    desk()
    page.get_by_label("Post to the log").fill("The port is shut.")
    page.get_by_label("Time, if not now").fill("2999-03-26T09:00")
    page.get_by_label("Make it a key point").check()
    page.reload()
    expect(page.get_by_label("Make it a key point")).to_be_checked()
    button(page, "Post").click()
    expect(page.locator("#message")).to_contain_text("Not saved: 2999-03-26T09:00")
    page.get_by_label("Time, if not now").fill("2024-03-26T09:00")
    button(page, "Post").click()
    expect(page.locator("#key-points")).to_contain_text("The port is shut.")
    expect(page.locator("#message")).to_be_empty(timeout=2_000)
