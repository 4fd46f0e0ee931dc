"""Which of an IPTC ninjs item's several headlines, bodies and descriptions to read.

Version 1 puts each one's role in its name, as in `body_xhtml` and `description_caption_text`.
Versions 2 and 3 list them, each with a `role` and a `value`. Providers choose the roles.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

# Headlines, bodies or descriptions in one item, which really has only a handful.
MAX_PARTS = 20

_LISTS = {"headline": "headlines", "body": "bodies", "description": "descriptions"}
_IGNORED_ROLE = re.compile(
    r"credit|copyright|rights|byline|note|usage|restrict|alt_?text|contact|(?<!ac)count"
)
_MAIN_ROLE = re.compile(r"main|full")
_MINOR_ROLE = re.compile(r"sub(?!scri)|kicker|over|strap|short|teaser|caption|seo|side|social")
_MEDIA_TYPES = ("picture", "graphic", "video", "audio")


def parts_of(record: Mapping[Any, object]) -> Iterator[tuple[str, str, object]]:
    """Each usable part, best first, as (its key in the table of names, its name, its value)."""
    is_media = record.get("type") in _MEDIA_TYPES
    for kind, listed in _LISTS.items():
        parts = islice(_parts(record, kind, listed), MAX_PARTS)
        for role, name, value in sorted(parts, key=lambda part: _rank(part[0])):
            # A caption is the text of a picture, and never of a story that has one.
            if not _IGNORED_ROLE.search(role) and ("caption" not in role or is_media):
                yield f"{kind}_*", name, value


def _parts(
    record: Mapping[Any, object], kind: str, listed: str
) -> Iterator[tuple[str, str, object]]:
    for name, value in record.items():
        lower = str(name).lower()
        if lower == listed and isinstance(value, list):
            for number, part in enumerate(value, start=1):
                if isinstance(part, dict):
                    role = str(part.get("role", "")).lower()
                    yield role, f"{name} ({role or number})", part.get("value")
        elif lower.startswith(f"{kind}_") and "uri" in record and isinstance(value, str):
            yield lower.removeprefix(kind), name, value


def _rank(role: str) -> int:
    return 2 if _MINOR_ROLE.search(role) else 0 if _MAIN_ROLE.search(role) else 1
