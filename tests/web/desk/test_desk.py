"""The editor's desk in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.newsroom import article

DAY = "2024-03-26"
SANK = article("a", f"{DAY}T08:00", "A ferry sank off Port Ellery, killing four people.")
ELEVEN = article("b", f"{DAY}T12:00", "The Port Ellery ferry's death toll rose to eleven.")
ELEVEN["source"] = "Courier"
DIVERS = article("s", f"{DAY}T09:00", "Navy divers searched the hull of the Port Ellery ferry.")
DIVERS["source"] = "Echo"
RUMOUR = article("r", "2024-03-27T09:00", "Saboteurs were blamed for the Ellery ferry disaster.")
RAISED = article("c", "2024-03-28T10:00", "Salvage cranes lifted the wreck of the Ellery ferry.")
RETRACTED = {"id": "a", "status": "retracted"}
MINE = "Four died when the Ellery ferry went down."


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "news.db")


@pytest.fixture
def send(stories):
    def send(*records, **options):
        stories.ingest("ferry", records, **options)
        stories.publish("ferry")

    return send


@pytest.fixture
def site(server):
    return str(server(anonymous=True).base_url)


@pytest.fixture
def desk(site, stories, browser):
    """Sign an editor in to the story's desk, each in a browser of their own."""
    contexts, errors = [], []

    def sign_in(name="day desk"):
        contexts.append(browser.new_context())
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{site}/stories/ferry/edit")
        page.token = stories.add_token(name, "edit")
        enter(page, page.token)
        expect(page.locator("#connection")).to_have_text("Live")
        return page

    yield sign_in
    for context in contexts:
        context.close()
    assert errors == []


def enter(page, token):
    page.get_by_label("Token").fill(token)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def entries(page):
    return page.locator("#entries .text")


def waiting(page):
    return page.locator(".queue .proposed .text")


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def type_rewording(page, text=MINE):
    button(page.locator("#entries"), "Reword").first.click()
    page.get_by_label("Text", exact=True).fill(text)


def test_two_editors_work_through_the_queue_while_articles_arrive(stories, send, desk, site, page):
    stories.configure("ferry", approval=True, sentences=1)
    send(SANK, RUMOUR)
    day, night = desk(), desk("night desk")
    page.goto(f"{site}/stories/ferry")
    expect(waiting(day)).to_have_text([SANK["text"], RUMOUR["text"]])
    expect(day.locator("#count")).to_have_text("2 waiting, the oldest for under a minute.")

    # One begins to reword an entry. The other rejects the rumour, and the engine moves on.
    for key in "je":
        night.keyboard.press(key)
    night.get_by_label("Text", exact=True).fill(MINE)
    for key in "jjr":
        day.keyboard.press(key)
    send(ELEVEN)
    expect(waiting(day)).to_have_text([ELEVEN["text"], SANK["text"]])
    expect(entries(page)).to_have_count(0)
    night.keyboard.press("Control+Enter")
    expect(entries(page)).to_have_text([MINE])
    expect(page.locator("#entries .credit")).to_contain_text("Gazette")

    expect(day.locator("#waiting .live .text")).to_have_text([MINE])
    send(RAISED)
    expect(waiting(day)).to_have_text([ELEVEN["text"], RAISED["text"]])
    day.on("dialog", lambda dialog: dialog.accept())
    day.keyboard.press("Shift+A")
    expect(entries(page)).to_have_text([ELEVEN["text"], RAISED["text"]])
    expect(night.locator("#count")).to_have_text("Nothing is waiting.")
    assert "Saboteurs" not in page.content()
    logged = [(each.by, each.edit.kind) for each in stories.edits("ferry").log]
    verdicts = [(by, kind) for by, kind in logged if kind in ("approve", "reject")]
    assert verdicts == [("day desk", "reject"), ("night desk", "approve"), ("day desk", "approve")]


def test_two_editors_who_reword_one_proposal_lose_neither_text(stories, send, desk):
    stories.configure("ferry", approval=True)
    send(SANK)
    day, night = desk(), desk("night desk")
    for page, text in ((day, MINE), (night, "A ferry is lost.")):
        button(page, "Reword").click()
        page.get_by_label("Text", exact=True).fill(text)
    button(day, "Publish").click()
    expect(entries(night)).to_have_text([MINE])
    button(night, "Publish").click()
    expect(night.locator("#writing blockquote")).to_have_text(MINE)
    button(night, "Publish mine anyway").click()
    expect(entries(day)).to_have_text(["A ferry is lost."])


