"""Counting the records that are set aside, by story and cause, and keeping the latest."""

import logging
import re
import time
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TypeVar

from storysofar.consumers.stories.settings import is_name
from storysofar.engine.domain.article import IncomingRecord, MessageRejection, Rejection
from storysofar.engine.domain.errors import StorysofarError
from storysofar.formats.display_text import printable
from storysofar.state.rejections import RejectedRecord, RejectionCounts
from storysofar.state.store import Store

# A story's count starts again after this long without a rejection.
KEPT_SECONDS = 7 * 24 * 60 * 60
RECENT = 50
CAUSES = 20
OTHER_CAUSES = "other causes"
# Junk may name any number of stories. Past this many in a batch, it is counted under none.
STORIES_A_BATCH = 100
# And of the names that have no story, only this many are remembered.
UNKNOWN_STORIES = 100
LONGEST = 300
NO_STORY = ""

# Advice, asides, and the value at fault. A field's name is quoted too, but starts the reason.
_PARTICULARS = re.compile(r"""; .*|: ['"].*| \([^)]*\)""")
_VALUE = re.compile(r"""(?<= is )'[^']*'|(?<= )(?<!limit of )\d[\d,:+T-]*(?<!,)""")

R = TypeVar("R", bound=IncomingRecord | Rejection)


def sent_by(sender: str, records: Iterable[R]) -> Iterator[R]:
    return (replace(record, sender=sender) for record in records)


def note_rejections(store: Store, rejections: Iterable[Rejection], story: str = NO_STORY) -> None:
    """Under `story` if it is given, or else their own. Failing to must hold up no article."""
    by_story: dict[str, list[Rejection]] = defaultdict(list)
    for rejection in chain.from_iterable(map(_parts, rejections)):
        name = story or rejection.story or NO_STORY
        has_room = name in by_story or len(by_story) < STORIES_A_BATCH
        by_story[name if has_room and is_name(name) else NO_STORY].append(rejection)
    try:
        for name, own in by_story.items():
            store.rejections.change(name, partial(_added, name, own, time.time()))
    except StorysofarError as error:
        logging.getLogger("storysofar").warning("rejections were not counted: %s", error)


def forget_rejections(store: Store, stories: Container[str]) -> None:
    """Those that have expired, and the oldest under names that are not among the `stories`."""
    tallies, now = store.rejections.all(), time.time()
    unknown = (name for name in tallies if name != NO_STORY and name not in stories)
    for name in sorted(unknown, key=lambda name: -tallies[name].recent[0].at)[UNKNOWN_STORIES:]:
        store.rejections.change(name, lambda _: None)
    for name, tally in tallies.items():
        if not unless_expired(tally, now):
            store.rejections.change(name, partial(unless_expired, now=now))


def forget_reasons(store: Store, ids: Container[str]) -> None:
    """Of the rejected versions of erased articles, since a reason may quote a value."""

    def without(tally: RejectionCounts | None) -> RejectionCounts | None:
        recent = tally.recent if tally else ()
        kept = (replace(e, reason="(erased)") if e.article_id in ids else e for e in recent)
        return tally and replace(tally, recent=tuple(kept))

    for name, tally in store.rejections.all().items():
        if without(tally) != tally:
            store.rejections.change(name, without)


def unless_expired(tally: RejectionCounts | None, now: float) -> RejectionCounts | None:
    return tally if tally and now - tally.recent[0].at < KEPT_SECONDS else None


def cause_of(reason: str) -> str:
    """The reason, less what differs between records that have the same thing wrong."""
    return _short(_VALUE.sub("…", _PARTICULARS.sub("", reason)))


def _parts(rejection: Rejection) -> Sequence[Rejection]:
    return rejection.parts if isinstance(rejection, MessageRejection) else [rejection]


def _added(
    story: str, rejections: Sequence[Rejection], now: float, stored: RejectionCounts | None
) -> RejectionCounts:
    old = unless_expired(stored, now) or RejectionCounts(now, {}, ())
    causes = Counter(old.causes)
    for reason, count in Counter(each.reason for each in rejections).items():
        cause = cause_of(reason)
        causes[cause if cause in causes or len(causes) < CAUSES else OTHER_CAUSES] += count
    newest = (_set_aside(each, story, now) for each in reversed(rejections[-RECENT:]))
    return RejectionCounts(old.since, dict(causes.most_common()), (*newest, *old.recent)[:RECENT])


def _set_aside(rejection: Rejection, story: str, at: float) -> RejectedRecord:
    texts = rejection.origin, rejection.reason, rejection.article_id, rejection.sender or "library"
    origin, reason, article_id, sender = map(_short, texts)
    return RejectedRecord(at, origin, reason, story or None, article_id, sender)


def _short(text: str) -> str:
    return printable(text[:LONGEST])
