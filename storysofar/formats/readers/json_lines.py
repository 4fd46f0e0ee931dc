"""JSON Lines, and parsing one JSON value within the limits."""

import json

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Rejection
from storysofar.formats.input_limits import MAX_BRACKETS, MAX_NESTING
from storysofar.formats.readers.api_unwrapping import unpack
from storysofar.formats.readers.peekable_text import LONG_LINE, PeekableText
from storysofar.formats.records.field_names import FieldNameTable
from storysofar.formats.records.validation import RawRecords

TOO_DEEP = f"not valid JSON: nested over the limit of {MAX_NESTING} levels"
CODE_FENCE = "a Markdown code fence is not JSON; remove the lines with ```"


def read_json_lines(source: PeekableText, table: FieldNameTable) -> RawRecords:
    for number, line in source.lines():
        origin = f"{source.name}:{number}"
        if line is None:
            yield Rejection(origin, LONG_LINE)
        elif line.strip():
            try:
                yield from unpack(origin, parse_json(line), table)
            except UnusableInput as error:
                yield Rejection(origin, str(error))


def parse_json(text: str) -> object:
    if (brackets := text.count("[") + text.count("{")) > MAX_BRACKETS:
        raise UnusableInput(f"the record is over the limit of {MAX_BRACKETS:,} objects and arrays")
    if text.startswith("```"):
        raise UnusableInput(CODE_FENCE)
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise UnusableInput(f"not valid JSON: {error.msg} (column {error.colno})") from None
    except ValueError as error:
        raise UnusableInput(f"not valid JSON: {error}") from None
    except RecursionError:
        raise UnusableInput(TOO_DEEP) from None
    if brackets > MAX_NESTING and _is_too_deep(value):
        raise UnusableInput(TOO_DEEP)
    return value


def _is_too_deep(value: object) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, (dict, list))
        ]
    return bool(level)
