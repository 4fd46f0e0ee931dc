"""An edit is credited to what its editor saw, and they are told when that has changed."""

import pytest

from storysofar import Conflict, StorysofarError
from storysofar.formats.exports import EXPORTS, export
from tests.newsroom import article, texts

DAY = "2024-03-26"
DIVERS = "Navy divers searched the hull of the Port Ellery ferry."
SANK = article("a", f"{DAY}T08:00", "A ferry sank off Port Ellery, killing four people.")
SEARCH = article("s", f"{DAY}T09:00", DIVERS, source="Echo", url="https://echo.example/s")
ELEVEN = article("b", f"{DAY}T12:00", "The Port Ellery ferry's death toll rose to eleven.")
ELEVEN["source"] = "Courier"
RETRACTED = {"id": "a", "status": "retracted"}
MINE = "Four died when the Ellery ferry went down."


@pytest.fixture
def send(stories):
    def send(*records, **options):
        stories.ingest("ferry", records, **options)
        return next(iter(stories.publish("ferry").entries), None)

    return send


def reword(stories, text=MINE, **fields):
    stories.edit("ferry", "reword", day=DAY, text=text, **fields)
    return stories.show("ferry").entries[0].sentences[0]


@pytest.mark.parametrize(
    ("news", "told", "flags"),
    [
        ([ELEVEN], "new reports have changed", ("a", False)),
        ([ELEVEN, RETRACTED], "has been retracted", ("", False)),
        ([{**SANK, "text": "A ferry ran aground at Port Ellery."}], "corrected", ("a", True)),
    ],
)
def test_a_rewording_is_credited_to_what_was_seen_once_its_editor_is_told(
    stories, send, news, told, flags
):
    seen, now = send(SANK), send(*news)
    with pytest.raises(Conflict, match=told) as conflict:
        reword(stories, seen=seen)
    assert (conflict.value.current, stories.edits("ferry").log) == (now.sentences[0].text, ())
    quote = reword(stories, seen=seen, force=True)
    assert (quote.text, quote.article_id, quote.source_corrected) == (MINE, *flags)


@pytest.mark.parametrize("kind", ["reword", "write"])
def test_a_second_editor_is_shown_the_firsts_text_and_both_are_kept(stories, send, kind):
    seen = send(SANK)
    reword(stories, seen=seen)
    with pytest.raises(Conflict, match="another editor") as conflict:
        stories.edit("ferry", kind, day=DAY, text="A ferry is lost.", seen=seen)
    assert conflict.value.current == MINE
    second = stories.edit("ferry", kind, day=DAY, text="A ferry is lost.", seen=seen, force=True)
    assert "later edit has replaced it" in stories.edits("ferry").in_force[0].note
    stories.undo("ferry", second.id)
    assert send().sentences[0].text == MINE


def test_a_correction_of_an_article_credited_whole_is_flagged_until_an_editor_has_seen_it(
    stories, send
):
    send(SANK, SEARCH, sentences=1)
    reword(stories, article_id="a")
    before, flagged = send(), send({**SANK, "text": "A ferry ran aground at Port Ellery."})
    assert "source corrected" in export(stories.show("ferry"), "markdown")
    assert len(stories.edits("ferry").attention) == 1
    with pytest.raises(Conflict, match="an article behind"):
        reword(stories, "A ferry is in trouble.", seen=before)
    quote = reword(stories, "A ferry is in trouble.", seen=flagged)
    assert (quote.source_corrected, quote.article_id) == (False, "a")
    assert stories.edits("ferry").attention == ()


def test_a_rewording_comes_down_when_its_sentence_is_corrected(stories, send):
    send(SANK)
    reword(stories)
    corrected = {**SANK, "text": "A ferry ran aground at Port Ellery."}
    assert send(corrected).sentences[0].text == corrected["text"]
    assert "was corrected" in stories.edits("ferry").in_force[0].note


def test_an_update_that_keeps_the_sentence_raises_no_flag(stories, send):
    send(SANK)
    reword(stories)
    assert not send({**SANK, "text": f"{SANK['text']} {DIVERS}"}).sentences[0].source_corrected


def test_latest_follows_a_reworded_entry_and_a_later_figure_is_flagged(stories, send):
    send(SANK)
    reword(stories, "Five people died when a ferry sank off Port Ellery.")
    assert set(texts(stories.show("ferry"))) == {
        "Five people died when a ferry sank off Port Ellery."
    }
    assert stories.edits("ferry").attention == ()
    send(ELEVEN)
    history = stories.edits("ferry")
    assert history.attention and ELEVEN["text"] in history.in_force[0].note


