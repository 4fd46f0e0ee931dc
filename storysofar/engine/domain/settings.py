"""A story's settings, and the checking of options that change them."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial
from typing import Any, Literal, TypedDict, Unpack
from zoneinfo import ZoneInfo

from storysofar.engine.domain.edit_types import NO_BANS, Bans
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.method_presets import PRESETS, Method, parse_method
from storysofar.engine.domain.native_values import native

# With no length given, a timeline has as many days and lines as earn their place, up to these.
DEFAULT_DATES, DEFAULT_SENTENCES = 20, 2
MAX_SENTENCES = 10
MAX_DATES = 10_000
MAX_TITLE, MAX_STANDFIRST = 200, 600
METHODS = tuple(PRESETS)


class ViewOptions(TypedDict, total=False):
    """The options, as a user types them, that only select among days already summarised."""

    dates: int | str
    sentences: int | str
    start: date | str | None
    end: date | str | None


class StoryOptions(ViewOptions, total=False):
    """Every option, as a user types it. Each one given changes that one of the `Settings`."""

    keywords: Iterable[str] | str
    method: str
    timezone: str | None
    llm: bool | str
    prefer: Iterable[str] | str
    exclude: Iterable[str] | str
    title: str
    standfirst: str
    featured: bool | str
    log: bool | str


@dataclass(frozen=True, slots=True)
class Settings:
    """All that decides a story's timeline besides its articles: checked, with defaults filled."""

    # A length that is given is a target to reach. With None, the default is only an upper limit.
    dates: int | Literal["auto"] | None = None
    sentences: int | None = None
    start: date | None = None
    end: date | None = None
    keywords: tuple[str, ...] = ()
    method: str = "default"
    timezone: str | None = None  # for articles stamped in UTC
    query: str | None = None  # which of the articles that name no story belong to it
    bans: Bans = NO_BANS  # copied from the log of decisions, since summarising needs them
    approval: bool = False  # the public gets only what an editor has approved
    llm: bool = True  # a language model may read its lines, if there is one
    prefer: tuple[str, ...] = ()  # outlets whose lines are chosen over others that are as good
    exclude: tuple[str, ...] = ()  # outlets whose articles do not count
    left_out: tuple[str, ...] = ()  # the ids of found articles that an editor has removed
    title: str = ""  # its heading, in place of its name
    standfirst: str = ""  # a sentence or two under that
    featured: bool = False  # it is listed on the public front page
    log: bool = True  # readers get each day's log, and not only entries, key points and posts

    @property
    def parsed_method(self) -> Method:
        return parse_method(self.method)

    @property
    def uses_llm(self) -> bool:
        return self.llm and self.parsed_method.grades_lines

    @property
    def most_dates(self) -> int | Literal["auto"]:
        return self.dates or DEFAULT_DATES

    @property
    def most_sentences(self) -> int:
        return self.sentences or DEFAULT_SENTENCES

    def fills(self, length: Literal["dates", "sentences"]) -> bool:
        """Whether this length is a number to reach, and not only a limit."""
        return getattr(self, length) is not None

    def with_options(self, **options: Unpack[StoryOptions]) -> "Settings":
        """Return these settings with the given options changed, or raise `InvalidSetting`."""
        changes = checked(options)
        for length in ("dates", "sentences"):
            if changes.get(length) == "default":
                changes[length] = None
        changed = replace(self, **changes)
        if changed.start and changed.end and changed.start > changed.end:
            raise InvalidSetting(
                f"the window starts on {changed.start}, after it ends on {changed.end}"
            )
        return changed

    def files_like(self, other: "Settings") -> bool:
        """Whether excerpts made under `other` are still valid under these settings."""
        ours, theirs = ((s.timezone, s.query, s.exclude) for s in (self, other))
        return ours == theirs

    def differs_only_in_display(self, other: "Settings") -> bool:
        shown = {name: getattr(other, name) for name in ("title", "standfirst", "featured", "log")}
        return replace(self, **shown) == other

    def summarises_like(self, other: "Settings") -> bool:
        """Whether digests made under `other` are still valid under these settings."""
        ours, theirs = ((s.keywords, s.parsed_method.summariser, s.bans) for s in (self, other))
        return ours == theirs


