"""Taking articles out of the arrays and objects that APIs wrap them in."""

import re
from collections.abc import Mapping

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Rejection
from storysofar.formats.readers.api_errors import api_error_message
from storysofar.formats.readers.feeds import is_json_feed, json_feed_items
from storysofar.formats.records.field_names import (
    FieldCandidates,
    FieldNameTable,
    RecordDict,
    candidates_in,
    normalised_name,
)
from storysofar.formats.records.validation import RawRecord, RawRecords

# They nest, as in the Guardian's `response.results` and Event Registry's `articles.results`.
WRAPPERS = (
    *("articles", "response", "results", "items", "data", "docs", "entries", "records", "stories"),
    *("posts", "news", "news_results", "feed", "value", "hits", "children", "@graph"),
)
# Each of these may wrap one article.
_SINGLE_WRAPPERS = ("content", "article", "_source", "fields", "data", "response")
_ALL_WRAPPERS = frozenset((*WRAPPERS, *_SINGLE_WRAPPERS))
_SUMMARY_NAMES = frozenset(("description", "summary"))
_SCHEMA_ARTICLE = re.compile(r"Article|Posting|Report")


def unpack(origin: str, value: object, table: FieldNameTable) -> RawRecords:
    """The value's records if it is an array or an envelope; otherwise the value itself."""
    try:
        members = _wrapped_records(value, table)
    except UnusableInput as error:
        yield Rejection(origin, str(error))
        return
    message = "" if members else api_error_message(value)
    if message and not _is_article_despite_error(value, table):
        yield Rejection(origin, f"the service answered with an error: {message}")
    elif members is None:
        yield RawRecord(origin, value)
    else:
        for number, member in enumerate(members, start=1):
            yield RawRecord(f"{origin}, record {number}", member)


def is_article(record: RecordDict, table: FieldNameTable) -> bool:
    """Whether an object is an article, even though it has a field such as `data` or `items`."""
    return _are_article_fields(candidates_in(record, table))


def _are_article_fields(fields: FieldCandidates) -> bool:
    return _is_retraction(fields) or bool(fields["published"] and (fields["text"] or fields["url"]))


def _is_article_despite_error(value: object, table: FieldNameTable) -> bool:
    """Whether a reply that looks like an error is a retraction, or dated with a link or a body."""
    fields = candidates_in(value if isinstance(value, Mapping) else {}, table)
    is_report = fields["published"] and (fields["url"] or _has_body(fields))
    return _is_retraction(fields) or bool(is_report)


def _is_retraction(fields: FieldCandidates) -> bool:
    return bool(fields["pubstatus"]) or "retracted" in fields["status"].values()


def _has_body(fields: FieldCandidates) -> bool:
    return not _SUMMARY_NAMES.issuperset(map(normalised_name, fields["text"]))


def _wrapped_records(value: object, table: FieldNameTable) -> list[object] | None:
    """The records inside an array or an envelope; None if the value is neither."""
    if isinstance(value, list):
        return _records_in_list(value, table)
    if not isinstance(value, Mapping) or _ALL_WRAPPERS.isdisjoint(value):
        return None
    if is_json_feed(value) and isinstance(items := value.get("items"), list):
        return json_feed_items(value, items)
    inside = [value[name] for name in WRAPPERS if isinstance(value.get(name), list | dict)]
    found = [members for each in inside if (members := _wrapped_records(each, table)) is not None]
    members = [member for members in found for member in members]
    fields = candidates_in(value, table)
    if _are_article_fields(fields):
        # A feed that was turned into JSON has a date, a link and a blurb of its own.
        wraps = any(isinstance(each, dict) and is_article(each, table) for each in members[:1])
        return members if wraps and not (_has_body(fields) or fields["pubstatus"]) else None
    for each in () if members else (value.get(name) for name in _SINGLE_WRAPPERS):
        if isinstance(each, dict) and is_article(each, table):
            return [each]
    if not any(isinstance(each, dict) for each in members) and fields["published"]:
        return None
    return members if found else None


def _records_in_list(values: list[object], table: FieldNameTable) -> list[object]:
    objects = [each for each in values if type(each) is dict]
    # A page's schema.org data describes the site and the page too.
    if articles := [o for o in objects if "@type" in o and _SCHEMA_ARTICLE.search(str(o["@type"]))]:
        by_id = {str(each["@id"]): each for each in objects if "@id" in each}
        return [_with_publisher(article, by_id) for article in articles]
    if all(map(_ALL_WRAPPERS.isdisjoint, objects)):
        return values
    # Each may be wrapped again, as Elasticsearch's hits and Reddit's posts are.
    inner = (
        (isinstance(each, dict) and _wrapped_records(each, table)) or [each] for each in values
    )
    return [member for members in inner for member in members]


def _with_publisher(article: RecordDict, by_id: Mapping[str, object]) -> RecordDict:
    """The article with its publisher in full, if it only refers to one of the other objects."""
    publisher = article.get("publisher")
    named = by_id.get(str(publisher.get("@id"))) if isinstance(publisher, dict) else None
    return {**article, "publisher": named} if named else article
