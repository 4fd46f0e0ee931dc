"""CommonMark, with a heading for each day."""

import re
from collections.abc import Iterable
from datetime import date

from storysofar.engine.domain.timeline_types import DayLog, Entry, Quote, Timeline
from storysofar.formats.display_text import (
    day_name,
    day_of,
    days_meant,
    printable,
    safe_url,
    time_of,
    words_of,
)
from storysofar.formats.exports import labels

# Only what could be read as markup is escaped, so that the file is still pleasant unrendered.
_MARKUP = re.compile(
    r"""
    [\\`*_\[\]<>&#|~${}]    # inline markup, with the common extensions
    | ^[-+]                 # a nested list or a rule
    | :(?=//) | (?<=www)\.  # a bare address
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def write(timeline: Timeline) -> str:
    blocks = [f"# {_escape(labels.title(timeline))}", _escape(timeline.standfirst)]
    blocks = [*filter(None, blocks), labels.subtitle(timeline)]
    for heading, rows in labels.top_sections(timeline).items():
        items = (_list_item(quote, day_of(quote), time) for time, quote in rows)
        blocks += [f"## {heading}", "\n".join(items)]
    blocks += ["## Timeline", *(_entry_blocks(timeline.entries) or [labels.NO_ENTRIES])]
    if timeline.upcoming:
        blocks += ["## Upcoming", *_entry_blocks(timeline.upcoming)]
    return "\n\n".join(blocks) + "\n"


def write_log(log: DayLog) -> str:
    items = "\n".join(_list_item(each, log.date, time_of(each)) for each in log.developments)
    blocks = f"# {day_name(log.date)}", labels.log_subtitle(log), items
    return "\n\n".join(filter(None, blocks)) + "\n"


def _entry_blocks(entries: Iterable[Entry]) -> list[str]:
    blocks = []
    for entry in entries:
        blocks.append(f"### {day_name(entry.date)}")
        if headline := entry.headline:
            blocks.append(
                f"**{_escape(words_of(headline))}** {_credit(headline, entry.date)}".rstrip()
            )
        blocks.append("\n".join(_list_item(quote, entry.date) for quote in entry.sentences))
    return blocks


def _list_item(quote: Quote, day: date | None, time: str = "") -> str:
    parts = "-", time and f"**{time}**", _escape(words_of(quote)), _credit(quote, day)
    return " ".join(filter(None, parts))


def _credit(quote: Quote, day: date | None) -> str:
    source = _escape(labels.credit(quote))
    if source and (url := safe_url(quote.url)):
        source = f"[{source}](<{url}>)"
    parts = _escape(days_meant(quote, day)), source and f"— {source}", labels.notice(quote)
    return " ".join(filter(None, parts))


def _escape(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", printable(text).strip())
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)
