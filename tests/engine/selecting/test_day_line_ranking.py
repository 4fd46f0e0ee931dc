"""What a timeline prints when it is left to choose, and when it is given a length."""

from dataclasses import replace
from datetime import date

import pytest

from storysofar import build, sample
from storysofar.engine.batch_timeline import file_all, summarise_all
from storysofar.engine.domain.settings import Settings
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.models import shipped
from tests.newsroom import arrivals, article, content, sample_records, texts

NEWS = {
    "03-01": "A passenger ferry sank off Port Ellery on Friday, killing four people.",
    "03-02": "Divers recovered six more bodies from the Port Ellery ferry on Saturday.",
    "03-03": "Police arrested the captain of the Port Ellery ferry on Sunday.",
    "03-04": "The government ordered an inquiry into the Port Ellery ferry disaster on Monday.",
    "03-05": "Ellery Lines suspended all of its ferry sailings on Tuesday.",
    "03-06": "The transport minister resigned on Wednesday over the ferry disaster.",
    "03-08": "Salvage crews raised the wreck of the Port Ellery ferry on Friday.",
    "03-12": "Prosecutors charged the ferry's captain with manslaughter on Tuesday.",
}
FERRY = [article(day, f"2024-{day}T09:00", text) for day, text in NEWS.items()]
FOOTBALL = "Rovers beat United 2-1 in the cup final on Tuesday."


def lines(entries):
    return {str(entry.date)[5:]: [quote.text for quote in entry.sentences] for entry in entries}


def on(day, text, **fields):
    return article(text, f"2024-{day}T12:00", text, **fields)


def test_every_day_with_real_news_earns_its_place():
    assert lines(build(FERRY).entries) == {day: [text] for day, text in NEWS.items()}


@pytest.mark.parametrize(
    "weak",
    [
        "But he said that it was too early to tell.",
        "A boy stands beside a heap of flowers outside Ellery town hall on Sunday.",
        "The sea has always been a hard master, and perhaps it always will be.",
        "Rovers beat United 2-1 in the cup final on Sunday.",
    ],
)
def test_a_day_with_nothing_fit_is_shown_only_to_fill_a_length(weak):
    records = [*FERRY, on("03-10", weak)]
    assert lines(build(records).entries).keys() == NEWS.keys()
    assert lines(build(records, dates=20).entries)["03-10"] == [weak]


def test_a_second_line_must_be_fit_unless_two_are_asked_for():
    weak = "He had nothing more to say about it."
    records = [*FERRY, on("03-03", weak)]
    assert lines(build(records).entries)["03-03"] == [NEWS["03-03"]]
    assert lines(build(records, sentences=2).entries)["03-03"] == [NEWS["03-03"], weak]


@pytest.mark.parametrize("method", ["sdf", "wilson"])
def test_the_papers_methods_judge_no_line(method):
    timeline = build([*FERRY, on("03-12", FOOTBALL)], method=method)
    assert FOOTBALL in lines(timeline.entries)["03-12"]


def test_a_stored_length_is_kept_until_it_is_set_back_to_the_default(stories):
    records = [*FERRY, on("03-10", "But he said that it was too early to tell.")]
    counts = []
    for options in ({}, {"dates": 20}, {"keywords": "ferry"}, {"dates": "default"}):
        stories.ingest("ferry", records, **options)
        counts.append(len(stories.publish("ferry").entries) - len(NEWS))
    assert counts == [0, 1, 1, 0]
    assert content(stories.show("ferry")) == content(build(records, keywords="ferry"))


def test_the_biggest_day_appears_with_the_best_line_there_is():
    recalled = [
        "The port has been closed since the February 20 storm.",
        "Insurers are still counting the cost of the February 20 storm.",
        "The February 20 storm was the worst in living memory.",
    ]
    timeline = build([*FERRY, *(on("03-02", text) for text in recalled)])
    [line] = lines(timeline.entries)["02-20"]
    assert line in recalled


def test_a_date_in_passing_gives_no_entry_and_leaves_the_line_with_its_report():
    loss = (
        "Ellery Lines said the ferry disaster wiped out its profit for the year ended January 31."
    )
    claims = [f"{who} must file ferry claims by April 30." for who in ("Families", "Crew members")]
    timeline = build([*FERRY, on("03-11", loss), *(on("03-05", text) for text in claims)])
    assert lines(timeline.entries).keys() - NEWS.keys() <= {"03-11"}
    assert timeline.upcoming == ()
    filled = build([*FERRY, on("03-12", loss)], dates=20, sentences=2)
    assert lines(filled.entries).keys() == NEWS.keys() and loss in lines(filled.entries)["03-12"]


def test_a_preview_is_upcoming_until_a_report_of_the_day_replaces_it():
    previews = [
        on("03-11", "The inquiry into the Port Ellery ferry disaster will open on March 20."),
        on("03-12", "Survivors of the ferry disaster are due to testify on March 20."),
    ]
    assert list(lines(build([*FERRY, *previews]).upcoming)) == ["03-20"]
    report = "Survivors told the ferry inquiry yesterday that the lifeboats had jammed."
    after = build([*FERRY, *previews, on("03-21", report)])
    assert (lines(after.entries)["03-20"], after.upcoming) == ([report], ())


