"""Running a newsroom with no terminal, in Chromium."""

import pytest
from playwright.sync_api import expect

import storysofar
from tests.ferry_news import ARREST, SANK, FerryNews
from tests.newsroom import article
from tests.servers.feeds import answer

PNG = bytes.fromhex("89504e470d0a1a0a")


@pytest.fixture
def news(stories):
    (news := FerryNews(stories)).report(SANK, ARREST)
    return news


@pytest.fixture
def asked(page):
    """The questions that the page has asked, each of which is answered yes."""
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    return questions


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_saving_sends_only_what_was_changed_and_asks_before_publishing(
    stories, news, server, page, asked
):
    stories.configure("ferry", approval=True, dates=3)
    page.goto(f"{server().base_url}/")
    page.get_by_role("link", name="Settings").click()
    stories.configure("ferry", keywords="ellery")
    page.get_by_label("Title", exact=True).fill("Ferry sinks")
    page.get_by_label("Days").fill("")
    page.get_by_label("Time zone").fill("Mars/Tharsis")
    page.get_by_label("Publish only what").uncheck()
    press(page, "Save")
    expect(page.locator("#settings .outcome")).to_contain_text("unknown time zone")
    page.get_by_label("Time zone").fill("")
    press(page, "Save")
    expect(page.locator("#settings .outcome")).to_have_text("Saved.")
    expect(page.get_by_label("Keywords")).to_have_value("ellery")
    settings = stories.list_stories()[0].settings
    saved = [settings[name] for name in ("title", "keywords", "fills", "approval")]
    assert saved == ["Ferry sinks", ["ellery"], [], False] and "waiting" in asked[-1]


def test_a_story_is_closed_reopened_erased_from_exported_deleted_and_imported(
    stories, news, server, page, asked
):
    page.goto(f"{server().base_url}/stories/ferry/settings")
    press(page, "Close it")
    press(page, "Reopen it")
    expect(page.locator("#state")).to_contain_text("The story is open.")
    page.get_by_label("Erase an article").fill("https://news.example/1")
    press(page, "Erase it")
    expect(page.locator("#erase .outcome")).to_have_text("Erased r1 from ferry.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the whole story").click()
    page.get_by_label("type the story’s name").fill("fery")
    press(page, "Delete the story")
    expect(page.locator("#destroy .outcome")).to_contain_text("not the story’s name")
    page.get_by_label("type the story’s name").fill("ferry")
    with page.expect_navigation():
        press(page, "Delete the story")
    assert (stories.list_stories(), len(asked)) == ([], 3)
    page.get_by_label("A story’s export").set_input_files(download.value.path())
    press(page, "Import")
    expect(page.locator(".stories")).to_contain_text(SANK)


def test_a_story_whose_texts_are_gone_can_still_be_given_a_title(stories, news):
    stories.close_story("ferry")
    stories.drop_texts("ferry")
    stories.configure("ferry", title="The Ellery ferry", featured=True)
    assert stories.show("ferry").title == "The Ellery ferry"
    with pytest.raises(storysofar.Conflict):
        stories.configure("ferry", keywords="ellery")


def test_the_site_is_given_a_name_colour_and_logo(stories, server, page, cli, store_url):
    page.goto(f"{(client := server()).base_url}/site/settings")
    page.get_by_label("Name").fill("The Gazette")
    page.get_by_label("Accent colour", exact=True).fill("red; }")
    press(page, "Save")
    expect(page.locator(".outcome")).to_contain_text("is not a colour")
    page.get_by_label("Accent colour", exact=True).fill("#058")
    page.get_by_label("Logo").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": PNG}
    )
    press(page, "Save")
    expect(page.locator(".outcome")).to_have_text("Saved.")
    assert client.get("/site/logo").content == PNG
    assert "#005588" in client.get("/site/style.css").text
    assert (
        cli("site", "--logo", "", "--store", store_url).stdout
        == "name: The Gazette\naccent: #005588\n"
    )
    assert client.get("/site/logo").status_code == 404


def test_a_senders_token_is_made_reads_the_api_page_and_is_revoked(server, page, browser, asked):
    page.goto(f"{(site := server().base_url)}/access")
    page.get_by_label("Whose it is").fill("The wire/1")
    page.get_by_label("Role").select_option("Sender of articles")
    press(page, "Make a token")
    with browser.new_context() as context:
        (other := context.new_page()).goto(f"{site}/sign-in")
        other.get_by_label("Token").fill(page.locator("#secret").inner_text())
        press(other, "Sign in")
        expect(other.locator("#settings + p + table")).to_contain_text("standfirst")
        press(page, "Revoke")
        expect(page.locator(".rows")).to_contain_text("revoked")
        other.reload()
        expect(other.locator("h1")).to_have_text("Sign in")


def test_a_mistyped_name_makes_no_story_and_a_number_is_no_text(stories, server):
    client = server()
    assert client.patch("/stories/fery", json={"approval": True}).status_code == 404
    assert stories.list_stories() == []
    refused = client.post(
        "/stories/ferry/articles", json={"published": "2024-03-26", "text": 12345}
    )
    assert "'text' holds only a number" in refused.json()["rejections"][0]["reason"]


def test_follow_takes_the_form_as_it_stands_and_a_search_explains_itself(
    stories, server, page, tmp_path
):
    records = [article("a", "2024-03-26", SANK), article("b", "2024-03-27", ARREST)]
    storysofar.archive(records, archive := tmp_path / "news.archive")
    page.goto(f"{server(archive=str(archive)).base_url}/search?q=+")
    expect(page.get_by_role("alert")).to_have_text("Type some words to search for.")
    page.get_by_label("Search the archive").fill("ferry & sank|captain")
    press(page, "Search")
    page.get_by_role("link", name="ferry AND sank OR captain").click()
    page.get_by_label("Search the archive").fill("captain")
    page.get_by_label("From").fill("2024-03-20")
    page.get_by_label("Name it").fill("arrest")
    press(page, "Follow this story")
    expect(page.locator("h1")).to_have_text("Arrest")
    settings = stories.list_stories()[0].settings
    assert (settings["query"], settings["start"]) == ("captain", "2024-03-20")


def test_the_index_says_that_a_story_was_made_and_marks_its_failing_feed(
    stories, server, page, publisher
):
    client = server(reporting=True)
    page.goto(str(client.base_url))
    page.get_by_label("Name", exact=True).fill("ferry")
    page.get_by_label("Feed’s URL").fill(url := publisher.offer("/rss", answer(status=500)))
    page.get_by_label("Publish only what").check()
    press(page, "Create")
    expect(page.locator("#outcome")).to_contain_text(
        "was created. Open its settingsThe rest was not"
    )
    publisher.offer("/rss", answer([article("a", "2024-03-26", SANK)]))
    stories.add_feed("ferry", url, every=0.1)
    publisher.offer("/rss", answer(status=500))
    expect(page.locator(".stories")).to_contain_text("A feed is failing")
    client.post("/stories/ferry/articles", json=[{"text": "No date."}] * 60)
    assert "These are the latest 50 of 60." in client.get("/ops").text
