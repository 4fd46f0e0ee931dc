"""Which version of an article stands, whatever order its versions and retractions arrive in."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from storysofar.engine.domain.article import (
    CLOCK_SLACK,
    FURTHEST_EAST,
    Article,
    Retraction,
    fingerprint,
    instant,
    is_bare_date,
)

# A stale version is one that has not come before, and that loses to what has.
Outcome = Literal["accepted", "updated", "retracted", "duplicates", "stale"]

# So many articles at one link can be found by it. More share a front page, not a report.
MOST_LINKED = 100
# How many seconds a sender's clock may be fast.
DRIFT = 5 * 60
# A version that was issued more seconds ago than this is a late delivery.
LATE = 60 * 60


@dataclass(frozen=True, slots=True)
class ArticleVersions:
    """All that must be remembered about one article identity.

    Versions with an `updated` are ordered by it, and those without by arrival. Mixing the two
    orders pair by pair is not transitive, so the best of each kind is kept and they meet last.
    """

    dated: Article | None = None
    undated: Article | None = None
    superseded: tuple[str, ...] = ()  # hashes of the undated versions that have lost
    retraction: Retraction | None = None
    outdated: tuple[str, ...] = ()  # and of the dated ones
    erased: bool = False  # no version may be kept again
    refused: tuple[str, ...] = ()  # the `traces` of an erased article, which may not come here
    guid: str = ""  # the first that a feed gave the article
    # In a record that only names others: the id that it stands for, or the ids at its link.
    pointer: str = ""
    linked: tuple[str, ...] = ()

    @property
    def any_version(self) -> Article | None:
        """One that has come, even if it is retracted."""
        return self.dated or self.undated

    @property
    def is_pointer(self) -> bool:
        return bool(self.pointer) and not (self.any_version or self.retraction)

    @property
    def leads_to(self) -> tuple[str, ...]:
        """The ids that it leads to, if it is no article itself."""
        return (self.pointer,) if self.is_pointer else self.linked

    @property
    def current(self) -> Article | None:
        """The version that counts, or None if the article is retracted or yet to come."""
        dated, undated, retraction = self.dated, self.undated, self.retraction
        if retraction and not retraction.until_republished:
            undated = None
        if dated and undated:
            # A `published` may be wrong by as much as the clock allows, and still be corrected.
            slack = CLOCK_SLACK.total_seconds() if dated.updated != dated.published else 0
            undated = undated if _time(undated) > _time(dated) + slack else None
        standing = (
            v for v in (undated, dated) if v and not (retraction and _yields(v, retraction))
        )
        return next(standing, None)

    def without_text(self) -> "ArticleVersions":
        return replace(self, dated=None, undated=None, superseded=(), outdated=())


class ImpliedUpdate(ArticleVersions):
    """What follows from a record for another id, or beside it. It is not counted as a record."""

    __slots__ = ()


# One arrival, or everything that is known elsewhere about the same article.
Item = Article | Retraction | ArticleVersions


def erasure(id: str, refused: tuple[str, ...]) -> ImpliedUpdate:
    return ImpliedUpdate(retraction=Retraction(id), erased=True, refused=refused)


def traces(known: ArticleVersions) -> set[str]:
    """Hashes of its text, link and time. Another article under the same id has none of them."""
    found = set(known.refused)
    for each in filter(None, (known.dated, known.undated)):
        time = "" if is_bare_date(each.published) else f"{each.source} {instant(each.published)}"
        signs = filter(None, (each.text or each.title, each.url, time))
        found |= {hashlib.blake2b(sign.encode(), digest_size=8).hexdigest() for sign in signs}
    return found


def settle_all(
    known: ArticleVersions, items: Iterable[Item], now: float = math.inf
) -> tuple[ArticleVersions, list[Outcome]]:
    """What is known after the items, which arrive `now`, and how to count each."""
    outcomes = []
    for item in items:
        before, known = known, settle(known, item, now)
        if not isinstance(item, ImpliedUpdate):
            outcomes.append(_outcome(item, before, known))
    return known, outcomes


def settle(known: ArticleVersions, item: Item, now: float = math.inf) -> ArticleVersions:
    """What is known after `item`: the very same object, if that changes nothing.

    An `updated` that is still to come `now` is wrong, so it yields to whatever is new.
    """
    if isinstance(item, ArticleVersions):
        return _merge(known, item)
    misdated = known.dated if known.dated and _lead(known.dated, now) > 0 else None
    if isinstance(item, Retraction):
        if known.retraction and _strength(item) <= _strength(known.retraction):
            return known
        if misdated and not _yields(misdated, item):
            known = replace(_without_dated(known), dated=replace(misdated, updated=item.updated))
        return replace(known, retraction=item)
    if known.erased or (
        known.refused and traces(ArticleVersions(item)).intersection(known.refused)
    ):
        return known
    if _has_come(item, known):
        return known
    if misdated and _overrules(item, misdated, now):
        known = _without_dated(known)
    if item.updated:
        return _with_dated(known, item)
    seen = (*known.superseded, fingerprint(known.undated)) if known.undated else ()
    return replace(known, undated=item, superseded=seen)


def _has_come(article: Article, known: ArticleVersions) -> bool:
    if article.updated:
        is_standing = known.dated and _precedence(article) == _precedence(known.dated)
        is_twin = known.dated and _key(article) == _key(known.dated)  # in another offset
        return bool(is_standing or (_key(article) in known.outdated and not is_twin))
    standing = known.undated and fingerprint(known.undated)
    return fingerprint(article) in (*known.superseded, standing)


def _lead(article: Article, now: float) -> float:
    """By how many seconds its time is later than any clock on earth could have made it."""
    moment = article.updated or article.published
    return _time(article) - now - (DRIFT if moment.tzinfo else FURTHEST_EAST)


def _overrules(article: Article, misdated: Article, now: float) -> bool:
    """A feed in the wrong time zone is always ahead, and its versions are still in order.

    So a time that may be such a feed's yields only to a version of the present.
    """
    is_present = now - LATE <= _time(article) and _lead(article, now) <= 0
    return _lead(misdated, now) > FURTHEST_EAST or not article.updated or is_present


def _key(article: Article) -> str:
    return f"{fingerprint(article)[:12]}{_time(article):.0f}"


def _without_dated(known: ArticleVersions) -> ArticleVersions:
    lost = [_key(known.dated)] if known.dated else []
    return replace(known, dated=None, outdated=tuple(sorted({*known.outdated, *lost})))


def _with_dated(known: ArticleVersions, article: Article) -> ArticleVersions:
    if not known.dated:
        return replace(known, dated=article)
    loser, winner = sorted((article, known.dated), key=_precedence)
    if _key(loser) in known.outdated:
        return known if winner is known.dated else replace(known, dated=winner)
    return replace(known, dated=winner, outdated=tuple(sorted((*known.outdated, _key(loser)))))


def _merge(known: ArticleVersions, other: ArticleVersions) -> ArticleVersions:
    if other.erased and not known.erased:
        known = replace(known.without_text(), erased=True)
    # One that was misdated has lost there, though by its time it would win here.
    is_twin = known.dated and other.dated and _key(known.dated) == _key(other.dated)
    has_lost = known.dated and _key(known.dated) in other.outdated and not is_twin
    if has_lost and other.any_version and not _has_come(other.any_version, known):
        known = _without_dated(known)
    for item in (other.dated, other.undated, other.retraction):
        known = settle(known, item) if item else known
    # What the other has superseded must not come back, even if it never came here.
    standing = known.undated and fingerprint(known.undated)
    unseen = [old for old in other.superseded if old not in known.superseded and old != standing]
    merged = {
        "superseded": () if known.erased else (*known.superseded, *unseen),
        "outdated": () if known.erased else tuple(sorted({*known.outdated, *other.outdated})),
        "refused": tuple(sorted({*known.refused, *other.refused})),
        "guid": known.guid or other.guid,
        "pointer": known.pointer or other.pointer,
        "linked": tuple(dict.fromkeys(known.linked + other.linked))[:MOST_LINKED],
    }
    changes = {name: value for name, value in merged.items() if value != getattr(known, name)}
    return replace(known, **changes) if changes else known  # type: ignore[arg-type]


def _outcome(item: Item, before: ArticleVersions, after: ArticleVersions) -> Outcome:
    if isinstance(item, Retraction):
        if after is before:
            return "duplicates"
        return "stale" if after.current else "retracted"
    if after.current is before.current:
        return "stale" if isinstance(item, Article) and after is not before else "duplicates"
    if after.current is None:
        return "retracted"
    return "updated" if before.current else "accepted"


def _time(article: Article) -> float:
    """An `updated` that gives only the day of publication cannot mean a time before that."""
    updated, published = article.updated or article.published, article.published
    return instant(published if _is_day_of(updated, published) else updated)


def _is_day_of(day: datetime, moment: datetime) -> bool:
    return is_bare_date(day) and day.date() == moment.date()


def _precedence(article: Article) -> tuple[float, bool, str, str]:
    is_later = bool(article.updated) and article.updated != article.published
    # One instant can be written in many offsets, so the spelling breaks the very last tie.
    return _time(article), is_later, fingerprint(article), str(article.updated)


def _yields(article: Article, retraction: Retraction) -> bool:
    since, issued = retraction.updated, article.updated or article.published
    if since and is_bare_date(since):
        return issued.date() <= since.date()
    return _time(article) <= _strength(retraction)[0]


def _strength(retraction: Retraction) -> tuple[float, bool]:
    """A bare date covers the whole of its day."""
    if not (since := retraction.updated):
        return math.inf, not retraction.until_republished
    end = since + timedelta(days=1, microseconds=-1) if is_bare_date(since) else since
    return instant(end), not retraction.until_republished
