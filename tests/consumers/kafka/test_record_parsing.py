import json
from types import SimpleNamespace

import pytest

from storysofar.consumers.kafka.record_parsing import read_record
from storysofar.formats.input_limits import MAX_ARTICLES_BODY


def test_an_envelope_gives_each_good_article_and_is_set_aside_once_for_the_bad():
    good = {"publishedAt": "2024-03-26", "content": "A ferry sank off Port Ellery."}
    articles = [good, {"title": "[Removed]"}, good | {"story": "port"}, {"title": "Undated"}]
    value = json.dumps({"status": "ok", "articles": articles}).encode()
    record = SimpleNamespace(topic="articles", partition=0, offset=7, key=b"ferry", value=value)
    *routed, rejection = read_record(record, keyed_by_story=True)
    assert [arrival.story for arrival in routed] == ["ferry", "port"]
    assert rejection.origin == "articles[0]@7"
    assert rejection.reason.startswith("2 of 4 records: ")
    assert "record 4: no publication date" in rejection.reason


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (lambda: b" " * (MAX_ARTICLES_BODY + 1), "the limit is 33,554,432"),
        (lambda: b"{}", "no publication date"),
        (lambda: b"{}\n" * 20_000, "the rest was not read"),
    ],
)
def test_junk_is_set_aside_once_with_a_short_reason(value, cause):
    record = SimpleNamespace(topic="articles", partition=0, offset=7, key=b"ferry", value=value())
    [rejection] = read_record(record, keyed_by_story=True)
    assert cause in rejection.reason and "--map" not in rejection.reason
    assert len(rejection.reason) < 2_000
