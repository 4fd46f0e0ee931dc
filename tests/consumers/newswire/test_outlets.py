"""Preferring and excluding outlets."""

import pytest

from storysofar import build
from tests.newsroom import article, content, sample_records, texts

GAZETTE = "A ferry sank off Port Ellery on Tuesday, killing four people."
COURIER = "Four people died on Tuesday when a ferry sank near Port Ellery."
BOTH = [
    article("g", "2024-03-26T08:00Z", GAZETTE, source="The Gazette"),
    article("c", "2024-03-26T08:00Z", COURIER, source=None, url="https://www.courier.example/a"),
]


@pytest.mark.parametrize(("name", "line"), [("GAZETTE", GAZETTE), ("courier.example", COURIER)])
def test_of_two_good_lines_it_prints_the_preferred_outlets(stories, name, line):
    stories.ingest("ferry", BOTH)
    stories.configure("ferry", prefer=name)
    for timeline in (build(BOTH, prefer=[name]), stories.show("ferry")):
        assert timeline.entries[0].sentences[0].text == line


def test_an_excluded_outlet_counts_for_nothing_until_it_is_let_back(stories):
    records = sample_records()
    others = [each for each in records if each.get("source") != "Lanternwire"]
    stories.ingest("flood", records)
    stories.configure("flood", exclude="lanternwire")
    excluded = content(build(records, exclude="lanternwire"))
    assert content(stories.show("flood")) == excluded == content(build(others))
    stories.configure("flood", exclude="")
    assert content(stories.show("flood")) == content(build(records)) != excluded


def test_excluding_an_outlet_takes_down_its_approved_lines(stories):
    stories.ingest("ferry", BOTH[:1])
    stories.publish("ferry")
    stories.configure("ferry", approval=True)
    assert GAZETTE in texts(stories.show("ferry"))
    stories.configure("ferry", exclude="gazette")
    assert GAZETTE not in texts(stories.show("ferry"))
