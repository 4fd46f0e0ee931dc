"""From a record's fields to a valid article or retraction, for files, Kafka and HTTP alike."""

import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

import msgspec

from storysofar.engine.domain.article import (
    Article,
    IncomingRecord,
    Rejection,
    Retraction,
    fingerprint,
    instant,
)
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.limits import MAX_ALIASES, MAX_FIELDS, MAX_LABEL
from storysofar.formats.links import without_tracking
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.records.field_names import Fields, fields_of, table_for
from storysofar.formats.records.field_values import FieldValues
from storysofar.formats.records.usable_text import check_text

# A value with this many words, under a name that is not read, may well be the text.
LIKELY_TEXT = 12
TOO_WIDE = f"the record is over the limit of {MAX_FIELDS:,} fields"

# What NewsAPI leaves in place of an article that was taken down.
_PLACEHOLDER = "[Removed]"
_UNREAD = "unread"
# A post with one of these statuses may have been public before, and is withdrawn until it changes.
_DRAFTS = {"draft", "pending"}
_TAKEN_BACK = {*_DRAFTS, "private", "trash", "trashed", "deleted", "unpublished"}
# A scheduled post comes out with no change to its `updated`, so it must not be withdrawn.
_NOT_OUT_YET = {"future", "scheduled", "auto-draft", "inherit"}


@dataclass(frozen=True, slots=True)
class RawRecord:
    """A record as a reader found it, not yet checked."""

    origin: str
    record: object


def map_fields(found: RawRecord, options: ReadOptions) -> Fields | Rejection:
    if not isinstance(record := found.record, Mapping):
        kind = type(record).__name__
        return Rejection(found.origin, f"expected an object with fields, not {kind}")
    if len(record) > MAX_FIELDS:
        return Rejection(found.origin, TOO_WIDE)
    fields = fields_of(record, table_for(options.map))
    if fields["title"] and not fields["text"]:
        fields[_UNREAD] = {
            str(name): None
            for name, value in record.items()
            if name not in fields["title"] and _may_be_text(value)
        }
    return fields


def check_fields(origin: str, fields: Fields, options: ReadOptions) -> IncomingRecord | Rejection:
    values, story = FieldValues(fields, options), next(map(str, fields["story"].values()), None)
    try:
        item, aliases, guid = _item(values), _aliases(values), values.label("feed_guid")
    except UnusableInput as error:
        return Rejection(origin, str(error), _id_if_any(values), story)
    if isinstance(item, Article) and not item.id:
        item, aliases = _by_content(item, tidied=not options.keep_entities)
    link = without_tracking(values.label("url"))
    link = "" if item.id == link or item.id.startswith(f"{link}#") else link
    return IncomingRecord(
        origin, item, story, guid, aliases, link, values.names, _note(item, values)
    )


def encode(
    item: Article | Retraction, story: str | None, guid: str = "", aliases: tuple[str, ...] = ()
) -> bytes:
    """The record that is read back as this item."""
    status = "retracted" if isinstance(item, Retraction) else ""
    extra = {"status": status, "feed_guid": guid, "former_ids": aliases}
    given = {name: value for name, value in extra.items() if value}
    return msgspec.json.encode({"story": story, **asdict(item), **given})


