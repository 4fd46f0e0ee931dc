"""Finding stories in the browser alone."""

from playwright.sync_api import expect

from tests.servers import wait_for
from tests.servers.feeds import answer
from tests.wire import STRIKE, THEFT, WIRE, groups, name_of, offer_feeds, opml, strike_report


def test_from_an_opml_file_to_a_public_page(server, page, publisher, stories):
    site = server(scheduling=True, reporting=True).base_url
    urls = [*offer_feeds(publisher), publisher.offer("/gone", answer(status=404))]
    page.goto(str(site))
    file = {"name": "feeds.opml", "mimeType": "text/xml", "buffer": opml(*urls).encode()}
    page.get_by_label("An OPML file").set_input_files(file)
    page.get_by_role("button", name="Add to the wire").click()
    expect(page.locator("#wire-outcome")).to_contain_text("Feeds added: 3 of 4. New articles: 12.")
    expect(page.locator("#wire-outcome .bad")).to_contain_text("/gone: the server answered 404")

    page.locator("#suggested li", has_text="5 articles").get_by_role("link", name="Preview").click()
    expect(page.locator("#entries")).to_contain_text("pay rise of 5.5 per cent")
    page.get_by_label("Name, which").fill("Rail strike?")
    page.get_by_role("button", name="Follow and publish").click()
    expect(page).to_have_url(f"{site}/stories/Rail%20strike%3F")
    expect(page.locator("main")).to_contain_text("pay rise of 5.5 per cent")

    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{page.url}/edit")
    page.get_by_role("link", name="See why its articles are here").click()
    page.get_by_label("Rail strike ends").check()
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#articles li")).to_have_count(4)
    assert stories.show("Rail strike?").articles == 4

    page.goto(f"{site}/ops")
    page.locator("#feeds tr", has_text="The wire").first.get_by_text("Remove").click()
    wait_for(lambda: len(stories.wire_feeds()) == 2)


def test_an_editor_splits_merges_renames_and_dismisses(server, page, stories):
    site = server().base_url
    stories.route(
        [*WIRE, strike_report("x", title="Rail strike <img src=x onerror=alert(1)> ends")]
    )
    strike = name_of(stories, "strike-1")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{site}/found/{strike}")
    page.get_by_role("button", name="Split off").click()
    expect(page.locator("#outcome")).to_have_text("Not done: name at least one article.")
    page.get_by_label("Minister names mediator").check()
    page.get_by_label("A name for the ticked").fill("talks")
    page.get_by_role("button", name="Split off").click()
    expect(page.locator("h1")).to_have_text("Talks")
    page.get_by_label("Or merge it into").select_option(strike)
    page.get_by_role("button", name="Merge").click()
    expect(page.locator("#articles li")).to_have_count(6)
    assert page.locator("img").count() == 0
    page.get_by_label("Name, which").fill("trains")
    page.get_by_role("button", name="Only rename").click()
    expect(page.locator("h1")).to_have_text("Trains")
    assert groups(stories) == [[*STRIKE, "x"], THEFT]

    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".suggestions > li")).to_have_count(1)
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#fresh")).to_contain_text("There are none.")
    assert len(stories.found.suggestions(dismissed=True)) == 2


def test_a_suggestion_is_for_editors_only(server, stories):
    stories.route(WIRE)
    strike, public = name_of(stories, "strike-1"), server(anonymous=True)
    assert [public.get(p).status_code for p in ("/found", f"/found/{strike}")] == [401, 401]
    assert public.post(f"/found/{strike}/follow").status_code == 401
    assert public.get(f"/stories/{strike}").status_code == 404


def test_a_server_polls_the_wires_feeds_but_not_at_a_private_address(server, publisher, stories):
    url = publisher.offer("/all", answer([]))
    [refused] = server(networks="").post("/feeds/opml", content=opml(url)).json()
    assert "private" in refused["error"] and not publisher.requests
    assert server(reporting=True).post("/feeds", json={"url": url, "every": 0.1}).is_success
    publisher.offer("/all", answer(WIRE))
    wait_for(lambda: groups(stories) == [STRIKE, THEFT])
