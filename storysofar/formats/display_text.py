"""How days, times and counts are worded for readers, in English whatever the locale."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from urllib.parse import quote as percent_encode
from zoneinfo import ZoneInfo

from storysofar.engine import language
from storysofar.engine.domain.incoming_records import Rejection, iso
from storysofar.engine.domain.timeline_types import Quote, reported_at
from storysofar.formats.input_limits import LISTED_REJECTIONS

_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WEB_ADDRESS = re.compile(r"https?://[^/\\?#\s]", re.IGNORECASE | re.ASCII)
_SITE = re.compile(r"https?://(?:www\.)?([\w.-]+)(?:[/?#]|:\d|$)")
_RELATIVE_DATE = re.compile(r"\D*|.* (?:ago|earlier|later)", re.IGNORECASE)
_ANOTHER_DAY = re.compile("yesterday|tomorrow|last|next|ago|earlier|later", re.IGNORECASE)
# What has a meaning in a URL, and so must not be encoded (RFC 3986, section 2).
_URL_SYNTAX = "%:/?#[]@!$&'()*+,;="


def day_name(day: date) -> str:
    return f"{_WEEKDAYS[day.weekday()]} {day.day} {_MONTHS[day.month - 1]} {day.year}"


def time_of(quote: Quote) -> str:
    """When on its publication day the quote's article last changed; empty if that is unknown."""
    if not quote.published:
        return ""
    moment = reported_at(quote)
    return f"{moment:%H:%M}" if "T" in iso(moment) else ""


def day_of(quote: Quote) -> date:
    return reported_at(quote).date()


def when(quote: Quote, today: date | None, *, always_day: bool = False) -> str:
    """The quote's time, after its day unless that is `today`; only its day if it has no time."""
    day, time = day_of(quote), time_of(quote)
    if not time:
        return day_name(day)
    if day == today and not always_day:
        return time
    this_week = today and abs((today - day).days) < len(_WEEKDAYS)
    return f"{_WEEKDAYS[day.weekday()] if this_week else day_name(day)} {time}"


def time_within_day(quote: Quote, day: date | None) -> str:
    """The quote's time for a list headed by `day`. A quote of another day shows its day too."""
    return time_of(quote) if day_of(quote) == day else when(quote, day)


def outlet(quote: Quote) -> str:
    """The quote's source, or else its site; empty if neither is known."""
    site = _SITE.match(quote.url or "")
    return quote.source or (site[1] if site else "")


def days_meant(quote: Quote, heading: date | None) -> str:
    """A note such as "(yesterday: Mon 25 Mar 2024)" for relative dates that could mislead."""
    notes = (
        f"{printable(named.text)}: {day_name(named.value)}"
        for named in quote.dates
        if named.sure
        and _RELATIVE_DATE.fullmatch(named.text)
        and (named.value != heading or _ANOTHER_DAY.search(named.text))
    )
    joined = "; ".join(dict.fromkeys(notes))
    return joined and f"({joined})"


def counted(number: int, noun: str) -> str:
    """Such as "1 article" or "1,200 articles"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def abridged(rejections: Sequence[Rejection], most: int = LISTED_REJECTIONS) -> list[Rejection]:
    """At most `most` rejections: the first ones, and the last, which may say why reading ended."""
    return [*rejections[: most - 1], *rejections[most - 1 :][-1:]]


def printable(text: str) -> str:
    """The text with control characters made spaces, so that it is safe for a terminal or a log."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def words_of(quote: Quote) -> str:
    """The quote's text as people are shown it. Formats for programs keep it exactly."""
    return printable(language.untokenised(quote.text))


def safe_url(url: str | None) -> str | None:
    """The URL if it is http or https, with spaces, angle brackets and the like percent-encoded."""
    url = (url or "").strip()
    if not _WEB_ADDRESS.match(url):
        return None
    return percent_encode(url, safe=_URL_SYNTAX, errors="replace")


def headline(story: str) -> str:
    """A story's name as a heading: "bridge-collapse" gives "Bridge collapse"."""
    words = story if " " in story else story.replace("-", " ").replace("_", " ").strip() or story
    return words[:1].upper() + words[1:]


def stamp(moment: str, timezone: str | None = None) -> str:
    """An ISO time in words, in the zone, such as "Tue 26 Mar 2024, 14:05 UTC"."""
    local = datetime.fromisoformat(moment).astimezone(ZoneInfo(timezone or "UTC"))
    return f"{day_name(local.date())}, {local:%H:%M %Z}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{max(seconds, 0) * 1000:.0f} ms"
    for unit, length in (("d", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.1f} s"
