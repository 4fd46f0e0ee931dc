"""Threads in Chromium: folded for readers, and offered to an editor who bans a line."""

import re

import pytest
from playwright.sync_api import expect

from tests.newsroom import article

DAY = "2024-03-26"
TOLL = "At least {} people are dead after a ferry sank off Port Ellery, police said."
RUMOUR = "The captain of the Port Ellery ferry had been drinking, a passenger said."
REWRITE = "A passenger has said that the Port Ellery ferry's captain was drunk."
DENIAL = "The captain of the Port Ellery ferry had not been drinking, his lawyer said."
DIVERS = "Navy divers searched the hull of the Port Ellery ferry."


@pytest.fixture
def send(stories):
    sent = []

    def send(*texts):
        for text in texts:
            time = f"{DAY}T{8 + len(sent) // 60:02}:{len(sent) % 60:02}:00Z"
            sent.append(article(f"r{len(sent)}", time, text, source=f"Outlet {len(sent)}"))
        stories.ingest("ferry", sent)
        stories.publish("ferry")

    return send


def heads(page):
    return page.locator("#latest > li > .prose .text")


@pytest.mark.parametrize("query", ["/edit", f"?day={DAY}"])
def test_a_thread_is_folded_under_its_newest_report_as_it_grows(send, server, page, query):
    send(TOLL.format(4), DIVERS)
    page.goto(f"{server().base_url}/stories/ferry{query}")
    expect(page.locator("#connection")).to_have_text("Live")
    send(TOLL.format(7))
    expect(heads(page)).to_have_text([TOLL.format(7), DIVERS])
    earlier = page.locator("#latest .thread .text")
    expect(earlier).to_be_hidden()
    page.get_by_text("1 earlier report").click()
    expect(page.locator("#latest .thread .credit")).to_contain_text("Outlet 0")

    send(TOLL.format(11))
    expect(earlier).to_have_text([TOLL.format(7), TOLL.format(4)])
    expect(earlier.first).to_be_visible()
    expect(page.locator("#latest .removed")).to_have_count(0)

    send("Four people have died after a ferry sank off Port Ellery.")
    expect(page.get_by_text("3 other reports")).to_be_visible()
    expect(heads(page)).to_have_text([TOLL.format(11), DIVERS])


def test_a_hundred_rewrites_are_one_folded_item(send, server, page):
    who = ["A ferry", "A passenger ferry", "A crowded ferry", "An island ferry", "A car ferry"]
    did = ["sank", "has sunk", "went down", "capsized", "has capsized"]
    where = ["off Port Ellery", "near Port Ellery", "outside Port Ellery", "close to Port Ellery"]
    send(DIVERS, *(f"{a} {b} {c} on Tuesday." for a in who for b in did for c in where))
    page.goto(f"{server(anonymous=True).base_url}/stories/ferry?day={DAY}")
    expect(heads(page)).to_have_count(2)
    expect(page.locator("#latest summary")).to_have_text([re.compile(r"^99 \w+ reports$")])


def test_a_ban_offers_the_rest_of_the_thread_and_takes_only_what_is_ticked(
    send, server, page, stories
):
    send(RUMOUR, DIVERS, DENIAL, REWRITE)
    page.goto(f"{server().base_url}/stories/ferry/edit?day={DAY}")
    page.locator("#latest summary").click()
    page.locator("#latest .prose", has_text=RUMOUR).get_by_role(
        "button", name="Ban sentence"
    ).click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("li")).to_contain_text([REWRITE, DENIAL])
    assert stories.day_log("ferry", DAY).total == 3
    dialog.get_by_label(REWRITE).check()
    dialog.get_by_role("button", name="Ban those ticked").click()
    expect(dialog).to_be_hidden()
    expect(page.locator("#latest .text")).to_have_text([DENIAL, DIVERS])


def test_the_command_and_the_api_list_the_rest_of_the_thread_too(send, server, cli, store_url):
    send(RUMOUR, DIVERS, REWRITE, RUMOUR.upper())
    answer = server().post("/stories/ferry/thread", json={"text": RUMOUR})
    assert [each["text"] for each in answer.json()] == [REWRITE]
    assert (
        server(anonymous=True).post("/stories/ferry/thread", json={"text": RUMOUR}).status_code
        == 401
    )
    assert REWRITE in cli("edit", "ban-sentence", "ferry", RUMOUR, "--store", store_url).stderr
    listed = cli("edit", "thread", "ferry", RUMOUR, "--store", store_url).stdout
    assert listed == f"{REWRITE}  — Outlet 2\n"
