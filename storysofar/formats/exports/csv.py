"""A table for spreadsheets, with one row for each sentence."""

import csv
import datetime as dt
import io
from typing import Any

from storysofar.engine.domain.timeline_types import DayLog, Quote, Timeline
from storysofar.formats.display_text import day_of, printable, safe_url
from storysofar.formats.exports.labels import notice

_COLUMNS = ("section", "date", "text", "source", "url", "published", "article_id", "notice")
_FORMULA_STARTS = ("=", "+", "-", "@")


Row = dict[str, Any]


def write(timeline: Timeline) -> str:
    return _table(rows(timeline))


def write_log(log: DayLog) -> str:
    return _table(log_rows(log))


def rows(timeline: Timeline) -> list[Row]:
    found = [_row("latest", day_of(quote), quote) for quote in timeline.latest.sentences]
    for section, entries in (("timeline", timeline.entries), ("upcoming", timeline.upcoming)):
        found += (_row(section, e.date, quote) for e in entries for quote in e.sentences)
    return found + [_row("key_points", day_of(each), each) for each in timeline.key_points]


def log_rows(log: DayLog) -> list[Row]:
    return [_row("log", log.date, each) for each in log.developments]


def _row(section: str, day: dt.date, quote: Quote) -> Row:
    origin = quote.source, safe_url(quote.url), quote.published, quote.article_id
    return dict(zip(_COLUMNS, (section, day, quote.text, *origin, notice(quote)), strict=True))


def _table(rows: list[Row]) -> str:
    cells = ([_as_text(str(cell or "")) for cell in row.values()] for row in rows)
    output = io.StringIO()
    # Quoted throughout, so that a spreadsheet that also splits at semicolons finds no new cell.
    csv.writer(output, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows([_COLUMNS, *cells])
    return output.getvalue()


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    cell = printable(cell).strip()
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
