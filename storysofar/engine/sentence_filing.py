"""Filing an article's sentences under the day it was published and the days and months it names."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import partial
from itertools import chain
from zoneinfo import ZoneInfo

from storysofar.engine import language
from storysofar.engine.domain.excerpt import (
    NO_GIST,
    ArticleGist,
    DayMention,
    Excerpt,
    Filing,
    PeriodKey,
    Sentence,
    is_day,
)
from storysofar.engine.domain.incoming_records import (
    Article,
    fingerprint,
    instant,
    iso,
    time_of_report,
)
from storysofar.engine.domain.model_protocols import ParallelMap
from storysofar.engine.language import (
    TaggedDate,
    body_sentences,
    day_role,
    distinct_terms,
    tidy,
    title_sentence,
    why_no_sentence,
)
from storysofar.engine.similarity.sentence_analysis import analyse, analysis_of

# News puts the news first. Deeper than this, a sentence that names no day is background.
OPENING_SENTENCES = 8
# No report is longer. Past this it is a transcript or readers' comments, and is not read.
READ_CHARACTERS = 50_000
# So that one article, a live page say, cannot take over a day.
SENTENCES_A_PERIOD = 12
# A report says when its news happened within this many sentences, and within this many days.
LEAD_SENTENCES, NEWS_DAYS = 2, 7
GIST_CHARACTERS, THEMES, BRIEF_SENTENCES = 240, 12, 4

SentenceAndMonths = tuple[Sentence, list[PeriodKey]]


class FilingCache:
    """The filings of one batch, so that an article is tagged once however many stories take it."""

    def __init__(self) -> None:
        self._known: dict[tuple[Article, str], Filing] = {}

    def remember(self, article: Article, filing: Filing) -> None:
        self._known[_cache_key(article, None)] = filing

    def prepare(
        self, articles: Iterable[Article], timezone: str | None, spread: ParallelMap
    ) -> None:
        """File these articles in parallel, so that `of` finds them ready."""
        new = {key: a for a in articles if (key := _cache_key(a, timezone)) not in self._known}
        filed = spread(partial(file_article, timezone=timezone), list(new.values()))
        self._known.update(zip(new, filed, strict=True))

    def of(self, article: Article, timezone: str | None) -> Filing:
        if (key := _cache_key(article, timezone)) not in self._known:
            self._known[key] = file_article(article, timezone)
        return self._known[key]


def _cache_key(article: Article, timezone: str | None) -> tuple[Article, str]:
    # One instant in two offsets compares equal, so the times go in as they are spelled.
    return article, f"{local_time(article.published, timezone)} {article.updated}"


def file_article(article: Article, timezone: str | None = None) -> Filing:
    """The article's excerpt for each period. There is always one for its publication day."""
    published = local_time(article.published, timezone)
    day = published.date()
    filed: dict[PeriodKey, list[Sentence]] = defaultdict(list, {day.isoformat(): []})
    title = _title(article, day)
    body = list(tagged_sentences(article.text, day, opening=OPENING_SENTENCES))
    tagged = body or title
    news_day = _news_day([sentence for sentence, _ in tagged[:LEAD_SENTENCES]], day)
    main_day = (news_day or day).isoformat()
    for sentence, months in tagged:
        periods = {*months, *map(date.isoformat, sentence.days)}
        if sentence.position < OPENING_SENTENCES:
            periods.add(day.isoformat())
        if sentence.position == 0:
            periods.add(main_day)
        for period in sorted(periods):
            filed[period].append(sentence)

    gist = _gist([sentence.text for sentence, _ in title + body[:OPENING_SENTENCES]], len(title))
    updated = article.updated
    moment = instant(time_of_report(published, updated))
    version = fingerprint(article)
    checksums = tuple({_checksum(sentence): 0 for sentence, _ in body[:OPENING_SENTENCES]})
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
            sentences=tuple(sentences[:SENTENCES_A_PERIOD]),
            news_day=news_day,
            title=title[0][0] if title and body and period == main_day else None,
            gist=gist if is_day(period) else NO_GIST,
            checksums=checksums,
        )
        for period, sentences in filed.items()
    }


