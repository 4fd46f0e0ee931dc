"""Articles that must not be taken for older versions of others."""

from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from storysofar import build
from tests.newsroom import article, content, texts

SANK = article("1", "2024-03-26", "A ferry sank off Port Ellery.", url="https://gazette.example/f")
STRIKE = article("1", "2024-05-09", "Dockers walked out at Marlow over pay.", source="Courier")
STRIKE["url"] = "https://courier.example/strike"


def version(toll, **ahead):
    updated = {"updated": (datetime.now(UTC) + timedelta(**ahead)).isoformat()} if ahead else {}
    return SANK | {"text": f"A ferry sank off Port Ellery, killing {toll} people."} | updated


@pytest.mark.parametrize("when", [{"seconds": -1}, {}])
def test_an_updated_that_is_still_to_come_blocks_no_correction(stories, when):
    records = [version(40, hours=30), version(14, **when)]
    for record in (*records, *records):
        stories.ingest("ferry", [record])
    assert set(texts(stories.publish("ferry"))) == {records[1]["text"]}
    assert content(stories.show("ferry")) == content(build(records))


def test_nor_does_it_block_a_retraction_or_a_version_after_that(stories):
    now, first = datetime.now(UTC).isoformat(), version(40, hours=30)
    stories.ingest("ferry", [first])
    stories.ingest("ferry", [{"id": "1", "status": "retracted", "updated": now}])
    stories.ingest("ferry", [first])
    assert stories.publish("ferry").articles == 0
    stories.ingest("ferry", [version(14, seconds=1)])
    assert "14 people" in texts(stories.publish("ferry"))[0]


@pytest.mark.parametrize("earlier", [5, -4])
def test_a_feed_in_the_wrong_time_zone_still_has_its_versions_in_order(earlier):
    for order in permutations([version(40, hours=earlier), version(14, hours=6)]):
        assert "14 people" in texts(build(order))[0]


@pytest.mark.parametrize("order", list(permutations([SANK, STRIKE])))
def test_two_outlets_articles_with_one_id_are_both_kept_and_corrected_apart(stories, order):
    mended = STRIKE | {"text": "Dockers walked out at Marlow over hours."}
    for record in (*order, mended, *order):
        stories.ingest("news", [record])
    assert set(texts(stories.publish("news"))) == {SANK["text"], mended["text"]}
    assert build(order).articles == 2

    stories.ingest("news", [{"id": "1", "status": "retracted", "source": "Courier"}])
    assert set(texts(stories.publish("news"))) == {SANK["text"]}


def test_one_outlets_retraction_spares_anothers_article_and_holds_for_its_own():
    assert set(texts(build([SANK, STRIKE | {"status": "retracted"}, STRIKE]))) == {SANK["text"]}


def test_a_retraction_that_may_mean_either_withdraws_both():
    assert build([SANK, STRIKE, {"id": "1", "status": "retracted"}]).articles == 0


@pytest.mark.parametrize("kept", [("published", "text"), ("source",), ("url",)])
def test_a_record_that_keeps_its_outlet_its_site_or_its_report_is_a_correction(kept):
    assert build([SANK, STRIKE | {name: SANK[name] for name in kept}]).articles == 1