def checked(options: Mapping[str, object]) -> dict[str, Any]:
    """Parse each option. Raises `InvalidSetting` for one that is unknown or wrong."""
    if unknown := sorted(options.keys() - _PARSERS.keys()):
        raise InvalidSetting(f"unknown option {unknown[0]!r}; use {', '.join(_PARSERS)}")
    return {name: _PARSERS[name](native(value)) for name, value in options.items()}


def _count(name: str, most: int, value: object) -> int | str:
    if value == "default":
        return "default"
    number = (
        int(value) if isinstance(value, str) and value.isdecimal() and len(value) < 9 else value
    )
    if not isinstance(number, int) or not 1 <= number <= most:
        raise InvalidSetting(f"{name} must be a whole number from 1 to {most:,}")
    return number


def parse_day(value: object) -> date | None:
    if (value := native(value)) in (None, "", "open"):
        return None
    try:
        return value.date() if isinstance(value, datetime) else date.fromisoformat(str(value))
    except ValueError:
        raise InvalidSetting(f"{value!r} is not a day; write YYYY-MM-DD") from None


def required_day(value: object) -> date:
    if (day := parse_day(value)) is None:
        raise InvalidSetting("a day is needed; write YYYY-MM-DD")
    return day


def _phrases(name: str, value: Iterable[str] | str | None) -> tuple[str, ...]:
    words = value.split(",") if isinstance(value, str) else value or ()
    phrases = {" ".join(str(word).lower().split()) for word in words if word is not None} - {""}
    if not all(map(str.isprintable, phrases)):
        raise InvalidSetting(f"{name} must be printable text")
    return tuple(sorted(phrases))


def plain_line(name: str, most: int, value: object) -> str:
    text = "" if value is None else " ".join(str(value).split())
    if len(text) > most or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise InvalidSetting(f"a {name} is up to {most} printable characters")
    return text


def _outlets(value: Iterable[str] | str | None) -> tuple[str, ...]:
    names = _phrases("outlets", value)
    if not all(any(map(str.isalnum, name)) for name in names):
        raise InvalidSetting("an outlet's name needs a letter or a digit")
    return names


def _dates(value: object) -> int | str:
    return "auto" if value == "auto" else _count("dates, unless 'auto',", MAX_DATES, value)


def _method(value: object) -> str:
    parse_method(str(value))
    return "".join(str(value).lower().split())


def _timezone(value: object) -> str | None:
    if value in (None, "", "UTC"):
        return None
    try:
        return ZoneInfo(str(value)).key
    except (KeyError, ValueError, OSError):
        raise InvalidSetting(f"unknown time zone {value!r}; name one like Asia/Tokyo") from None


def _switch(name: str, value: object) -> bool:
    if value not in (True, False, "on", "off"):
        raise InvalidSetting(f"{name} must be on or off, not {value!r}")
    return value in (True, "on")


_PARSERS: dict[str, Callable[[Any], object]] = {
    "dates": _dates,
    "sentences": partial(_count, "sentences", MAX_SENTENCES),
    "start": parse_day,
    "end": parse_day,
    "keywords": partial(_phrases, "keywords"),
    "method": _method,
    "timezone": _timezone,
    "llm": partial(_switch, "llm"),
    "prefer": _outlets,
    "exclude": _outlets,
    "title": partial(plain_line, "title", MAX_TITLE),
    "standfirst": partial(plain_line, "standfirst", MAX_STANDFIRST),
    "featured": partial(_switch, "featured"),
    "log": partial(_switch, "log"),
}
