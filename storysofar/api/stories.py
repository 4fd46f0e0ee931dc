"""`Stories`: everything that a program can do with the stories in one store."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import date, datetime
from functools import cached_property, partial
from itertools import chain, islice
from operator import index
from os import PathLike, fspath
from typing import IO, TYPE_CHECKING, Self, Unpack, cast, get_args

from storysofar.api import archives
from storysofar.api.archives import open_archive
from storysofar.api.discovering import warning_if_mixed
from storysofar.api.input_reading import DEFAULT_BATCH, Articles, checked_articles, open_export
from storysofar.consumers.batching import batches
from storysofar.consumers.editorial.edit_requests import EditRequest, checked_name, clean_text
from storysofar.consumers.feeds.settings import POLL_SECONDS, Feed
from storysofar.consumers.llm.settings import LlmRequest
from storysofar.consumers.newswire.known_archives import known_archives, note_archive
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.site_settings import SiteOptions, configure_site
from storysofar.consumers.stories.story_management import (
    StoryListing,
    check_name,
    configure,
    delete_story,
    existing,
    last_revision,
    listed,
    settings_of,
)
from storysofar.consumers.token_management import add_token, revoke_token
from storysofar.engine.domain.discovery_types import Discovery
from storysofar.engine.domain.edit_types import Edit, EditHistory, Kind
from storysofar.engine.domain.errors import InvalidSetting, NotFound
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.engine.domain.proposal_types import Proposal, VerdictResult
from storysofar.engine.domain.settings import (
    StoryOptions,
    ViewOptions,
    checked,
    parse_day,
    required_day,
)
from storysofar.engine.domain.timeline_types import DayCoverage, DayLog, Entry, Quote, Timeline
from storysofar.engine.queries.query_language import parse_query
from storysofar.engine.selecting.shorter_views import cut
from storysofar.formats.url_cleaning import without_credentials
from storysofar.state import open_store
from storysofar.state.site_types import Site
from storysofar.state.store_protocol import WIRE, Store
from storysofar.state.token_types import Role, Token

if TYPE_CHECKING:
    from storysofar.api.alerts import Alerts
    from storysofar.api.found_stories import FoundStories
    from storysofar.consumers.editorial.line_source import LineSource
    from storysofar.consumers.feeds.feed_management import FirstPoll
    from storysofar.consumers.lifecycle.erasing import ErasureResult
    from storysofar.consumers.monitoring.ops_overview import OpsOverview
    from storysofar.consumers.newswire.routing import NewswireRouter, RoutingResult
    from storysofar.consumers.steps.publish import Publisher, StoryCache
    from storysofar.engine.domain.model_protocols import Models

DEFAULT_STORE = "storysofar.db"


def connect(
    store: str | PathLike[str] = DEFAULT_STORE,
    *,
    processes: int | None = 1,
    discovery: Discovery = "suggest",
) -> "Stories":
    """Open the store at a path or URL, creating it if need be."""
    return Stories(open_store(fspath(store)), processes=processes, discovery=discovery)


class Stories:
    """The stories in one store. Threads may share it, and other processes the store."""

    def __init__(
        self,
        store: Store,
        *,
        processes: int | None = 1,
        cache: "StoryCache | None" = None,
        discovery: Discovery = "suggest",
    ) -> None:
        if discovery not in get_args(Discovery):
            raise InvalidSetting(f"discovery must be suggest, follow or off, not {discovery!r}")
        self._discovery = discovery
        self._store, self._processes, self._cache = store, processes, cache
        self._to_close = ExitStack()
        self._to_close.callback(store.close)

    def close(self) -> None:
        self._to_close.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Articles in, timelines out

    def ingest(
        self,
        story: str,
        articles: Articles,
        *,
        batch_size: int = DEFAULT_BATCH,
        **options: Unpack[StoryOptions],
    ) -> IngestReport:
        """Add articles, corrections and retractions. Options become the story's settings."""
        from storysofar.consumers.steps.ingest import ingest

        if batch_size < 1:
            raise InvalidSetting(f"batch_size must be 1 or more, not {batch_size}")
        records = checked_articles(articles)
        first = list(islice(records, 1))  # Input that cannot be opened must change no setting.
        options = self._checked_options(story, options)
        keywords = settings_of(configure(self._store, story, **options)).keywords
        into = partial(ingest, self._store, self._models, story)
        reports = map(into, batches(warning_if_mixed(chain(first, records), keywords), batch_size))
        return sum(reports, IngestReport())

    def route(
        self, articles: Articles, *, archive: str | PathLike[str] | None = None
    ) -> "RoutingResult":
        """Add each article to the story it names, or else to every story whose query it matches.

        Those that name no story are also sorted into the stories that are `found`. With an
        `archive`, they are kept there too.
        """
        from storysofar.consumers.newswire.routing import RoutingResult

        routed = RoutingResult(IngestReport(), 0, {})
        for batch in batches(checked_articles(articles), DEFAULT_BATCH):
            if archive:
                archives.archive(batch, archive, processes=self._processes)
                note_archive(self._store, archive)
            routed += self._newswire.route(batch)
        return routed

    @cached_property
    def found(self) -> "FoundStories":
        """The stories that `route` has found, and what editors can do with them."""
        from storysofar.api.found_stories import FoundStories

        return FoundStories(self._store, self._newswire, self.publish)

    @cached_property
    def alerts(self) -> "Alerts":
        """Where alerts go, and each story's major developments."""
        from storysofar.api.alerts import Alerts

        return Alerts(self._store, self._publisher, self._newswire.finder)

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
        from storysofar.consumers.newswire.follow_query import follow

        options = self._checked_options(story, options)
        with open_archive(self._store, archive) as opened:
            follow(self._store, self._models, check_name(story), query, opened, progress, **options)
        return self.publish(story)

    def publish(self, story: str) -> Timeline:
        """Rank the story if it has changed, and return its current revision, new or not."""
        existing(self._store, story)
        return self._publisher.publish(story)

    def ask_llm(self, story: str, asking: LlmRequest | None = None) -> Timeline:
        """Ask the language model about the story and publish, as a scheduler would in time."""
        from storysofar.api.language_model import ask_about_story

        self.publish(story)
        ask_about_story(*self._of(story), asking or LlmRequest())
        return self.publish(story)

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
        revision = index(revision)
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

    # Edits and approval

    def edit(
        self,
        story: str,
        kind: Kind,
        *,
        day: date | str | None = None,
        text: str = "",
        article_id: str | None = None,
        at: datetime | str | None = None,
        pin: bool = False,
        replaces: str = "",
        seen: Entry | None = None,
        force: bool = False,
        by: str = "",
        words: str = "",
    ) -> Edit:
        """Make an edit of any kind, and publish. `at` and `pin` are for a post.

        `replaces` is the line that is reworded, or that a pick takes the place of. `seen` is the
        entry that the editor worked from, whose sources are credited. If either has since been
        changed, it raises `Conflict` unless `force` is given. A note's `words` are the line's
        for the day that it mends, or with no `day`, drops.
        """
        from storysofar.consumers.editorial.make_edit import make_edit, with_note

        if (at or pin) and kind != "post":
            raise InvalidSetting(f"only a post takes a time or a pin, and this is {kind!r}")
        where = self._of(story)
        edit = make_edit(
            *where, EditRequest(kind, day, text, article_id, at, replaces, seen, force, words), by
        )
        if pin:
            make_edit(*where, EditRequest("key-point", text=text), by)
        self._publisher.publish(story)
        return with_note(*where, edit)

    def undo(self, story: str, edit_id: int, *, by: str = "") -> Edit:
        """Take back an edit, a verdict or an undo, and publish."""
        from storysofar.consumers.editorial.record_decisions import undo_edit

        edit = undo_edit(*self._of(story), index(edit_id), by)
        self._publisher.publish(story)
        return edit

    def edits(self, story: str) -> EditHistory:
        """The edits in force, those that need an editor's attention, and the whole log."""
        from storysofar.consumers.editorial.make_edit import edit_history

        return edit_history(*self._of(story))

    def choices(self, story: str, day: date | str) -> list[Quote]:
        """The sentences that may be picked for a day's entry, best first."""
        existing(self._store, story)
        with self._publisher.edited(story) as (_, edited):
            return list(map(edited.overrides.with_notes, edited.lines.choices(required_day(day))))

    def source(self, story: str, article_id: str, text: str = "") -> "LineSource":
        """The article behind the line `text`, with that sentence and the rest of its thread."""
        from storysofar.consumers.editorial.line_source import source_of

        return source_of(*self._of(story), article_id, clean_text(text))

    def thread(self, story: str, text: str) -> list[Quote]:
        """The other reports in a line's thread, newest first. Banning the line leaves them up."""
        from storysofar.engine.editorial.related_reports import rest_of_thread

        existing(self._store, story)
        with self._publisher.edited(story) as (_, edited):
            return rest_of_thread(edited, clean_text(text))

    def pending(
        self, story: str, day: date | str | None = None, *, rejected: bool = False
    ) -> list[Proposal]:
        """The proposals that wait for approval, or the `rejected` ones, for one day or all."""
        from storysofar.consumers.editorial.approving import proposals

        wanted, found = parse_day(day), proposals(*self._of(story), rejected=rejected)
        return [each for each in found if wanted in (None, each.date)]

    def approve(
        self,
        story: str,
        proposals: Iterable[Proposal],
        *,
        reword: Mapping[str, str] | None = None,
        force: bool = False,
        by: str = "",
    ) -> VerdictResult:
        """Publish these proposals as they are given, even if the engine has since moved on.

        `reword` maps the text of a line to the editor's words for it; empty words reject that line.
        With `force`, they replace any rewording that another editor has made meanwhile.
        """
        from storysofar.consumers.editorial.approving import decide

        decided = decide(
            *self._of(story), "approve", list(proposals), reword or {}, by, force=force
        )
        self._publisher.publish(story)
        return decided

    def reject(self, story: str, proposals: Iterable[Proposal], *, by: str = "") -> VerdictResult:
        """Keep these proposals, and their new sentences, from being made again."""
        from storysofar.consumers.editorial.approving import decide

        decided = decide(*self._of(story), "reject", list(proposals), {}, by)
        self._publisher.publish(story)
        return decided

    # A story's settings and lifecycle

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
        by: str = "",
        **options: Unpack[StoryOptions],
    ) -> StoryListing:
        """Change the settings that are given, creating the story if need be, and publish.

        Turning `approval` on or off is logged, under the name `by`.
        """
        from storysofar.consumers.editorial.approving import switch

        options, by = self._checked_options(story, options), checked_name(by)
        if query is not None:
            parse_query(query)
        if approval:  # First, so that whatever the other changes bring has to wait.
            configure(self._store, story)
            switch(*self._of(story), approval=True, by=by)
        if query is None:
            configure(self._store, story, **options)
        else:
            self.follow(story, query, archive=archive, **options)
        if approval is False:
            switch(*self._of(story), approval=False, by=by)
        self.publish(story)
        return self._listing(story)

    def delete(self, story: str) -> None:
        """Delete a story's articles, settings and edits. Its subscribers get an empty timeline."""
        from storysofar.consumers.discovery.decisions import unfollow

        self._newswire.finder.change(partial(unfollow, story))
        delete_story(self._store, story)
        self._publisher.publish(story)

    def export_story(self, story: str, *, with_keys: bool = False) -> Iterator[bytes]:
        """The lines of a file that holds the whole story. They are read from the store lazily."""
        from storysofar.consumers.lifecycle.exporting import export_story

        return export_story(self._store, story, with_keys=with_keys)

    def import_story(
        self,
        file: str | PathLike[str] | IO[bytes],
        *,
        story: str | None = None,
        merge: bool = False,
    ) -> StoryListing:
        """Create a story from its export, under its own name or as `story`, and publish.

        With `merge`, a story of that name is given what it lacks instead of being a `Conflict`.
        """
        from storysofar.consumers.lifecycle.importing import StoryImporter

        importer = StoryImporter(self._store, self._models, self._publisher)
        with open_export(file) as opened:
            return self._listing(importer.load(opened, story, merge=merge))

    def erase(
        self, story: str, article_id: str, *, archive: str | PathLike[str] | None = None
    ) -> "ErasureResult":
        """Retract an article for good, and remove its words from the store and its archives.

        That covers every archive that the store has been used with, and the given `archive`.
        """
        from storysofar.consumers.lifecycle.erasing import ArticleEraser

        store = self._store
        with open_archive(store, archive), known_archives(store) as known:
            return ArticleEraser(store, self._models, self._publisher).erase(
                story, article_id, known
            )

    def close_story(self, story: str) -> StoryListing:
        """Stop taking new articles. Corrections, retractions and edits go on."""
        from storysofar.consumers.lifecycle.closing import set_closed

        existing(self._store, story)
        set_closed(self._store, story, closed=True)
        self._publisher.publish(story)
        return self._listing(story)

    def reopen_story(
        self, story: str, *, archive: str | PathLike[str] | None = None
    ) -> StoryListing:
        """Take new articles again. A story with a query catches up from the wire and `archive`."""
        from storysofar.consumers.lifecycle.closing import set_closed
        from storysofar.consumers.newswire.follow_query import follow

        with open_archive(self._store, archive) as opened:
            set_closed(self._store, story, closed=False)
            if query := settings_of(self._store.head(story)).query:
                follow(self._store, self._models, story, query, opened)
        self._newswire.catch_up(story)
        self._publisher.publish(story)
        return self._listing(story)

    def drop_texts(self, story: str) -> StoryListing:
        """Delete a closed story's article texts for good, to free space. Its page stays."""
        from storysofar.consumers.lifecycle.closing import drop_texts

        drop_texts(*self._of(story))
        return self._listing(story)

    # The site, feeds, monitoring and tokens

    def configure_site(self, **options: Unpack[SiteOptions]) -> Site:
        """Change those of the site's settings that are given, and return them all."""
        return configure_site(self._store, **options)

    def add_feed(
        self,
        story: str | None,
        url: str,
        *,
        every: float = POLL_SECONDS,
        trusted: bool = True,
        private_networks: str = "",
        archive: str | PathLike[str] | None = None,
    ) -> IngestReport:
        """Poll a feed into the story, or with None into the wire. Every `serve` then polls it.

        The feed may be at a private address only if it is `trusted`, and may not redirect to one.
        Addresses in `private_networks` are always allowed. The `archive` is as for `route`.
        """
        from storysofar.consumers.feeds.feed_management import add_feed

        name = WIRE if story is None else check_name(story)
        feed = Feed(
            url.strip(),
            name,
            every,
            trusted=trusted,
            private_networks=private_networks,
            wire=not name,
        )
        report = add_feed(self._store, feed, partial(self._take_polled, archive))
        if name:
            self._publisher.publish(name)
        return report

    def import_opml(
        self,
        opml: bytes,
        *,
        every: float = POLL_SECONDS,
        trusted: bool = True,
        private_networks: str = "",
        archive: str | PathLike[str] | None = None,
    ) -> list["FirstPoll"]:
        """Add each feed in an OPML file's content to the wire, and say how each one fared."""
        from storysofar.consumers.feeds.feed_management import add_each
        from storysofar.formats.readers.opml import feed_addresses

        add = partial(
            self.add_feed,
            None,
            every=every,
            trusted=trusted,
            private_networks=private_networks,
            archive=archive,
        )
        return add_each(feed_addresses(opml), add)

    def wire_feeds(self) -> list[str]:
        """The addresses of the feeds that go to the wire, less any secret."""
        return [without_credentials(each.url) for each in self._store.wire_feeds.get(WIRE) or ()]

    def remove_feed(self, story: str | None, url: str) -> None:
        """Stop polling a feed that was added. Its articles stay."""
        from storysofar.consumers.feeds.feed_management import remove_feed

        remove_feed(self._store, WIRE if story is None else check_name(story), url.strip())

    def ops(self) -> "OpsOverview":
        """Whether readers are getting current timelines, what is wrong, and the figures."""
        from storysofar.consumers.monitoring.ops_overview import read_overview

        return read_overview(self._store)

    def dismiss(self, name: str) -> None:
        """Stop reporting a worker that has gone, or a data loss that has been repaired."""
        from storysofar.consumers.monitoring.ops_overview import dismiss

        dismiss(self._store, name)

    def add_token(self, name: str, role: Role) -> str:
        """Make a named token for the server, and return its secret, which is not kept."""
        return add_token(self._store, name, role)

    def list_tokens(self) -> list[Token]:
        """Every named token, revoked ones too, oldest first."""
        return sorted(self._store.tokens.all().values(), key=lambda t: (t.created, t.name))

    def revoke_token(self, name: str) -> Token:
        """Refuse the token from now on, and sign out the browsers that used it."""
        return revoke_token(self._store, name)

    def _checked_options(self, story: str, options: StoryOptions) -> StoryOptions:
        """Check options before they are saved: a model that cannot load would stop publishing."""
        options = cast(StoryOptions, checked(options))
        settings = settings_of(self._store.head(check_name(story))).with_options(**options)
        if "method" in options:
            self._models.load_for(settings.parsed_method)
        return options

    def _take_polled(
        self,
        archive: str | PathLike[str] | None,
        story: str,
        records: list[IncomingRecord | Rejection],
    ) -> IngestReport:
        from storysofar.consumers.steps.ingest import ingest

        if story != WIRE:
            return ingest(self._store, self._models, story, records)
        routed = self.route(records, archive=archive)
        for each in routed.stories:
            self._publisher.publish(each)
        return routed.records

    def _listing(self, story: str) -> StoryListing:
        return listed(self._store.head(story))

    def _of(self, story: str) -> tuple[Store, "Publisher", str]:
        """The first arguments of every editorial function. It raises if there is no such story."""
        existing(self._store, story)
        return self._store, self._publisher, story

    @cached_property
    def _publisher(self) -> "Publisher":
        from storysofar.consumers.steps.publish import Publisher

        return Publisher(self._store, self._models, cache=self._cache)

    @cached_property
    def _models(self) -> "Models":
        from storysofar.api.model_loading import models_on

        return self._to_close.enter_context(models_on(self._processes))

    @cached_property
    def _newswire(self) -> "NewswireRouter":
        from storysofar.consumers.newswire.routing import NewswireRouter

        return NewswireRouter(self._store, self._models, self._discovery)
