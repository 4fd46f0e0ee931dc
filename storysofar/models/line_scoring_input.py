"""Writes a line, and a little about its article, as the one short text that the reader model takes.

An encoder cannot work out which day "Tuesday" is, so each day that the line names is put as
"today", "earlier" or "later", as seen from the day that the line would be printed under. The model
was fitted on these very words, so they change only with its weights.
"""

import re
from bisect import bisect_right
from datetime import date

from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.timeline_types import Quote

# Separates the line from what is said of its article.
SEPARATOR = " [SEP] "
# Enough of an article's address and opening to tell a column from a report.
SECTION_WORDS, OPENING_WORDS = 3, 10
# A line is found in its article's opening by this many of its first characters.
START = 40

# How many days after the line's day its article came out, in steps, and a word for each.
_LAGS, _LAG_WORDS = (0, 1, 2, 7), ("before", "same", "next", "week", "long")
_TOKENISED = re.compile(r"-[LR][RS]B-|``|''|[\[\]]")
_PLAIN = {"-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"'}
# The folders of an address, short of the last, which is the headline again.
_FOLDERS = re.compile(r"https?://(?:([a-z]{4,})\.(?=[^./]+\.))?[^/]*((?:/[^/?#]*(?=/[^?#]))*)")
_SECTION = re.compile(r"(?<=/)[a-z]{4,20}(?:[-_][a-z]{2,20})?(?=/|$)")


def reader_input(day: date, line: CandidateLine) -> str:
    quote, opening = line.quote, line.gist.opening
    lag = (date.fromisoformat(quote.published[:10]) - day).days
    at = opening.find(quote.text[:START])
    place = "body" if at < 0 and opening else "lead"
    rest = opening[len(quote.text) :] if at == 0 else opening[:at] if at > 0 else opening
    own = f"{_LAG_WORDS[bisect_right(_LAGS, lag)]} {place}: {_as_seen_from(day, quote)}"
    article = f"{' '.join(_sections(quote.url))} | {' '.join(rest.split()[:OPENING_WORDS])}"
    return SEPARATOR.join(_TOKENISED.sub(lambda m: _PLAIN.get(m[0], ""), t) for t in (own, article))


def _as_seen_from(day: date, quote: Quote) -> str:
    text = quote.text
    for each in sorted(quote.dates, key=lambda each: -each.start):
        word = "today" if each.value == day else "earlier" if each.value < day else "later"
        text = f"{text[: each.start]}{word}{text[each.end :]}"
    return text


def _sections(url: str | None) -> list[str]:
    """The names of the site's sections in an address, such as "opinion" or "blogs"."""
    if not (found := _FOLDERS.match((url or "").lower())):
        return []
    return [*filter(None, [found[1]]), *_SECTION.findall(found[2])][:SECTION_WORDS]
