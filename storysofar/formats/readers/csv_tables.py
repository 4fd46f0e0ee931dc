"""Spreadsheets saved as CSV or TSV."""

import csv
from collections.abc import Iterator
from contextlib import suppress

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Rejection
from storysofar.formats.input_limits import MAX_LINE
from storysofar.formats.readers.peekable_text import LONG_LINE, NOT_READ, PeekableText
from storysofar.formats.records.field_names import FieldNameTable, candidates_in
from storysofar.formats.records.validation import RawRecord, RawRecords

DELIMITERS = ",;\t|"
# Room for a title and notes above the header.
HEADER_WITHIN_LINES = 30
# Characters: room for thousands of columns.
LONGEST_HEADER = 100_000


def find_header(lines: list[str], table: FieldNameTable) -> tuple[list[str], str] | None:
    """The names and delimiter of the first line with the columns that a record needs."""
    for line in (each for each in lines if len(each) <= LONGEST_HEADER):
        for delimiter in filter(line.__contains__, DELIMITERS):
            with suppress(csv.Error):
                names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                if has_needed_columns(names, table):
                    return _nonblank(names), delimiter
    return None


def has_needed_columns(names: list[str], table: FieldNameTable) -> bool:
    """Whether a row with these columns could be an article or a retraction."""
    found = candidates_in(dict.fromkeys(names, "named"), table)
    is_article = found["published"] and (found["text"] or found["title"])
    return bool(is_article or (found["status"] and (found["id"] or found["url"])))


def read_table(source: PeekableText, header: list[str], delimiter: str) -> RawRecords:
    names: list[str] = []
    for origin, cells in _rows(source, delimiter):
        if isinstance(cells, str):
            yield Rejection(origin, cells)
        # The header comes again wherever two exports were joined.
        elif (nonblank := _nonblank(cells)) == header:
            names = cells
        elif not names or nonblank in ([], ["```"]):  # A Markdown fence opened above the header.
            continue
        elif _nonblank(cells[len(names) :]):
            reason = f"the row has {len(cells)} cells and the header {len(names)}"
            yield Rejection(origin, f"{reason}; quote any cell that holds {delimiter!r}")
        else:
            # Backwards, so that the first of two columns with one name counts.
            yield RawRecord(origin, dict(reversed(list(zip(names, cells, strict=False)))))


def _rows(source: PeekableText, delimiter: str) -> Iterator[tuple[str, list[str] | str]]:
    """Each row's origin, with its cells or the reason why it has none."""
    csv.field_size_limit(MAX_LINE)  # The default is shorter than a long article.
    first = size = 0

    def within_limit(numbered: tuple[int, str | None]) -> str:
        nonlocal first, size
        first, line = first or numbered[0], numbered[1]
        if line is None:
            raise UnusableInput(LONG_LINE)
        if (size := size + len(line)) > MAX_LINE:  # The next row's start cannot be found.
            unread.close()
            limit = f"the limit of {MAX_LINE:,} characters"
            raise UnusableInput(f"the row is over {limit}, or a quotation mark is open; {NOT_READ}")
        return line

    unread = source.lines()
    lines = map(within_limit, unread)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        first = size = 0
        try:
            row: list[str] | str = next(reader)
        except StopIteration:
            return
        except UnusableInput as error:
            row = str(error)
        except csv.Error as error:
            row = f"not valid CSV: {error}; check the row's quotation marks"
        if any(row):
            yield f"{source.name}:{first}" if first else source.name, row


def _nonblank(cells: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, cells)))
