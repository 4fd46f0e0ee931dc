"""Which version of an article is current, in whatever order versions and retractions arrive."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from storysofar.engine.domain.incoming_records import (
    CLOCK_SLACK,
    FURTHEST_EAST,
    Article,
    Retraction,
    fingerprint,
    instant,
    is_bare_date,
)

# A stale version is one that is new to the store, but loses to a stored version or retraction.
Outcome = Literal["accepted", "updated", "retracted", "duplicates", "stale"]

# The most articles that are indexed under one link, or as the posts of one live blog.
MAX_LINKED = 1_000
# How far ahead a sender's clock may be.
CLOCK_DRIFT_SECONDS = 5 * 60
# A version that was issued longer ago than this was delivered late.
LATE_DELIVERY_SECONDS = 60 * 60


@dataclass(frozen=True, slots=True)
class ArticleVersions:
    """What is stored under one article's id, or under an index key (see `article_identity`).

    Versions with an `updated` (dated) are ordered by it, and those without (undated) by arrival.
    Mixing the two orders pair by pair is not transitive, so the winner of each kind is kept, and
    `current` chooses between the two.
    """

    dated: Article | None = None
    undated: Article | None = None
    superseded: tuple[str, ...] = ()  # hashes of the undated versions that have lost
    retraction: Retraction | None = None
    outdated: tuple[str, ...] = ()  # keys of the dated versions that have lost
    erased: bool = False  # no version may be stored again
    refused: tuple[str, ...] = ()  # an erased article's `traces`; a version with one is ignored
    guid: str = ""  # the first that a feed gave the article
    # In an index record: the one id that it points to, or the ids that it lists.
    pointer: str = ""
    linked: tuple[str, ...] = ()

    @property
    def any_version(self) -> Article | None:
        """A stored version, even if the article is retracted."""
        return self.dated or self.undated

    @property
    def is_pointer(self) -> bool:
        return bool(self.pointer) and not (self.any_version or self.retraction)

    @property
    def leads_to(self) -> tuple[str, ...]:
        """The ids that an index record points to or lists."""
        return (self.pointer,) if self.is_pointer else self.linked

    @property
    def current(self) -> Article | None:
        """The version to publish, or None if the article is retracted or has not arrived."""
        dated, undated, retraction = self.dated, self.undated, self.retraction
        if retraction and not retraction.until_republished:
            undated = None
        if dated and undated:
            # A `published` may be wrong by as much as the clock allows, and still be corrected.
            slack = CLOCK_SLACK.total_seconds() if dated.updated != dated.published else 0
            undated = undated if _issued_at(undated) > _issued_at(dated) + slack else None
        for version in (undated, dated):
            if version and not (retraction and _is_withdrawn_by(version, retraction)):
                return version
        return None

    def without_text(self) -> "ArticleVersions":
        return replace(self, dated=None, undated=None, superseded=(), outdated=())


class RecordSideEffect(ArticleVersions):
    """A side effect of a record, such as an index update. Ingest reports do not count it."""

    __slots__ = ()


# What `apply_item` applies to an article: a version, a retraction, or its versions from elsewhere.
VersionUpdate = Article | Retraction | ArticleVersions


def erasure(id: str, refused: tuple[str, ...]) -> RecordSideEffect:
    return RecordSideEffect(retraction=Retraction(id), erased=True, refused=refused)


def traces(known: ArticleVersions) -> set[str]:
    """Hashes of the article's text, link and time, to recognise it by once it is erased."""
    found = set(known.refused)
    for each in filter(None, (known.dated, known.undated)):
        time = "" if is_bare_date(each.published) else f"{each.source} {instant(each.published)}"
        parts = filter(None, (each.text or each.title, each.url, time))
        found |= {hashlib.blake2b(part.encode(), digest_size=8).hexdigest() for part in parts}
    return found


def apply_items(
    known: ArticleVersions, items: Iterable[VersionUpdate], now: float = math.inf
) -> tuple[ArticleVersions, list[Outcome]]:
    """Apply the items in order, as `apply_item` does, and return each one's outcome too."""
    outcomes = []
    for item in items:
        before, known = known, apply_item(known, item, now)
        if not isinstance(item, RecordSideEffect):
            outcomes.append(_outcome(item, before, known))
    return known, outcomes


def apply_item(
    known: ArticleVersions, item: VersionUpdate, now: float = math.inf
) -> ArticleVersions:
    """Apply one item to an article's versions. If nothing changes, `known` itself is returned.

    A stored version whose `updated` is later than `now` is misdated, so new items may replace it.
    """
    if isinstance(item, ArticleVersions):
        return _merge(known, item)
    misdated = known.dated if known.dated and _seconds_ahead(known.dated, now) > 0 else None
    if isinstance(item, Retraction):
        if known.retraction and _retraction_rank(item) <= _retraction_rank(known.retraction):
            return known
        if misdated and not _is_withdrawn_by(misdated, item):
            known = replace(_without_dated(known), dated=replace(misdated, updated=item.updated))
        return replace(known, retraction=item)
    if known.erased or (
        known.refused and traces(ArticleVersions(item)).intersection(known.refused)
    ):
        return known
    if _has_arrived_before(item, known):
        return known
    if misdated and _replaces_misdated(item, misdated, now):
        known = _without_dated(known)
    if item.updated:
        return _with_dated(known, item)
    seen = (*known.superseded, fingerprint(known.undated)) if known.undated else ()
    return replace(known, undated=item, superseded=seen)


