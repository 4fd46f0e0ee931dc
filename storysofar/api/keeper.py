"""The administrators' part of `Stories`: moving a story, erasing from it and closing it."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from storysofar.api.desk import Desk
from storysofar.consumers.stories.settings import StoryListing, existing, listed, settings_of
from storysofar.engine.domain.errors import UnusableInput
from storysofar.state.store import Store

if TYPE_CHECKING:
    from storysofar.consumers.lifecycle.erasing import ErasureResult
    from storysofar.state.sqlite.archive import Archive


@contextmanager
def open_archive(store: Store, path: str | PathLike[str] | None) -> Iterator["Archive | None"]:
    """One that exists, if any is named. The store remembers it."""
    from storysofar.consumers.newswire.known_archives import note_archive
    from storysofar.state.sqlite.archive import Archive

    with closing(Archive(Path(path), create=False)) if path else nullcontext() as opened:
        if path:
            note_archive(store, path)
        yield opened


class Keeper(Desk):
    def export_story(self, story: str, *, with_keys: bool = False) -> Iterator[bytes]:
        """The lines of one file that holds the whole story, read as they are asked for."""
        from storysofar.consumers.lifecycle.exporting import export_story

        return export_story(self._store, story, with_keys=with_keys)

    def import_story(
        self,
        file: str | PathLike[str] | IO[bytes],
        *,
        story: str | None = None,
        merge: bool = False,
    ) -> StoryListing:
        """Make the story that was exported, under its own name or as `story`, and publish.

        With `merge`, a story of that name is given what it lacks instead of being a `Conflict`.
        """
        from storysofar.consumers.lifecycle.importing import Importer

        importer = Importer(self._store, self._models, self._publisher)
        with ExitStack() as stack:
            if isinstance(file, str | PathLike):
                opener = gzip.open if Path(file).suffix.lower() == ".gz" else open
                file = cast(IO[bytes], stack.enter_context(opener(file, "rb")))
            try:
                name = importer.load(file, story, merge=merge)
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise UnusableInput(f"the export is damaged or cut short: {error}") from None
        return listed(self._store.head(name))

    def erase(
        self, story: str, article_id: str, *, archive: str | PathLike[str] | None = None
    ) -> "ErasureResult":
        """Retract an article for good, and remove its words from the store and its archives.

        Those are any that the store has been used with, and the `archive` that is named.
        """
        from storysofar.consumers.lifecycle.erasing import Eraser
        from storysofar.consumers.newswire.known_archives import known_archives

        store = self._store
        with open_archive(store, archive), known_archives(store) as archives:
            return Eraser(store, self._models, self._publisher).erase(story, article_id, archives)

    def close_story(self, story: str) -> StoryListing:
        """Take no new articles. Corrections, retractions and edits go on."""
        from storysofar.consumers.lifecycle.closing import set_closed

        existing(self._store, story)
        set_closed(self._store, story, closed=True)
        self._publisher.publish(story)
        return listed(self._store.head(story))

    def reopen_story(
        self, story: str, *, archive: str | PathLike[str] | None = None
    ) -> StoryListing:
        """Take new articles again. One with a query catches up, from the wire and the `archive`."""
        from storysofar.consumers.lifecycle.closing import set_closed
        from storysofar.consumers.newswire.following import follow

        with open_archive(self._store, archive) as past:
            set_closed(self._store, story, closed=False)
            if query := settings_of(self._store.head(story)).query:
                follow(self._store, self._models, story, query, past)
        self._publisher.publish(story)
        return listed(self._store.head(story))

    def drop_texts(self, story: str) -> StoryListing:
        """Free most of a closed story's space, for good. It keeps its page."""
        from storysofar.consumers.lifecycle.closing import drop_texts

        drop_texts(*self._of(story))
        return listed(self._store.head(story))
