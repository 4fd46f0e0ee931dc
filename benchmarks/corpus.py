"""The real articles, and larger corpora generated from them by moving their dates."""

import json
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from storysofar.engine.domain.incoming_records import Article, IncomingRecord
from storysofar.formats.input_reading import read_file
from storysofar.formats.records.validation import encode

# Moving by whole weeks keeps "on Tuesday" the same distance from publication.
YEAR = timedelta(weeks=52)
_YEAR = re.compile(r"\b(?:19[89]|20[012])\d\b")


@cache
def read(file: Path) -> list[Article]:
    """The file's articles, in order of publication."""
    articles = (record.item for record in read_file(file) if isinstance(record, IncomingRecord))
    return sorted(articles, key=lambda article: article.published)


def topic(data: Path, name: str) -> list[Article]:
    return read(data / "timeline17" / name / "articles.jsonl.gz")


def keywords(data: Path, name: str) -> list[str]:
    return json.loads((data / "timeline17" / name / "keywords.json").read_bytes())


def press(data: Path) -> list[Article]:
    """Six years of US news."""
    return [each for file in sorted(data.glob("us-press/20*.gz")) for each in read(file)]


def topics(data: Path) -> dict[str, list[Article]]:
    """The articles of each topic of Timeline17 and Entities."""
    return {file.parent.name: read(file) for file in sorted(data.glob("*/*/articles.jsonl.gz"))}


def shuffled(data: Path, *, reuters: bool = False) -> list[Article]:
    articles = [article for each in topics(data).values() for article in each]
    articles += read(data / "reuters21578.jsonl.gz") if reuters else []
    return random.Random(0).sample(articles, len(articles))


def years_earlier(article: Article, years: int) -> Article:
    text = _YEAR.sub(lambda year: str(int(year[0]) - years), article.text)
    return replace(
        article, id=f"{article.id}-{years}", published=article.published - years * YEAR, text=text
    )


def redated(articles: list[Article], moments: Iterable[datetime]) -> Iterator[Article]:
    """One article for each moment, going round the real ones as often as it takes."""
    for number, (article, moment) in enumerate(zip(cycle(articles), moments, strict=False)):
        yield replace(article, id=f"generated-{number}", published=moment)


def one_day(data: Path, size: int) -> list[Article]:
    """A breaking day: full-length articles, one every ten seconds."""
    moments = (datetime(2024, 3, 26, 6) + timedelta(seconds=10 * n) for n in range(size))
    return list(redated([each for each in shuffled(data) if len(each.text) > 2_000], moments))


def repeated(articles: list[Article], size: int) -> Iterator[Article]:
    """The real articles, then the same a year earlier, and so on, up to `size`."""
    rounds = (years_earlier(a, years) for years in range(size) for a in articles)
    return islice(rounds, size)


def arrivals(articles: Iterable[Article]) -> list[IncomingRecord]:
    return [IncomingRecord(article.id, article) for article in articles]


def save(articles: Iterable[Article], file: Path) -> Path:
    file.write_bytes(b"\n".join(encode(article, None) for article in articles))
    return file
