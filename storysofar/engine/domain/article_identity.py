"""Which stored article a record is a version of, where its id alone cannot say.

One address has several spellings, and a feed may change an item's link or put a new item at an old
one. An article keeps the id that it first came under. Its guid and its later links are stored as
pointers to that id, so that whatever comes under them finds it.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import time
from itertools import chain, product

from storysofar.engine.domain.article import Article, IncomingRecord, Retraction, instant
from storysofar.engine.domain.article_versions import ArticleVersions, ImpliedUpdate, Item, settle

# What is stored under each id, or None if nothing ever was.
Read = Callable[[list[str]], Iterable[ArticleVersions | None]]

# A rewritten report shares at least this much of the longer words in its title and opening.
REWRITE_OVERLAP = 0.4
OPENING = 500
# Seconds within which an item is put out again, and within which it may still be revised.
AT_ONCE, SOON = 60 * 60, 2 * 24 * 60 * 60

# No id starts with a space, so the records for guids and links are never in an article's way.
_GUID, _LINK, _OTHERS = " guid ", " link ", " others "
_ADDRESS = re.compile(r"(?i:https?://(?:www\.)?)(?P<site>[^/?#]+)(?P<path>[^?#]*)(?P<rest>.*)")
_CARELESS = re.compile(r"\d{1,3}|[^\d:]*")
_SHARES = re.compile(r"#[0-9a-f]{12}\Z")
_LONG_WORD = re.compile(r"\w{4,}")


def identify(arrivals: Sequence[IncomingRecord], read: Read) -> list[tuple[str, Item]]:
    """Each arrival's item under its article's id, and the pointers that it leaves, in order."""
    known = _Known(read, (name for each in arrivals for name in _names(each) if name))
    identified = []
    for arrival in arrivals:
        if isinstance(record := arrival.item, Retraction):
            items = list(_retracting(record, arrival.aliases, known))
        else:
            items = list(_filing(record, arrival, known))
        for id, item in items:
            known.add(id, item)
            identified.append((id, item))
    return identified


def exact_names(retraction: Retraction) -> list[str]:
    """The few ids of which a store must hold one for this to match, other spellings apart."""
    return list(filter(None, (retraction.id, _GUID + retraction.id, _at_link(retraction.id))))


def articles_named(name: str, read: Read) -> list[str]:
    """The ids of the articles that have come under this id, link or guid."""
    arrival = IncomingRecord("", Retraction(name))
    known = _Known(read, filter(None, _names(arrival)))
    others = known[_OTHERS + name].linked  # Each has an id of its own to be named by.
    ids = (id for id, _ in _retracting(Retraction(name), (), known) if id not in others)
    return [id for id in ids if known[id].any_version or known[id].erased]


class _Known:
    """What is stored under some names, and under the ids that those point to."""

    def __init__(self, read: Read, names: Iterable[str]) -> None:
        self._stored: dict[str, ArticleVersions] = {}
        self._load(read, {spelling for name in names for spelling in _spellings(name)})
        self._load(read, {id for each in self._stored.values() for id in each.named})

    def __getitem__(self, id: str) -> ArticleVersions:
        return self._stored.get(id) or ArticleVersions()

    def find(self, name: str) -> str:
        """The id that the name stands for, or nothing if it is new."""
        id = next((each for each in _spellings(name) if each in self._stored), "")
        return self[id].pointer if self[id].is_pointer else id

    def doubles(self, id: str) -> set[str]:
        """The other spellings of the id, where an older store holds them apart."""
        return {each for each in _spellings(id) if each != id and self[each].any_version}

    def add(self, id: str, item: Item) -> None:
        self._stored[id] = settle(self[id], item)

    def _load(self, read: Read, ids: set[str]) -> None:
        if unread := sorted(ids - self._stored.keys()):
            found = zip(unread, read(unread), strict=True)
            self._stored |= {id: versions for id, versions in found if versions}


def _names(arrival: IncomingRecord) -> Iterator[str]:
    item = arrival.item
    yield from (item.id, _OTHERS + item.id, *arrival.aliases)
    if isinstance(item, Retraction):
        yield from (_GUID + item.id, _at_link(item.id))
        return
    yield _at_link(arrival.link)
    if arrival.guid:
        yield from (_GUID + arrival.guid, arrival.guid, _beside(item, arrival.guid))


def _retracting(
    retraction: Retraction, aliases: Iterable[str], known: _Known
) -> Iterator[tuple[str, Item]]:
    name, at_link = retraction.id, _at_link(retraction.id)
    sender, retraction = retraction, replace(retraction, source=None, url=None)
    if namesakes := known[_OTHERS + name].linked:
        # With nothing to tell whose it is, none may stay up.
        meant = [id for id in (name, *namesakes) if _is_from(sender, known[id].any_version)]
        yield from ((id, replace(retraction, id=id)) for id in meant or (name, *namesakes))
        return
    if (held := known[name].any_version) and _outlet_differences(sender, held) == [True, True]:
        yield (id := _beside(sender, sender.source or "")), replace(retraction, id=id)
        return
    # A deleted entry gives its link too, for an article whose guid was never noted.
    by_link = (id for id in map(known.find, aliases) if id and not known[id].guid)
    own = known.find(name) or known.find(_GUID + name) or next(by_link, name)
    ids = dict.fromkeys((own, *sorted(known.doubles(own)), *known[at_link].linked))
    # It is counted where it takes the most effect.
    first, *others = sorted(ids, key=lambda id: (not known[id].current, not known[id].any_version))
    yield first, replace(retraction, id=first)
    for id in filter(None, (*others, at_link)):
        yield id, ImpliedUpdate(retraction=replace(retraction, id=id))


def _filing(article: Article, arrival: IncomingRecord, known: _Known) -> Iterator[tuple[str, Item]]:
    guid, own, at_link = arrival.guid, known.find(article.id), _at_link(arrival.link)
    id = _id_of(article, arrival, known)
    if id == own and (id := _among_outlets(article, own, known)) != own:
        yield _OTHERS + own, ImpliedUpdate(linked=(id,))
    # A retraction that came first, under another of the article's names, must hold.
    for other in dict.fromkeys((own, known.find(guid), at_link)):
        if other != id and (early := known[other].retraction) and not known[other].any_version:
            yield id, ImpliedUpdate(retraction=replace(early, id=id))
    yield id, replace(article, id=id)
    # Some feeds make up a guid at each poll, so a second is kept only if it is made to last.
    if guid and (known[id].guid in ("", guid) or guid.startswith(("tag:", "urn:"))):
        yield id, ImpliedUpdate(guid=guid)
        if not known.find(_GUID + guid):
            yield _GUID + guid, ImpliedUpdate(pointer=id)
    if not own and id != article.id:
        yield article.id, ImpliedUpdate(pointer=id)
    if at_link and id not in known[at_link].linked:
        yield at_link, ImpliedUpdate(linked=(id,))


def _at_link(link: str) -> str:
    """The name of the record that lists the articles which have this link and ids of their own."""
    return _LINK + _spellings(link)[1] if _ADDRESS.fullmatch(link) else ""


def _id_of(article: Article, arrival: IncomingRecord, known: _Known) -> str:
    guid, own = arrival.guid, known.find(article.id)
    taken = bool(guid and own) and _is_another_post(article, guid, known[own])
    if guid and (by_guid := known.find(_GUID + guid) or known.find(guid)):
        old, free = known[by_guid], taken or not known[own].any_version
        if old.any_version and article.url in _spellings(old.any_version.url or ""):
            return by_guid
        if free and _has_moved(article, guid, old):
            return by_guid
    if own and not taken:
        return own
    former = filter(None, map(known.find, arrival.aliases))
    same = (id for id in former if _was_stored_as(article, guid, known[id]))
    return next(same, _beside(article, guid) if taken else article.id)


def _among_outlets(article: Article, id: str, known: _Known) -> str:
    """Outlets number their rows and posts alike, so another outlet's article gets an id beside."""
    held = {each: known[each].any_version for each in (id, *known[_OTHERS + id].linked)}
    own = (each for each in held if _is_from(article, held[each]))
    alike = (each for each, old in held.items() if not (old and _is_another_outlets(article, old)))
    return next(chain(own, alike), _beside(article, article.source or _site(article.url)))


