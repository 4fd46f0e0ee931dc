"""From a record's fields to a valid article or retraction, for files, Kafka and HTTP alike."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

import msgspec

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import (
    Article,
    IncomingRecord,
    Rejection,
    Retraction,
    fingerprint,
    instant,
)
from storysofar.engine.language import has_error_title
from storysofar.formats.input_limits import MAX_ALIASES, MAX_FIELDS, MAX_LABEL
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.records.aggregator_credit import credited_to_outlet
from storysofar.formats.records.field_names import FieldCandidates, candidates_in, table_for
from storysofar.formats.records.field_values import FieldValues
from storysofar.formats.records.live_blogs import posts_of
from storysofar.formats.records.text_checks import check_text
from storysofar.formats.url_cleaning import without_tracking

# A value with this many words, under a name that is not read, may well be the text.
LIKELY_TEXT_WORDS = 12
TOO_MANY_FIELDS = f"the record is over the limit of {MAX_FIELDS:,} fields"

# What NewsAPI leaves in place of an article that was taken down.
_REMOVED_TITLE = "[Removed]"
# An extra key among a record's fields, for the unknown names that may hold its text.
_UNREAD_TEXTS = "unread"
# A post with one of these statuses may have been public before, and is withdrawn until it changes.
_DRAFTS = {"draft", "pending"}
_WITHDRAWN = {*_DRAFTS, "private", "trash", "trashed", "deleted", "unpublished"}
# A scheduled post comes out with no change to its `updated`, so it must not be withdrawn.
_SCHEDULED = {"future", "scheduled", "auto-draft", "inherit"}


@dataclass(frozen=True, slots=True)
class RawRecord:
    """A record as a reader found it, not yet checked."""

    origin: str
    record: object


# What a reader yields: each record that it finds, or why it could not read one.
RawRecords = Iterator[RawRecord | Rejection]


def map_fields(
    found: RawRecord, options: ReadOptions
) -> list[tuple[str, FieldCandidates] | Rejection]:
    """The origin and candidates for each field: of the record, or of each post of a live blog."""
    if not isinstance(record := found.record, Mapping):
        kind = type(record).__name__
        return [Rejection(found.origin, f"expected an object with fields, not {kind}")]
    if len(record) > MAX_FIELDS:
        return [Rejection(found.origin, TOO_MANY_FIELDS)]
    fields = credited_to_outlet(candidates_in(record, table_for(options.map)))
    if posts := posts_of(fields):
        return [(f"{found.origin}, post {n}", post) for n, post in enumerate(posts, start=1)]
    if fields["title"] and not fields["text"]:
        fields[_UNREAD_TEXTS] = {
            str(name): None
            for name, value in record.items()
            if name not in fields["title"] and _may_be_text(value)
        }
    return [(found.origin, fields)]


def check_fields(
    origin: str, fields: FieldCandidates, options: ReadOptions
) -> IncomingRecord | Rejection:
    """The article or retraction that the fields make, or a rejection that says why not."""
    values, story = FieldValues(fields, options), next(map(str, fields["story"].values()), None)
    try:
        item = _article_or_retraction(values)
        aliases, guid = _ids_under("former_ids", values), values.label("feed_guid")
        if isinstance(item, Article) and not item.id:
            item, aliases = _with_content_id(item, values)
    except UnusableInput as error:
        return Rejection(origin, str(error), _id_if_any(values), story)
    link = without_tracking(values.label("url"))
    link = "" if item.id == link or item.id.startswith(f"{link}#") else link
    whole = _ids_under("part_of", values)
    note = _reading_note(item, values)
    return IncomingRecord(origin, item, story, guid, aliases, link, whole, values.names, note)


def encode(record: IncomingRecord | Article | Retraction, story: str | None) -> bytes:
    """The record as JSON, which reads back as the same record."""
    record = record if isinstance(record, IncomingRecord) else IncomingRecord("", record)
    item = record.item
    extra = {
        "status": "retracted" if isinstance(item, Retraction) else "",
        "feed_guid": record.guid,
        "former_ids": record.aliases,
        "part_of": record.part_of,
    }
    given = {name: value for name, value in extra.items() if value}
    return msgspec.json.encode({"story": story, **asdict(item), **given})


def _article_or_retraction(values: FieldValues) -> Article | Retraction:
    fields, options, url = values.fields, values.options, values.label("url")
    identity = values.label("id") or values.text("url", without_tracking(url), MAX_LABEL).strip()
    if retraction := _retraction(identity, values):
        if not identity:
            raise UnusableInput("a retraction needs the 'id' or 'url' of its article")
        return replace(retraction, source=values.label("source") or None, url=url or None)
    if _REMOVED_TITLE in fields["title"].values():
        raise UnusableInput(f"a {_REMOVED_TITLE} placeholder, with no article behind it")

    if (published := values.past_timestamp("published")) is None:
        cause = values.skip_reasons.get("published")
        raise UnusableInput(
            f"no publication date{f' ({cause})' if cause else ''}; "
            f"add 'published', such as 2024-03-26{options.map_advice('published=NAME')}"
        )
    embargo = values.timestamp("embargoed")
    if embargo and instant(embargo) > datetime.now(UTC).timestamp():
        raise UnusableInput(f"under embargo until {embargo.isoformat()}; send it again after that")
    if not fields["text"] and any(each.lstrip().startswith("text") for each in options.map):
        # Otherwise a misspelt name would quietly give a timeline of headlines.
        flag = "--map" if options.given_as == "flags" else "the map"
        raise UnusableInput(f"no text where {flag} says it is")
    updated = values.past_timestamp("updated")
    title, source = values.title(), values.outlet()
    text = values.body(title, source)
    if not text and (values.met_error_page or has_error_title(title)):
        raise UnusableInput("an error page, a check for robots or a locked post, and no article")
    if not text and not title:
        cause = values.skip_reasons.get("text")
        advice = f"give it a 'text' or a 'title'{options.map_advice('text=NAME')}"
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
        since = values.past_timestamp("updated") or values.past_timestamp("published")
        if since is None:
            raise UnusableInput(
                "a withheld item needs a 'versioncreated', so that a later version can release it"
            )
        return Retraction(identity, since)
    status = values.label("status").lower()
    if status in _WITHDRAWN and identity:
        # A draft's own date may well be the one that it is later published under.
        times = ("updated",) if status in _DRAFTS else ("updated", "published")
        if since := next(filter(None, map(values.past_timestamp, times)), None):
            return Retraction(identity, since, until_republished=True)
    if status in _WITHDRAWN | _SCHEDULED:
        raise UnusableInput(f"not published: its status is {status}")
    if status == "retracted":
        until_republished = bool(values.fields["until_republished"])
        return Retraction(identity, values.past_timestamp("updated"), until_republished)
    return None


def _id_if_any(values: FieldValues) -> str:
    with suppress(UnusableInput):
        return values.label("id") or values.label("url")
    return ""


def _ids_under(field: str, values: FieldValues) -> tuple[str, ...]:
    listed = next(iter(values.fields[field].values()), None)
    named = listed[:MAX_ALIASES] if isinstance(listed, list) else ()
    return tuple(n for n in named if isinstance(n, str) and n.isprintable() and len(n) <= MAX_LABEL)


def _with_content_id(article: Article, values: FieldValues) -> tuple[Article, tuple[str, ...]]:
    """The article with a hash of its content as its id, and its aliases.

    The hash ignores spacing and how accents are encoded. An article may be stored under a hash of
    its exact characters, or of its fields before they were mended, so those are aliases. Stored ids
    cannot be migrated instead: an erased article has no text left to hash, and must stay erased.
    """
    id, unmended = _content_hash(article), values.unmended(article)
    aliases = dict.fromkeys((fingerprint(unmended), _content_hash(unmended)))
    kept = article if values.options.keep_entities else _tidied(article, str.strip)
    return replace(kept, id=id), tuple(alias for alias in aliases if alias != id)


def _content_hash(article: Article) -> str:
    return fingerprint(_tidied(article, lambda text: _respaced(text.strip())))


def _tidied(article: Article, tidy: Callable[[str], str]) -> Article:
    title, text, source = (
        tidy(unicodedata.normalize("NFC", each or ""))
        for each in (article.title, article.text, article.source)
    )
    return replace(article, title=title, text=text, source=source or None)


def _respaced(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def _may_be_text(value: object) -> bool:
    return (
        isinstance(value, str) and len(value.split(maxsplit=LIKELY_TEXT_WORDS)) >= LIKELY_TEXT_WORDS
    )


def _reading_note(item: Article | Retraction, values: FieldValues) -> str:
    """A warning about how the record was read, or ""."""
    if isinstance(item, Retraction):
        status = values.label("status").lower()
        return f"a post whose status is {status} is withdrawn" if status in _WITHDRAWN else ""
    if item.text:
        return values.skip_reasons.get("time", "")
    if cause := values.skip_reasons.get("text"):
        return f"only the title is read, because {cause}"
    if name := next(iter(values.fields.get(_UNREAD_TEXTS, ())), "")[:60]:
        advice = values.options.map_advice(f"text={name}")
        return f"only the title is read; if {name!r} is the text, call it 'text'{advice}"
    return ""
