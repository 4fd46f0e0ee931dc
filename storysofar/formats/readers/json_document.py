"""A JSON document of any size, read a record at a time.

ijson is not used because it cannot limit a record's size, or go on after NaN or a bad record.
"""

import re
from collections.abc import Generator
from contextlib import suppress
from itertools import count

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Rejection
from storysofar.formats.input_limits import (
    MAX_FIELDS,
    MAX_LINE,
    MAX_NESTING,
    MAX_SKIPPED,
    MAX_STEPS,
)
from storysofar.formats.readers.api_unwrapping import WRAPPERS, is_article, unpack
from storysofar.formats.readers.feeds import is_json_feed
from storysofar.formats.readers.json_lines import TOO_DEEP, parse_json
from storysofar.formats.readers.peekable_text import NOT_READ, PeekableText
from storysofar.formats.records.field_names import FieldNameTable
from storysofar.formats.records.validation import TOO_MANY_FIELDS, RawRecord, RawRecords

# Characters read at a time. Any size works; this one makes few records span two reads.
CHUNK = 2**20

_TOO_LARGE = f"the record is over the limit of {MAX_LINE:,} characters"
_TOO_MANY = f"the record is over the limit of {MAX_STEPS:,} strings and brackets"
_SEPARATORS = re.compile(r"[\s,]*+")
_SCALAR = re.compile(r"""[^\s,"\[\]{}]*+""")
_UP_TO_BRACKET = re.compile(r"""[^"\[\]{}]*+""")
_UP_TO_QUOTE = re.compile(r"""(?:[^"\\\n]++|\\.)*+""")


def read_document(source: PeekableText, table: FieldNameTable) -> RawRecords:
    opening = source.read(MAX_LINE + 1)
    # Parse it whole if it is small, since an object's last field may show that it is an article.
    with suppress(UnusableInput):
        yield from unpack(source.name, _parse_within_limit(opening), table)
        return
    cursor = _JsonScanner(source, opening)
    try:
        while cursor.peek():
            origin = cursor.origin
            if (value := (yield from _stream_value(cursor, table, depth=0))) is not None:
                yield from unpack(origin, value, table)
    except UnusableInput as error:
        yield Rejection(cursor.origin, f"{error}; {NOT_READ}")


def _stream_value(
    cursor: "_JsonScanner", table: FieldNameTable, depth: int
) -> Generator[RawRecord | Rejection, None, object]:
    """Yield the records inside the next value. If it wraps none, return the value itself."""
    if depth > MAX_NESTING:
        raise UnusableInput(TOO_DEEP)
    if cursor.accept("["):
        numbers = count(1)
        while not cursor.accept("]"):
            origin, text = f"{cursor.origin}, record {next(numbers)}", cursor.take()
            try:
                yield from unpack(origin, _parse_within_limit(text), table)
            except UnusableInput as error:
                yield Rejection(origin, str(error))
        return None
    start = cursor.position
    if not cursor.accept("{"):
        return _parse_within_limit(cursor.take())

    fields: dict[str, object] = {}
    origin, size, wraps, steps = cursor.origin, 0, False, count()
    while not cursor.accept("}"):
        if next(steps) > MAX_FIELDS:
            raise UnusableInput(TOO_MANY_FIELDS)
        name = _parse_within_limit(cursor.take())
        if not isinstance(name, str) or not cursor.accept(":"):
            raise UnusableInput("not valid JSON: expected a field's name and a colon")
        may_wrap = name in WRAPPERS and cursor.peek() in ("[", "{")
        if may_wrap and not (is_article(fields, table) or is_json_feed(fields)):
            fields[name] = yield from _stream_value(cursor, table, depth + 1)
            wraps = wraps or fields[name] is None
        elif (size := size + len(name) + len(text := cursor.take())) <= MAX_LINE:
            fields[name] = _parse_within_limit(text)
    is_envelope = wraps and not is_article(fields, table)
    if (size if is_envelope else cursor.position - start) > MAX_LINE:
        yield Rejection(origin, _TOO_LARGE)
        return None
    return None if is_envelope else fields


def _parse_within_limit(text: str) -> object:
    if len(text) > MAX_LINE:
        raise UnusableInput(_TOO_LARGE)
    return parse_json(text)


class _JsonScanner:
    """Finds where values end, so that `json` can be handed one at a time."""

    def __init__(self, source: PeekableText, opening: str) -> None:
        self._source, self._text, self._at, self._line = source, opening, 0, 1
        self.position = 0  # the number of characters passed
        self._taken: list[str] = []
        self._characters_left: int | None = None  # within `take`; negative once over the limit

    @property
    def origin(self) -> str:
        return f"{self._source.name}:{self._line}"

    def peek(self) -> str:
        """The first character of what comes next, or nothing at the end."""
        return self._skip(_SEPARATORS)

    def accept(self, mark: str) -> bool:
        """Move past `mark` if it comes next, and say whether it did."""
        if found := self.peek() == mark:
            self._advance(self._at + 1)
        return found

    def take(self) -> str:
        """The next value's text. One that is over the limit is cut off just past the limit."""
        first = self.peek()
        self._taken, self._characters_left = [], MAX_LINE + 1
        if first in ('"', "[", "{"):
            self._skip_nested()
        else:
            self._skip(_SCALAR)
        self._characters_left = None
        if not (text := "".join(self._taken)):
            raise UnusableInput(f"not valid JSON: unexpected {first or 'end'}")
        return text

    def _skip_nested(self) -> None:
        depth, steps = 0, count()
        while mark := self._skip(_UP_TO_BRACKET):
            if next(steps) > MAX_STEPS:
                raise UnusableInput(_TOO_MANY)
            self._advance(self._at + 1)
            if mark == '"':
                if self._skip(_UP_TO_QUOTE) != '"':
                    break
                self._advance(self._at + 1)
            else:
                depth += 1 if mark in "[{" else -1
            if depth == 0:
                return
            if depth > MAX_NESTING:
                raise UnusableInput(TOO_DEEP)
        raise UnusableInput("not valid JSON: a string, array or object is never closed")

    def _skip(self, pattern: re.Pattern[str]) -> str:
        """Move past the pattern, reading on as needed, and return the character after it."""
        while run := pattern.match(self._text, self._at):
            self._advance(run.end())
            # One character short of the end, it may have stopped inside an escape.
            if self._at < len(self._text) - 1 or not (more := self._source.read(CHUNK)):
                break
            self._text, self._at = self._text[self._at :] + more, 0
        return self._text[self._at : self._at + 1]

    def _advance(self, end: int) -> None:
        passed, self._at = self._text[self._at : end], end
        self._line += passed.count("\n")
        self.position += len(passed)
        if self._characters_left is None:
            return
        if self._characters_left > 0:
            self._taken.append(passed)
        self._characters_left -= len(passed)
        if self._characters_left < -MAX_SKIPPED:
            raise UnusableInput(_TOO_LARGE)
