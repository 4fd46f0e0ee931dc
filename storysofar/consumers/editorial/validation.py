"""Checking what an editor types or sends back, before any of it is saved."""

import unicodedata
from datetime import UTC, date, datetime
from typing import Literal

from storysofar.engine.domain.edits import Edit, LogEntry
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.settings import MAX_SENTENCES
from storysofar.engine.domain.timeline import Entry, reported_at

MAX_TEXT = 5_000
MAX_EDITOR = 100


def clean_text(text: str) -> str:
    """Soft hyphens, joiners and the like are part of real sentences. Control codes are not."""
    text = " ".join(text.split())
    if len(text) > MAX_TEXT or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise InvalidSetting(f"an edit's text is up to {MAX_TEXT:,} printable characters")
    return text


def check_seen(entry: Entry, day: date | None) -> None:
    try:
        times = [reported_at(quote) for quote in entry.lines if quote.article_id or quote.published]
    except (ValueError, OverflowError):
        times = None
    if times is None or entry.date != day or len(entry.sentences) > MAX_SENTENCES:
        raise InvalidSetting(f"that is not an entry for {day} as a timeline gives it")


def logged(by: str, action: Literal["made", "undone"], edit: Edit) -> LogEntry:
    if len(by) > MAX_EDITOR or not by.isprintable():
        raise InvalidSetting(f"an editor's name is up to {MAX_EDITOR} printable characters")
    return LogEntry(datetime.now(UTC).isoformat(timespec="seconds"), by, action, edit)
