"""Polling one feed, and passing on only what is new in it."""

import hashlib
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from storysofar.consumers.feeds.fetch import FetchResult, Validators, fetch
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.rejection_counting import sent_by
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.formats.input_reading import RecordObserver, observe_nothing, read_body
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.records.validation import encode

# Items remembered after they leave a feed, because caches often serve an older copy for a while.
REMEMBERED_ITEMS = 1_000
# An embargo ends without the feed changing, so a feed with a rejected item is read afresh.
REREAD_SECONDS = 15 * 60

RecordOrRejection = IncomingRecord | Rejection
# Takes a story, or `WIRE`, and records. It returns only once they are safe, and raises otherwise.
Destination = Callable[[str, list[RecordOrRejection]], IngestReport]
# The same, for the wire alone.
Route = Callable[[list[RecordOrRejection]], IngestReport]


class FeedPoller:
    """Polls one feed. After a restart it passes every item on again, as harmless duplicates."""

    def __init__(self, feed: Feed, destination: Destination, stop: threading.Event) -> None:
        self._feed, self._destination, self._stop = feed, destination, stop
        self._validators: Validators = ()
        self._reread_at: float | None = None
        self._seen: list[bytes] = []  # the most recent first

    def poll(self) -> IngestReport | None:
        """The report on the records that are new or changed; None if there were none."""
        feed = self._feed

        # 1. Fetch and read.
        reread = self._reread_at is not None and time.monotonic() >= self._reread_at
        fetched = fetch(feed, () if reread else self._validators, self._stop)
        if fetched is None:
            return None
        records = _by_content(read_fetched(feed, fetched, feed.read_options()))
        rejections = [record for record in records.values() if isinstance(record, Rejection)]
        if rejections and len(rejections) == len(records):  # such as a sign-in page
            raise RequestFailed(f"nothing in it is usable: {rejections[0].reason}")

        # 2. Pass on what has not been seen.
        seen = set(self._seen)
        fresh = list(sent_by("feed", (each for key, each in records.items() if key not in seen)))
        report = self._destination(feed.story, fresh) if fresh else None

        # 3. Remember only now, so that after a failure above the next poll gets it all again.
        departed = (key for key in self._seen if key not in records)
        self._seen = [*records, *islice(departed, REMEMBERED_ITEMS)]
        self._validators = fetched.validators
        self._reread_at = time.monotonic() + REREAD_SECONDS if rejections else None
        return report


def read_fetched(
    feed: Feed,
    fetched: FetchResult,
    options: ReadOptions,
    observe: RecordObserver = observe_nothing,
) -> Iterator[RecordOrRejection]:
    """The records in a fetched body, with the feed's keys removed from links and reasons."""
    body, options = feed.without_keys(fetched.body), replace(options, address=fetched.address)
    for record in read_body(body, feed.name, options, observe):
        if isinstance(record, Rejection):
            yield replace(record, reason=feed.without_secrets(record.reason))
        else:  # Its items may not name stories, since they would be made and published unasked.
            yield replace(record, story=None) if feed.wire else record


def _by_content(records: Iterable[RecordOrRejection]) -> dict[bytes, RecordOrRejection]:
    """The records by a hash of their content, without origin and guid, which vary between polls."""
    keyed: dict[bytes, RecordOrRejection] = {}
    reasons: Counter[str] = Counter()
    for record in records:
        if isinstance(record, Rejection):
            reasons[record.reason] += 1
            content = ascii((record.reason, reasons[record.reason])).encode()
        else:
            content = encode(record.item, story="")
        keyed[hashlib.blake2b(content, digest_size=16).digest()] = record
    return keyed
