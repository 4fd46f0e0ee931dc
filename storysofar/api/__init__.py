"""The library: `build` for one timeline, and `connect` for stories that are kept current.

The numerical libraries take longer to load than a stored revision takes to read, so the modules
that need them are imported where they are first used.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import date
from functools import cached_property, partial
from itertools import chain, islice
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack, cast

from storysofar.api.inputs import Input, checked_articles, usable
from storysofar.api.keeper import Keeper, open_archive
from storysofar.api.operator import Operator
from storysofar.consumers.stories.optimistic_writes import batches
from storysofar.consumers.stories.settings import (
    StoryListing,
    check_name,
    configure,
    delete_story,
    existing,
    last_revision,
    listed,
    settings_of,
)
from storysofar.consumers.tokens import add_token, revoke_token
from storysofar.engine.domain.errors import InvalidSetting, NotFound
from storysofar.engine.domain.settings import (
    Settings,
    StoryOptions,
    ViewOptions,
    checked,
    required_day,
)
from storysofar.engine.domain.timeline import DayCoverage, DayLog, Timeline
from storysofar.engine.queries.query import parse_query
from storysofar.engine.selecting.shorter_views import cut
from storysofar.state import open_store
from storysofar.state.tokens import Role, Token

if TYPE_CHECKING:
    from storysofar.consumers.newswire.routing import NewswireRouter, RoutingResult
    from storysofar.consumers.newswire.search import SearchResult
    from storysofar.consumers.steps.ingest_report import IngestReport
    from storysofar.engine.selecting.draft import EngineDraft

DEFAULT_STORE = "storysofar.db"
# A batch summarises each of its days once, so larger is cheaper; this many fit easily in memory.
DEFAULT_BATCH = 1_000
# A search's timeline from this many articles takes a second or two.
DEFAULT_LIMIT = 1_000


def build(
    articles: Iterable[Input], *, processes: int | None = 1, **options: Unpack[StoryOptions]
) -> Timeline:
    """One timeline from all the articles, keeping no state. Bad records are logged and skipped."""
    return _draft(articles, Settings().with_options(**options), processes).timeline()


def build_log(
    articles: Iterable[Input],
    day: date | str,
    *,
    processes: int | None = 1,
    **options: Unpack[StoryOptions],
) -> DayLog:
    """One day's log from all the articles, keeping no state."""
    settings, wanted = Settings().with_options(**options), required_day(day)
    return _draft(articles, settings, processes).log(wanted)


def archive(
    articles: Iterable[Input], archive: str | PathLike[str], *, processes: int | None = 1
) -> "IngestReport":
    """Tag articles into an archive file, new or not. `processes=None` uses every core."""
    from storysofar.consumers.newswire.archiving import Archiver
    from storysofar.consumers.steps.ingest_report import IngestReport
    from storysofar.state.sqlite.archive import Archive

    records = checked_articles(articles)
    with (
        closing(Archive(Path(archive))) as opened,
        closing(Archiver(opened, processes)) as archiver,
    ):
        return sum(map(archiver.add, batches(records, DEFAULT_BATCH)), IngestReport())


_archive = archive  # For methods with a parameter of that name.


def search(
    query: str,
    archive: str | PathLike[str],
    *,
    limit: int = DEFAULT_LIMIT,
    processes: int | None = 1,
    **options: Unpack[StoryOptions],
) -> "SearchResult":
    """A timeline from the `limit` best-matching archived articles about days in the window."""
    from storysofar.api.model_loading import models_on
    from storysofar.consumers.newswire.search import search
    from storysofar.state.sqlite.archive import Archive

    with closing(Archive(Path(archive), create=False)) as opened, models_on(processes) as models:
        return search(opened, models, query, limit, **options)


def connect(store: str | PathLike[str] = DEFAULT_STORE, *, processes: int | None = 1) -> "Stories":
    """Open the store at a path or URL, creating it if need be."""
    return Stories(open_store(fspath(store)), processes=processes)


