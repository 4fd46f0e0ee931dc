"""Checking what an editor types or sends back, before any of it is saved."""

import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime

from storysofar.engine.domain.edit_types import Edit, Kind
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.settings import MAX_SENTENCES, parse_day
from storysofar.engine.domain.timeline_types import Entry, reported_at

MAX_TEXT = 5_000
MAX_EDITOR = 100

_DAY, _TEXT, _OLD_LINE = "a day", "a text", "the line that it replaces"
# What each kind of edit must be given. A pick may also name a line that it replaces, and a note
# the day that is meant.
_TAKES: dict[Kind, list[str]] = {
    "pin": [_DAY],
    "hide": [_DAY],
    "write": [_DAY, _TEXT],
    "reword": [_DAY, _TEXT],
    "pick": [_DAY, _TEXT],
    "reword-line": [_TEXT, _OLD_LINE],
    "ban-sentence": [_TEXT],
    "ban-source": [_TEXT],
    "post": [_TEXT],
    "key-point": [_TEXT],
    "note": [_TEXT],
}


@dataclass(frozen=True, slots=True)
class EditRequest:
    """An edit as it is asked for. `Stories.edit` says what each part means."""

    kind: Kind
    day: date | str | None = None
    text: str = ""
    article_id: str | None = None
    at: datetime | str | None = None
    replaces: str = ""
    seen: Entry | None = None
    force: bool = False
    words: str = ""

    def checked(self) -> Edit:
        """Return the edit, with no id or credits yet, or raise `InvalidSetting`."""
        kind, day = self.kind, parse_day(self.day)
        text, replaces = clean_text(self.text), clean_text(self.replaces)
        if kind not in _TAKES:
            raise InvalidSetting(f"unknown edit {kind!r}; choose from {', '.join(_TAKES)}")
        given = {_DAY: day and kind != "note", _TEXT: text, _OLD_LINE: replaces and kind != "pick"}
        if list(filter(given.get, given)) != _TAKES[kind]:
            raise InvalidSetting(f"{kind} takes {' and '.join(_TAKES[kind])}")
        if self.seen:
            check_seen(self.seen, self.seen.date if kind == "reword-line" else day)
        if self.words and kind != "note":
            raise InvalidSetting(f"only a note takes the words for a day, and this is {kind!r}")
        return Edit(0, kind, day, text, replaces=replaces, words=clean_text(self.words))


def clean_text(text: str) -> str:
    """Check an editor's text. Soft hyphens and joiners are allowed, but control codes are not."""
    text = " ".join(text.split())
    if len(text) > MAX_TEXT or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise InvalidSetting(f"an edit's text is up to {MAX_TEXT:,} printable characters")
    return text


def check_seen(entry: Entry, day: date | None) -> None:
    """Refuse an entry that no timeline could have given for this day."""
    try:
        times = [reported_at(quote) for quote in entry.lines if quote.article_id or quote.published]
    except (ValueError, OverflowError):
        times = None
    if times is None or entry.date != day or len(entry.sentences) > MAX_SENTENCES:
        raise InvalidSetting(f"that is not an entry for {day} as a timeline gives it")


def checked_name(by: str) -> str:
    if len(by) > MAX_EDITOR or not by.isprintable():
        raise InvalidSetting(f"an editor's name is up to {MAX_EDITOR} printable characters")
    return by


def signed(by: str) -> tuple[str, str]:
    """Return the time and the editor's name, which are the first fields of a `Decision`."""
    return datetime.now(UTC).isoformat(timespec="seconds"), checked_name(by)
