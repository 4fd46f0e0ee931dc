"""`storysofar check`: a report on how one input is read, for a user to look over."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import msgspec

from storysofar.engine.domain.article_comparison import OPENING_CHARACTERS
from storysofar.engine.domain.article_identity import identify
from storysofar.engine.domain.article_versions import ArticleVersions, apply_item
from storysofar.engine.domain.incoming_records import Article, IncomingRecord, Rejection
from storysofar.formats.input_limits import LISTED_REJECTIONS
from storysofar.formats.input_reading import RecordObserver
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.records.field_names import HINTS, FieldNameTable, candidates_in, table_for
from storysofar.formats.records.validation import RawRecord, RawRecords

SHOWN_ARTICLES = 3
# The names in this many records, up to this many names, are enough to show what an input offers.
SAMPLE_SIZE = 100

_NESTED_PART = re.compile(r"(?:\.| \().*")
_SHOWN_FIELDS = (
    "id",
    "feed_guid",
    "url",
    "title",
    "text",
    "published",
    "time",
    "updated",
    "source",
)
# The feed reader renames a feed's elements. These give the names that the feed itself uses.
_ANY_FEED = {"id": "link", "url": "link", "source": "source, or the feed's title"}
_FEED_ELEMENTS = {
    "RSS": _ANY_FEED
    | {"feed_guid": "guid", "text": "content:encoded or the like", "summary": "description"}
    | {"published": "pubDate or dc:date"},
    "Atom": _ANY_FEED | {"feed_guid": "id", "text": "content", "published": "published or updated"},
}


@dataclass(frozen=True, slots=True)
class SkippedRecords:
    reason: str
    first: str  # where the first such record is
    count: int


@dataclass(frozen=True, slots=True)
class CheckedInput:
    """What was understood of one input."""

    name: str
    format: str | None  # None if it was not recognised
    articles: int
    retractions: int
    rejected: int
    fields: dict[str, dict[str, int]]  # for each field, the names it was read from, and how often
    ignored: list[str]  # names that stand for no field
    first: list[Article]
    notes: dict[str, int]
    skipped: list[SkippedRecords]

    def to_dict(self) -> dict[str, Any]:
        """As plain JSON values."""
        plain: dict[str, Any] = msgspec.to_builtins(self)
        return plain


def check_input(
    name: str,
    options: ReadOptions,
    read: Callable[[RecordObserver], Iterable[IncomingRecord | Rejection]],
) -> CheckedInput:
    """Run `read` to its end, and describe what it found."""
    counter = _InputCheckTally(table_for(options.map))
    for record in read(counter.observe):
        counter.add(record)
    return counter.result(name)


@dataclass(slots=True)
class _InputCheckTally:
    table: FieldNameTable
    format: str | None = None
    seen_names: dict[str, None] = field(default_factory=dict)
    used_names: set[str] = field(default_factory=set)
    names: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    known: dict[str, ArticleVersions] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    first: list[Article] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)
    skipped: dict[str, SkippedRecords] = field(default_factory=dict)

    def observe(self, format: str, records: RawRecords) -> RawRecords:
        self.format = format
        for number, found in enumerate(records):
            if (
                number < SAMPLE_SIZE
                and isinstance(found, RawRecord)
                and isinstance(found.record, Mapping)
            ):
                self.seen_names |= {str(n): None for n, value in found.record.items() if value}
                fields = candidates_in(found.record, self.table)
                for names in (fields[each] for each in fields if each not in HINTS):
                    usable = (name for name, value in names.items() if not isinstance(value, dict))
                    self.used_names.update(p for n in usable for p in (n, _NESTED_PART.sub("", n)))
            yield found

    def add(self, record: IncomingRecord | Rejection) -> None:
        from storysofar.engine.sentence_filing import why_unquotable

        if isinstance(record, Rejection):
            self.counts["rejected"] += 1
            if len(self.skipped) >= LISTED_REJECTIONS and record.reason not in self.skipped:
                self.skipped.popitem()  # The last is kept, since it may say why the reading ended.
            old = self.skipped.get(record.reason) or SkippedRecords(record.reason, record.origin, 0)
            self.skipped[record.reason] = SkippedRecords(old.reason, old.first, old.count + 1)
            return
        for name, used in record.names.items():
            self.names[name][used] += 1
        if not isinstance(article := record.item, Article):
            self.counts["retractions"] += 1
            return
        self.counts["articles"] += 1
        if len(self.first) < SHOWN_ARTICLES:
            self.first.append(article)
        if record.note:
            self.notes[record.note] += 1
        if why := why_unquotable(article):
            self.notes[f"gives no sentence, because {why}"] += 1
        opening = replace(record, item=replace(article, text=article.text[:OPENING_CHARACTERS]))
        for id, item in identify([opening], partial(map, self.known.get)):
            known = self.known.get(id, ArticleVersions())
            if isinstance(item, Article) and known.any_version:
                self.notes["counts as a version of an earlier record, with the same identity"] += 1
            self.known[id] = apply_item(known, item)

    def result(self, name: str) -> CheckedInput:
        elements = _FEED_ELEMENTS.get(self.format or "", {})
        fields = {
            each: {elements.get(used, used): count for used, count in self.names[each].items()}
            for each in _SHOWN_FIELDS
            if each in self.names
        }
        unused = [n[:SAMPLE_SIZE] for n in self.seen_names if n not in self.used_names]
        ignored = [each.encode(errors="replace").decode() for each in unused[:SAMPLE_SIZE]]
        return CheckedInput(
            name,
            self.format,
            articles=self.counts["articles"],
            retractions=self.counts["retractions"],
            rejected=self.counts["rejected"],
            fields=fields,
            ignored=[] if elements else ignored,
            first=self.first,
            notes=dict(self.notes.most_common(LISTED_REJECTIONS)),
            skipped=list(self.skipped.values()),
        )