def _item(values: FieldValues) -> Article | Retraction:
    fields, options, url = values.fields, values.options, values.label("url")
    identity = values.label("id") or values.text("url", without_tracking(url), MAX_LABEL).strip()
    if retraction := _retraction(identity, values):
        if not identity:
            raise UnusableInput("a retraction needs the 'id' or 'url' of its article")
        return replace(retraction, source=values.label("source") or None, url=url or None)
    if _PLACEHOLDER in fields["title"].values():
        raise UnusableInput(f"a {_PLACEHOLDER} placeholder, with no article behind it")

    if (published := values.past("published")) is None:
        cause = values.passed_over.get("published")
        raise UnusableInput(
            f"no publication date{f' ({cause})' if cause else ''}; "
            f"add 'published', such as 2024-03-26{options.or_map('published=NAME')}"
        )
    embargo = values.timestamp("embargoed")
    if embargo and instant(embargo) > datetime.now(UTC).timestamp():
        raise UnusableInput(f"under embargo until {embargo.isoformat()}; send it again after that")
    if not fields["text"] and any(each.lstrip().startswith("text") for each in options.map):
        # Otherwise a misspelt name would quietly give a timeline of headlines.
        flag = "--map" if options.given_as == "flags" else "the map"
        raise UnusableInput(f"no text where {flag} says it is")
    updated, title, source = values.past("updated"), values.title(), values.label("source")
    if not (text := values.body(title, source)) and not title:
        cause = values.passed_over.get("text")
        advice = f"give it a 'text' or a 'title'{options.or_map('text=NAME')}"
        raise UnusableInput(f"the article is empty; {cause or advice}")
    article = Article(
        id=identity,
        published=published,
        updated=updated,
        title=title,
        text=text,
        url=url or None,
        source=source or None,
    )
    check_text(article)
    return article


def _retraction(identity: str, values: FieldValues) -> Retraction | None:
    wire_status = values.label("pubstatus").lower().removeprefix("stat:")
    if wire_status in ("canceled", "cancelled"):
        return Retraction(identity)
    if wire_status == "withheld":
        if (since := values.past("updated") or values.past("published")) is None:
            raise UnusableInput(
                "a withheld item needs a 'versioncreated', so that a later version can release it"
            )
        return Retraction(identity, since)
    status = values.label("status").lower()
    if status in _TAKEN_BACK and identity:
        # A draft's own date may well be the one that it is later published under.
        times = ("updated",) if status in _DRAFTS else ("updated", "published")
        if since := next(filter(None, map(values.past, times)), None):
            return Retraction(identity, since, until_republished=True)
    if status in _TAKEN_BACK | _NOT_OUT_YET:
        raise UnusableInput(f"not published: its status is {status}")
    if status == "retracted":
        return Retraction(
            identity, values.past("updated"), bool(values.fields["until_republished"])
        )
    return None


def _id_if_any(values: FieldValues) -> str:
    with suppress(UnusableInput):
        return values.label("id") or values.label("url")
    return ""


def _aliases(values: FieldValues) -> tuple[str, ...]:
    listed = next(iter(values.fields["former_ids"].values()), None)
    named = listed[:MAX_ALIASES] if isinstance(listed, list) else ()
    return tuple(n for n in named if isinstance(n, str) and n.isprintable() and len(n) <= MAX_LABEL)


def _by_content(article: Article, *, tidied: bool) -> tuple[Article, tuple[str, ...]]:
    """The article under a hash that ignores spacing and how accents are saved.

    The hash of its exact characters is an alias, since older stores hold it under that.
    """
    title, text, source = (
        unicodedata.normalize("NFC", each or "").strip()
        for each in (article.title, article.text, article.source)
    )
    tidy = replace(article, title=title, text=text, source=source or None)
    spaced = replace(tidy, title=_spaced(title), text=_spaced(text), source=_spaced(source) or None)
    id, exact = fingerprint(spaced), fingerprint(article)
    return replace(tidy if tidied else article, id=id), () if id == exact else (exact,)


def _spaced(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def _may_be_text(value: object) -> bool:
    return isinstance(value, str) and len(value.split(maxsplit=LIKELY_TEXT)) >= LIKELY_TEXT


def _note(item: Article | Retraction, values: FieldValues) -> str:
    if isinstance(item, Retraction):
        status = values.label("status").lower()
        return f"a post whose status is {status} is withdrawn" if status in _TAKEN_BACK else ""
    if item.text:
        return ""
    if cause := values.passed_over.get("text"):
        return f"only the title is read, because {cause}"
    if name := next(iter(values.fields.get(_UNREAD, ())), "")[:60]:
        advice = values.options.or_map(f"text={name}")
        return f"only the title is read; if {name!r} is the text, call it 'text'{advice}"
    return ""
