"""One article to a file, in a folder named for its day: 2024-03-26/ or 2024/03/26/."""

import re
from collections.abc import Iterator
from pathlib import Path

from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.input_limits import MAX_ARTICLE
from storysofar.formats.readers.peekable_text import PeekableText
from storysofar.formats.records.field_names import RecordDict
from storysofar.formats.records.validation import RawRecord

SUFFIXES = (".txt", ".html", ".htm")

# The identity includes the folder above, which may be all that tells two outlets' files apart.
_DATED = re.compile(r"(?:[^/]*/)(\d{4})[-_/]?([01]\d)[-_/]?([0-3]\d)/[^/]+\Z")


def fields_from_path(path: Path) -> RecordDict | None:
    """The identity and date that a text file's path gives it, if it is in a dated folder."""
    if not path.name.lower().removesuffix(".gz").endswith(SUFFIXES):
        return None
    found = _DATED.search(path.resolve().as_posix())
    return {"id": found[0], "published": "-".join(found.groups())} if found else None


def read_text(source: PeekableText, path_fields: RecordDict) -> Iterator[RawRecord]:
    if len(text := source.read(MAX_ARTICLE + 1)) > MAX_ARTICLE:
        raise UnusableInput(f"the article is over the limit of {MAX_ARTICLE:,} characters")
    yield RawRecord(source.name, {**path_fields, "text": text})
