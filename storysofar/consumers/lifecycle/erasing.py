"""A legal takedown: an article's words leave every place where they are stored."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from storysofar.consumers.editorial.erased_sentence_guard import erased_record
from storysofar.consumers.newswire.archiving import Archiver
from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.consumers.steps.ingest import ingest_items, stored_in
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.answer_storage import erase_answers
from storysofar.consumers.stories.history_access import read_history, rewrite
from storysofar.consumers.stories.rejection_counting import forget_reasons
from storysofar.consumers.stories.story_management import check_name, every_article, existing
from storysofar.engine.domain.article_identity import ReadVersions, articles_named
from storysofar.engine.domain.article_versions import (
    ArticleVersions,
    RecordSideEffect,
    VersionUpdate,
    erasure,
    traces,
)
from storysofar.engine.domain.decision_log import DecisionLog
from storysofar.engine.domain.errors import NotFound
from storysofar.engine.domain.incoming_records import Article, Retraction
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.text_normalising import wording
from storysofar.engine.editorial.text_erasure import (
    TextErasure,
    quotes_in,
    sentences_of,
    wording_of,
)
from storysofar.engine.sentence_filing import FilingCache
from storysofar.formats.url_cleaning import without_tracking
from storysofar.state import codec
from storysofar.state.sqlite.archive import Archive
from storysofar.state.store_protocol import (
    DecisionsAndRevisions,
    Store,
    StoredArticle,
    StoryChanges,
    StoryConfig,
    StoryHead,
)

# Articles that share fewer sentences, none of them ever quoted, share only an outlet's boilerplate.
COPIED = 3

_Items = Mapping[str, Sequence[VersionUpdate]]


@dataclass(frozen=True, slots=True)
class ErasureResult:
    """What an erasure did."""

    articles: list[str]  # the ids of the articles that were erased
    stories: list[str]  # the story that was named, and any others that the article was routed to
    edits: int  # the number of edits dropped because they quoted it or were written from it
    copies: list[str]  # other articles in those stories that repeat it, and which stay


class ArticleEraser:
    def __init__(self, store: Store, models: Models, publisher: Publisher) -> None:
        self._store, self._models, self._publisher = store, models, publisher

    def erase(self, story: str, name: str, archives: Sequence[Archive]) -> ErasureResult:
        """Erase an article. It is safe to repeat, and to resume if interrupted."""
        store = self._store
        ids = articles_named(name, stored_in(store, check_name(story))) or self._at_link(
            story, name
        )
        if is_held := bool(ids):
            existing(store, story)
        for read, _ in () if is_held else self._elsewhere(archives):  # Its story may be gone.
            ids = ids or articles_named(name, read)
        if not ids:
            raise NotFound(
                f"{story!r} has no article {name!r}, and nor has the wire or the archive"
            )
        done = [
            self.everywhere(story if is_held else None, id, ArticleVersions(), archives)
            for id in ids
        ]
        forget_reasons(store, ids)
        store.purge(erasing=True)
        for archive in archives:
            archive.purge()
        stories = sorted({name for each in done for name in each.stories})
        copies = sorted({id for each in done for id in each.copies}.difference(ids))
        return ErasureResult(ids, stories, sum(each.edits for each in done), copies)

    def everywhere(
        self, story: str | None, id: str, text: ArticleVersions, archives: Sequence[Archive]
    ) -> ErasureResult:
        """Erase one article from every place. `text` has any versions known from elsewhere."""
        store = self._store
        stored = store.articles(story, [id])[0] if story else StoredArticle()
        known, elsewhere = [text, stored.versions], []
        for read, write in self._elsewhere(archives):
            # An id that was sent to a story by name may mean another article there.
            own, ids = _traces(known), articles_named(id, read) or [id]
            found = {
                i: versions or ArticleVersions() for i, versions in zip(ids, read(ids), strict=True)
            }
            same = [i for i in ids if not story or stored.routed or _has_any(found[i], own)]
            known += [found[each] for each in same]
            elsewhere.append((write, same))
        refused = tuple(sorted(_traces(known)))

        wired = elsewhere[0][1]
        records = zip(wired, map(codec.routing_record, store.wire.read(wired)), strict=True)
        held = {
            (s, i) for i, r in records for s, epoch in r.holders if store.head(s).epoch == epoch
        }
        held |= {(story, id)} if story else set()
        edits, copies = 0, set[str]()
        for name, each in sorted(held):
            undone, others = self._erase_from(name, each, known, refused)
            edits, copies = edits + undone, copies | others
        for write, same in elsewhere:
            write(_refusals(id, known, refused) | {each: [erasure(each, refused)] for each in same})
        return ErasureResult([id], sorted({name for name, _ in held}), edits, sorted(copies))

    def _elsewhere(
        self, archives: Sequence[Archive]
    ) -> list[tuple[ReadVersions, Callable[[_Items], object]]]:
        """Give the read and write functions of the routing store, and then of each archive."""
        wire = NewswireRouter(self._store, self._models, discovery="off")
        archivers = (Archiver(archive, processes=1) for archive in archives)
        return [
            (wire.stored, lambda items: wire.place(wire.apply_updates(items)[0])),
            *((each.stored, each.apply_updates) for each in archivers),
        ]

    def _erase_from(
        self, story: str, id: str, known: Sequence[ArticleVersions], refused: tuple[str, ...]
    ) -> tuple[int, set[str]]:
        """Returns how many edits were dropped, and the ids of the article's copies.

        Its stored text goes last, since a second attempt needs that to find the rest.
        """
        store = self._store
        whole, _, history = read_history(store, story)
        found, copies = self._erasure(whole, history, id, known)
        edits = sum(map(found.reaches, DecisionLog(history.decisions).standalone_edits))
        self._file(story, {**erased_record(found.sentences), id: [Retraction(id)]})
        # Twice: the first pass leads to a clean revision, and the second cleans the one before it.
        for _ in range(2):
            rewrite(store, story, partial(_without, found))
            erase_answers(store, story, id)
            self._prune_digests(story, found)
            self._publisher.publish(story)
        self._file(story, _refusals(id, known, refused) | {id: [erasure(id, refused)]})
        self._publisher.publish(story)
        return edits, copies

    def _at_link(self, story: str, link: str) -> list[str]:
        """Find the articles at a link by scanning, since those from an archive are not indexed."""
        link = without_tracking(link)
        found = ((id, each.versions.any_version) for id, each in every_article(self._store, story))
        return [
            id for id, article in found if article and without_tracking(article.url or "") == link
        ]

    def _erasure(
        self,
        whole: StoryChanges,
        history: DecisionsAndRevisions,
        id: str,
        known: Sequence[ArticleVersions],
    ) -> tuple[TextErasure, set[str]]:
        """The sentences to erase, and the ids of the story's other articles that repeat them."""
        story, edits = whole.head.story, [each.edit for each in history.decisions]
        # Earlier versions are not kept, but some of their lines are.
        quotes = [quote for revision in history.revisions for quote in quotes_in(revision)]
        quotes += [quote for each in history.decisions for quote in each.approved_lines]
        quotes += [credit for edit in edits for credit in edit.credits]
        quotes += [each.quote for digest in whole.digests for each in digest.candidates]
        quoted = {wording(quote.text) for quote in quotes}
        sentences = {wording(quote.text) for quote in quotes if quote.article_id == id} - {""}
        sentences.update(*map(sentences_of, _versions(known)))
        if any(each.erased for each in known):  # A rejection names no article, so any may be its.
            rejections = (change for each in history.decisions for change in each.rejected)
            sentences |= {wording(text) for change in rejections for text in change.sentences}

        copies, shared = set(), set()
        for other, stored in every_article(self._store, story):
            if other != id and (article := stored.versions.current or stored.versions.any_version):
                words = f" {wording_of(article)} "
                same = {each for each in sentences if f" {each} " in words}
                shared |= same if stored.versions.current else set()
                if same & quoted or len(same) >= COPIED:
                    copies.add(other)
        return TextErasure(id, frozenset(sentences - shared)).with_words_of(edits), copies

    def _file(self, story: str, items: _Items) -> None:
        head_of = partial(existing, self._store, story)
        ingest_items(self._store, self._models, head_of, items, time.time(), FilingCache())

    def _prune_digests(self, story: str, found: TextErasure) -> None:
        """Remove the words from the digests of a story without texts. Others are rebuilt."""
        while self._store.head(story).texts_dropped:
            whole = self._store.snapshot(StoryHead(story))
            pruned = [new for old in whole.digests if (new := found.from_digest(old)) != old]
            if not pruned:
                return
            self._store.store_digests(whole.head, [(whole.head.counter, each) for each in pruned])


