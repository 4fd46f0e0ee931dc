import json
from datetime import date

import pytest

from storysofar import StorysofarError, build
from tests.newsroom import content, sample_records, texts

RECORDS = sample_records()
FIRST_DAY, QUIET_DAY = date(2024, 3, 12), date(2024, 5, 29)


@pytest.fixture
def before(stories):
    stories.ingest("flood", RECORDS, dates=5, sentences=2)
    return stories.publish("flood")


def entries(stories):
    return {entry.date: entry for entry in stories.publish("flood").entries}


def test_pins_and_hides_outlive_recomputation_and_can_be_undone(stories, before):
    pin = stories.edit("flood", "pin", day=QUIET_DAY, by="night desk")
    hide = stories.edit("flood", "hide", day=FIRST_DAY)
    stories.ingest("flood", [], keywords="harbour")
    days = entries(stories)
    assert (len(days), days[QUIET_DAY].pinned, FIRST_DAY in days) == (5, True, False)

    stories.ingest("flood", [], keywords="")
    for edit in (pin, hide):
        stories.undo("flood", edit.id)
    assert content(stories.show("flood")) == content(before)
    history = stories.edits("flood")
    assert (history.in_force, history.log[0].by) == ((), "night desk")
    assert [(each.action, each.edit) for each in history.log] == [
        (action, edit) for action in ("made", "undone") for edit in (pin, hide)
    ]


def test_a_banned_source_neither_appears_nor_votes(stories, before):
    ban = stories.edit("flood", "ban-source", text="LANTERNWIRE")
    others = [record for record in RECORDS if record.get("source") != "Lanternwire"]
    assert (
        content(stories.show("flood"))
        == content(build(others, dates=5, sentences=2))
        != content(before)
    )
    stories.ingest("others", others)
    assert stories.coverage("flood") == stories.coverage("others")
    stories.undo("flood", ban.id)
    assert content(stories.show("flood")) == content(before)


def test_a_banned_sentence_stays_out_when_another_outlet_runs_it(stories, before):
    banned = before.entries[0].sentences[0].text
    stories.edit("flood", "ban-sentence", text=banned)
    stories.ingest("flood", [{"published": "2024-03-12", "text": banned.upper()}])
    stories.publish("flood")
    assert banned.upper() not in map(str.upper, texts(stories.show("flood", sentences=10)))
    assert len(entries(stories)[FIRST_DAY].sentences) == 2


def test_a_reworded_entry_comes_down_when_any_of_its_sources_is_retracted(stories, before):
    edit = stories.edit("flood", "reword", day=FIRST_DAY, text="The barrier  fails.")
    [quote] = entries(stories)[FIRST_DAY].sentences
    first, second = before.entries[0].sentences
    assert (quote.text, quote.edited, quote.url) == ("The barrier fails.", True, first.url)
    stories.ingest("flood", [{"id": second.article_id, "status": "retracted"}])
    assert not any(quote.edited for quote in entries(stories)[FIRST_DAY].sentences)
    assert stories.edits("flood").flagged == (edit.id,)


def test_an_entry_can_be_written_for_a_day_that_no_article_covers(stories, before):
    stories.edit("flood", "write", day="2019-06-01", text="The barrier opens.")
    stories.edit("flood", "write", day="2024-12-01", text="The final report is due.")
    timeline = stories.show("flood")
    assert timeline.entries[0].sentences[0].text == "The barrier opens."
    assert timeline.upcoming[-1].sentences[0].text == "The final report is due."


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        ("pin", {}, "pin takes a day"),
        ("write", {"day": FIRST_DAY}, "a day and a text"),
        ("reword", {"day": "2019-06-01", "text": "x"}, "no entry for 2019-06-01"),
        ("write", {"day": FIRST_DAY, "text": "x", "article_id": "nope"}, "no article 'nope'"),
        ("ban-source", {"text": "\x1b[2J"}, "printable"),
        ("promote", {}, "unknown edit"),
    ],
)
def test_a_bad_edit_is_explained_and_not_logged(stories, before, kind, fields, cause):
    with pytest.raises(StorysofarError, match=cause):
        stories.edit("flood", kind, **fields)
    assert stories.edits("flood").log == ()


def test_the_command_line_edits_undoes_and_shows_the_log(cli, stories, before, store_url):
    cli("edit", "write", "flood", FIRST_DAY, "It fails.", "--by", "desk", "--store", store_url)
    shown = cli("show", "flood", "--store", store_url).stdout
    assert "It fails.  — (edited)" in shown
    cli("edit", "undo", "flood", stories.edits("flood").in_force[0].id, "--store", store_url)
    log = json.loads(cli("edit", "log", "flood", "--json", "--store", store_url).stdout)["log"]
    assert [each["action"] for each in log] == ["made", "undone"]
    assert content(stories.show("flood")) == content(before)


def test_the_command_line_warns_of_an_edit_that_changes_nothing(cli, before, store_url):
    misspelt = cli("edit", "ban-source", "flood", "Gazete", "--store", store_url)
    effective = cli("edit", "hide", "flood", before.entries[0].date, "--store", store_url)
    assert ["matches no line" in r.stderr for r in (misspelt, effective)] == [True, False]
