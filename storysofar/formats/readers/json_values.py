"""JSON text that is small enough to parse whole: a line of JSON Lines, or one record."""

import json
from collections.abc import Iterator

from storysofar.engine.domain.article import Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.fields import Table
from storysofar.formats.limits import MAX_NESTING
from storysofar.formats.readers.envelopes import unpack
from storysofar.formats.readers.source import LONG_LINE, Source
from storysofar.formats.records import Found

TOO_DEEP = f"not valid JSON: nested over the limit of {MAX_NESTING} levels"


def read_lines(source: Source, table: Table) -> Iterator[Found | Rejection]:
    for number, line in enumerate(source.lines(), start=1):
        origin = f"{source.name}:{number}"
        if line is None:
            yield Rejection(origin, LONG_LINE)
        elif line.strip():
            try:
                yield from unpack(origin, parse(line), table)
            except UnusableInput as error:
                yield Rejection(origin, str(error))


def parse(text: str) -> object:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise UnusableInput(f"not valid JSON: {error.msg} (column {error.colno})") from None
    except ValueError as error:
        raise UnusableInput(f"not valid JSON: {error}") from None
    except RecursionError:
        raise UnusableInput(TOO_DEEP) from None
    if text.count("[") + text.count("{") > MAX_NESTING and _is_too_deep(value):
        raise UnusableInput(TOO_DEEP)
    return value


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            inner
            for outer in level
            if isinstance(outer, dict | list)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
        ]
    return any(isinstance(inner, dict | list) for inner in level)
