"""Deciding which stored article an incoming record is a version of.

Its id is not enough: an address has several spellings, feeds change and reuse links, and outlets
use each other's ids. An article keeps the id that it first arrived under. Its guid and its later
links are stored as index records, which lead to that id.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from storysofar.engine.domain import article_comparison as matching
from storysofar.engine.domain.article_comparison import address_spellings, site_of
from storysofar.engine.domain.article_versions import (
    ArticleVersions,
    RecordSideEffect,
    VersionUpdate,
    apply_item,
)
from storysofar.engine.domain.incoming_records import Article, IncomingRecord, Retraction

# Takes ids, and returns what is stored under each, or None if nothing ever was.
ReadVersions = Callable[[list[str]], Iterable[ArticleVersions | None]]

# The prefixes of index records' keys. No article's id starts with a space, so none can clash.
_GUID = " guid "  # points to the article that has this guid
_LINK = " link "  # lists the articles that have this link, and ids of their own
_OTHERS = " others "  # lists other outlets' articles that arrived with this id
_POSTS = " posts "  # lists the posts of the live blog that has this address or id


def identify(
    records: Sequence[IncomingRecord], read: ReadVersions
) -> list[tuple[str, VersionUpdate]]:
    """Return the (id, item) pairs to store for the records, in order, with index updates."""
    retracting = any(isinstance(record.item, Retraction) for record in records)
    stored = _StoredVersions(read, chain(*map(_keys_to_read, records)), retracting=retracting)
    identified = []
    for record in records:
        if isinstance(record.item, Retraction):
            items = list(_retraction_items(record.item, record.aliases, stored))
        else:
            items = list(_article_items(record.item, record, stored))
        for id, item in items:
            stored.add(id, item)
            identified.append((id, item))
    return identified


def retraction_keys(retraction: Retraction) -> list[str]:
    """Return the keys that a retraction's article may be under: as an id, guid, link or blog."""
    name = retraction.id
    return list(filter(None, (name, _GUID + name, _link_key(name), _posts_key(name))))


def articles_named(name: str, read: ReadVersions) -> list[str]:
    """The ids of the stored articles that have this id, link or guid."""
    stored = _StoredVersions(
        read, _keys_to_read(IncomingRecord("", Retraction(name))), retracting=True
    )
    other_outlets = stored[_OTHERS + name].linked  # These must be named by their own ids.
    ids = (id for id, _ in _retraction_items(Retraction(name), (), stored))
    return [
        id
        for id in ids
        if id not in other_outlets and (stored[id].any_version or stored[id].erased)
    ]


class _StoredVersions:
    """What is stored under every spelling of some keys, and under the ids that they lead to."""

    def __init__(self, read: ReadVersions, keys: Iterable[str], *, retracting: bool) -> None:
        self._by_key: dict[str, ArticleVersions] = {}
        self._load(read, {spelling for key in keys if key for spelling in address_spellings(key)})
        # Only a retraction needs the articles of a link or a blog, which may be many.
        keys = (key for key in self._by_key if retracting or not key.startswith((_LINK, _POSTS)))
        self._load(read, {id for key in keys for id in self._by_key[key].leads_to})

    def __getitem__(self, key: str) -> ArticleVersions:
        return self._by_key.get(key) or ArticleVersions()

    def resolve(self, key: str) -> str:
        """The id that the key leads to, in any spelling; empty if nothing is stored for it."""
        id = next((each for each in address_spellings(key) if each in self._by_key), "")
        return self[id].pointer if self[id].is_pointer else id

    def add(self, key: str, item: VersionUpdate) -> None:
        self._by_key[key] = apply_item(self[key], item)

    def _load(self, read: ReadVersions, keys: set[str]) -> None:
        if unread := sorted(keys - self._by_key.keys()):
            found = zip(unread, read(unread), strict=True)
            self._by_key |= {key: versions for key, versions in found if versions}


def _keys_to_read(record: IncomingRecord) -> Iterator[str]:
    item = record.item
    yield from (item.id, _OTHERS + item.id, *record.aliases)
    if isinstance(item, Retraction):
        yield from retraction_keys(item)
        return
    yield from (_link_key(record.link), *record.part_of, *map(_posts_key, record.part_of))
    if record.guid:
        yield from (_GUID + record.guid, record.guid, _suffixed_id(item, record.guid))


