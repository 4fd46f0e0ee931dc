"""Titles, credits and notices that exports put around sentences. All are safe for XML."""

import re
from collections.abc import Iterable
from datetime import date
from html import escape

from storysofar.engine.domain.timeline_types import DayLog, Development, Entry, Quote, Timeline
from storysofar.formats.display_text import (
    counted,
    day_name,
    days_meant,
    headline,
    outlet,
    printable,
    safe_url,
    time_within_day,
    when,
    words_of,
)

NO_ENTRIES = "No entries yet."
NO_DEVELOPMENTS = "No reports are listed for this day."
# An entry of this importance is shown more prominently.
TURNING_POINT = 0.8

# The id that an article is given when it has none tells a reader nothing.
_CONTENT_HASH = re.compile(r"^[0-9a-f]{24}$")


def is_turning_point(entry: Entry) -> bool:
    return (entry.importance or 0) >= TURNING_POINT


def title(timeline: Timeline) -> str:
    return printable(timeline.title or headline(timeline.story or "The story so far"))


def subtitle(timeline: Timeline) -> str:
    facts = [counted(timeline.articles, "article")]
    if timeline.as_of:
        facts.append(f"as of {day_name(timeline.as_of)}")
    if timeline.revision:
        facts.append(f"revision {timeline.revision}")
    return ", ".join(facts)


def log_subtitle(log: DayLog) -> str:
    more = f"; {log.omitted:,} minor ones left out" if log.omitted else ""
    return counted(log.total, "development") + more


def key_points(timeline: Timeline) -> tuple[Development, ...]:
    """The key points to print above `latest`; none if they would only repeat it."""
    points = timeline.key_points
    repeat = set(points) == set(timeline.latest.sentences)
    return () if repeat and not any(each.pinned for each in points) else points


def top_sections(timeline: Timeline) -> dict[str, list[tuple[str, Quote]]]:
    """The key points and the latest, by heading, as (time, quote). An empty one is left out."""
    day = timeline.latest.date
    sections: dict[str, list[tuple[str, Quote]]] = {
        "Key points": [(when(quote, day), quote) for quote in key_points(timeline)],
        "Latest": [(time_within_day(quote, day), quote) for quote in timeline.latest.sentences],
    }
    return {heading: rows for heading, rows in sections.items() if rows}


def credit(quote: Quote) -> str:
    """Such as "Gazette and 2 other outlets"; empty if unknown, or if an editor wrote it."""
    name, others = outlet(quote) or _CONTENT_HASH.sub("", quote.article_id), quote.also
    more = f" and {counted(len(others), 'other outlet')}" if others else ""
    return name and printable(name) + more


def notice(quote: Quote) -> str:
    """A warning such as "(edited, source corrected)"; usually empty."""
    is_post = isinstance(quote, Development) and not quote.article_id
    flags = {
        "from the editor" if is_post else "edited": quote.edited,
        "source retracted": quote.source_retracted,
        "source corrected": quote.source_corrected,
        "superseded": isinstance(quote, Development) and quote.superseded,
    }
    raised = ", ".join(name for name, is_raised in flags.items() if is_raised)
    return f"({raised})" if raised else ""


def paragraph(quote: Quote, day: date | None, *, strong: bool = False) -> str:
    """The sentence and its linked credit, as HTML to stand under the day."""
    source, text = escape(credit(quote)), escape(words_of(quote))
    if source and (url := safe_url(quote.url)):
        source = f'<a href="{escape(url)}" rel="noopener noreferrer">{source}</a>'
    meant, flags = escape(days_meant(quote, day)), notice(quote)
    parts = (
        f"<strong>{text}</strong>" if strong else text,
        meant and f"<small>{meant}</small>",
        source and f"<cite>— {source}</cite>",
        flags and f"<small>{flags}</small>",
    )
    return f"<p>{' '.join(filter(None, parts))}</p>"


def paragraphs(quotes: Iterable[Quote], day: date | None, title: Quote | None = None) -> str:
    heading = paragraph(title, day, strong=True) if title else ""
    return heading + "".join(paragraph(quote, day) for quote in quotes)
