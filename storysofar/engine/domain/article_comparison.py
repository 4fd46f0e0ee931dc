"""Comparing an incoming article with a stored one, to tell a new version from another article."""

import re
from datetime import time
from itertools import product

from storysofar.engine.domain.article_versions import ArticleVersions
from storysofar.engine.domain.incoming_records import Article, Retraction, instant

# A rewritten report shares at least this fraction of the longer words in its title and opening.
REWRITE_OVERLAP = 0.4
OPENING_CHARACTERS = 500
# How soon a feed reissues an item under a new guid, and how long it goes on revising one.
REISSUE_SECONDS = 60 * 60
REVISION_SECONDS = 2 * 24 * 60 * 60

_ADDRESS = re.compile(r"(?i:https?://(?:www\.)?)(?P<site>[^/?#]+)(?P<path>[^?#]*)(?P<rest>.*)")
_REUSABLE_GUID = re.compile(r"\d{1,3}|[^\d:]*")  # such as "1" or "latest"
_CONTENT_HASH_SUFFIX = re.compile(r"#[0-9a-f]{12}\Z")
_LONG_WORD = re.compile(r"\w{4,}")


def address_spellings(id: str) -> list[str]:
    """The id itself and then, if it is a web address, every way to write it, in a fixed order."""
    if not (address := _ADDRESS.fullmatch(id)):
        return [id]
    place = address["site"].lower() + address["path"].removesuffix("/")
    ways = product(("https://", "http://"), ("", "www."), [place], ("", "/"), [address["rest"]])
    return [id, *map("".join, ways)]


def site_of(url: str | None) -> str:
    return address["site"].lower() if (address := _ADDRESS.fullmatch(url or "")) else ""


def is_same_outlet(new: Article | Retraction, old: Article | None) -> bool:
    if old and new.url and new.url in address_spellings(old.url or ""):
        return True
    if old and new.source and old.source:
        return new.source == old.source
    return bool(old and site_of(new.url) and site_of(new.url) == site_of(old.url))


def outlet_differences(new: Article | Retraction, old: Article) -> list[bool]:
    """Whether the outlet's name differs, and whether its site does, for each that both give."""
    outlets = (new.source, old.source), (site_of(new.url), site_of(old.url))
    return [ours != theirs for ours, theirs in outlets if ours and theirs]


def is_another_outlets_article(new: Article, old: Article) -> bool:
    """Whether they differ too much for a correction: in three of outlet, site, time and text."""
    differences = outlet_differences(new, old)
    others = _seconds_apart(new, old) > 0, not _is_rewrite(new, old)
    return all(differences) and sum([*differences, *others]) >= 3


def is_new_post_at_link(new: Article, guid: str, stored: ArticleVersions) -> bool:
    """Whether a feed item is a different post from the one that is stored at its link.

    A new guid suggests so, but some feeds make up another guid at every poll.
    """
    old = stored.any_version
    if stored.guid == guid or (stored.retraction and not (stored.guid and old)):
        return False  # A new guid alone must not undo a retraction.
    if not old:  # Routing records lose their text when they expire.
        return bool(stored.guid)
    if _has_same_time_of_day(new, old):
        return False
    if not stored.guid:
        return not (new.title == old.title != "" or _is_rewrite(new, old))
    if _has_same_words(new, old):
        return _seconds_apart(new, old) > REVISION_SECONDS
    is_reissue = stored.retraction or _seconds_apart(new, old) <= REISSUE_SECONDS
    return not (is_reissue and _is_rewrite(new, old))


def has_moved_to_new_link(new: Article, guid: str, stored: ArticleVersions) -> bool:
    """Whether a feed item is the article that is stored with its guid, though its link differs.

    A guid such as "1" proves little, because outlets share it and careless feeds reuse it.
    """
    if not (old := stored.any_version):
        return True
    if site_of(new.url) != site_of(old.url) and new.source != old.source:
        return False
    if (stored.guid == guid or site_of(guid)) and not _REUSABLE_GUID.fullmatch(guid):
        return True
    return _is_rewrite(new, old) and _seconds_apart(new, old) <= REVISION_SECONDS


def is_same_under_alias(new: Article, guid: str, stored: ArticleVersions) -> bool:
    """Whether a record is the article that is stored under one of its aliases.

    Items that share a link all have that link as an alias, so for them the content must match.
    """
    if not _CONTENT_HASH_SUFFIX.search(new.id):
        return not (guid and is_new_post_at_link(new, guid, stored))
    if not (old := stored.any_version):
        return not stored.guid
    return _has_same_words(new, old) or (new.title == old.title and not _seconds_apart(new, old))


def _seconds_apart(new: Article, old: Article) -> float:
    return abs(instant(new.published) - instant(old.published))


def _has_same_time_of_day(new: Article, old: Article) -> bool:
    """Whether both came out at one instant. Midnight does not count: it may be a bare date."""
    return not _seconds_apart(new, old) and new.published.time() != time.min


def _has_same_words(new: Article, old: Article) -> bool:
    return (new.title, new.text) == (old.title, old.text)


def _is_rewrite(new: Article, old: Article) -> bool:
    openings = (f"{each.title} {each.text[:OPENING_CHARACTERS]}".lower() for each in (new, old))
    ours, theirs = (set(_LONG_WORD.findall(opening)) for opening in openings)
    return len(ours & theirs) >= REWRITE_OVERLAP * len(ours | theirs)