def _retraction_items(
    sent: Retraction, aliases: Iterable[str], stored: _StoredVersions
) -> Iterator[tuple[str, VersionUpdate]]:
    """The retraction, under the id of each article that it withdraws."""
    name, link_key = sent.id, _link_key(sent.id)
    retraction = replace(sent, source=None, url=None)
    if other_outlets := stored[_OTHERS + name].linked:
        sharing = name, *other_outlets
        own = [id for id in sharing if matching.is_same_outlet(sent, stored[id].any_version)]
        # If it does not say whose article it withdraws, it withdraws them all.
        yield from ((id, replace(retraction, id=id)) for id in own or sharing)
        return
    if (old := stored[name].any_version) and matching.outlet_differences(sent, old) == [True, True]:
        # It is for another outlet's article, which is yet to arrive.
        yield (id := _suffixed_id(sent, sent.source or "")), replace(retraction, id=id)
        return
    # An Atom deletion's aliases are its link, which finds an article that came without its guid.
    by_link = (id for id in map(stored.resolve, aliases) if id and not stored[id].guid)
    target = stored.resolve(name) or stored.resolve(_GUID + name) or next(by_link, name)
    # A story can hold two spellings of an address, as when one is sent to it and one is routed.
    spellings = sorted(id for id in address_spellings(target) if stored[id].any_version)
    posts = stored[_posts_key(name)].linked
    ids = dict.fromkeys((target, *spellings, *stored[link_key].linked, *posts))
    # Only the first is counted in the report, so a live article goes first.
    first, *rest = sorted(ids, key=lambda id: (not stored[id].current, not stored[id].any_version))
    yield first, replace(retraction, id=first)
    for id in filter(None, (*rest, link_key)):
        yield id, RecordSideEffect(retraction=replace(retraction, id=id))


def _article_items(
    article: Article, record: IncomingRecord, stored: _StoredVersions
) -> Iterator[tuple[str, VersionUpdate]]:
    """Return the article under its chosen id, and the index records that point to it."""
    guid, by_id, link_key = record.guid, stored.resolve(article.id), _link_key(record.link)
    id = _choose_id(article, record, stored)
    if id == by_id and (id := _id_for_outlet(article, by_id, stored)) != by_id:
        yield _OTHERS + by_id, RecordSideEffect(linked=(id,))
    # A retraction that came first, under another of the article's names, must hold.
    for other in dict.fromkeys((by_id, stored.resolve(guid), link_key)):
        if other != id and (early := stored[other].retraction) and not stored[other].any_version:
            yield id, RecordSideEffect(retraction=replace(early, id=id))
    for blog in record.part_of:
        if (whole := stored[stored.resolve(blog)]).retraction:
            withdrawn = replace(whole.retraction, id=id)
            yield id, RecordSideEffect(retraction=withdrawn, erased=whole.erased)
        if id not in stored[_posts_key(blog)].linked:
            yield _posts_key(blog), RecordSideEffect(linked=(id,))
    yield id, replace(article, id=id)
    # Some feeds make up a guid at each poll, so a second one is indexed only if it looks permanent.
    if guid and (stored[id].guid in ("", guid) or guid.startswith(("tag:", "urn:"))):
        yield id, RecordSideEffect(guid=guid)
        if not stored.resolve(_GUID + guid):
            yield _GUID + guid, RecordSideEffect(pointer=id)
    if not by_id and id != article.id:
        yield article.id, RecordSideEffect(pointer=id)
    if link_key and id not in stored[link_key].linked:
        yield link_key, RecordSideEffect(linked=(id,))


def _choose_id(article: Article, record: IncomingRecord, stored: _StoredVersions) -> str:
    """The id of a stored article that matches by guid, id or alias, in that order; or a new id."""
    guid, by_id = record.guid, stored.resolve(article.id)
    is_taken = bool(guid and by_id) and matching.is_new_post_at_link(article, guid, stored[by_id])
    if guid and (by_guid := stored.resolve(_GUID + guid) or stored.resolve(guid)):
        old, may_have_moved = stored[by_guid], is_taken or not stored[by_id].any_version
        if old.any_version and article.url in address_spellings(old.any_version.url or ""):
            return by_guid
        if may_have_moved and matching.has_moved_to_new_link(article, guid, old):
            return by_guid
    if by_id and not is_taken:
        return by_id
    for id in filter(None, map(stored.resolve, record.aliases)):
        if matching.is_same_under_alias(article, guid, stored[id]):
            return id
    return _suffixed_id(article, guid) if is_taken else article.id


def _id_for_outlet(article: Article, id: str, stored: _StoredVersions) -> str:
    """`id`, or a suffixed form of it if it is another outlet's: outlets all number rows from 1."""
    sharing = {each: stored[each].any_version for each in (id, *stored[_OTHERS + id].linked)}
    same_outlet = (each for each, old in sharing.items() if matching.is_same_outlet(article, old))
    similar = (
        each
        for each, old in sharing.items()
        if not (old and matching.is_another_outlets_article(article, old))
    )
    new_id = _suffixed_id(article, article.source or site_of(article.url))
    return next(chain(same_outlet, similar), new_id)


def _link_key(link: str) -> str:
    """The key of the link's index record, the same for every spelling; empty if it is no URL."""
    return _LINK + address_spellings(link)[1] if site_of(link) else ""


def _posts_key(blog: str) -> str:
    return _POSTS + address_spellings(blog)[bool(site_of(blog))]


def _suffixed_id(item: Article | Retraction, guid_or_outlet: str) -> str:
    """An id for an item whose own id belongs to an earlier article."""
    return f"{item.id}#{hashlib.blake2b(guid_or_outlet.encode(), digest_size=6).hexdigest()}"
