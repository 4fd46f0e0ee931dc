"""Taking articles out of the arrays and objects that APIs wrap them in."""

import re
from collections.abc import Iterator, Mapping

from storysofar.engine.domain.article import Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.readers.api_errors import failure_in
from storysofar.formats.readers.feeds import is_json_feed, json_feed_items
from storysofar.formats.records.field_names import Fields, Record, Table, fields_of, plain_name
from storysofar.formats.records.validation import RawRecord

# They nest, as in the Guardian's `response.results` and Event Registry's `articles.results`.
WRAPPERS = (
    *("articles", "response", "results", "items", "data", "docs", "entries", "records", "stories"),
    *("posts", "news", "news_results", "feed", "value", "hits", "children", "@graph"),
)
# Each of these may wrap one article.
_SINGLE = ("content", "article", "_source", "fields", "data", "response")
_ANY = frozenset((*WRAPPERS, *_SINGLE))
_BLURBS = frozenset(("description", "summary"))
_SCHEMA_ARTICLE = re.compile(r"Article|Posting|Report")


def unpack(origin: str, value: object, table: Table) -> Iterator[RawRecord | Rejection]:
    """The value's records if it is an array or an envelope; otherwise the value itself."""
    try:
        members = _members(value, table)
    except UnusableInput as error:
        yield Rejection(origin, str(error))
        return
    if not members and (message := failure_in(value)) and not _is_more_than_error(value, table):
        yield Rejection(origin, f"the service answered with an error: {message}")
    elif members is None:
        yield RawRecord(origin, value)
    else:
        for number, member in enumerate(members, start=1):
            yield RawRecord(f"{origin}, record {number}", member)


def is_article(record: Record, table: Table) -> bool:
    """Whether an object is an article, even though it has a field such as `data` or `items`."""
    return _make_an_article(fields_of(record, table))


def _make_an_article(fields: Fields) -> bool:
    return _withdraws(fields) or bool(fields["published"] and (fields["text"] or fields["url"]))


def _is_more_than_error(value: object, table: Table) -> bool:
    """An error may have a timestamp, a title and a description, but no link or body as well."""
    fields = fields_of(value if isinstance(value, Mapping) else {}, table)
    return _withdraws(fields) or bool(fields["published"] and (fields["url"] or _has_body(fields)))


def _withdraws(fields: Fields) -> bool:
    return bool(fields["pubstatus"]) or "retracted" in fields["status"].values()


def _has_body(fields: Fields) -> bool:
    return not _BLURBS.issuperset(map(plain_name, fields["text"]))


def _members(value: object, table: Table) -> list[object] | None:
    if isinstance(value, list):
        return _listed(value, table)
    if not isinstance(value, Mapping) or _ANY.isdisjoint(value):
        return None
    if is_json_feed(value) and isinstance(items := value.get("items"), list):
        return json_feed_items(value, items)
    inside = [value[name] for name in WRAPPERS if isinstance(value.get(name), list | dict)]
    found = [members for each in inside if (members := _members(each, table)) is not None]
    members = [member for members in found for member in members]
    fields = fields_of(value, table)
    if _make_an_article(fields):
        # A feed that was turned into JSON has a date, a link and a blurb of its own.
        wraps = any(isinstance(each, dict) and is_article(each, table) for each in members[:1])
        return members if wraps and not (_has_body(fields) or fields["pubstatus"]) else None
    for each in () if members else (value.get(name) for name in _SINGLE):
        if isinstance(each, dict) and is_article(each, table):
            return [each]
    if not any(isinstance(each, dict) for each in members) and fields["published"]:
        return None
    return members if found else None


def _listed(values: list[object], table: Table) -> list[object]:
    objects = [each for each in values if type(each) is dict]
    # A page's schema.org data describes the site and the page too.
    if articles := [o for o in objects if "@type" in o and _SCHEMA_ARTICLE.search(str(o["@type"]))]:
        return list(articles)
    if all(map(_ANY.isdisjoint, objects)):
        return values
    # Each may be wrapped again, as Elasticsearch's hits and Reddit's posts are.
    inner = ((isinstance(each, dict) and _members(each, table)) or [each] for each in values)
    return [member for members in inner for member in members]