def why_unquotable(article: Article) -> str:
    """Why no timeline can quote the article; empty if one can."""
    text = article.text[:READ_CHARACTERS]
    if next(body_sentences(text), None) or title_sentence(article.title, article.source):
        return ""
    return why_no_sentence(text, article.title)


def quotable_sentences(article: Article) -> set[str]:
    """Its title and its sentences, even those that lie too deep to be filed."""
    body = (sentence for *_, sentence in body_sentences(article.text[:READ_CHARACTERS]))
    return {title_sentence(article.title, article.source), *body}


def tagged_sentences(
    text: str, published: date, *, opening: int | None = None
) -> Iterator[SentenceAndMonths]:
    """Each usable sentence of the text, with the days and months that it names.

    After `opening` sentences, those with no date are passed over, which saves most of the work.
    """
    text = text[:READ_CHARACTERS]
    mentions = _days_and_months(text, published)
    starts = [mention.start for mention in mentions]
    count = 0

    def named(start: int, end: int) -> list[TaggedDate]:
        return mentions[bisect_left(starts, start) : bisect_left(starts, end)]

    def wanted(start: int, end: int) -> bool:
        return opening is None or count < opening or bool(named(start, end))

    for start, end, sentence in body_sentences(text, wanted):
        # The sentence has lost clutter from its front, so offsets are counted from its end.
        placed = [(len(sentence) - len(tidy(text[m.start : end])), m) for m in named(start, end)]
        yield _sentence(sentence, count, placed, published)
        count += 1


def _title(article: Article, published: date) -> list[SentenceAndMonths]:
    if not (title := title_sentence(article.title, article.source)):
        return []
    placed = [(mention.start, mention) for mention in _days_and_months(title, published)]
    return [_sentence(title, 0, placed, published, is_title=True)]


def _days_and_months(text: str, published: date) -> list[TaggedDate]:
    """The dates that the text names, less bare years, under which nothing is filed."""
    return [mention for mention in language.tag(text, published) if "-" in mention.value]


def _sentence(
    text: str,
    position: int,
    placed: list[tuple[int, TaggedDate]],
    published: date,
    *,
    is_title: bool = False,
) -> SentenceAndMonths:
    """`placed` has the dates that the sentence names, each with its offset in the sentence."""
    mentions, months = [], []
    for start, mention in placed:
        if not is_day(mention.value):
            months.append(mention.value)
        elif start < 0:  # A chronology's label.
            mentions.append(DayMention(date.fromisoformat(mention.value), "event"))
        else:
            day = date.fromisoformat(mention.value)
            end = min(start + len(tidy(mention.text)), len(text))
            role = day_role(text, start, end, day, published)
            mentions.append(DayMention(day, role, start, end, mention.sure))
    days = tuple(sorted({mention.day for mention in mentions}))
    return Sentence(text, position, days, tuple(mentions), is_title, analyse(text)), months


def _checksum(sentence: Sentence) -> int:
    """A small number, which is the same for a sentence and its uncut copies."""
    return analysis_of(sentence).copy_keys.key % 2**32


def _news_day(lead: list[Sentence], published: date) -> date | None:
    """The day of the event that the lead reports, if it names a recent one."""
    event_days = filter(None, (sentence.event_day for sentence in lead))
    return next((day for day in event_days if (published - day).days <= NEWS_DAYS), None)


def _gist(opening: list[str], titles: int) -> ArticleGist:
    """From an article's first sentences, of which the first `titles` are its title."""
    counts = Counter(chain.from_iterable(map(distinct_terms, opening)))
    themes = (term for term, count in counts.most_common(THEMES) if 4 * count >= len(opening))
    brief = len(opening) - titles <= BRIEF_SENTENCES
    return ArticleGist(" ".join(opening[: titles + 1])[:GIST_CHARACTERS], tuple(themes), brief)


def local_time(moment: datetime, timezone: str | None) -> datetime:
    """A time in UTC is moved to the story's zone, since UTC says nothing of the local day."""
    if timezone and moment.utcoffset() == timedelta(0):
        with suppress(OverflowError):
            return moment.astimezone(ZoneInfo(timezone))
    return moment
