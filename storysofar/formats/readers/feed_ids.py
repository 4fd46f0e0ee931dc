"""Giving each item of a feed an id, a guid and aliases, for `article_identity` to look up."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from storysofar.engine.domain.timeline_types import short_hash
from storysofar.formats.records.field_names import RecordDict, candidates_in, table_for
from storysofar.formats.url_cleaning import resolve_link, without_tracking

_FRONT_PAGE = re.compile(r"\w+://[^/?#]*/?")
# The BBC's guids are the link followed by the item's position in the feed.
_BBC_GUID = re.compile(r"(https?://www\.bbc\.[^#]+)#\d+")


@dataclass(frozen=True, slots=True)
class FeedItem:
    record: RecordDict
    url: str
    id: str
    # Its id by the link as written. It is stored under this if it was first read without its feed's
    # address, or by a release that did not resolve links.
    unresolved_id: str
    guid: str  # empty if it adds nothing to the id
    content_hash: str
    title_and_date: str


def with_ids(items: list[FeedItem]) -> Iterator[RecordDict]:
    """Each item's record, with its link as its id, because feeds omit, reuse and regenerate guids.

    Different items at one link get a hash of their content appended. Which items share a link
    changes from poll to poll, so each lists the id that it would otherwise have as an alias.
    """
    shared_ids = _ambiguous((each.id, each.content_hash) for each in items)
    shared_guids = _ambiguous((each.guid, each.content_hash) for each in items)
    shared_titles = _ambiguous((e.id + e.title_and_date, e.content_hash) for e in items)
    for item in items:
        plain_ids = [id for id in (item.id, item.unresolved_id) if id]
        hashed_ids = [f"{id}#{item.content_hash}" for id in plain_ids]
        id = hashed_ids[0] if item.id in shared_ids else item.id
        # Items with one link, title and date would all match the article stored at that link.
        is_lookalike = item.id + item.title_and_date in shared_titles
        aliases = hashed_ids if is_lookalike else plain_ids + hashed_ids
        yield {
            **item.record,
            **({"url": item.url} if item.url else {}),
            "id": id,
            "feed_guid": None if item.guid in shared_guids else item.guid,
            "former_ids": [each for each in dict.fromkeys(aliases) if each != id],
        }


def _ambiguous(keys_and_hashes: Iterable[tuple[str, str]]) -> set[str]:
    """The keys that come with more than one content hash."""
    hashes = defaultdict(set)
    for key, content_hash in keys_and_hashes:
        hashes[key].add(content_hash)
    return {key for key in hashes if key and len(hashes[key]) > 1}


def feed_item(
    record: RecordDict, base_url: str, raw_texts: RecordDict | None = None, original_link: str = ""
) -> FeedItem:
    """The record with what identifies it. `raw_texts` are its title and texts as the feed has them.

    `original_link` is the outlet's own, if the feed's link is a click-counting redirect.
    """
    fields = candidates_in({**record, **(raw_texts or {})}, table_for(()))
    link, guid, title, published = (
        str(next(iter(fields[name].values()), "")).strip()
        for name in ("url", "id", "title", "published")
    )
    texts = [list(fields[name].values()) for name in ("title", "text")]
    content_hash = short_hash(texts)

    def id_for(link: str) -> str:
        if _FRONT_PAGE.fullmatch(link):
            return guid or f"{link}#{content_hash}"
        return without_tracking(link) or guid

    url = resolve_link(original_link.strip() or link, base_url)
    id = id_for(url)
    stable_guid = bbc[1] if (bbc := _BBC_GUID.fullmatch(guid)) else guid
    own_guid = "" if id in (stable_guid, without_tracking(stable_guid)) else stable_guid
    return FeedItem(record, url, id, id_for(link), own_guid, content_hash, title + published)