def test_a_draft_of_a_corrected_proposal_is_shown_on_the_next_and_to_no_one_else(
    stories, send, desk
):
    stories.configure("ferry", approval=True)
    send(SANK)
    page = desk()
    button(page, "Reword").click()
    page.get_by_label("Text", exact=True).fill(MINE)
    send(corrected := {**SANK, "text": SANK["text"].replace("four", "five")})
    button(page, "Publish").click()
    expect(page.locator("#writing .alert")).to_contain_text("corrected")
    button(page, "Close").click()
    button(page, "Reword").click()
    expect(page.locator("#writing .hint")).to_contain_text(MINE)
    expect(page.get_by_label("Text", exact=True)).to_have_value(corrected["text"])
    button(page, "Close").click()
    expect(page.locator("#drafts li")).to_have_count(1)
    button(page, "Sign out").click()
    enter(page, stories.add_token("night desk", "edit"))
    page.get_by_role("link", name="Edit", exact=True).click()
    expect(page.locator("#connection")).to_have_text("Live")
    expect(page.locator("#drafts li")).to_have_count(0)


def test_a_key_never_approves_what_has_replaced_the_proposal_being_read(stories, send, desk):
    stories.configure("ferry", approval=True)
    send(SANK)
    page = desk()
    page.keyboard.press("j")
    send(ELEVEN)
    expect(waiting(page).first).to_have_text(ELEVEN["text"])
    page.keyboard.press("a")
    page.get_by_text("Other lines for the log").click()
    for key in "jja":
        page.keyboard.press(key)
    expect(page.locator("#latest .text")).to_have_text([SANK["text"]])
    expect(entries(page)).to_have_count(0)


def test_another_sentence_is_picked_in_two_clicks_with_its_source(send, desk):
    send(SANK, DIVERS, sentences=1)
    page = desk()
    button(page, "Other sentences").click()
    page.get_by_role("button", name=DIVERS["text"]).click()
    expect(entries(page)).to_have_text([DIVERS["text"]])
    expect(page.locator("#entries .credit")).to_contain_text("Echo")


def test_a_headline_and_a_key_point_are_reworded_where_they_stand(send, desk):
    send({**SANK, "title": "Four killed as ferry sinks off Port Ellery"})
    page = desk()
    for name, text in (("Edit headline", "Ferry sinks"), ("Edit line", MINE)):
        button(page, name).first.click()
        page.get_by_label("Text", exact=True).fill(text)
        button(page, "Publish").click()
        expect(page.locator("#writing")).to_be_hidden()
    expect(page.locator("#entries .title")).to_have_text("Ferry sinks")
    expect(page.locator("#latest .text, #entries .text")).to_have_text([MINE] * 2)


@pytest.mark.parametrize(
    ("news", "told", "credit"),
    [
        ([ELEVEN], "new reports have changed", r"Gazette\s*Edited"),
        ([ELEVEN, RETRACTED], "has been retracted", r"^\s*Edited"),
    ],
)
def test_a_rewording_keeps_the_credit_that_was_seen_and_says_what_changed(
    send, desk, news, told, credit
):
    send(SANK)
    type_rewording(page := desk())
    send(*news)
    expect(entries(page)).to_have_text([ELEVEN["text"]])
    button(page, "Publish").click()
    expect(page.locator("#writing .alert")).to_contain_text(re.compile(f"{told}.*rose to eleven"))
    button(page, "Publish mine anyway").click()
    expect(entries(page)).to_have_text([MINE])
    expect(page.locator("#entries .credit")).to_have_text(re.compile(credit))


def test_the_second_of_two_editors_sees_both_texts(send, desk):
    send(SANK)
    day, night = desk(), desk("night desk")
    type_rewording(day)
    type_rewording(night, "A ferry is lost.")
    button(day, "Publish").click()
    expect(entries(night)).to_have_text([MINE])
    button(night, "Publish").click()
    expect(night.locator("#writing blockquote")).to_have_text(MINE)
    expect(night.get_by_label("Text", exact=True)).to_have_value("A ferry is lost.")
    button(night, "Close").click()
    expect(night.locator("#drafts")).to_contain_text("A ferry is lost.")
    expect(entries(night)).to_have_text([MINE])


def test_words_that_may_be_wrong_stay_in_sight_until_they_are_reworded(send, desk):
    send(SANK)
    type_rewording(page := desk())
    button(page, "Publish").click()
    expect(page.locator("#latest .text")).to_have_text([MINE])
    page.set_viewport_size({"width": 900, "height": 400})
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    send(ELEVEN)
    expect(page.locator("#attention .alert")).to_contain_text("says otherwise")
    expect(page.locator("#attention .alert")).to_be_in_viewport()
    type_rewording(page, "A ferry is in trouble.")
    button(page, "Publish").click()
    expect(page.locator("#entries .tag")).to_have_text(["Edited"])
    expect(page.locator("#attention .alert")).to_have_count(0)


