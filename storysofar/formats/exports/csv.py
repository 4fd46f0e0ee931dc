"""A table for spreadsheets, with one row for each sentence."""

import csv
import datetime as dt
import io

from storysofar.engine.domain.timeline import Quote, Timeline
from storysofar.formats.exports.captions import credit, notice
from storysofar.formats.wording import days_meant, printable, safe_url

_COLUMNS = (
    "section",
    "date",
    "text",
    "source",
    "url",
    "published",
    "article_id",
    "notice",
    "days_meant",
    "headline",
    "headline_source",
)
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
            table.writerows(_row(section, entry.date, q, entry.headline) for q in entry.sentences)
    return output.getvalue()


def _row(
    section: str, day: dt.date | None, quote: Quote, headline: Quote | None = None
) -> list[str]:
    origin = quote.source, safe_url(quote.url), quote.published, quote.article_id
    cells = section, day.isoformat() if day else None, quote.text, *origin, notice(quote)
    title = (headline.text, credit(headline)) if headline else ("", "")
    return [_as_text(cell or "") for cell in (*cells, days_meant(quote, day), *title)]


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    cell = printable(cell).strip()
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