def _has_arrived_before(article: Article, known: ArticleVersions) -> bool:
    if article.updated:
        is_current = known.dated and _precedence(article) == _precedence(known.dated)
        return bool(is_current or _has_lost(article, known))
    current_hash = known.undated and fingerprint(known.undated)
    return fingerprint(article) in (*known.superseded, current_hash)


def _has_lost(dated: Article, known: ArticleVersions) -> bool:
    """Whether the version is listed as outdated, as the winner is if it came in two offsets."""
    key = _dated_key(dated)
    return key in known.outdated and not (known.dated and key == _dated_key(known.dated))


def _seconds_ahead(article: Article, now: float) -> float:
    """How far it is dated after `now`, beyond what a fast clock or an unstated zone explains."""
    moment = article.updated or article.published
    return _issued_at(article) - now - (CLOCK_DRIFT_SECONDS if moment.tzinfo else FURTHEST_EAST)


def _replaces_misdated(article: Article, misdated: Article, now: float) -> bool:
    """Whether a new version replaces one that is dated in the future.

    A feed in the wrong time zone is always ahead, yet its versions are in order. So if the lead
    could be a time zone's, only an undated version or one issued just now replaces it.
    """
    if _seconds_ahead(misdated, now) > FURTHEST_EAST or not article.updated:
        return True
    return now - LATE_DELIVERY_SECONDS <= _issued_at(article) and _seconds_ahead(article, now) <= 0


def _dated_key(article: Article) -> str:
    return f"{fingerprint(article)[:12]}{_issued_at(article):.0f}"


def _without_dated(known: ArticleVersions) -> ArticleVersions:
    lost = [_dated_key(known.dated)] if known.dated else []
    return replace(known, dated=None, outdated=tuple(sorted({*known.outdated, *lost})))


def _with_dated(known: ArticleVersions, article: Article) -> ArticleVersions:
    if not known.dated:
        return replace(known, dated=article)
    loser, winner = sorted((article, known.dated), key=_precedence)
    if _dated_key(loser) in known.outdated:
        return known if winner is known.dated else replace(known, dated=winner)
    outdated = tuple(sorted((*known.outdated, _dated_key(loser))))
    return replace(known, dated=winner, outdated=outdated)


def _merge(known: ArticleVersions, other: ArticleVersions) -> ArticleVersions:
    if other.erased and not known.erased:
        known = replace(known.without_text(), erased=True)
    # A misdated version that has lost in `other` must lose here too, whatever its time says.
    has_lost = known.dated and _has_lost(known.dated, other)
    if has_lost and other.any_version and not _has_arrived_before(other.any_version, known):
        known = _without_dated(known)
    for item in (other.dated, other.undated, other.retraction):
        known = apply_item(known, item) if item else known
    # What the other has superseded must not come back, even if it never arrived here.
    current_hash = known.undated and fingerprint(known.undated)
    unseen = [old for old in other.superseded if old not in (*known.superseded, current_hash)]
    merged = replace(
        known,
        superseded=() if known.erased else (*known.superseded, *unseen),
        outdated=() if known.erased else tuple(sorted({*known.outdated, *other.outdated})),
        refused=tuple(sorted({*known.refused, *other.refused})),
        guid=known.guid or other.guid,
        pointer=known.pointer or other.pointer,
        linked=tuple(dict.fromkeys(known.linked + other.linked))[:MAX_LINKED],
    )
    return known if merged == known else merged


def _outcome(item: VersionUpdate, before: ArticleVersions, after: ArticleVersions) -> Outcome:
    if isinstance(item, Retraction):
        if after is before:
            return "duplicates"
        return "stale" if after.current else "retracted"
    if after.current is before.current:
        return "stale" if isinstance(item, Article) and after is not before else "duplicates"
    if after.current is None:
        return "retracted"
    return "updated" if before.current else "accepted"


def _issued_at(article: Article) -> float:
    """The version's time in epoch seconds. A bare `updated` on its first day means `published`."""
    updated, published = article.updated or article.published, article.published
    return instant(published if _is_day_of(updated, published) else updated)


def _is_day_of(day: datetime, moment: datetime) -> bool:
    return is_bare_date(day) and day.date() == moment.date()


def _precedence(article: Article) -> tuple[float, bool, str, str]:
    is_later = bool(article.updated) and article.updated != article.published
    # One instant can be written in many offsets, so the spelling breaks the very last tie.
    return _issued_at(article), is_later, fingerprint(article), str(article.updated)


def _is_withdrawn_by(article: Article, retraction: Retraction) -> bool:
    since, issued = retraction.updated, article.updated or article.published
    if since and is_bare_date(since):
        return issued.date() <= since.date()
    return _issued_at(article) <= _retraction_rank(retraction)[0]


def _retraction_rank(retraction: Retraction) -> tuple[float, bool]:
    """Return a sort key: the higher of two retractions is kept. A bare date covers its day."""
    if not (since := retraction.updated):
        return math.inf, not retraction.until_republished
    end = since + timedelta(days=1, microseconds=-1) if is_bare_date(since) else since
    return instant(end), not retraction.until_republished
