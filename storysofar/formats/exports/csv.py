"""A table for spreadsheets, with one row for each sentence."""

import csv
import datetime as dt
import io

from storysofar.engine.domain.timeline import Quote, Timeline
from storysofar.formats.exports.captions import notice
from storysofar.formats.wording import printable, safe_url

_COLUMNS = ("section", "date", "text", "source", "url", "published", "article_id", "notice")
_FORMULA_STARTS = ("=", "+", "-", "@")


def write(timeline: Timeline) -> str:
    output = io.StringIO()
    # Quoted throughout, so that a spreadsheet that also splits at semicolons finds no new cell.
    table = csv.writer(output, quoting=csv.QUOTE_ALL, lineterminator="\n")
    table.writerow(_COLUMNS)
    latest = timeline.latest
    table.writerows(_row("latest", latest.date, quote) for quote in latest.sentences)
    for section, entries in (("timeline", timeline.entries), ("upcoming", timeline.upcoming)):
        for entry in entries:
            table.writerows(_row(section, entry.date, quote) for quote in entry.sentences)
    return output.getvalue()


def _row(section: str, day: dt.date | None, quote: Quote) -> list[str]:
    origin = quote.source, safe_url(quote.url), quote.published, quote.article_id
    cells = section, day.isoformat() if day else None, quote.text, *origin, notice(quote)
    return [_as_text(cell or "") for cell in cells]


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    cell = printable(cell).strip()
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
