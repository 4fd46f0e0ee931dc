"""A process keeps the days that it has summarised, and must notice when they are out of date."""

import pytest

import storysofar
from storysofar.consumers.steps.summarise import kept_days
from storysofar.state import codec
from tests.newsroom import article, content

LINES = [
    "A ferry sank off Port Ellery.",
    "Divers searched the wreck for survivors.",
    "The coastguard closed the channel to shipping.",
    "Prosecutors questioned the captain for six hours.",
]
NEWS = [article(f"a{n}", f"2024-03-26T0{n}:00:00Z", text) for n, text in enumerate(LINES)]


@pytest.fixture
def decoded(monkeypatch):
    """The articles whose excerpts have been read from the store."""
    ids, decode = [], codec.excerpt
    monkeypatch.setattr(codec, "excerpt", lambda b: ids.append((e := decode(b)).article_id) or e)
    return ids


def test_one_more_article_reads_no_other_of_its_day(stories, decoded):
    stories.ingest("ferry", NEWS[:3])
    decoded.clear()
    stories.ingest("ferry", NEWS[3:])
    assert decoded == ["a3"]


def test_a_kept_day_takes_in_what_another_process_wrote(stories):
    stories.ingest("ferry", NEWS[:2])
    key = "ferry", storysofar.build(NEWS).as_of
    ours = kept_days.take(key)
    others = [NEWS[2], {"id": "a0", "status": "retracted"}, NEWS[1] | {"text": "Divers gave up."}]
    stories.ingest("ferry", others)
    kept_days.keep(key, ours, 1)
    stories.ingest("ferry", NEWS[3:])
    assert content(stories.publish("ferry")) == content(storysofar.build(NEWS + others))


def test_a_kept_day_is_not_mistaken_for_another_stores(stories, tmp_path):
    with storysofar.connect(tmp_path / "other.db") as other:
        other.ingest("ferry", NEWS[:2])
    stories.ingest("ferry", NEWS[2:3])
    stories.ingest("ferry", NEWS[3:])
    assert content(stories.publish("ferry")) == content(storysofar.build(NEWS[2:]))