def test_typing_outlasts_escape_a_reload_and_the_days_dropping_out(send, desk):
    send(SANK, RAISED)
    type_rewording(page := desk())
    page.keyboard.press("Escape")
    page.get_by_label("Post to the log").fill("The harbour is")
    page.reload()
    expect(page.get_by_label("Post to the log")).to_have_value("The harbour is")
    send(start="2024-03-27")
    expect(entries(page)).to_have_text([RAISED["text"]])
    button(page, "Continue").click()
    expect(page.get_by_label("Text", exact=True)).to_have_value(MINE)
    button(page, "Publish").click()
    expect(page.locator("#message")).to_contain_text("outside the story's From and To")
    expect(page.locator("#drafts li")).to_have_count(0)
    send(start="open")
    expect(entries(page)).to_have_text([MINE, RAISED["text"]])


def test_a_ban_holds_against_a_copy_and_on_an_edited_line(send, desk):
    said = "Saboteurs cut two fuel lines on the Port Ellery ferry before it sailed from Skerry."
    send({**RUMOUR, "text": said, "source": "Echo"}, SANK)
    type_rewording(page := desk())
    button(page, "Publish").click()
    button(page.locator("#day-2024-03-27"), "Ban sentence").click()
    expect(entries(page)).to_have_text([MINE])
    copy = {**RUMOUR, "id": "copy", "text": f"{said[:-1]}, police said.", "source": "Echo"}
    send(copy, {**RAISED, "source": "Echo"})
    expect(entries(page)).to_have_text([MINE, RAISED["text"]])
    button(page.locator(f"#day-{DAY}"), "Ban source").click()
    expect(page.locator(f"#day-{DAY} .credit")).not_to_contain_text("Gazette")


def test_a_double_click_makes_one_edit_and_undoes_only_its_own(stories, send, desk):
    def slowly_twice(target):
        target.hover()
        for count in (1, 2):
            logged = page.locator("#log li").count()
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            expect(page.locator("#log li")).to_have_count(logged + (count == 1))

    send(SANK, RUMOUR, RAISED)
    page = desk()
    slowly_twice(button(page, "Pin").first)
    stories.edit("ferry", "pin", day="2024-03-28", by="night desk")
    expect(button(page, "Undo")).to_have_count(2)
    slowly_twice(button(page, "Undo").first)
    page.get_by_label("Post to the log").fill("The harbour is shut.")
    button(page, "Post").dblclick()
    expect(page.get_by_label("Post to the log")).to_have_value("")
    log = [(each.action, each.edit.kind) for each in stories.edits("ferry").log]
    assert log == [("made", "pin"), ("made", "pin"), ("undone", "pin"), ("made", "post")]


def test_a_written_entry_is_shown_or_says_why_not(send, desk):
    def write(day, text):
        page.get_by_label("Any day").fill(day)
        button(page, "Write its entry").click()
        page.get_by_label("Text", exact=True).fill(text)
        button(page, "Publish").click()
        expect(page.locator("#writing")).to_be_hidden()

    send()
    page = desk()
    write("2024-03-25", "A gale was forecast.")
    expect(entries(page)).to_have_text(["A gale was forecast."])
    send(SANK)
    write("2024-03-28", "The wreck was raised.")
    expect(page.locator("#message")).to_contain_text("the newest article is of 2024-03-26")
    button(page.locator(f"#day-{DAY}"), "Ban source").click()
    expect(entries(page)).to_have_text(["A gale was forecast.", "The wreck was raised."])


def test_a_sentence_with_a_soft_hyphen_is_edited(send, desk):
    send({**SANK, "text": "A pas\u00adsenger ferry sank off Port Ellery."})
    page = desk()
    button(page, "Reword").click()
    page.keyboard.press("Control+End")
    page.keyboard.type(" It was full.")
    button(page, "Publish").click()
    expect(entries(page)).to_contain_text(["Port Ellery. It was full."])


@pytest.mark.parametrize("how", ["signed out in another tab", "revoked"])
def test_a_signed_out_desk_says_so(stories, send, desk, site, how):
    send(SANK)
    page = desk()
    if how == "revoked":
        stories.revoke_token("day desk")
    else:
        (other := page.context.new_page()).goto(site)
        button(other, "Sign out").click()
        expect(other.get_by_role("heading", name="Sign in")).to_be_visible()
    expect(page.locator("#connection")).to_have_text("Signed out")
    page.get_by_role("link", name="Sign in again").click()
    enter(page, "secret")
    expect(page.locator("#connection")).to_have_text("Live")


