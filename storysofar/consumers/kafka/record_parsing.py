"""Reading the articles in a Kafka record."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from storysofar.consumers.stories.story_management import with_checked_story
from storysofar.engine.domain.errors import StorysofarError
from storysofar.engine.domain.incoming_records import (
    Article,
    IncomingRecord,
    Rejection,
    RejectionGroup,
)
from storysofar.engine.sentence_filing import file_article
from storysofar.formats.display_text import abridged
from storysofar.formats.input_limits import MAX_ARTICLES_BODY
from storysofar.formats.input_reading import read_body

# A value is set aside once, however many of its records are bad, with this many of their reasons.
MAX_REASONS = 20

T = TypeVar("T")
R = TypeVar("R", IncomingRecord, Rejection)


def origin_of(record: Any) -> str:
    return f"{record.topic}[{record.partition}]@{record.offset}"


def read_record(record: Any, *, keyed_by_story: bool) -> Iterator[IncomingRecord | Rejection]:
    """Each article in the value, with its story if it has one; then one rejection for the rest."""
    key = (record.key or b"").decode(errors="surrogateescape") if keyed_by_story else None
    origin, sender = origin_of(record), f"topic {record.topic}"
    rejected = partial(Rejection, origin, story=key, sender=sender)

    def with_origin(each: R) -> R:
        return replace(each, origin=origin, sender=sender, story=each.story or key)

    if record.value is None:
        yield rejected("the record's value is null; to retract, send status 'retracted'")
        return
    if (size := len(record.value)) > MAX_ARTICLES_BODY:  # The broker limits it only as compressed.
        yield rejected(f"the value has {size:,} bytes; the limit is {MAX_ARTICLES_BODY:,}")
        return
    results = [_with_story(result, key) for result in read_body(record.value, "value")]
    yield from (with_origin(each) for each in results if isinstance(each, IncomingRecord))
    rejections = [result for result in results if isinstance(result, Rejection)]
    if not (value := record.value.strip()):
        yield rejected("not valid JSON: the record's value is empty")
    elif value == b"{}":
        yield rejected("no publication date, nor any other field")
    elif rejections and len(results) == 1:
        yield with_origin(rejections[0])
    elif rejections:
        reasons = " | ".join(map(str, abridged(rejections, MAX_REASONS)))
        reason = f"{len(rejections):,} of {len(results):,} records: {reasons}"
        yield RejectionGroup(origin, reason, parts=tuple(map(with_origin, rejections)))


def _with_story(result: IncomingRecord | Rejection, key: str | None) -> IncomingRecord | Rejection:
    if isinstance(result, Rejection) or (story := result.story or key) is None:
        return result
    if not story:
        reason = "the record belongs to no story; give it a key or a 'story' field"
        return result.rejected(reason)
    return with_checked_story(replace(result, story=story))


def isolating_bad_articles(
    work: Callable[[Sequence[IncomingRecord | Rejection]], T],
    batch: Sequence[IncomingRecord | Rejection],
) -> T:
    """Run `work`. If it crashes, reject the articles at fault, so that none blocks a partition."""
    try:
        return work(batch)
    except StorysofarError:
        raise
    except Exception:
        logging.getLogger("storysofar").exception("batch failed")
        return work(
            [_reject_if_it_crashes(r) if isinstance(r, IncomingRecord) else r for r in batch]
        )


def _reject_if_it_crashes(arrival: IncomingRecord) -> IncomingRecord | Rejection:
    try:
        if isinstance(arrival.item, Article):
            file_article(arrival.item)
    except Exception as error:
        return arrival.rejected(f"storysofar failed on this article: {error!r:.200}")
    return arrival