def _without(
    found: TextErasure, _: StoryChanges, config: StoryConfig, history: DecisionsAndRevisions
) -> tuple[StoryConfig, DecisionsAndRevisions]:
    past, newest = history.revisions[:-1], history.revisions[-1:]
    return config, replace(
        history,
        decisions=list(map(found.from_decision, history.decisions)),
        # Subscribers already hold the newest revision, so a new one follows it instead of a change.
        revisions=[*map(found.from_timeline, past), *newest],
    )


def _versions(known: Iterable[ArticleVersions]) -> list[Article]:
    return [version for each in known for version in (each.dated, each.undated) if version]


def _has_any(other: ArticleVersions, own: set[str]) -> bool:
    """Whether `other` is the same article. The hashes that it only refuses do not count."""
    return bool(own & traces(other if other.erased else replace(other, refused=())))


def _traces(known: Iterable[ArticleVersions]) -> set[str]:
    return set[str]().union(*map(traces, known))


def _refusals(
    id: str, known: Iterable[ArticleVersions], refused: tuple[str, ...]
) -> dict[str, list[VersionUpdate]]:
    """Records that refuse the article by its id, and by its link in case it comes with no id."""
    links = (without_tracking(each.url) for each in _versions(known) if each.url)
    return {name: [RecordSideEffect(refused=refused)] for name in (id, *links)}
