"""The one table of what each source calls each field of an article."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from storysofar.engine.domain.errors import InvalidSetting

Record = Mapping[Any, object]
Path = tuple[str, ...]
Table = Mapping[str, tuple[Path, ...]]
# For each field, the values that a record offers, best first.
Fields = dict[str, list[object]]

# The first name that holds a value wins. Letter case, spaces and punctuation do not count, and a
# dot steps into an object. A name that is not here is never read: `ednote`, `comments`, and
# `date_download` and `filedate`, which say when a page was fetched.
NAMES = {
    "id": "id guid uri article_id",
    "url": "url webUrl link permalink article_url",
    "title": "title headline headlines.value webTitle title.rendered",
    # Whole bodies before summaries. The Guardian's `bodyText` has lost its paragraphs.
    "text": """text maintext body fields.body fields.bodyText body_text body_html body_xhtml
        bodies.value content content_text content_html content.rendered articleBody full_text
        article_text description summary description_text descriptions.value abstract""",
    "published": """published publishedAt date_publish webPublicationDate dateTimePub seendate
        publish_date pubDate dc:date date_published published_date published_on publication_date
        firstcreated contentcreated versioncreated dateTime date time timestamp""",
    "updated": """updated updated_at date_modify date_modified fields.lastModified lastModified
        modified versioncreated""",
    # Trafilatura's `source` is the URL, so its `hostname` comes first.
    "source": """hostname source.name source.title source source_domain media_name domain
        copyrightholder outlet publisher.name publisher publication fields.publication""",
    "status": "status",
    "pubstatus": "pubstatus",
    "embargoed": "embargoed embargoedUntil",
    "story": "story",
}

_PUNCTUATION = re.compile(r"[\W_]+")


def fields_of(record: Record, table: Table) -> Fields:
    named = _by_plain_name(record)
    fields = {
        field: [
            value
            for path in paths
            if path[0] in named and not _is_blank(value := _follow(named[path[0]], path[1:]))
        ]
        for field, paths in table.items()
    }
    if "hostname" in named and str(named.get("source")).startswith(("http://", "https://")):
        fields["url"].append(named["source"])
    return fields


@lru_cache(maxsize=32)
def table_for(mappings: tuple[str, ...]) -> Table:
    """The table, in which each field that the user has mapped is read only from where they say."""
    mapped: dict[str, list[str]] = {}
    for mapping in mappings:
        field, _, name = map(str.strip, mapping.partition("="))
        if field not in NAMES or not plain_name(name):
            raise InvalidSetting(
                f"cannot map {mapping!r}; write FIELD=NAME, such as text=body.main, "
                f"where FIELD is one of {', '.join(NAMES)}"
            )
        mapped.setdefault(field, []).append(name)
    return {field: _paths(mapped.get(field) or names.split()) for field, names in NAMES.items()}


@lru_cache(maxsize=1_024)
def plain_name(name: object) -> str:
    return _PUNCTUATION.sub("", str(name)).lower()


def _paths(names: list[str]) -> tuple[Path, ...]:
    """Each name as steps into objects, and as the one column that a spreadsheet makes of it."""
    spellings = (steps for name in names for steps in (name.split("."), [name]))
    return tuple(dict.fromkeys(tuple(map(plain_name, steps)) for steps in spellings))


def _by_plain_name(record: Record) -> dict[str, object]:
    named: dict[str, object] = {}
    for name, value in record.items():
        if _is_blank(named.get(plain := plain_name(name))):
            named[plain] = value
    return named


def _follow(value: object, path: Path) -> object:
    for step in path:
        if isinstance(value, list) and value:
            # ninjs lists its headlines and bodies, each with a role.
            main = (each for each in value if isinstance(each, dict) and each.get("role") == "main")
            value = next(main, value[0])
        value = _by_plain_name(value).get(step) if isinstance(value, Mapping) else None
    return value


def _is_blank(value: object) -> bool:
    """NaN is how pandas writes an empty cell."""
    return value is None or value == "" or (isinstance(value, float) and math.isnan(value))
