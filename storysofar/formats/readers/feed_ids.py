"""The names under which a feed's item may be known. `domain.identity` chooses among them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from storysofar.formats.links import resolved, without_tracking
from storysofar.formats.records.field_names import Record, fields_of, table_for

_FRONT_PAGE = re.compile(r"\w+://[^/?#]*/?")
# The BBC's guids are the link and the item's place in the feed.
_PLACE = re.compile(r"(https?://www\.bbc\.[^#]+)#\d+")


@dataclass(frozen=True, slots=True)
class FeedItem:
    record: Record
    base: str  # for a relative link
    written: Record | None = None  # its title and texts as the feed has them, if they differ
    original: str = ""  # the outlet's own link, if the feed's leads through a counter of clicks


@dataclass(frozen=True, slots=True)
class _Names:
    url: str
    id: str
    former: str  # its id by the link as written, under which older stores hold it
    guid: str
    content: str
    heading: str


def identified(items: list[FeedItem]) -> Iterator[Record]:
    """Feeds omit, reuse and regenerate guids, so the link is the id wherever there is one.

    Different items that share a link are told apart by what they say. Which ones share changes
    from poll to poll, so each also gives the id that it would have otherwise.
    """
    every = list(map(_names, items))
    shared_ids = _shared((each.id, each.content) for each in every)
    shared_guids = _shared((each.guid, each.content) for each in every)
    twins = _shared((each.id + each.heading, each.content) for each in every)
    for item, names in zip(items, every, strict=True):
        apart = [f"{id}#{names.content}" for id in (names.id, names.former) if id]
        alone = [] if names.id + names.heading in twins else [names.id, names.former]
        id = apart[0] if names.id in shared_ids else names.id
        yield {
            **item.record,
            **({"url": names.url} if names.url else {}),
            "id": id,
            "feed_guid": None if names.guid in shared_guids else names.guid,
            "former_ids": [each for each in dict.fromkeys(alone + apart) if each and each != id],
        }


def _shared(pairs: Iterable[tuple[str, str]]) -> set[str]:
    contents = defaultdict(set)
    for name, content in pairs:
        contents[name].add(content)
    return {name for name in contents if name and len(contents[name]) > 1}


def _names(item: FeedItem) -> _Names:
    fields = fields_of({**item.record, **(item.written or {})}, table_for(()))
    link, guid, title, published = (
        str(next(iter(fields[name].values()), "")).strip()
        for name in ("url", "id", "title", "published")
    )
    said = [list(fields[name].values()) for name in ("title", "text")]
    content = hashlib.blake2b(ascii(said).encode(), digest_size=6).hexdigest()

    def id_by(link: str) -> str:
        if _FRONT_PAGE.fullmatch(link):
            return guid or f"{link}#{content}"
        return without_tracking(link) or guid

    url = resolved(item.original.strip() or link, item.base)
    id = id_by(url)
    lasting = placed[1] if (placed := _PLACE.fullmatch(guid)) else guid
    own_name = "" if without_tracking(lasting) == id or lasting == id else lasting
    return _Names(url, id, id_by(link), own_name, content, title + published)