@pytest.mark.parametrize("keywords", ["", "ferry"])
def test_latest_and_upcoming_stay_on_the_story(keywords):
    strangers = [
        on("03-12", FOOTBALL),
        on("03-11", "The tennis open will start in Marlow on March 20."),
        on("03-12", "Fans expect a record crowd for the first serve on March 20."),
    ]
    timeline = build([*FERRY, *strangers], keywords=keywords)
    assert set(texts(timeline)) == set(NEWS.values())


def test_a_reworded_fact_is_said_once():
    reworded = "Transport chief Ada Moreno resigned on Wednesday, blaming herself for the sinking."
    entries = lines(build([*FERRY, on("03-06", reworded)]).entries)
    assert entries["03-06"] in ([reworded], [NEWS["03-06"]])


def test_a_late_milestone_beats_one_more_day_of_the_early_rush():
    verdict = "A jury convicted the captain of the Port Ellery ferry on Monday."
    entries = lines(build([*FERRY, on("11-04", verdict)], dates=3).entries)
    assert entries["11-04"] == [verdict]


def titled(title):
    return [{**each, "title": title} if each["id"] == "03-03" else each for each in FERRY]


def headline(timeline):
    return next(entry.headline for entry in timeline.entries if entry.date == date(2024, 3, 3))


@pytest.mark.parametrize(
    "suffix",
    [
        "",
        " - video",
        " (VIDEO)",
        " | World news | The Gazette",
        " | The Gazette",
        " – as it happened - Gazette",
    ],
)
def test_a_title_that_fits_is_the_headline_with_its_source(suffix):
    quote = headline(build(titled(f"Police arrest Port Ellery ferry captain{suffix}")))
    assert (quote.text, quote.source) == ("Police arrest Port Ellery ferry captain", "Gazette")


@pytest.mark.parametrize(
    "title",
    [
        "Your Sunday briefing",
        "Who is the Ellery ferry captain?",
        "Police did not arrest Ellery ferry captain",
    ],
)
def test_a_title_that_does_not_tell_the_days_event_is_no_headline(title):
    assert headline(build(titled(title))) is None


def test_a_headline_goes_to_the_day_of_its_event():
    late = {**FERRY[2], "published": "2024-03-04", "title": "Police arrest Ellery ferry captain"}
    assert headline(build([*FERRY[:2], late, *FERRY[3:]])).text == late["title"]


def test_a_headline_can_be_banned_and_goes_with_a_correction(stories):
    title = "Police arrest Port Ellery ferry captain"
    stories.ingest("ferry", titled(title))
    ban = stories.edit("ferry", "ban-sentence", text=title)
    assert headline(stories.show("ferry")) is None
    stories.undo("ferry", ban.id)
    assert headline(stories.show("ferry")).text == title
    stories.ingest("ferry", [{**FERRY[2], "updated": "2024-03-03T18:00"}])
    assert headline(stories.publish("ferry")) is None


def test_a_quote_gives_the_day_that_each_of_its_dates_means():
    text = "LONDON (AP) -  The ferry,  built\nin 1990, sank yesterday, before Monday's gale."
    [quote] = build([article("a", "2024-03-04", text)], dates=1).latest.sentences
    assert [
        (quote.text[each.start : each.end], each.text, each.value.day) for each in quote.dates
    ] == [
        ("yesterday", "yesterday", 3),
        ("Monday", "Monday", 4),
    ]


@pytest.mark.parametrize(
    "table", ["sentence_weights", "day_weights", "off", "development", "turning"]
)
def test_each_table_of_weights_decides_something(table):
    def negated(weights):
        return {name: -weight for name, weight in weights.items()}

    models, settings = shipped(), Settings(dates=8)
    if table in models.line_weights:
        tables = {**models.line_weights, table: negated(models.line_weights[table])}
        wrong = replace(models, line_weights=tables)
    else:
        wrong = replace(models, **{table: negated(getattr(models, table))})
    filed = file_all(each.item for each in arrivals(sample_records()))
    right, changed = (
        EngineDraft(summarise_all(filed, settings, m), settings).timeline() for m in (models, wrong)
    )
    assert right.entries != changed.entries


def test_sharing_a_long_date_does_not_make_two_facts_one():
    both = ["The licence expires on Friday, March 8, 2024.", "Polling opens Friday, March 8, 2024."]
    timeline = build([on("03-08", text) for text in both], sentences=2)
    assert sorted(lines(timeline.entries)["03-08"]) == sorted(both)


def test_an_entry_does_not_follow_a_toll_with_an_older_one():
    first = build(sample_records(), dates=sample.DATES, keywords=sample.KEYWORDS).entries[0]
    assert "At least 23 people" in first.sentences[0].text
    assert not any(
        old in quote.text for quote in first.sentences for old in ("four", "seven", "11")
    )
