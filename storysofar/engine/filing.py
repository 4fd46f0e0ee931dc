"""Filing an article's sentences under the day it was published and the days and months it names."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from storysofar.engine import dates
from storysofar.engine.cleaning.clutter import body_sentences, title_sentence
from storysofar.engine.domain.article import Article, fingerprint, instant, iso, time_of_report
from storysofar.engine.domain.excerpt import Excerpt, Filing, PeriodKey, Sentence, is_day
from storysofar.engine.text.facts import resembles

# News puts the news first. Deeper than this, a sentence that names no day is background.
OPENING_SENTENCES = 12
# No report is longer. Past this it is a transcript or readers' comments, and is not read.
READ_CHARACTERS = 50_000
# So that one article, a live page say, cannot take over a day.
SENTENCES_A_PERIOD = 12


class Filings:
    """The filings of one batch, so that an article is tagged once however many stories take it."""

    def __init__(self) -> None:
        self._known: dict[tuple[Article, str], Filing] = {}

    def remember(self, article: Article, filing: Filing) -> None:
        self._known[_key(article, None)] = filing

    def of(self, article: Article, timezone: str | None) -> Filing:
        if (key := _key(article, timezone)) not in self._known:
            self._known[key] = file_article(article, timezone)
        return self._known[key]


def _key(article: Article, timezone: str | None) -> tuple[Article, str]:
    # One instant in two offsets compares equal, so the times go in as they are spelled.
    return article, f"{_local(article.published, timezone)} {article.updated}"


def file_article(article: Article, timezone: str | None = None) -> Filing:
    """The article's excerpt for each period. There is always one for its publication day."""
    published = _local(article.published, timezone)
    day = published.date()
    filed: dict[PeriodKey, list[Sentence]] = defaultdict(list, {day.isoformat(): []})
    body = list(tagged_sentences(article.text, day, opening=OPENING_SENTENCES))
    tagged = body or _tagged_title(article, day)
    for position, (text, periods) in enumerate(tagged):
        sentence = Sentence(text, position, tuple(map(date.fromisoformat, filter(is_day, periods))))
        if position < OPENING_SENTENCES:
            periods = sorted({*periods, day.isoformat()})
        for period in periods:
            filed[period].append(sentence)

    updated = article.updated
    moment = instant(time_of_report(published, updated))
    version = fingerprint(article)
    return {
        period: Excerpt(
            article_id=article.id,
            version=version,
            day=day,
            moment=moment,
            published=iso(published),
            updated=iso(updated) if updated else None,
            source=article.source,
            url=article.url,
            sentences=_varied(sentences[:SENTENCES_A_PERIOD]),
        )
        for period, sentences in filed.items()
    }


def tagged_sentences(
    text: str, published: date, *, opening: int | None = None
) -> Iterator[tuple[str, list[PeriodKey]]]:
    """Each usable sentence, with the days and months that it names.

    After `opening` sentences, those that name none are passed over, which saves most of the work.
    """
    text = text[:READ_CHARACTERS]
    mentions = _mentions(text, published)
    starts = [start for start, _ in mentions]
    count = 0

    def named(start: int, end: int) -> set[PeriodKey]:
        within = mentions[bisect_left(starts, start) : bisect_left(starts, end)]
        return {period for _, period in within}

    def wanted(start: int, end: int) -> bool:
        return opening is None or count < opening or bool(named(start, end))

    for start, end, sentence in body_sentences(text, wanted):
        yield sentence, sorted(named(start, end))
        count += 1


def _tagged_title(article: Article, published: date) -> list[tuple[str, list[PeriodKey]]]:
    title = title_sentence(article.title, article.source)
    return [(title, sorted({period for _, period in _mentions(title, published)}))] if title else []


def _mentions(text: str, published: date) -> list[tuple[int, PeriodKey]]:
    """Where each day or month is named. A bare year is no period."""
    return [(each.start, each.value) for each in dates.tag(text, published) if "-" in each.value]


def _varied(sentences: list[Sentence]) -> tuple[Sentence, ...]:
    """Sentences back each other up in a summary; an article must not do that for itself."""
    kept: list[Sentence] = []
    for sentence in sentences:
        if not any(sentence.days == s.days and resembles(sentence.text, s.text) for s in kept):
            kept.append(sentence)
    return tuple(kept)


def _local(moment: datetime, timezone: str | None) -> datetime:
    """A source that stamps everything in UTC says nothing of the day where it happened."""
    if timezone and moment.utcoffset() == timedelta(0):
        with suppress(OverflowError):
            return moment.astimezone(ZoneInfo(timezone))
    return moment
