"""Detecting an input's format from its first lines, never its name, and choosing a reader."""

import re

from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.input_limits import MAX_FEED, MAX_LINE
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.readers.csv_tables import HEADER_WITHIN_LINES, find_header, read_table
from storysofar.formats.readers.feeds import read_feed
from storysofar.formats.readers.json_document import read_document
from storysofar.formats.readers.json_lines import CODE_FENCE, read_json_lines
from storysofar.formats.readers.peekable_text import PeekableText
from storysofar.formats.readers.text_files import read_text
from storysofar.formats.records.field_names import RecordDict, table_for
from storysofar.formats.records.validation import RawRecords

# Strict enough to leave out an article that opens with "[Updated]" or "<p>".
_JSON = re.compile(r"""\{\s*(?:["'}]|$)|\[\s*(?:["\[\]{]|$)""")
_FEED = re.compile(r"<(?:\?xml|!DOCTYPE (?:rss|feed)|(?:\w+:)?(?:rss|feed|RDF)\b)")
# UTF-16 or UTF-32 read as UTF-8 has a null within a character of its byte order mark.
_UTF16_OR_32 = re.compile(r".{0,3}\x00")
# How gzip's signature reads as text, once its first byte has been stripped as white space.
_GZIP = "\udc8b\x08"
_ZIP = "PK\x03\x04"
_UNDECODED = re.compile(r"[\x00\udc80-\udcff]")
_UNKNOWN = "not valid JSON, a feed, or a table with a date column and a text or title column"

# The name of an input's format, and its records.
_FormatAndRecords = tuple[str, RawRecords]


def find_records(
    source: PeekableText, options: ReadOptions, path_fields: RecordDict | None
) -> _FormatAndRecords:
    """The format and its records. With `path_fields`, plain text is read as one article."""
    table = table_for(options.map)
    if not (opening := source.peek(1)):
        return "nothing but blank lines", read_json_lines(source, table)
    first = opening[0]
    if first.startswith(_GZIP):
        raise UnusableInput(
            "compressed with gzip; unpack it, or give a file whose name ends in .gz"
        )
    if first.startswith(_ZIP):
        raise UnusableInput("a spreadsheet or a zip file; save it as CSV, or unpack it")
    if _UTF16_OR_32.match(first):
        raise UnusableInput(f"not valid JSON, CSV or XML: {options.wrong_encoding_message()}")
    if first == "{}" and len(source.peek(2)) == 1:  # GDELT's answer when nothing matches.
        return "JSON", iter(())
    if _JSON.match(first):
        if _is_json_lines(source):
            return "JSON Lines", read_json_lines(source, table)
        return "JSON", read_document(source, table)
    if _FEED.match(first):
        return _read_as_feed(source, options)

    opening = source.peek(HEADER_WITHIN_LINES)
    if header := find_header(opening, table):
        names, delimiter = header
        return f"a table, split at {delimiter!r}", read_table(source, names, delimiter)
    if path_fields:
        return "a text file", read_text(source, path_fields)
    if first.startswith("<"):
        return _read_as_feed(source, options)
    if any(line.startswith('{"') for line in opening):
        return "JSON Lines", read_json_lines(source, table)
    if any(line.startswith("```") for line in opening):
        raise UnusableInput(CODE_FENCE)
    if any(line in ("{", "[") or line.startswith('[{"') for line in opening):
        raise UnusableInput(f"not valid JSON: remove what stands before it, {first[:40]!r}")
    if any(map(_UNDECODED.search, opening)):
        raise UnusableInput(f"{_UNKNOWN}, and {options.wrong_encoding_message()}")
    advice = options.map_advice("published=NAME")
    raise UnusableInput(f"{_UNKNOWN}; call a table's columns 'published' and 'text'{advice}")


def _read_as_feed(source: PeekableText, options: ReadOptions) -> _FormatAndRecords:
    """XML declares its own encoding, so the text is turned back into bytes for the feed reader."""
    data = source.read(MAX_FEED + 1).encode(errors="surrogateescape")
    return read_feed(source.name, data, options, "utf-8" if options.encoding else None)


def _is_json_lines(source: PeekableText) -> bool:
    """Whether each line is a JSON value. The first may be broken, so only its shape is checked."""
    first = source.peek(1)[0]
    if len(first) >= MAX_LINE or first.startswith("[") or first.endswith(("[", ",")):
        return False
    if first.endswith("}") and first.count("{") == first.count("}"):
        return True
    return any(line.startswith("{") for line in source.peek(2)[1:])
