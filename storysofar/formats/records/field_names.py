"""The one table of what each source calls each field of an article."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats.records import ninjs_fields

RecordDict = Mapping[Any, object]
# For each field of an article, the record's values for it, best first, by the record's own names.
FieldCandidates = dict[str, dict[str, object]]

# The first name that holds a value wins. Letter case, spaces and punctuation do not count, a dot
# steps into an object, and `_*` stands for ninjs's parts. A name that is not here is never read:
# `ednote`, `comments`, and `date_download`, `filedate` and `created_at`, which may say when a page
# was fetched or drafted.
NAMES = {
    "id": "id guid uri article_id",
    "url": """url webUrl link permalink article_url story_url canonical_url alternate.href
        mainEntityOfPage.@id""",
    "title": "title headline headline.main headline_* webTitle title.rendered",
    # Whole bodies before summaries. The Guardian's `bodyText` has lost its paragraphs.
    "text": """text maintext body fields.body fields.bodyText body_text body_html body_xhtml
        body_* content content_text content_html content.rendered content.content content.html
        articleBody
        full_text article_text story_text selftext plaintext description summary
        summary.content excerpt.rendered
        description_text description_* abstract lead_paragraph fields.trailText
        html""",
    "published": """published publishedAt date_publish webPublicationDate dateTimePub seendate
        firstPublishedDate publish_date pubDate dc:date date_published published_date published_on
        publication_date firstcreated contentcreated versioncreated dateTime date time timestamp
        published_utc time_published date.created created_utc created_at_i""",
    # A time of day, for a `published` that is only a date.
    "time": """time published_time publish_time publication_time pub_time time_published
        time_of_day local_time time_local time_utc time_gmt""",
    "updated": """updated updated_at date_modify date_modified fields.lastModified lastModified
        modified versioncreated updated_date date.changed""",
    # Trafilatura's `source` is the URL, so its `hostname` comes first.
    "source": """hostname source.name source.title source source_domain media_name domain
        copyrightholder outlet publisher.name publisher publication fields.publication
        provider.name origin.title feed.title thread.site meta_site_name""",
    "status": "status",
    "pubstatus": "pubstatus",
    "embargoed": "embargoed embargoedUntil",
    "story": "story",
    "feed_guid": "feed_guid",
    "former_ids": "former_ids",
    "until_republished": "until_republished",
    "part_of": "part_of",
    "posts": "liveBlogUpdate",
    "blocks": "blocks.body",
    "author": "author",
    "type": "type",
}
# These are not kept. They only tell an aggregator's record its outlet, and a live blog its kind.
HINTS = ("author", "type")

_PUNCTUATION = re.compile(r"[\W_]+")
# How Python, pandas, R, JavaScript, databases and spreadsheets write a missing value as text.
_MISSING = frozenset(r"None null NULL NaN nan NaT NA <NA> N/A n/a #N/A undefined \N".split())  # noqa: SIM905
_LONGEST_MISSING = 20


class _FieldNameUse(NamedTuple):
    field: str
    rank: int
    inner: tuple[str, ...]  # steps into the value


# For each normalised name, the fields that it may stand for.
FieldNameTable = Mapping[str, list[_FieldNameUse]]


def candidates_in(record: RecordDict, table: FieldNameTable) -> FieldCandidates:
    """The record's values for each field of an article, without those that are blank."""
    fields: FieldCandidates = {field: {} for field in NAMES}
    named = _by_normalised_name(record)
    for _, field, name, value in sorted(_ranked_values(record, named, table), key=itemgetter(0)):
        if not _is_blank(value) or (field == "story" and isinstance(value, str) and value):
            fields[field].setdefault(name, value)
    name, source = named.get("source", ("", ""))
    if "hostname" in named and str(source).startswith(("http://", "https://")):
        fields["url"][name] = source
    return fields


@lru_cache(maxsize=32)  # Every record needs it, and building it costs as much as reading one.
def table_for(mappings: tuple[str, ...]) -> FieldNameTable:
    """The table of NAMES, where each mapping such as "text=body.main" replaces a field's names."""
    mapped: dict[str, list[str]] = {}
    for mapping in mappings:
        field, _, name = map(str.strip, mapping.partition("="))
        if field not in NAMES or not normalised_name(name):
            raise InvalidSetting(
                f"cannot map {mapping!r}; write FIELD=NAME, such as text=body.main, "
                f"where FIELD is one of {', '.join(NAMES)}"
            )
        mapped.setdefault(field, []).append(name)
    table = defaultdict(list)
    for field, names in NAMES.items():
        for rank, name in enumerate(mapped.get(field) or names.split()):
            first, *inner = name.split(".")
            key = name if name.endswith("_*") else normalised_name(first)
            table[key].append(_FieldNameUse(field, rank, tuple(map(normalised_name, inner))))
            if inner:  # The one column that a spreadsheet makes of it.
                table[normalised_name(name)].append(_FieldNameUse(field, rank, ()))
    return dict(table)


def normalised_name(name: object) -> str:
    """The name in lower case, without spaces or punctuation."""
    return _PUNCTUATION.sub("", str(name)).lower()


def _ranked_values(
    record: RecordDict, named: dict[str, tuple[str, object]], table: FieldNameTable
) -> Iterator[tuple[int, str, str, object]]:
    values = [(key, *each) for key, each in named.items() if key in table]
    if not named.keys().isdisjoint(("uri", "headlines", "bodies", "descriptions")):
        values += ninjs_fields.parts_of(record)
    for key, name, value in values:
        for use in table.get(key, ()):
            yield use.rank, use.field, *_nested_value(name, value, use.inner)


def _by_normalised_name(record: RecordDict) -> dict[str, tuple[str, object]]:
    named: dict[str, tuple[str, object]] = {}
    for name, value in record.items():
        if (normalised := normalised_name(name)) not in named or _is_blank(named[normalised][1]):
            named[normalised] = str(name), value
    return named


def _nested_value(name: str, value: object, steps: tuple[str, ...]) -> tuple[str, object]:
    for step in steps:
        if isinstance(value, list) and value:
            main = (each for each in value if isinstance(each, dict) and each.get("role") == "main")
            value = next(main, value[0])
        named = _by_normalised_name(value) if isinstance(value, Mapping) else {}
        inner, value = named.get(step, ("", None))
        name = f"{name}.{inner}"
    return name, value


def _is_blank(value: object) -> bool:
    if isinstance(value, str):
        return not value.strip() or (len(value) < _LONGEST_MISSING and value.strip() in _MISSING)
    if isinstance(value, dict):
        return not any(value.values())
    return value is None or value is False or (isinstance(value, float) and math.isnan(value))
