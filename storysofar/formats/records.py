"""From a record's fields to a valid article or retraction, for files, Kafka and HTTP alike."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec

from storysofar.engine.domain.article import (
    Arrival,
    Article,
    Rejection,
    Retraction,
    fingerprint,
    instant,
)
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.fields import Fields, fields_of, table_for
from storysofar.formats.limits import MAX_ARTICLE, MAX_LABEL
from storysofar.formats.markup import plain_text
from storysofar.formats.options import ReadOptions
from storysofar.formats.timestamps import parse_timestamp
from storysofar.formats.usable import check_text

# Covers every time zone and a badly set clock. Anything later would become the story's "now".
CLOCK_SLACK = timedelta(days=2)
WRONG_ENCODING = (
    "not in the expected encoding; save it as UTF-8, or pass --encoding, such as cp1252 or utf-16"
)

_TRACKING = ("utm_", "fbclid", "gclid", "mc_cid", "mc_eid", "ocid", "cmpid", "at_medium")
# What NewsAPI leaves in place of an article that was taken down.
_PLACEHOLDER = "[Removed]"


@dataclass(frozen=True, slots=True)
class Found:
    """A record as a reader found it, not yet checked."""

    origin: str
    record: object


def map_fields(found: Found, options: ReadOptions) -> Fields | Rejection:
    if not isinstance(record := found.record, Mapping):
        kind = type(record).__name__
        return Rejection(found.origin, f"expected an object with fields, not {kind}")
    return fields_of(record, table_for(options.map))


def check_fields(origin: str, fields: Fields, options: ReadOptions) -> Arrival | Rejection:
    try:
        story = next(map(str, fields["story"]), None)
        return Arrival(origin, _item(fields, options), story)
    except UnusableInput as error:
        return Rejection(origin, str(error))


def encode(item: Article | Retraction, story: str | None) -> bytes:
    """The record that is read back as this item."""
    status = {"status": "retracted"} if isinstance(item, Retraction) else {}
    return msgspec.json.encode({"story": story, **asdict(item), **status})


def without_tracking(url: str) -> str:
    try:
        parts = urlsplit(url)
        query = parse_qsl(parts.query, keep_blank_values=True)
        kept = [(name, value) for name, value in query if not name.lower().startswith(_TRACKING)]
        return parts._replace(query=urlencode(kept)).geturl()
    except ValueError:
        return url


def _item(fields: Fields, options: ReadOptions) -> Article | Retraction:
    url = _label(fields, "url")
    identity = _label(fields, "id") or _text("url", without_tracking(url), MAX_LABEL).strip()
    if retraction := _retraction(identity, fields, options):
        if not identity:
            raise UnusableInput("a retraction needs the 'id' or 'url' of its article")
        return retraction
    if _PLACEHOLDER in fields["title"]:
        raise UnusableInput(f"a {_PLACEHOLDER} placeholder, with no article behind it")

    published = _past(fields, "published", options)
    if published is None:
        raise UnusableInput(
            "no publication date; add 'published', such as 2024-03-26, or --map published=NAME"
        )
    embargo = _timestamp(fields, "embargoed", options)
    if embargo and instant(embargo) > datetime.now(UTC).timestamp():
        raise UnusableInput(f"under embargo until {embargo.isoformat()}; send it again after that")
    if not fields["text"] and any(each.lstrip().startswith("text") for each in options.map):
        # Otherwise a misspelt name would quietly give a timeline of headlines.
        raise UnusableInput("no text where --map says it is")
    article = Article(
        id=identity,
        published=published,
        updated=_past(fields, "updated", options),
        title=_prose(fields, "title", options),
        text=_prose(fields, "text", options),
        url=url or None,
        source=_label(fields, "source") or None,
    )
    check_text(article)
    return article if identity else replace(article, id=fingerprint(article))


def _retraction(identity: str, fields: Fields, options: ReadOptions) -> Retraction | None:
    wire_status = _label(fields, "pubstatus").lower().removeprefix("stat:")
    if wire_status in ("canceled", "cancelled"):
        return Retraction(identity)
    if wire_status == "withheld":
        since = _past(fields, "updated", options) or _past(fields, "published", options)
        if since is None:
            raise UnusableInput(
                "a withheld item needs a 'versioncreated', so that a later version can release it"
            )
        return Retraction(identity, since)
    if _label(fields, "status").lower() == "retracted":
        return Retraction(identity, _past(fields, "updated", options))
    return None


def _label(fields: Fields, field: str) -> str:
    # An outlet is often an object, whose name the table has already looked for.
    values = (v for v in fields[field] if field != "source" or not isinstance(v, dict | list))
    return _text(field, next(values, ""), MAX_LABEL).strip()


def _prose(fields: Fields, field: str, options: ReadOptions) -> str:
    """The best value that still says something once its markup is gone."""
    # An object counts only when there is nothing else, and then to be reported.
    for value in [v for v in fields[field] if not isinstance(v, dict)] or fields[field]:
        if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
            value = "\n\n".join(value)
        text = _text(field, value, MAX_ARTICLE)
        try:
            text = plain_text(text, options.keep_entities)
        except UnusableInput as error:
            raise UnusableInput(f"'{field}' {error}") from None
        if text.strip():
            return text
    return ""


def _text(field: str, value: object, limit: int) -> str:
    if not isinstance(value, str) and not (type(value) is int and value.bit_length() <= 128):
        raise UnusableInput(
            f"'{field}' must be text, not {type(value).__name__}; "
            f"say where it is with --map {field}=NAME.PART"
        )
    text = str(value)
    if len(text) > limit:
        raise UnusableInput(f"'{field}' has {len(text):,} characters; the limit is {limit:,}")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise UnusableInput(f"'{field}' is {WRONG_ENCODING}") from None
    return text


def _timestamp(fields: Fields, field: str, options: ReadOptions) -> datetime | None:
    values = (value for value in fields[field] if str(value).strip())
    try:
        return next((parse_timestamp(value, options.day_first) for value in values), None)
    except UnusableInput as error:
        raise UnusableInput(f"'{field}' {error}") from None


def _past(fields: Fields, field: str, options: ReadOptions) -> datetime | None:
    moment = _timestamp(fields, field, options)
    if moment and instant(moment) > (datetime.now(UTC) + CLOCK_SLACK).timestamp():
        raise UnusableInput(f"'{field}' is {moment.date()}, more than two days in the future")
    return moment
