"""Removing a retracted article's outlet from lines' credits, in a story whose texts are gone."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from storysofar.consumers.stories.story_management import every_article
from storysofar.engine.domain.day_digest import C, DayDigest
from storysofar.engine.domain.incoming_records import Article, instant
from storysofar.state.store_protocol import Store, StoryHead

# Which lines it carried is no longer known, so its outlet comes off all that are this near in time.
NEAR_SECONDS = 2 * 24 * 60 * 60


def remove_retracted_outlets(store: Store, story: str) -> None:
    whole = store.snapshot(StoryHead(story))
    withdrawn = (s.versions for _, s in every_article(store, story) if not s.versions.current)
    gone = [
        article for versions in withdrawn if (article := versions.any_version) and article.source
    ]
    changed = [new for old in whole.digests if gone and (new := _digest(old, gone)) != old]
    if changed:
        store.store_digests(whole.head, [(whole.head.counter, digest) for digest in changed])


def _digest(digest: DayDigest, gone: Sequence[Article]) -> DayDigest:
    return replace(
        digest,
        shortlist=tuple(_candidate(each, gone) for each in digest.shortlist),
        developments=tuple(_candidate(each, gone) for each in digest.developments),
        headlines=tuple(_candidate(each, gone) for each in digest.headlines),
    )


def _candidate(candidate: C, gone: Sequence[Article]) -> C:
    quote = candidate.quote
    at = instant(datetime.fromisoformat(quote.published))
    near = {a.source for a in gone if abs(instant(a.published) - at) <= NEAR_SECONDS} - {
        quote.source
    }
    return replace(
        candidate, quote=replace(quote, also=tuple(o for o in quote.also if o not in near))
    )