class Stories(Keeper, Operator):
    """The stories in one store. Threads may share it, and other processes the store."""

    def ingest(
        self,
        story: str,
        articles: Iterable[Input],
        *,
        batch_size: int = DEFAULT_BATCH,
        **options: Unpack[StoryOptions],
    ) -> "IngestReport":
        """Add articles, corrections and retractions. Options become the story's settings."""
        from storysofar.consumers.steps.ingest import ingest
        from storysofar.consumers.steps.ingest_report import IngestReport

        if batch_size < 1:
            raise InvalidSetting(f"batch_size must be 1 or more, not {batch_size}")
        records = checked_articles(articles)
        first = list(islice(records, 1))  # Input that cannot be opened must change no setting.
        options = self._usable_options(story, options)
        configure(self._store, story, **options)
        into = partial(ingest, self._store, self._models, story)
        reports = (into(batch) for batch in batches(chain(first, records), batch_size))
        return sum(reports, IngestReport())

    def route(
        self, articles: Iterable[Input], *, archive: str | PathLike[str] | None = None
    ) -> "RoutingResult":
        """Add each article to the story it names, or else to every story whose query it matches.

        With an `archive`, they are kept there too.
        """
        from storysofar.consumers.newswire.known_archives import note_archive
        from storysofar.consumers.newswire.routing import RoutingResult
        from storysofar.consumers.steps.ingest_report import IngestReport

        routed = RoutingResult(IngestReport(), 0, {})
        for batch in batches(checked_articles(articles), DEFAULT_BATCH):
            if archive:
                _archive(batch, archive, processes=self._processes)
                note_archive(self._store, archive)
            routed += self._newswire.route(batch)
        return routed

    def follow(
        self,
        story: str,
        query: str,
        *,
        archive: str | PathLike[str] | None = None,
        progress: Callable[[int, int], object] | None = None,
        **options: Unpack[StoryOptions],
    ) -> Timeline:
        """Give the story a query, fill it from the archive and the recent wire, and publish.

        `progress` is told how many of the archive's matches are done, and how many there are.
        """
        from storysofar.consumers.newswire.following import follow

        options = self._usable_options(story, options)
        with open_archive(self._store, archive) as past:
            follow(self._store, self._models, check_name(story), query, past, progress, **options)
        return self.publish(story)

    def publish(self, story: str) -> Timeline:
        """Rank the story if it has changed, and return its current revision, new or not."""
        existing(self._store, story)
        return self._publisher.publish(story)

    def show(
        self,
        story: str,
        *,
        revision: int | None = None,
        proposed: bool = False,
        **view: Unpack[ViewOptions],
    ) -> Timeline:
        """The last revision, an earlier one, or the story at another length or in a window.

        Under approval it holds only approved lines, unless the `proposed` timeline is asked for.
        """
        head = existing(self._store, story)
        if unknown := sorted(view.keys() - ViewOptions.__annotations__.keys()):
            raise InvalidSetting(f"show takes a length and a window, not {unknown[0]!r}")
        if revision is None:
            if proposed or (view and not settings_of(head).approval):
                return self._publisher.preview(story, **view)
            published = last_revision(self._store, head)
            return cut(published, view, lambda: self._publisher.best_first(story))
        if view or proposed:
            raise InvalidSetting("a past revision cannot be given another length or window")
        if 0 < revision <= head.revision and (
            kept := self._store.revisions(story, revision, revision)
        ):
            return kept[0]
        raise NotFound(f"{story!r} keeps no revision {revision}; its newest is {head.revision}")

    def day_log(
        self, story: str, day: date | str, *, offset: int = 0, limit: int | None = None
    ) -> DayLog:
        """The day's log as last published, or `limit` of its developments after `offset`."""
        existing(self._store, story)
        return self._publisher.log(story, required_day(day)).page(offset, limit)

    def coverage(self, story: str) -> list[DayCoverage]:
        """For each day, how many articles were published on it and how many refer to it."""
        existing(self._store, story)
        return self._publisher.coverage(story)

    def list_stories(self) -> list[StoryListing]:
        """Every story, in order of name."""
        return [listed(head) for head in self._store.heads() if head.is_listed]

    def configure(
        self,
        story: str,
        *,
        approval: bool | None = None,
        query: str | None = None,
        archive: str | PathLike[str] | None = None,
        **options: Unpack[StoryOptions],
    ) -> StoryListing:
        """Change the settings that are given, creating the story if need be, and publish."""
        from storysofar.consumers.editorial.approving import switch

        options = self._usable_options(story, options)
        if query is not None:
            parse_query(query)
        if approval:  # First, so that whatever the other changes bring has to wait.
            configure(self._store, story)
            switch(*self._of(story), approval=True)
        if query is None:
            configure(self._store, story, **options)
        else:
            self.follow(story, query, archive=archive, **options)
        if approval is False:
            switch(*self._of(story), approval=False)
        self.publish(story)
        return listed(self._store.head(story))

    def delete(self, story: str) -> None:
        """Delete a story's articles, settings and edits. Its subscribers get an empty timeline."""
        delete_story(self._store, story)
        self._publisher.publish(story)

    def add_token(self, name: str, role: Role) -> str:
        """Make a named token for the server, and return its secret, which is not kept."""
        return add_token(self._store, name, role)

    def list_tokens(self) -> list[Token]:
        """Every named token, revoked ones too, oldest first."""
        return sorted(self._store.tokens.all().values(), key=lambda t: (t.created, t.name))

    def revoke_token(self, name: str) -> Token:
        """Refuse the token from now on, and sign out the browsers that used it."""
        return revoke_token(self._store, name)

    def close(self) -> None:
        self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _usable_options(self, story: str, options: StoryOptions) -> StoryOptions:
        """Checked before they are saved: a model that cannot load would stop every publish."""
        options = cast(StoryOptions, checked(options))
        settings = settings_of(self._store.head(check_name(story))).with_options(**options)
        if "method" in options:
            self._models.load_for(settings.parsed_method)
        return options

    @cached_property
    def _newswire(self) -> "NewswireRouter":
        from storysofar.consumers.newswire.routing import NewswireRouter

        return NewswireRouter(self._store, self._models)


def _draft(articles: Iterable[Input], settings: Settings, processes: int | None) -> "EngineDraft":
    from storysofar.api.model_loading import models_on
    from storysofar.engine.batch import file_all, summarise_all
    from storysofar.engine.selecting.draft import EngineDraft

    with models_on(processes) as models:
        models.load_for(settings.parsed_method)
        filed = file_all(usable(articles), settings.timezone, spread=models.spread, now=time.time())
        return EngineDraft(summarise_all(filed, settings, models), settings, clock=time.time())
