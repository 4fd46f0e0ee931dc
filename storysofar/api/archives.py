"""Adding articles to an archive file, and searching one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from operator import index
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from storysofar.api.input_reading import DEFAULT_BATCH, Articles, checked_articles
from storysofar.consumers.batching import batches
from storysofar.consumers.llm.settings import LlmRequest
from storysofar.consumers.newswire.known_archives import note_archive
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.settings import StoryOptions
from storysofar.state.sqlite.archive import Archive
from storysofar.state.store_protocol import Store

if TYPE_CHECKING:
    from storysofar.consumers.newswire.archive_search import SearchResult

# A search's timeline from this many articles takes a second or two.
DEFAULT_LIMIT = 1_000


def archive(
    articles: Articles, archive: str | PathLike[str], *, processes: int | None = 1
) -> IngestReport:
    """Tag articles into an archive file, new or not. `processes=None` uses every core."""
    from storysofar.consumers.newswire.archiving import Archiver

    records = checked_articles(articles)
    with (
        closing(Archive(Path(archive))) as opened,
        closing(Archiver(opened, processes)) as archiver,
    ):
        return sum(map(archiver.add, batches(records, DEFAULT_BATCH)), IngestReport())


def search(
    query: str,
    archive: str | PathLike[str],
    *,
    limit: int = DEFAULT_LIMIT,
    processes: int | None = 1,
    asking: LlmRequest | None = None,
    **options: Unpack[StoryOptions],
) -> "SearchResult":
    """A timeline from the `limit` best-matching archived articles about days in the window."""
    from storysofar.api.model_loading import models_on
    from storysofar.consumers.llm.unstored_story import draft_with_llm
    from storysofar.consumers.newswire.archive_search import search

    draft = partial(draft_with_llm, llm=asking or LlmRequest())
    with closing(Archive(Path(archive), create=False)) as opened, models_on(processes) as models:
        return search(opened, models, query, index(limit), draft, **options)


@contextmanager
def open_archive(store: Store, path: str | PathLike[str] | None) -> Iterator[Archive | None]:
    """Open an existing archive, if a path is given. The store notes the path, for erasing."""
    with closing(Archive(Path(path), create=False)) if path else nullcontext() as opened:
        if path:
            note_archive(store, path)
        yield opened
