"""A legal takedown: an article's words leave every place where they are stored."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from storysofar.consumers.keeping.history import every_article, read_history, rewrite
from storysofar.consumers.newswire.archiving import Archiver
from storysofar.consumers.newswire.routing import Newswire
from storysofar.consumers.steps.ingest import ingest_items, stored_in
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.steps.stories import existing, settings_of
from storysofar.engine.domain.article import Article, Retraction
from storysofar.engine.domain.edits import wording
from storysofar.engine.domain.errors import NotFound
from storysofar.engine.domain.identity import articles_named
from storysofar.engine.domain.models import Models
from storysofar.engine.domain.versions import Item, Versions, erasure
from storysofar.engine.filing import Filings
from storysofar.engine.selecting.erasing import Erasure, quotes_in, sentences_of
from storysofar.state import codec
from storysofar.state.sqlite.archive import Archive
from storysofar.state.store import History, Snapshot, Store, StoredSettings

# Articles that share fewer sentences, none of them ever quoted, share only an outlet's boilerplate.
COPIED = 3


@dataclass(frozen=True, slots=True)
class Erased:
    """What an erasure did."""

    articles: list[str]  # the ids that its name stood for
    stories: list[str]  # the one that was named, and any others that the wire gave the article to
    edits: int  # in force until now, and resting on the article or quoting it
    copies: list[str]  # other articles in those stories that repeat it, and which stay


class Eraser:
    def __init__(self, store: Store, models: Models, publisher: Publisher) -> None:
        self._store, self._models, self._publisher = store, models, publisher

    def erase(self, story: str, name: str, archive: Archive | None) -> Erased:
        """Safe to do again, and to be done again if it was interrupted."""
        store = self._store
        existing(store, story)
        if not (ids := articles_named(name, stored_in(store, story)) or self._at_link(story, name)):
            raise NotFound(f"{story!r} has no article {name!r}")
        stories, edits, copies = {story}, 0, set[str]()
        for id in ids:
            own = store.articles(story, [id])[0].versions
            wired = codec.wire_record(store.wire.read([id])[0])
            archived = codec.versions(archive.read([id])[0] if archive else b"")
            # An id that was sent to a story by name may mean another article elsewhere.
            on_wire, in_archive = (_may_be(own, each) for each in (wired.versions, archived))
            holders = (
                holder for holder, epoch in wired.holders if store.head(holder).epoch == epoch
            )
            known = [own, *[wired.versions] * on_wire, *[archived] * in_archive]
            for each in sorted({story, *(holders if on_wire else ())}):
                undone, others = self.erase_from(each, id, known)
                stories, edits, copies = stories | {each}, edits + undone, copies | others
            if on_wire:
                Newswire(store, self._models).settle({id: [erasure(id)]})
            if archive and in_archive:
                Archiver(archive, processes=1).settle({id: [erasure(id)]})
        store.purge()
        if archive:
            archive.purge()
        return Erased(ids, sorted(stories), edits, sorted(copies))

    def erase_from(self, story: str, id: str, known: Sequence[Versions]) -> tuple[int, set[str]]:
        """How many edits were dropped, and the copies. The text goes last: it finds the rest."""
        store = self._store
        found, copies = self._erasure(story, id, known)
        edits = sum(map(found.reaches, settings_of(store.head(story)).edits))
        self._file(story, id, Retraction(id))
        # Twice: the first time leads to a clean revision, and the second cleans the one before it.
        for _ in range(2):
            rewrite(store, story, partial(_without, found))
            self._prune_if_closed(story, found)
            self._publisher.publish(story)
        self._file(story, id, erasure(id))
        self._publisher.publish(story)
        return edits, copies

    def _at_link(self, story: str, link: str) -> list[str]:
        """One that came from an archive, or an older release, has no record of its link."""
        found = ((id, each.versions.any_version) for id, each in every_article(self._store, story))
        return [id for id, article in found if article and article.url == link]

    def _erasure(self, story: str, id: str, known: Sequence[Versions]) -> tuple[Erasure, set[str]]:
        whole, config, history = read_history(self._store, story)
        edits = [entry.edit for entry in history.log]
        edits += [*config.settings.edits, *(e for each in history.approvals for e in each.reworded)]
        # Earlier versions are not kept, but some of their lines are.
        quotes = [quote for revision in history.revisions for quote in quotes_in(revision)]
        quotes += [quote for each in history.approvals for quote in each.lines]
        quotes += [credit for edit in edits for credit in edit.credits]
        quotes += [
            c.quote for d in whole.digests for c in d.shortlist + d.developments + d.headlines
        ]
        quoted = {wording(quote.text) for quote in quotes if quote.article_id == id} - {""}
        sentences = quoted.union(*map(sentences_of, _versions(known)))

        copies, shared = set(), set()
        for other, stored in every_article(self._store, story):
            if other != id and (article := stored.versions.current):
                words = f" {wording.__wrapped__(f'{article.title} {article.text}')} "
                shared |= (same := {each for each in sentences if f" {each} " in words})
                if same & quoted or len(same) >= COPIED:
                    copies.add(other)
        return Erasure(id, frozenset(sentences - shared)).with_words_of(edits), copies

    def _file(self, story: str, id: str, item: Item) -> None:
        head_of = partial(existing, self._store, story)
        ingest_items(self._store, self._models, head_of, {id: [item]}, time.time(), Filings())

    def _prune_if_closed(self, story: str, found: Erasure) -> None:
        """An open story's digests are made again from what is left."""
        while self._store.head(story).is_closed:
            whole = read_history(self._store, story)[0]
            pruned = [new for old in whole.digests if (new := found.from_digest(old)) != old]
            if not pruned:
                return
            self._store.store_digests(whole.head, [(whole.head.counter, each) for each in pruned])


def _without(
    found: Erasure, _: Snapshot, config: StoredSettings, history: History
) -> tuple[StoredSettings, History]:
    edits = tuple(edit for edit in config.settings.edits if not found.reaches(edit))
    settings = replace(config.settings, edits=edits)
    # Filing again is the one way to have every day summarised again, here without some ban.
    lifts_ban = config.stage == "open" and not settings.summarises_like(config.settings)
    past, newest = history.revisions[:-1], history.revisions[-1:]
    return replace(config, settings=settings, refiling=config.refiling or lifts_ban), replace(
        history,
        log=list(map(found.from_log, history.log)),
        approvals=list(map(found.from_approved, history.approvals)),
        # Subscribers hold the newest as it is, so it is not changed but followed by another.
        revisions=[*map(found.from_timeline, past), *newest],
    )


def _versions(known: Iterable[Versions]) -> list[Article]:
    return [version for each in known for version in (each.dated, each.undated) if version]


def _may_be(own: Versions, other: Versions) -> bool:
    pairs = [(a, b) for a in _versions([own]) for b in _versions([other])]
    return not pairs or any(
        a.published == b.published or a.text == b.text != "" or (a.url and a.url == b.url)
        for a, b in pairs
    )