def test_an_administrator_pastes_a_token_and_creates_a_story_under_approval(site, send, page):
    page.goto(f"{site}/sign-in")
    enter(page, " secret ")
    page.get_by_label("Name", exact=True).fill("ferry")
    page.get_by_label("Publish only what an editor approves").check()
    button(page, "Create").click()
    expect(page.locator("#count")).to_have_text("Nothing is waiting.")
    send(SANK)
    expect(waiting(page)).to_have_count(1)
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Turn approval off").click()
    expect(entries(page)).to_have_text([SANK["text"]])


def test_edit_line_keeps_its_words_when_the_entry_changes_underneath(send, desk):
    send(SANK, DIVERS, sentences=1)
    page = desk()
    button(page.locator("#entries"), "Edit line").click()
    page.get_by_label("Text", exact=True).fill(MINE)
    send(ELEVEN)
    expect(entries(page)).to_have_text([ELEVEN["text"]])
    button(page, "Publish").click()
    button(page, "Publish mine anyway").click()
    expect(entries(page)).to_have_text([MINE])


def test_words_that_came_down_with_their_source_can_be_written_afresh(stories, send, desk):
    send(SANK, RAISED)
    stories.edit("ferry", "reword", day=DAY, text=MINE)
    page = desk()
    send(RETRACTED)
    expect(entries(page)).to_have_text([RAISED["text"]])
    expect(page.locator("#attention")).to_contain_text(f"“{MINE}” It has come down")
    button(page, "Write it afresh").click()
    button(page, "Publish").click()
    expect(entries(page)).to_have_text([MINE, RAISED["text"]])
    expect(page.locator("#attention .alert")).to_have_count(0)


def test_an_approval_is_undone_and_brought_back_from_the_log(stories, send, desk):
    stories.configure("ferry", approval=True, sentences=1)
    for record in (SANK, ELEVEN):
        send(record)
        stories.approve("ferry", stories.pending("ferry"))
    page = desk()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_text("History", exact=True).click()
    newest = page.locator("#log li").first
    button(newest, "Undo").click()
    expect(entries(page)).to_have_text([SANK["text"]])
    expect(waiting(page)).to_have_text([ELEVEN["text"]])
    button(newest, "Bring back").click()
    expect(entries(page)).to_have_text([ELEVEN["text"]])
    expect(page.locator("#log li").last).to_contain_text("Turned approval on")
    expect(page.locator("#log li").last.get_by_role("button")).to_have_count(0)


def test_writing_the_entry_of_a_day_that_has_one_keeps_its_source(send, desk):
    send(SANK)
    page = desk()
    page.get_by_label("Any day").fill(DAY)
    button(page, "Write its entry").click()
    page.get_by_label("Text", exact=True).fill(MINE)
    button(page, "Publish").click()
    expect(entries(page)).to_have_text([MINE])
    expect(page.locator("#entries .credit")).to_contain_text("Gazette")


def test_the_picker_says_that_a_headline_goes_with_its_sentence(send, desk):
    text = f"{SANK['text']} The coastguard sent two boats to the Port Ellery ferry on Tuesday."
    send({**SANK, "title": "Four killed as ferry sinks off Port Ellery", "text": text})
    page = desk()
    button(page.locator("#entries"), "Other sentences").first.click()
    expect(page.locator("#picking .hint")).to_contain_text("The headline, “Four killed")


def test_a_reworded_headline_with_no_sentence_is_refused_and_stays_in_its_box(stories, send, desk):
    stories.configure("ferry", approval=True)
    send({**SANK, "title": "Four killed as ferry sinks off Port Ellery"})
    page = desk()
    page.locator("[data-do=reword-proposal]").first.click()
    page.get_by_label("Headline", exact=True).fill("Ferry sinks")
    page.get_by_label("Text", exact=True).fill("")
    button(page, "Publish").click()
    expect(page.locator("#writing")).to_contain_text("without a sentence")
    expect(page.locator("#writing textarea").first).to_have_value("Ferry sinks")
    assert not stories.edits("ferry").log[1:]


def test_bringing_back_a_hidden_day_is_asked_about_and_noted(stories, send, desk):
    send(SANK)
    stories.edit("ferry", "hide", day=DAY)
    page, asked = desk(), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.get_by_label("Any day").fill(DAY)
    page.locator("#day-form [value=pin]").click()
    expect(page.locator("#edits")).to_contain_text("A later edit has brought the day back")
    assert "is hidden" in asked[0]
