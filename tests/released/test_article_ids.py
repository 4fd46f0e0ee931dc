"""Articles that an earlier release stored under other ids are found when their feeds come again.

Commit 2587a66 wrote the store, and commit 21156c4 then erased one row, without polling anything:

    storysofar ingest feed.rss feed.atom rows.csv --story ferry --store store.sqlite
    storysofar stories erase ferry --article ID --yes --store store.sqlite
"""

import shutil
from pathlib import Path

import pytest

import storysofar
from storysofar.formats.input_reading import read_body
from tests.newsroom import atom

FOLDER = Path(__file__).with_name("article-ids")
FEED = (FOLDER / "feed.rss").read_bytes()
REPORTED = "accepted", "updated", "retracted", "duplicates", "stale", "rejected", "not_found"


@pytest.fixture
def poll(tmp_path):
    """Ingests a document into the released store, and returns non-zero counts and warnings."""

    def ingest(body):
        report = stories.ingest("ferry", read_body(body))
        return {name: value for name in REPORTED if (value := getattr(report, name))}

    with storysofar.connect(shutil.copy(FOLDER / "store.sqlite", tmp_path)) as stories:
        yield ingest


@pytest.mark.parametrize("name", ["feed.rss", "feed.atom"])
def test_polling_again_adds_no_article(poll, name):
    body = (FOLDER / name).read_bytes()
    assert poll(body).keys() <= {"updated", "duplicates"}
    assert poll(body).keys() == {"duplicates"}


def test_a_correction_at_the_first_poll_replaces_its_article(poll):
    assert poll(FEED.replace(b"three", b"five")) == {"updated": 5}  # Two only gain a whole link.


@pytest.mark.parametrize(
    ("number", "link"), [(1, "https://gazette.example/captain"), (2, "/rumour")]
)
def test_a_deleted_entry_finds_an_article_whose_guid_was_never_stored(poll, number, link):
    deletion = (
        f'<at:deleted-entry ref="tag:gazette.example,2024:{number}" when="2024-03-26T12:00:00Z">'
        f'<link href="{link}"/></at:deleted-entry>'
    )
    feed = atom('<link href="https://gazette.example"/>', deletion)
    assert poll(feed.encode()) == {"retracted": 1}


def test_rows_with_no_id_are_not_stored_again_and_an_erased_one_stays_erased(poll):
    kept, erased = (FOLDER / "rows.csv").read_bytes().splitlines()[1:]
    assert "accepted" not in poll(b"date,text\n" + kept)
    assert poll(b"date,text\n" + erased) == {"duplicates": 1}
