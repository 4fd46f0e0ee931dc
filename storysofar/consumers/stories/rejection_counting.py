"""Counting rejected records by story and cause, and keeping the latest, for operators to see."""

import logging
import re
import time
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TypeVar

from storysofar.consumers.stories.story_management import is_name
from storysofar.engine.domain.errors import StorysofarError
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection, RejectionGroup
from storysofar.formats.display_text import printable
from storysofar.state.rejection_types import RejectedRecord, RejectionCounts
from storysofar.state.store_protocol import Store

# A story's count starts again after this long without a rejection.
KEPT_SECONDS = 7 * 24 * 60 * 60
# For each story, how many of the latest rejections and how many different causes are kept.
RECENT = 50
CAUSES = 20
OTHER_CAUSES = "other causes"
# Junk may name any number of stories. Past this many in a batch, the rest count under NO_STORY.
STORIES_A_BATCH = 100
# Counts are kept for at most this many names that are not stories.
UNKNOWN_STORIES = 100
MAX_CHARACTERS = 300
NO_STORY = ""

# Advice, asides, and the value at fault. A field's name is quoted too, but starts the reason.
_DETAILS = re.compile(r"""; .*|: ['"].*| \([^)]*\)""")
_VALUE = re.compile(r"""(?<= is )'[^']*'|(?<= )(?<!limit of )\d[\d,:+T-]*(?<!,)""")

R = TypeVar("R", bound=IncomingRecord | Rejection)


def sent_by(sender: str, records: Iterable[R]) -> Iterator[R]:
    return (replace(record, sender=sender) for record in records)


def note_rejections(store: Store, rejections: Iterable[Rejection], story: str = NO_STORY) -> None:
    """Count the rejections under `story`, or else under the story that each one names.

    A store error is only logged, so that it holds up no article.
    """
    by_story: dict[str, list[Rejection]] = defaultdict(list)
    for rejection in chain.from_iterable(map(_parts, rejections)):
        name = story or rejection.story or NO_STORY
        has_room = name in by_story or len(by_story) < STORIES_A_BATCH
        by_story[name if has_room and is_name(name) else NO_STORY].append(rejection)
    try:
        for name, own in by_story.items():
            store.rejections.change(name, partial(_with_rejections, name, own, time.time()))
    except StorysofarError as error:
        logging.getLogger("storysofar").warning("rejections were not counted: %s", error)


def forget_rejections(store: Store, stories: Container[str]) -> None:
    """Delete expired counts, and the oldest of those whose names are not among `stories`."""
    by_story, now = store.rejections.all(), time.time()
    unknown = (name for name in by_story if name != NO_STORY and name not in stories)
    for name in sorted(unknown, key=lambda name: -by_story[name].recent[0].at)[UNKNOWN_STORIES:]:
        store.rejections.change(name, lambda _: None)
    for name, counts in by_story.items():
        if not unless_expired(counts, now):
            store.rejections.change(name, partial(unless_expired, now=now))


def forget_reasons(store: Store, ids: Container[str]) -> None:
    """Blank the reasons kept for these erased articles, because a reason may quote their text."""

    def without_reasons(counts: RejectionCounts | None) -> RejectionCounts | None:
        recent = counts.recent if counts else ()
        kept = (replace(e, reason="(erased)") if e.article_id in ids else e for e in recent)
        return counts and replace(counts, recent=tuple(kept))

    for name, counts in store.rejections.all().items():
        if without_reasons(counts) != counts:
            store.rejections.change(name, without_reasons)


def unless_expired(counts: RejectionCounts | None, now: float) -> RejectionCounts | None:
    return counts if counts and now - counts.recent[0].at < KEPT_SECONDS else None


def cause_of(reason: str) -> str:
    """The reason without its values and advice, so that similar rejections are counted together."""
    return _shortened(_VALUE.sub("…", _DETAILS.sub("", reason)))


def _parts(rejection: Rejection) -> Sequence[Rejection]:
    return rejection.parts if isinstance(rejection, RejectionGroup) else [rejection]


def _with_rejections(
    story: str, rejections: Sequence[Rejection], now: float, stored: RejectionCounts | None
) -> RejectionCounts:
    old = unless_expired(stored, now) or RejectionCounts(now, {}, ())
    causes = Counter(old.causes)
    for reason, count in Counter(each.reason for each in rejections).items():
        cause = cause_of(reason)
        causes[cause if cause in causes or len(causes) < CAUSES else OTHER_CAUSES] += count
    newest = (_as_stored(each, story, now) for each in reversed(rejections[-RECENT:]))
    return RejectionCounts(old.since, dict(causes.most_common()), (*newest, *old.recent)[:RECENT])


def _as_stored(rejection: Rejection, story: str, at: float) -> RejectedRecord:
    texts = rejection.origin, rejection.reason, rejection.article_id, rejection.sender or "library"
    origin, reason, article_id, sender = map(_shortened, texts)
    return RejectedRecord(at, origin, reason, story or None, article_id, sender)


def _shortened(text: str) -> str:
    return printable(text[:MAX_CHARACTERS])