def test_a_pick_has_its_own_source_and_falls_with_it(stories, send):
    seen = send(SANK, SEARCH, sentences=1)
    assert DIVERS in [quote.text for quote in stories.choices("ferry", DAY)]
    stories.edit("ferry", "pick", day=DAY, text=DIVERS, replaces=SANK["text"], seen=seen)
    [quote] = send().sentences
    assert (quote.text, quote.url, quote.edited) == (DIVERS, SEARCH["url"], False)
    assert send({"id": "s", "status": "retracted"}) == seen
    assert "was retracted" in stories.edits("ferry").in_force[0].note
    with pytest.raises(StorysofarError, match="no report of 2024-03-26 has that sentence"):
        stories.edit("ferry", "pick", day=DAY, text=DIVERS)


def test_a_pick_keeps_the_entrys_other_sentence(stories, send):
    inquiry = article("i", f"{DAY}T10:00", "Ministers ordered an inquiry into the Ellery ferry.")
    first, second = (quote.text for quote in send(SANK, SEARCH, inquiry, sentences=2).sentences)
    [third] = {quote.text for quote in stories.choices("ferry", DAY)} - {first, second}
    stories.edit("ferry", "pick", day=DAY, text=third, replaces=second)
    assert [quote.text for quote in send().sentences] == [first, third]


def test_a_headline_or_key_point_is_reworded_everywhere_for_as_long_as_it_stands(stories, send):
    title = "Four killed as ferry sinks off Port Ellery"
    assert send({**SANK, "title": title}).headline.text == title
    stories.edit("ferry", "reword-line", replaces=title, text="Ferry sinks")
    stories.edit("ferry", "reword-line", replaces=SANK["text"], text="A boat sank.")
    with pytest.raises(Conflict, match="another editor") as conflict:
        stories.edit("ferry", "reword-line", replaces=SANK["text"], text=MINE)
    stories.edit("ferry", "reword-line", replaces=conflict.value.current, text=MINE)
    stories.edit("ferry", "key-point", text=MINE)
    timeline = stories.show("ferry")
    assert (set(texts(timeline)), timeline.entries[0].headline.text) == ({MINE}, "Ferry sinks")
    assert [(each.source, each.pinned) for each in timeline.key_points] == [("Gazette", True)]
    stories.edit("ferry", "ban-sentence", text="Ferry sinks")
    assert (send().headline, send().sentences[0].text) == (None, MINE)
    assert send(RETRACTED) is None


@pytest.mark.parametrize("typed", [str, lambda text: text.lower().rstrip(".")])
def test_a_ban_covers_a_near_copy_but_not_a_new_fact(stories, send, typed):
    said = "Saboteurs cut two fuel lines on the Port Ellery ferry before it sailed from Skerry."
    send(article("x", DAY, said))
    stories.edit("ferry", "ban-sentence", text=typed(said))
    assert send(article("y", DAY, said.replace("Skerry.", "Skerry, police said."))) is None
    denial = said.replace("cut", "did not cut")
    assert send(article("z", DAY, denial)).sentences[0].text == denial


def test_a_banned_outlet_is_not_the_credit_of_an_edited_line(stories, send):
    send(SANK, SEARCH, sentences=2)
    reword(stories)
    stories.edit("ferry", "post", text="The harbour is shut.", at=f"{DAY}T13:00", article_id="a")
    stories.edit("ferry", "ban-source", text="Gazette")
    assert send().sentences[0].source == "Echo"
    assert "Gazette" not in export(stories.show("ferry"), "json")


@pytest.mark.parametrize(
    "edit",
    [
        {"kind": "pin", "day": DAY},
        {"kind": "hide", "day": DAY},
        {"kind": "reword", "day": DAY, "text": MINE},
        {"kind": "write", "day": DAY, "text": MINE},
        {"kind": "pick", "day": DAY, "text": DIVERS},
        {"kind": "reword-line", "replaces": DIVERS, "text": MINE},
        {"kind": "ban-sentence", "text": DIVERS},
        {"kind": "ban-source", "text": "Echo"},
        {"kind": "key-point", "text": DIVERS},
        {"kind": "post", "text": MINE},
    ],
    ids=lambda edit: edit["kind"],
)
def test_an_edit_that_is_sent_twice_is_made_once(stories, send, edit):
    seen = {"seen": send(SANK, SEARCH, sentences=1)}
    edit = edit | seen if "day" in edit else edit
    assert stories.edit("ferry", **edit) == stories.edit("ferry", **edit)
    assert len(stories.edits("ferry").log) == 1


