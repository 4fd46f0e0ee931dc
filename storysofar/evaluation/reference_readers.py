"""Reading reference timelines, in tilse's text format and in news-tls's JSON Lines."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path

import msgspec

from storysofar.engine.domain.errors import UnusableInput

# A timeline as it is scored, whoever wrote it.
SentencesByDay = dict[date, list[str]]

# Published references do not always pad the month and the day.
_DAY = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)")


def read_tilse(file: Path) -> SentencesByDay:
    """Read entries of a date line and sentences, between dashes. A repeated date's last counts."""
    days: SentencesByDay = {}
    sentences: list[str] | None = None
    for origin, line in _numbered_lines(file):
        if _DAY.fullmatch(line):
            sentences = days[_day(line, origin)] = []
        elif set(line) != {"-"}:
            if sentences is None:
                raise UnusableInput(f"{origin}: a timeline must start with a day, as YYYY-MM-DD")
            sentences.append(line)
    if not days:
        raise UnusableInput(f"{file}: the timeline has no days; fill it or remove it")
    return days


def read_news_tls(file: Path) -> dict[str, SentencesByDay]:
    """Read one timeline from each line. They have no names, so they are numbered from 1."""
    timelines = (_news_tls_timeline(line, origin) for origin, line in _numbered_lines(file))
    return {str(number): days for number, days in enumerate(filter(None, timelines), start=1)}


def _news_tls_timeline(line: str, origin: str) -> SentencesByDay:
    try:
        pairs = msgspec.json.decode(line, type=list[tuple[str, list[str]]])
    except msgspec.DecodeError:
        raise UnusableInput(
            f'{origin}: not a timeline; write [["YYYY-MM-DD", ["A sentence."]], ...]'
        ) from None
    return {_day(time, origin): sentences for time, sentences in pairs}


def _day(time: str, origin: str) -> date:
    if written := _DAY.match(time):
        with suppress(ValueError):
            return date(*map(int, written.groups()))
    raise UnusableInput(f"{origin}: {time!r} is not a day; write YYYY-MM-DD")


def _numbered_lines(file: Path) -> list[tuple[str, str]]:
    """Each line that is not blank, as (file and line number, text)."""
    # Scraped references hold stray bytes, and ROUGE counts only ASCII letters and digits anyway.
    lines = file.read_text(encoding="utf-8-sig", errors="ignore").split("\n")
    return [(f"{file}:{n}", line.strip()) for n, line in enumerate(lines, start=1) if line.strip()]
