"""Which of a feed's items are one article, from poll to poll and on every path into a story."""

import itertools
import json
import time
import unicodedata

import pytest

import storysofar
from storysofar.formats.input_reading import read_body
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.records.validation import encode
from storysofar.state import codec
from tests.newsroom import atom, content, rss, texts

SITE = "https://gazette.example"
THREE = "Rescuers pulled three sailors from the water near Port Ellery."
FIVE = "Rescuers pulled five sailors from the water near Port Ellery."
SHUT = "Port Ellery shut its fish market after a gas leak."
OPEN = "Traders returned to their stalls at Port Ellery."


def item(text, link, guid="", day=26, title=""):
    return (
        f"<title>{title}</title><description>{text}</description><link>{link}</link>"
        f"<guid isPermaLink='false'>{guid}</guid><pubDate>{day} Mar 2024 09:00 GMT</pubDate>"
    )


def poll(*items, **options):
    return list(read_body(rss(*items, **options).encode()))


def entry(text, id, link, hour=9):
    when = (
        f"<published>2024-03-26T09:00:00Z</published><updated>2024-03-26T{hour:02}:00:00Z</updated>"
    )
    body = atom(f'<entry><id>{id}</id><link href="{link}"/>{when}<summary>{text}</summary></entry>')
    return list(read_body(body.encode()))


def deleted(id, inside=""):
    tombstone = (
        f'<at:deleted-entry ref="{id}" when="2024-03-26T12:00:00Z">{inside}</at:deleted-entry>'
    )
    return list(read_body(atom(tombstone).encode()))


def retraction(**identity):
    return list(read_body(json.dumps({**identity, "status": "retracted"}).encode()))


A, B = f"{SITE}/three-rescued", f"{SITE}/five-rescued"
# Each case's polls, and the lines that are left.
CASES = {
    "a new link under one guid": ([poll(item(THREE, A, "p1")), poll(item(FIVE, B, "p1"))], [FIVE]),
    "a new link and date under one guid": (
        [poll(item(THREE, A, "p1")), poll(item(FIVE, B, "p1", day=27))],
        [FIVE],
    ),
    "a guid that was the first link": ([poll(item(THREE, A, A)), poll(item(FIVE, B, A))], [FIVE]),
    "a new guid at one link": (
        [poll(item(SHUT, A, "u1")), poll(item(OPEN, A, "u2", day=28))],
        [SHUT, OPEN],
    ),
    "a link that is shared in only some polls": (
        [
            poll(item(SHUT, A, "u1")),
            poll(item(OPEN, A, "u2"), item(SHUT, A, "u1")),
            poll(item(OPEN, A, "u2")),
        ],
        [SHUT, OPEN],
    ),
    "a link that is shared, with no guids": (
        [
            poll(item(SHUT, A)),
            poll(item(OPEN, A, day=28), item(SHUT, A)),
            poll(item(OPEN, A, day=28)),
        ],
        [SHUT, OPEN],
    ),
    "a correction to one of the items at a link": (
        [
            poll(item(THREE, A, "u1"), item(SHUT, A, "u2")),
            poll(item(FIVE, A, "u1"), item(SHUT, A, "u2")),
        ],
        [FIVE, SHUT],
    ),
    "a guid made up at each poll": (
        [
            poll(item(THREE, A, "1")),
            poll(item(THREE, A, "2", day=27)),
            poll(item(FIVE, A, "3", day=27)),
        ],
        [FIVE],
    ),
    "a guid used again": (
        [poll(item(THREE, A, "1")), poll(item(SHUT, B, "1", day=28))],
        [THREE, SHUT],
    ),
    "guids that are places in the feed": (
        [poll(item(THREE, A, "1")), poll(item(SHUT, B, "1"), item(THREE, A, "2"))],
        [THREE, SHUT],
    ),
    "a lasting guid on a report that is rewritten and moved": (
        [poll(item(SHUT, A, "urn:a:1")), poll(item(FIVE, B, "urn:a:1", day=30))],
        [FIVE],
    ),
    "a status that recurs": (
        [poll(item(SHUT, A, f"{A}#1", day=20)), poll(item(SHUT, A, f"{A}#2"))],
        [SHUT, SHUT],
    ),
    "a retracted item, reworded under a new guid": (
        [poll(item(THREE, A, "1")), retraction(url=A), poll(item(FIVE, A, "2", day=27))],
        [],
    ),
    "one guid at two outlets": (
        [poll(item(THREE, A, "1")), poll(item(SHUT, "https://post.example/a", "1"), title="Post")],
        [THREE, SHUT],
    ),
    "other spellings of a link": (
        [
            poll(item(THREE, "http://gazette.example/a")),
            poll(item(SHUT, "https://www.gazette.example/a/")),
            poll(item(FIVE, "https://Gazette.example/a")),
        ],
        [FIVE],
    ),
    "a retraction by another spelling": (
        [poll(item(THREE, A)), retraction(url=A.replace("https", "http"))],
        [],
    ),
    "a retraction of the first item at a link": (
        [poll(item(SHUT, A, "u1")), retraction(url=A), poll(item(OPEN, A, "u2", day=28))],
        [OPEN],
    ),
    "a retracted item under a new guid": (
        [poll(item(SHUT, A, "1")), retraction(url=A), poll(item(SHUT, A, "2"))],
        [],
    ),
    "an entry that comes back after its deletion": (
        [entry(THREE, "tag:1", A), deleted("tag:1"), entry(FIVE, "tag:1", A, hour=13)],
        [FIVE],
    ),
}


