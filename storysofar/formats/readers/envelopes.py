"""Taking articles out of the arrays and objects that APIs wrap them in."""

import re
from collections.abc import Iterator, Mapping

from storysofar.engine.domain.article import Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.fields import Record, Table, fields_of
from storysofar.formats.readers.failures import failure_in
from storysofar.formats.readers.feeds import is_json_feed, json_feed_items
from storysofar.formats.records import Found

# They nest, as in the Guardian's `response.results` and Event Registry's `articles.results`.
WRAPPERS = (
    *("articles", "response", "results", "items", "data", "docs", "entries", "records", "stories"),
    *("posts", "news", "news_results", "feed", "value", "hits", "children"),
)
# Each of these wraps one article, where a list would be something else.
_SINGLE = ("content", "article", "_source", "fields")
_ANY = frozenset((*WRAPPERS, *_SINGLE, "@graph"))
_SCHEMA_ARTICLE = re.compile(r"Article|Posting|Report")


def unpack(origin: str, value: object, table: Table) -> Iterator[Found | Rejection]:
    """The value's records if it is an array or an envelope; otherwise the value itself."""
    try:
        members = _members(value, table)
    except UnusableInput as error:
        yield Rejection(origin, str(error))
        return
    if not members and (message := failure_in(value)) and not _is_dated(value, table):
        yield Rejection(origin, f"the service answered with an error: {message}")
    elif members is None:
        yield Found(origin, value)
    else:
        for number, member in enumerate(members, start=1):
            yield Found(f"{origin}, record {number}", member)


def is_article(record: Record, table: Table) -> bool:
    """Whether an object is an article, even though it has a field such as `data` or `items`."""
    fields = fields_of(record, table)
    withdrawn = fields["pubstatus"] or "retracted" in fields["status"].values()
    return bool(withdrawn or (fields["published"] and (fields["text"] or fields["url"])))


def _is_dated(value: object, table: Table) -> bool:
    """An error may have a timestamp, but not an article's title or text as well."""
    fields = fields_of(value if isinstance(value, Mapping) else {}, table)
    return bool(fields["published"] and (fields["title"] or fields["text"]))


def _members(value: object, table: Table) -> list[object] | None:
    if isinstance(value, list):
        # Each may be wrapped again, as Elasticsearch's hits and Reddit's posts are.
        if all(_ANY.isdisjoint(each) for each in value if type(each) is dict):
            return value
        inner = ((isinstance(each, dict) and _members(each, table)) or [each] for each in value)
        return [member for members in inner for member in members]
    if not isinstance(value, Mapping) or _ANY.isdisjoint(value):
        return None
    if is_json_feed(value) and isinstance(items := value.get("items"), list):
        return json_feed_items(value, items)
    if isinstance(graph := value.get("@graph"), list):
        nodes = (node for node in graph if isinstance(node, dict))
        return [node for node in nodes if _SCHEMA_ARTICLE.search(str(node.get("@type")))] or None
    if is_article(value, table):
        return None
    inside = [value[name] for name in WRAPPERS if isinstance(value.get(name), list | dict)]
    inside += [value[name] for name in _SINGLE if isinstance(value.get(name), dict)]
    found = [members for each in inside if (members := _wrapped(each, table)) is not None]
    members = [member for members in found for member in members]
    if not any(isinstance(each, dict) for each in members) and fields_of(value, table)["published"]:
        return None
    return members if found else None


def _wrapped(value: object, table: Table) -> list[object] | None:
    if isinstance(value, dict) and is_article(value, table):
        return [value]
    return _members(value, table)
