from datetime import date

import pytest

from storysofar import build, sample
from tests.newsroom import article, sample_records, texts


def days(entries):
    return [entry.date.isoformat()[5:] for entry in entries]


@pytest.fixture(scope="module")
def timeline():
    return build(sample_records(), dates=sample.DATES, keywords=sample.KEYWORDS)


def test_the_sample_story_gives_its_key_days_and_what_is_to_come(timeline):
    assert days(timeline.entries) == [
        *("03-12", "03-14", "03-18", "03-27", "04-09", "04-17", "04-25"),
        *("05-13", "05-22", "06-06", "06-19", "07-02", "07-18"),
    ]
    assert days(timeline.upcoming) == ["08-24", "09-02"]
    assert (timeline.as_of, timeline.articles, timeline.revision) == (date(2024, 7, 18), 39, 0)


def test_every_sentence_is_a_span_of_the_article_that_it_credits(timeline):
    articles = {record["id"]: record for record in sample_records()}
    for section in (*timeline.entries, timeline.latest, *timeline.upcoming):
        for quote in section.sentences:
            credited = articles[quote.article_id]
            assert quote.text in " ".join(credited["text"].split())
            assert (quote.source, quote.url) == (credited["source"], credited["url"])


def test_corrected_and_retracted_text_is_gone_however_long_the_timeline():
    everything = " ".join(texts(build(sample_records(), dates=100, sentences=10)))
    assert "430 million" in everything
    assert "340 million" not in everything
    assert "submarine" not in everything


def test_a_window_limits_entries_and_an_explicit_end_admits_future_days():
    timeline = build(sample_records(), start="2024-07-15", end="2024-08-31")
    assert days(timeline.entries) == ["07-18", "08-24"]
    assert days(timeline.upcoming) == ["09-02"]


def test_a_day_with_nothing_new_to_say_gives_up_its_place_but_a_changed_figure_is_new():
    timeline = build(
        [
            article("a", "2024-03-26", "Rescuers have found 6 bodies in the wrecked ferry."),
            article("b", "2024-03-27", "Rescuers have found six bodies inside the wrecked ferry."),
            article("c", "2024-03-28", "Rescuers have found 19 bodies in the wrecked ferry."),
        ]
    )
    assert days(timeline.entries) == ["03-26", "03-28"]


def test_a_keyword_favours_a_sentence_in_any_inflection():
    lines = ["Crews cleared the northern roads.", "Divers searched the sunken ferries."]
    records = [article(line, "2024-03-26", line) for line in lines]
    for keyword, line in zip(("road", "ferry"), lines, strict=True):
        [entry] = build(records, sentences=1, keywords=keyword).entries
        assert entry.sentences[0].text == line


def test_one_article_does_not_make_a_future_day_upcoming():
    first = article("a", "2024-03-26", "The inquest into the sinking will open on April 9.")
    second = article("b", "2024-03-27", "Families will attend the coroner's hearing on April 9.")
    assert days(build([first]).upcoming) == []
    assert days(build([first, second]).upcoming) == ["04-09"]


def test_the_publication_day_is_the_day_in_the_timestamps_own_offset():
    timeline = build([article("a", "2024-03-26T23:30:00-08:00", "A ferry sank near the harbour.")])
    assert days(timeline.entries) == ["03-26"]


def test_headlines_alone_give_a_timeline():
    timeline = build([{"published": "2024-03-26", "title": "Ferry sinks off Port Ellery"}])
    assert timeline.entries[0].sentences[0].text == "Ferry sinks off Port Ellery"


def test_no_articles_give_an_empty_timeline():
    assert build([]).to_dict() == {
        "schema": 1,
        "story": None,
        "title": "",
        "standfirst": "",
        "revision": 0,
        "as_of": None,
        "articles": 0,
        "entries": [],
        "latest": {"date": None, "sentences": []},
        "upcoming": [],
        "changes": {
            **{name: [] for name in ("added", "changed", "removed", "logs", "superseded")},
            **{name: {"added": [], "removed": []} for name in ("key_points", "latest")},
        },
        "key_points": [],
        "logs": [],
    }