@pytest.mark.parametrize("dates", ["default", "auto", 3])
def test_a_written_entry_is_shown_with_no_articles_or_with_all_of_them_banned(stories, send, dates):
    send(dates=dates)
    assert stories.edit("ferry", "write", day=DAY, text=MINE).note == ""
    for name in EXPORTS:
        assert MINE in export(stories.show("ferry"), name)
    send(SANK)
    stories.edit("ferry", "ban-source", text="Gazette")
    assert texts(stories.show("ferry")) == [MINE]


@pytest.mark.parametrize(
    ("options", "edit", "why"),
    [
        (
            {},
            {"kind": "write", "day": "2024-03-28", "text": MINE},
            "newest article is of 2024-03-26",
        ),
        ({"start": DAY}, {"kind": "write", "day": "2024-03-01", "text": MINE}, "outside"),
        ({"dates": 1}, {"kind": "write", "day": "2024-03-25", "text": MINE}, "fill the timeline"),
        ({}, {"kind": "pin", "day": "2024-03-01"}, "no report has a sentence"),
        ({}, {"kind": "key-point", "text": MINE}, "no standing line"),
    ],
)
def test_an_edit_that_is_not_in_the_timeline_says_why(stories, send, options, edit, why):
    send(SANK, **options)
    stories.edit("ferry", "write", day="2024-03-20", text="A gale was forecast.")
    assert why in stories.edit("ferry", **edit).note


def test_a_sentence_with_a_soft_hyphen_can_be_reworded_and_banned(stories, send):
    said = "A pas\u00adsenger ferry sank off Port Ellery."
    shown = send({**SANK, "text": said}).sentences[0].text
    edit = stories.edit("ferry", "reword", day=DAY, text=said.replace("sank", "capsized"))
    stories.undo("ferry", edit.id)
    stories.edit("ferry", "ban-sentence", text=shown.replace("\u00ad", ""))
    assert send() is None


def test_the_command_line_picks_and_credits_the_revision_that_was_read(
    cli, stories, send, store_url
):
    def run(*arguments):
        return cli("edit", *arguments, "--store", store_url)

    send(SANK, SEARCH, sentences=1)
    read = stories.show("ferry").revision
    assert f"{DIVERS}  — Echo" in run("choices", "ferry", DAY).stdout
    run("pick", "ferry", DAY, DIVERS)
    run("reword-line", "ferry", DIVERS, "Divers went down.")
    refused = run("reword", "ferry", DAY, MINE, "--revision", read)
    assert (refused.returncode, "now reads 'Divers went down.'" in refused.stderr) == (1, True)
    run("reword", "ferry", DAY, MINE, "--revision", read, "--force")
    assert [(quote.text, quote.source) for quote in send().sentences] == [(MINE, "Gazette")]


def test_two_sentences_reworded_as_one_are_not_put_under_either_outlet_in_the_log(stories, send):
    send(SANK, SEARCH, sentences=2)
    reword(stories, "Divers searched the ferry that sank, killing four.")
    send(RETRACTED)
    assert [each.text for each in stories.day_log("ferry", DAY).developments] == [DIVERS]


def test_words_kept_from_the_second_sentence_are_credited_to_its_outlet(stories, send):
    send(SANK, SEARCH, sentences=2)
    assert reword(stories, "Navy divers searched the hull.").source == "Echo"


def test_a_rewording_does_not_outlast_a_correction_of_one_symbol(stories, send):
    fined = "The Port Ellery ferry's owner was fined $5 million."
    send({**SANK, "text": fined})
    stories.edit("ferry", "reword-line", replaces=fined, text="The fine is five million dollars.")
    corrected = fined.replace("$", "£")
    assert send({**SANK, "text": corrected}).sentences[0].text == corrected


def test_a_withdrawn_pick_does_not_bring_back_the_words_that_it_replaced(stories, send):
    seen = send(SANK, SEARCH, sentences=1)
    stories.edit("ferry", "write", day=DAY, text="Forty died.")
    stories.edit("ferry", "pick", day=DAY, text=DIVERS)
    assert send({"id": "s", "status": "retracted"}) == seen


def test_a_rewording_of_two_outlets_sentences_names_both(stories, send):
    seen = send(SANK, SEARCH, sentences=2)
    first, second = seen.sentences
    quote = reword(stories, f"{first.text} {second.text}".replace("four", "4"))
    assert {quote.source, *quote.also} == {"Gazette", "Echo"}
    stories.edit("ferry", "ban-source", text="Echo")
    [quote] = stories.show("ferry").entries[0].sentences
    assert (quote.source, quote.also) == ("Gazette", ())
