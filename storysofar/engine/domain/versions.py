"""Which version of an article stands, whatever order its versions and retractions arrive in."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from storysofar.engine.domain.article import Article, Retraction, fingerprint, instant

Outcome = Literal["accepted", "updated", "retracted", "duplicates"]


@dataclass(frozen=True, slots=True)
class Versions:
    """All that must be remembered about one article identity.

    Versions with an `updated` are ordered by it, and those without by arrival. Mixing the two
    orders pair by pair is not transitive, so the best of each kind is kept and they meet last.
    """

    dated: Article | None = None
    undated: Article | None = None
    superseded: tuple[str, ...] = ()
    retraction: Retraction | None = None
    guid: str = ""  # the first that a feed gave the article
    pointer: str = ""  # in a record that holds nothing else, the id that this one stands for

    @property
    def any_version(self) -> Article | None:
        """One that has come, even if it is retracted."""
        return self.dated or self.undated

    @property
    def is_pointer(self) -> bool:
        return bool(self.pointer) and not (self.any_version or self.retraction)

    @property
    def current(self) -> Article | None:
        """The version that counts, or None if the article is retracted or yet to come."""
        best = self.any_version
        if self.dated and self.undated:
            best = max(self.dated, self.undated, key=_precedence)
        if best and self.retraction and _time(best) <= _strength(self.retraction):
            return None
        return best


# One arrival, or everything that is known elsewhere about the same article.
Item = Article | Retraction | Versions


def settle_all(known: Versions, items: Iterable[Item]) -> tuple[Versions, list[Outcome]]:
    """What is known after the items, and how to count each."""
    outcomes = []
    for item in items:
        before, known = known, settle(known, item)
        if is_counted(item):
            outcomes.append(_outcome(item, before, known))
    return known, outcomes


def is_counted(item: Item) -> bool:
    """A guid or a pointer comes with a record, and is not one itself."""
    return not isinstance(item, Versions) or bool(item.any_version or item.retraction)


def settle(known: Versions, item: Item) -> Versions:
    """What is known after `item`: the very same object, if that changes nothing."""
    if isinstance(item, Versions):
        return _merge(known, item)
    if isinstance(item, Retraction):
        if known.retraction and _strength(item) <= _strength(known.retraction):
            return known
        return replace(known, retraction=item)
    if item.updated:
        if known.dated and _precedence(item) <= _precedence(known.dated):
            return known
        return replace(known, dated=item)
    seen = (*known.superseded, fingerprint(known.undated)) if known.undated else ()
    if fingerprint(item) in seen:
        return known
    return replace(known, undated=item, superseded=seen)


def _merge(known: Versions, other: Versions) -> Versions:
    for item in (other.dated, other.undated, other.retraction):
        known = settle(known, item) if item else known
    if other.guid and not known.guid:
        known = replace(known, guid=other.guid)
    if other.pointer and not known.pointer:
        known = replace(known, pointer=other.pointer)
    # What the other has superseded must not come back, even if it never came here.
    standing = known.undated and fingerprint(known.undated)
    unseen = [old for old in other.superseded if old not in known.superseded and old != standing]
    return replace(known, superseded=(*known.superseded, *unseen)) if unseen else known


def _outcome(item: Item, before: Versions, after: Versions) -> Outcome:
    """Anything that had no effect, a late old version too, is a duplicate."""
    if isinstance(item, Retraction):
        return "retracted" if after is not before and after.current is None else "duplicates"
    if after.current is before.current:
        return "duplicates"
    if after.current is None:
        return "retracted"
    return "updated" if before.current else "accepted"


def _time(article: Article) -> float:
    return instant(article.updated or article.published)


def _precedence(article: Article) -> tuple[float, str, str]:
    # One instant can be written in many offsets, so the spelling breaks the very last tie.
    return _time(article), fingerprint(article), str(article.updated)


def _strength(retraction: Retraction) -> float:
    return instant(retraction.updated) if retraction.updated else math.inf
