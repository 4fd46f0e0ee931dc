"""The words that exports put around sentences. None holds a character that XML forbids."""

import re
from collections.abc import Iterable
from datetime import date
from html import escape

from storysofar.engine.domain.timeline import Quote, Timeline
from storysofar.formats.wording import counted, day_name, days_meant, printable, safe_url

NO_ENTRIES = "No entries yet."

_SITE = re.compile(r"https?://(?:www\.)?([\w.-]+)(?:[/?#]|:\d|$)")
# The id that an article is given when it has none tells a reader nothing.
_CONTENT_HASH = re.compile(r"^[0-9a-f]{24}$")


def title(timeline: Timeline) -> str:
    return printable(timeline.story or "The story so far")


def subtitle(timeline: Timeline) -> str:
    facts = [counted(timeline.articles, "article")]
    if timeline.as_of:
        facts.append(f"as of {day_name(timeline.as_of)}")
    if timeline.revision:
        facts.append(f"revision {timeline.revision}")
    return ", ".join(facts)


def credit(quote: Quote) -> str:
    """Whom the sentence is from; empty if that is unknown, or an editor wrote it."""
    site = _SITE.match(quote.url or "")
    name = quote.source or (site[1] if site else _CONTENT_HASH.sub("", quote.article_id))
    others = f" and {counted(len(quote.also), 'other outlet')}" if quote.also else ""
    return name and printable(name) + others


def notice(quote: Quote) -> str:
    """What a reader must know before taking the sentence as its source's; usually empty."""
    flags = {"edited": quote.edited, "source retracted": quote.source_retracted}
    raised = ", ".join(name for name, is_raised in flags.items() if is_raised)
    return f"({raised})" if raised else ""


def paragraph(quote: Quote, day: date | None, *, strong: bool = False) -> str:
    """The sentence and its linked credit, as HTML to stand under the day."""
    source, text = escape(credit(quote)), escape(printable(quote.text))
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


def paragraphs(quotes: Iterable[Quote], day: date | None, headline: Quote | None = None) -> str:
    heading = paragraph(headline, day, strong=True) if headline else ""
    return heading + "".join(paragraph(quote, day) for quote in quotes)