def sent_on(records):
    """As they come off Kafka."""
    return [next(read_body(encode(r, None))) for r in records]


@pytest.mark.parametrize("case", CASES)
def test_every_path_tells_the_same_items_apart(stories, tmp_path, case):
    polls, lines = CASES[case]
    records = list(itertools.chain(*polls))
    built = storysofar.build(records)
    assert built.articles == len(lines) and set(texts(built)) <= set(lines)

    stories.follow("routed", "ellery")
    for each in [*polls, *polls]:
        stories.ingest("polled", each)
        stories.route(sent_on(each), archive=tmp_path / "archive")
    stories.ingest("at once", records)
    found = storysofar.search("ellery", tmp_path / "archive", keywords=()).timeline
    stories.configure("routed", keywords=())
    for timeline in (found, *map(stories.publish, ("polled", "routed", "at once"))):
        assert (timeline.articles, content(timeline)) == (built.articles, content(built))


@pytest.mark.parametrize(
    "withdrawal",
    [retraction(url=A), retraction(url=B), retraction(id="tag:1"), deleted("tag:1")],
    ids=["first link", "second link", "guid", "deleted entry"],
)
def test_a_retraction_by_any_of_its_names_holds_in_any_order(stories, withdrawal):
    polls = [entry(THREE, "tag:1", A), entry(FIVE, "tag:1", B, hour=10), withdrawal]
    for number, order in enumerate(itertools.permutations(polls)):
        for each in order:
            stories.ingest(str(number), each)
        assert stories.publish(str(number)).articles == 0


def test_each_record_is_counted_once(stories):
    polls, _ = CASES["a new link under one guid"]
    counts = [stories.ingest("ferry", each).counts() for each in [*polls, *polls]]
    assert [[name for name, n in each.items() for _ in range(n)] for each in counts] == [
        *(["accepted"], ["updated"], ["duplicates"], ["duplicates"])
    ]
    assert stories.route(polls[0]).to_dict()["unmatched"] == 1


def test_a_guid_finds_its_article_after_the_wire_has_dropped_the_text(stories, store):
    stories.follow("ferry", "ellery")
    stories.route(entry(THREE, "tag:1", A))
    ids = store.wire.changed_since(time.time() - 600)
    kept = [codec.routing_record(body).after_expiry for body in store.wire.read(ids)]
    assert {(each.versions.guid, each.versions.pointer) for each in kept} == {
        ("tag:1", ""),
        ("", A),
    }


def test_an_item_that_was_read_without_its_feeds_address_is_not_stored_again(stories):
    body = rss(item(THREE, "/a", "1")).encode()
    stories.ingest("ferry", read_body(body))
    corrected = body.replace(b"three", b"five").replace(b">1<", b">2<")
    polled = read_body(corrected, options=ReadOptions(address=f"{SITE}/feed"))
    report = stories.ingest("ferry", sent_on(polled))
    assert (report.accepted, report.updated) == (0, 1)


def test_a_retraction_reaches_both_a_sent_and_a_routed_spelling_of_its_link(stories):
    stories.follow("ferry", "ellery")
    stories.ingest("ferry", poll(item(THREE, A.replace("https", "http"))))
    stories.route(poll(item(THREE, A)))
    stories.ingest("ferry", retraction(url=A))
    assert stories.publish("ferry").articles == 0


def sent_as_json(stories, polled, id):
    """Store a feed's item under that id, with no guid and no alias."""
    [record] = polled
    stories.ingest("ferry", [json.loads(encode(record.item, None)) | {"id": id}])


RELATIVE = list(
    read_body(
        rss(item(THREE, "/a", "p1")).replace("<channel>", f"<channel><link>{SITE}</link>").encode()
    )
)
ROW = list(read_body(unicodedata.normalize("NFD", "date,text\n2024-03-26,A café sank. ").encode()))


@pytest.mark.parametrize(
    ("polled", "id"),
    [
        (poll(item(THREE, A, "p1")), A),
        (poll(item(THREE, A, "p1")), A.replace("https", "http")),
        (poll(item(THREE, A, "p1")), f"{A}#34ef6fb11b11"),
        (RELATIVE, "/a"),
        (ROW, "16019c8bd81bacf9b93e8c4c"),
    ],
    ids=["link", "http", "shared link", "relative link", "row"],
)
@pytest.mark.parametrize("retracted", [False, True])
def test_an_item_stored_under_an_alias_is_found_there(stories, polled, id, retracted):
    sent_as_json(stories, polled, id)
    stories.ingest("ferry", retraction(id=id) * retracted)
    assert stories.ingest("ferry", sent_on(polled)).accepted == 0
    assert stories.publish("ferry").articles == (not retracted)


def test_an_article_stored_without_its_guid_follows_it_once_it_has_been_polled(stories):
    sent_as_json(stories, poll(item(THREE, A, "p1")), A)
    for each in (poll(item(THREE, A, "p1")), poll(item(FIVE, B, "p1"))):
        stories.ingest("ferry", each)
    assert set(texts(stories.publish("ferry"))) == {FIVE}


def test_a_deleted_entry_finds_an_article_stored_without_its_guid_by_its_link(stories):
    sent_as_json(stories, entry(THREE, "tag:1", A), A)
    assert stories.ingest("ferry", deleted("tag:1", f'<link href="{A}"/>')).retracted == 1
    assert stories.publish("ferry").articles == 0
