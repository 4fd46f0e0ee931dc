"""Making a story from its export, or merging an export into a story that has lost part of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from storysofar.consumers.batching import WRITE_SIZE, batches
from storysofar.consumers.editorial.approving import switch
from storysofar.consumers.lifecycle.erasing import ArticleEraser
from storysofar.consumers.lifecycle.merge_decision_logs import merged
from storysofar.consumers.newswire.known_archives import known_archives
from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.consumers.steps.ingest import excerpts_for
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.steps.refile import change_articles
from storysofar.consumers.steps.summarise import summarise_days
from storysofar.consumers.stories.answer_storage import keep_answers
from storysofar.consumers.stories.history_access import rewrite
from storysofar.consumers.stories.story_management import check_has_texts, check_name
from storysofar.consumers.upgrades.upgrade_near_copy_bans import upgrade, with_own_bans
from storysofar.engine.domain.alert_types import AlertLog
from storysofar.engine.domain.article_versions import ArticleVersions, apply_item
from storysofar.engine.domain.decision_log import Decision
from storysofar.engine.domain.errors import Conflict
from storysofar.engine.domain.excerpt import RULES
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.engine.sentence_filing import FilingCache
from storysofar.state import export_file as file
from storysofar.state.store_protocol import (
    ArticleWrite,
    DecisionsAndRevisions,
    Store,
    StoredArticle,
    StoryChanges,
    StoryConfig,
    StoryHead,
)

# A larger export waits in a temporary file while it is checked.
HELD_BYTES = 16 * 2**20


@dataclass(slots=True)
class _ExportedHistory:
    revisions: list[Timeline] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    answers: list[file.AnswerLine] = field(default_factory=list)
    alerts: AlertLog | None = None


class StoryImporter:
    def __init__(self, store: Store, models: Models, publisher: Publisher) -> None:
        self._store, self._models, self._publisher = store, models, publisher

    def load(self, source: IO[bytes], name: str | None, *, merge: bool) -> str:
        """Import an export, and return the story's name. It can be repeated if interrupted."""
        store, past = self._store, _ExportedHistory()
        with SpooledTemporaryFile(HELD_BYTES) as copy:
            # 1. Check the whole file, and only then take the name.
            header, checksum = file.copy_if_whole(source, copy)
            story = check_name(header.story if name is None else name)
            feeds = tuple(replace(each, trusted=False, paused=True) for each in header.config.feeds)
            config = replace(header.config, rules=RULES, refiling=False, feeds=feeds)
            self._models.load_for(config.settings.parsed_method)
            head = self._take_name(
                story, replace(config, bans_near_copies=False), checksum, merge=merge
            )
            upgrade(store, head)

            # 2. File the articles. Readers see nothing of a new story yet.
            erased: dict[str, ArticleVersions] = {}
            for kept in batches(self._articles(head, file.decode(copy), past), WRITE_SIZE):
                erased |= self._file(head, {each.id: each for each in kept})
        summarise_days(store, self._models, story, store.dirty_days(story))
        keep_answers(store, head, [each.answer for each in past.answers if not each.held])
        store.release_answers(story)
        keep_answers(store, head, [each.answer for each in past.answers if each.held])

        # 3. Store its history, which makes it visible to readers.
        revisions = [replace(each, story=story) for each in past.revisions]
        numbers = header.generation, header.delivered
        history = DecisionsAndRevisions(past.decisions, header.waits, revisions, *numbers)
        if config.bans_near_copies:
            config, history = with_own_bans(
                store, store.snapshot(StoryHead(story)), config, history
            )
        rewrite(store, story, partial(_finished, config, history, past.alerts, erased))

        # 4. Carry out any erasure that only the file or only the store knew of.
        if erased:
            eraser = ArticleEraser(store, self._models, self._publisher)
            with known_archives(store) as archives:
                for id, versions in erased.items():
                    eraser.everywhere(story, id, versions, archives)
                for archive in archives:
                    archive.purge()
            store.purge(erasing=True)
        self._publisher.publish(story)
        if head.config and head.config.importing and store.under_approval.get(story):
            switch(store, self._publisher, story, approval=True)
            self._publisher.publish(story)
        return story

    def _take_name(
        self, story: str, config: StoryConfig, checksum: str, *, merge: bool
    ) -> StoryHead:
        while not (held := (head := self._store.head(story)).config):
            self._store.configure(head, replace(config, importing=checksum), restamp=False)
        if held.importing not in ("", checksum):
            raise Conflict(
                f"{story!r} is being imported from another file; finish that, or delete it"
            )
        if not held.importing:
            if not merge:
                raise Conflict(
                    f"there is a story named {story!r} already; choose another name, or merge"
                )
            check_has_texts(head, "nothing can be merged into it")
            if config.stage != "open":
                raise Conflict(
                    f"the export has no texts to merge; delete {story!r}, then import it"
                )
        return head

    def _articles(
        self, head: StoryHead, lines: Iterable[file.ExportLine], past: _ExportedHistory
    ) -> Iterator[file.ArticleLine]:
        for line in lines:
            match line:
                case file.ArticleLine():
                    yield line
                case file.RevisionLine(timeline):
                    past.revisions.append(timeline)
                case file.DecisionLine(decision):
                    past.decisions.append(decision)
                case file.AlertsLine(log):
                    past.alerts = log
                case file.AnswerLine():
                    past.answers.append(line)
                case file.DigestLine(digest):
                    self._store.store_digests(head, [(head.counter, digest)])

    def _file(
        self, taken: StoryHead, kept: Mapping[str, file.ArticleLine]
    ) -> dict[str, ArticleVersions]:
        """File the articles. Returns the unerased versions of those that only one side erased."""
        erased, filings = {}, FilingCache()

        def change(head: StoryHead, id: str, stored: StoredArticle) -> ArticleWrite:
            theirs, ours = kept[id].versions, stored.versions
            if theirs.erased or ours.erased:
                erased[id] = theirs if ours.erased else ours
            # The export is older than the store, so its versions count as having arrived first.
            versions, routed = (
                apply_item(theirs, ours),
                kept[id].routed and (stored.routed or not stored.stamp),
            )
            months = kept[id].months if versions.current else {}
            excerpts = (
                months if head.texts_dropped else excerpts_for(head, versions, routed, filings)
            )
            return ArticleWrite(id, stored, versions, excerpts, routed)

        while True:
            if (head := self._store.head(taken.story)).epoch != taken.epoch:
                raise Conflict(f"{head.story!r} was deleted while it was imported")
            if change_articles(self._store, head, list(kept), partial(change, head)):
                break
        # Add routing records, so that corrections find articles routed in the other store.
        routed = {id: k.versions for id, k in kept.items() if k.routed and k.versions.any_version}
        if routed and head.has_texts:
            wanted = {id: versions for id, versions in routed.items() if id not in erased}
            NewswireRouter(self._store, self._models).backfill(
                (head.story, head.epoch), wanted, filings
            )
        return erased


def _finished(
    config: StoryConfig,
    history: DecisionsAndRevisions,
    alerts: AlertLog | None,
    erased: Mapping[str, ArticleVersions],
    whole: StoryChanges,
    held: StoryConfig,
    own: DecisionsAndRevisions,
) -> tuple[StoryConfig, DecisionsAndRevisions]:
    if not held.importing:
        config, history = merged(config, history, held, own, erased)
    elif alerts:  # It is the story's past, and is sent to no one here.
        lines = tuple(replace(each, audience=()) for each in alerts.lines)
        number = max(alerts.number, whole.head.alerts + 1)
        history = replace(history, alerts=AlertLog(lines, number))
    if _newest(own.revisions) >= _newest(history.revisions):
        # The name has been used since, and numbers only go forward.
        return config, replace(history, revisions=own.revisions, delivered=own.delivered)
    return config, history


def _newest(revisions: Sequence[Timeline]) -> int:
    return revisions[-1].revision if revisions else 0