def _is_from(new: Article | Retraction, old: Article | None) -> bool:
    if old and new.url and new.url in _spellings(old.url or ""):
        return True
    if old and new.source and old.source:
        return new.source == old.source
    return bool(old and _site(new.url) and _site(new.url) == _site(old.url))


def _is_another_outlets(new: Article, old: Article) -> bool:
    """A correction may mend the outlet, the site, the time or the text, but hardly three."""
    differences = _outlet_differences(new, old)
    others = _apart(new, old) > 0, not _is_rewrite(new, old)
    return all(differences) and sum([*differences, *others]) >= 3


def _outlet_differences(new: Article | Retraction, old: Article) -> list[bool]:
    """Whether the outlet's name differs, and whether its site does, for each that both give."""
    outlets = (new.source, old.source), (_site(new.url), _site(old.url))
    return [ours != theirs for ours, theirs in outlets if ours and theirs]


def _beside(article: Article | Retraction, mark: str) -> str:
    """The id of an item whose own is taken by an earlier one."""
    return f"{article.id}#{hashlib.blake2b(mark.encode(), digest_size=6).hexdigest()}"


def _is_another_post(new: Article, guid: str, known: ArticleVersions) -> bool:
    """At an old link. A new guid says so, unless the feed has merely made up another."""
    old = known.any_version
    if known.guid == guid or (known.retraction and not (known.guid and old)):
        return False  # What is withdrawn stays so.
    if not old:  # The wire drops old texts.
        return bool(known.guid)
    if _same_time(new, old):
        return False
    if not known.guid:
        return not (new.title == old.title != "" or _is_rewrite(new, old))
    if _says_the_same(new, old):
        return _apart(new, old) > SOON
    return not (_is_rewrite(new, old) and (known.retraction or _apart(new, old) <= AT_ONCE))


