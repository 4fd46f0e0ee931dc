"""A timeline from an archive, for a query and a window (WILSON, section 5)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Unpack

from storysofar.engine.batch_timeline import file_all, summarise_all
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.settings import Settings, StoryOptions
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.engine.queries.bm25_relevance import relevance
from storysofar.engine.queries.query_language import keywords_of, parse_query
from storysofar.engine.queries.query_warnings import QueryHint, hint_for
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.selecting.loaded_story import LoadedStory
from storysofar.engine.sentence_filing import FilingCache
from storysofar.formats.display_text import day_name
from storysofar.state.sqlite.archive import Archive, ArchivedArticle


@dataclass(frozen=True, slots=True)
class SearchResult:
    timeline: Timeline
    matched: int  # articles in the window that match the query
    capped: bool  # whether there were more than the limit, so that only the best were used
    hint: QueryHint | None = None  # advice on how the query is written
    covers: tuple[date, date] | None = None  # if nothing matched, the archive's first and last day
    llm_note: str = ""  # why the language model did not read every line that it was to


def search(
    archive: Archive,
    models: Models,
    query: str,
    limit: int,
    draft: Callable[[LoadedStory, Settings], tuple[EngineDraft, str]],
    **options: Unpack[StoryOptions],
) -> SearchResult:
    """`draft` gives the story's draft, and any note on the language model."""
    if limit < 1:
        raise InvalidSetting(f"limit must be 1 or more, not {limit}")
    parsed = parse_query(query)
    options.setdefault("keywords", keywords_of(parsed))
    settings = Settings().with_options(**options)
    numbers = archive.find(parsed, settings.start or date.min, settings.end or date.max)
    if len(numbers) > limit:
        scores = relevance(parsed, archive.lines(numbers), archive.share_with)
        numbers.sort(key=dict(zip(numbers, scores, strict=True)).__getitem__, reverse=True)
    found = list(archive.fetch(numbers[:limit]))
    articles = filter(None, (each.versions.current for each in found))
    filed = file_all(articles, settings.timezone, archived_filings(found), models.spread)
    drafted, note = draft(summarise_all(filed, settings, models), settings)
    covers = None if numbers else archive.span()
    return SearchResult(
        drafted.timeline(), len(numbers), len(numbers) > limit, hint_for(query), covers, note
    )


def nothing_found(covers: tuple[date, date] | None) -> str:
    """The message for a search with no match."""
    if not covers:
        return "No article matches, because the archive is empty."
    first, last = map(day_name, covers)
    return f"No article matches. The archive has articles published from {first} to {last}."


def archived_filings(archived: Iterable[ArchivedArticle]) -> FilingCache:
    """A cache of the archive's stored filings, so that its articles are not tagged again."""
    filings = FilingCache()
    for each in archived:
        if each.filing and (article := each.versions.current):
            filings.remember(article, each.filing)
    return filings
