"""Choosing a reader from how the content opens, never from its name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from storysofar.engine.domain.article import Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.limits import MAX_FEED, MAX_LINE
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.readers.feeds import read_feed
from storysofar.formats.readers.json_document import read_document
from storysofar.formats.readers.json_values import FENCED, read_lines
from storysofar.formats.readers.peekable_text import PeekableText
from storysofar.formats.readers.tables import HEADER_WITHIN, find_header, read_table
from storysofar.formats.readers.text_files import read_text
from storysofar.formats.records.field_names import Record, table_for
from storysofar.formats.records.validation import RawRecord

# Strict enough to leave out an article that opens with "[Updated]" or "<p>".
_JSON = re.compile(r"""\{\s*(?:["'}]|$)|\[\s*(?:["\[\]{]|$)""")
_FEED = re.compile(r"<(?:\?xml|!DOCTYPE (?:rss|feed)|(?:\w+:)?(?:rss|feed|RDF)\b)")
# UTF-16 or UTF-32 read as UTF-8 has a null within a character of its byte order mark.
_WIDE = re.compile(r".{0,3}\x00")
# How gzip's signature reads as text, once its first byte has been stripped as white space.
_GZIP = "\udc8b\x08"
_ZIP = "PK\x03\x04"
_UNDECODED = re.compile(r"[\x00\udc80-\udcff]")
_UNKNOWN = "not valid JSON, a feed, or a table with a date column and a text or title column"


class RecognisedFormat(NamedTuple):
    format: str
    records: Iterator[RawRecord | Rejection]


def find_records(
    source: PeekableText, options: ReadOptions, as_text: Record | None
) -> RecognisedFormat:
    """The source's records. `as_text` describes it, should it prove to be one plain article."""
    table = table_for(options.map)
    if not (opening := source.peek(1)):
        return RecognisedFormat("nothing but blank lines", read_lines(source, table))
    first = opening[0]
    if first.startswith(_GZIP):
        raise UnusableInput(
            "compressed with gzip; unpack it, or give a file whose name ends in .gz"
        )
    if first.startswith(_ZIP):
        raise UnusableInput("a spreadsheet or a zip file; save it as CSV, or unpack it")
    if _WIDE.match(first):
        raise UnusableInput(f"not valid JSON, CSV or XML: {options.wrong_encoding()}")
    if first == "{}" and len(source.peek(2)) == 1:  # GDELT's answer when nothing matches.
        return RecognisedFormat("JSON", iter(()))
    if _JSON.match(first):
        if _is_json_lines(source):
            return RecognisedFormat("JSON Lines", read_lines(source, table))
        return RecognisedFormat("JSON", read_document(source, table))
    if _FEED.match(first):
        return _feed(source, options)

    opening = source.peek(HEADER_WITHIN)
    if header := find_header(opening, table):
        return RecognisedFormat(
            f"a table, split at {header.delimiter!r}", read_table(source, header)
        )
    if as_text:
        return RecognisedFormat("a text file", read_text(source, as_text))
    if first.startswith("<"):
        return _feed(source, options)
    if any(line.startswith('{"') for line in opening):
        return RecognisedFormat("JSON Lines", read_lines(source, table))
    if any(line.startswith("```") for line in opening):
        raise UnusableInput(FENCED)
    if any(line in ("{", "[") or line.startswith('[{"') for line in opening):
        raise UnusableInput(f"not valid JSON: remove what stands before it, {first[:40]!r}")
    if any(map(_UNDECODED.search, opening)):
        raise UnusableInput(f"{_UNKNOWN}, and {options.wrong_encoding()}")
    advice = options.or_map("published=NAME")
    raise UnusableInput(f"{_UNKNOWN}; call a table's columns 'published' and 'text'{advice}")


def _feed(source: PeekableText, options: ReadOptions) -> RecognisedFormat:
    """XML says what its encoding is, so its reader gets the bytes back."""
    data = source.read(MAX_FEED + 1).encode(errors="surrogateescape")
    return RecognisedFormat(
        *read_feed(source.name, data, options, "utf-8" if options.encoding else None)
    )


def _is_json_lines(source: PeekableText) -> bool:
    """Whether each line stands alone. The first may be broken, so its shape is all that counts."""
    first = source.peek(1)[0]
    if len(first) >= MAX_LINE or first.startswith("[") or first.endswith(("[", ",")):
        return False
    if first.endswith("}") and first.count("{") == first.count("}"):
        return True
    return any(line.startswith("{") for line in source.peek(2)[1:])
