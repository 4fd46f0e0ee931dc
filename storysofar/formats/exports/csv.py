"""A table for spreadsheets, with one row for each sentence."""

import csv
import datetime as dt
import io

from storysofar.engine.domain.timeline_types import DayLog, Quote, Timeline
from storysofar.formats.display_text import day_of, printable, safe_url
from storysofar.formats.exports.labels import notice

_COLUMNS = ("section", "date", "text", "source", "url", "published", "article_id", "notice")
_FORMULA_STARTS = ("=", "+", "-", "@")


def write(timeline: Timeline) -> str:
    rows = [_row("latest", day_of(quote), quote) for quote in timeline.latest.sentences]
    for section, entries in (("timeline", timeline.entries), ("upcoming", timeline.upcoming)):
        rows += (_row(section, e.date, quote) for e in entries for quote in e.sentences)
    rows += (_row("key_points", day_of(each), each) for each in timeline.key_points)
    return _table(rows)


def write_log(log: DayLog) -> str:
    return _table([_row("log", log.date, each) for each in log.developments])


def _table(rows: list[list[str]]) -> str:
    output = io.StringIO()
    # Quoted throughout, so that a spreadsheet that also splits at semicolons finds no new cell.
    csv.writer(output, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows([_COLUMNS, *rows])
    return output.getvalue()


def _row(section: str, day: dt.date | None, quote: Quote) -> list[str]:
    origin = quote.source, safe_url(quote.url), quote.published, quote.article_id
    cells = section, day.isoformat() if day else None, quote.text, *origin, notice(quote)
    return [_as_text(cell or "") for cell in cells]


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    cell = printable(cell).strip()
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