def _has_moved(new: Article, guid: str, known: ArticleVersions) -> bool:
    """Under an old guid. One such as "1" is shared by outlets, and reused by careless feeds."""
    if not (old := known.any_version):
        return True
    if _site(new.url) != _site(old.url) and new.source != old.source:
        return False
    if (known.guid == guid or _site(guid)) and not _CARELESS.fullmatch(guid):
        return True
    return _is_rewrite(new, old) and _apart(new, old) <= SOON


def _was_stored_as(new: Article, guid: str, known: ArticleVersions) -> bool:
    """Under an alias. That of an item which shares its link is the other items' too."""
    if not _SHARES.search(new.id):
        return not (guid and _is_another_post(new, guid, known))
    if not (old := known.any_version):
        return not known.guid
    return _says_the_same(new, old) or (new.title == old.title and not _apart(new, old))


def _apart(new: Article, old: Article) -> float:
    return abs(instant(new.published) - instant(old.published))


def _same_time(new: Article, old: Article) -> bool:
    """A bare date is no evidence."""
    return not _apart(new, old) and new.published.time() != time.min


def _says_the_same(new: Article, old: Article) -> bool:
    return (new.title, new.text) == (old.title, old.text)


def _is_rewrite(new: Article, old: Article) -> bool:
    openings = (f"{each.title} {each.text[:OPENING]}".lower() for each in (new, old))
    ours, theirs = (set(_LONG_WORD.findall(opening)) for opening in openings)
    return len(ours & theirs) >= REWRITE_OVERLAP * len(ours | theirs)


def _spellings(id: str) -> list[str]:
    """The id itself and, if it is a web address, the other ways to write that address."""
    if not (address := _ADDRESS.fullmatch(id)):
        return [id]
    place = address["site"].lower() + address["path"].removesuffix("/")
    ways = product(("https://", "http://"), ("", "www."), [place], ("", "/"), [address["rest"]])
    return [id, *map("".join, ways)]


def _site(url: str | None) -> str:
    return address["site"].lower() if (address := _ADDRESS.fullmatch(url or "")) else ""
