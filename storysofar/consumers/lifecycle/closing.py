"""Closing a story to new articles, and dropping its texts, which leaves its digests and page."""

from dataclasses import replace
from functools import partial

from storysofar.consumers.batching import WRITE_SIZE, batches
from storysofar.consumers.steps.ingest import as_filed
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.steps.refile import change_articles
from storysofar.consumers.steps.source_change_checks import source_changes
from storysofar.consumers.stories.history_access import rewrite
from storysofar.consumers.stories.story_management import (
    amend,
    check_has_texts,
    existing,
    up_to_date,
)
from storysofar.engine.domain.edit_types import Edit
from storysofar.engine.domain.errors import Conflict
from storysofar.engine.domain.text_normalising import wording
from storysofar.engine.editorial.text_erasure import without_approved_lines, wording_of
from storysofar.state.store_protocol import (
    ArticleWrite,
    DecisionsAndRevisions,
    Store,
    StoredArticle,
    StoryChanges,
    StoryConfig,
    StoryHead,
)


def set_closed(store: Store, story: str, *, closed: bool) -> None:
    if not closed:
        advice = "delete it, and import an export from before that"
        check_has_texts(existing(store, story), f"it cannot be reopened; {advice}")
    amend(store, story, lambda config: replace(config, closed=closed))


def drop_texts(store: Store, publisher: Publisher, story: str) -> None:
    """Drop the story's article texts. It is safe to repeat, and to resume if interrupted."""
    # 1. File no more articles, and summarise those that have come.
    while (head := existing(store, story)).has_texts:
        if not head.is_closed:
            raise Conflict(f"{story!r} is open; close it before you drop its texts")
        store.configure(head, replace(up_to_date(head), stage="closing"), restamp=False)
    publisher.publish(story)

    # 2. Drop the days' excerpts and the old revisions.
    rewrite(store, story, partial(_without_excerpts, store))

    # 3. Drop the texts.
    for ids in batches(store.article_ids(story), WRITE_SIZE):
        while not _replace_with_stubs(store, existing(store, story), ids):
            pass

    # 4. Store the digests again, which compresses them.
    whole = store.snapshot(StoryHead(story))
    for digests in batches(whole.digests, WRITE_SIZE):
        store.store_digests(whole.head, [(whole.head.counter, digest) for digest in digests])
    publisher.publish(story)
    store.purge()


def _without_excerpts(
    store: Store, whole: StoryChanges, config: StoryConfig, history: DecisionsAndRevisions
) -> tuple[StoryConfig, DecisionsAndRevisions]:
    head = whole.head
    # Once an article's text is gone, its approved lines can no longer be checked against it.
    lines = (q for each in history.decisions for q in each.approved_lines if not q.edited)
    changed = source_changes(store, head, lines)
    decisions = [without_approved_lines(each, changed.__contains__) for each in history.decisions]
    first = head.revision if head.delivered is None else min(head.revision, head.delivered + 1)
    revisions = [each for each in history.revisions if each.revision >= first]
    return replace(config, stage="closed", feeds=(), filling=None), replace(
        history, decisions=decisions, revisions=revisions
    )


def _replace_with_stubs(store: Store, head: StoryHead, ids: list[str]) -> bool:
    """Replace articles with stubs; False if an editor changed the story meanwhile.

    The articles of undone edits stay whole too, since those edits can be restored.
    """
    read = store.snapshot(replace(head, decisions=0))
    edits = [each.edit for each in read.decisions if each.part_of is None and not each.void]
    return change_articles(store, head, ids, partial(_stub, head, edits))


def _stub(
    head: StoryHead, edits: list[Edit], id: str, stored: StoredArticle
) -> ArticleWrite | None:
    """Drop an article's text, unless an edit needs it for later checks or erasure."""
    versions = stored.versions
    article = versions.current or versions.any_version
    if not article or any(credit.article_id == id for edit in edits for credit in edit.credits):
        return None
    quoted = [e.text if e.kind == "ban-sentence" else e.replaces for e in edits]
    words = wording_of(article) if any(quoted) else ""
    if any(wording(text) in words for text in quoted if text):
        return None
    # Only a later retraction has an outlet to take out of the digests.
    stub = replace(article, title="", text="", source=article.source if versions.current else None)
    slot = {"dated": stub} if stub.updated else {"undated": stub}
    bare = replace(versions.without_text(), **slot)  # type: ignore[arg-type]
    return ArticleWrite(id, as_filed(head, stored), bare, None, stored.routed)
