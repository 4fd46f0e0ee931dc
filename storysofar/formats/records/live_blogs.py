"""Splitting a live blog into its posts, so that each is filed under the day that it was written."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import urldefrag

from storysofar.engine.domain.article_comparison import address_spellings
from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.timeline_types import short_hash
from storysofar.formats.input_limits import MAX_ARTICLE
from storysofar.formats.records.field_names import FieldCandidates, candidates_in, table_for
from storysofar.formats.records.stamped_posts import stamped_posts
from storysofar.formats.url_cleaning import resolve_link, without_tracking

# What holds for a whole blog holds for each post that does not say otherwise.
_INHERITED = ("published", "source", "story", "status", "pubstatus", "embargoed")
# How a record's type, title or address says that it is a live blog, and how its markup does.
_CALLED_LIVE = re.compile(
    r"\blive[ -]?(?:blog|updates?|coverage)|^live\W+[:|–—-]|^live:|\blive\W*$|[/-]live\b"
    r"|as[ -]it[ -]happened|latest[ -]updates",
    re.IGNORECASE,
)
_MARKED_LIVE = re.compile(r"block-time|live-?_?(?:blog|post|update)|BlogPosting", re.IGNORECASE)


def posts_of(blog: FieldCandidates) -> list[FieldCandidates]:
    """The fields of each post, and of any text outside them; nothing if it is no live blog."""
    if _first(blog, "status").lower() == "retracted":
        return []  # That withdraws every post, listed or not.
    if posts := list(_listed_posts(blog)):
        return list(_as_parts_of(blog, posts))
    name, body = next(iter(blog["text"].items()), ("", None))
    if not isinstance(body, str) or "<time" not in body or len(body) > MAX_ARTICLE:
        return []
    if _is_called_live(blog) or _MARKED_LIVE.search(body):
        with suppress(UnusableInput):  # It is refused with the reason when it is read whole.
            stamped, outside = stamped_posts(body)
            own: FieldCandidates = {"text": {name: outside}}
            page = [blog | own] if outside else []
            posts = [candidates_in(post, table_for(())) for post in stamped]
            return [*page, *_as_parts_of(blog, posts)]
    return []


def _is_called_live(blog: FieldCandidates) -> bool:
    return any(_CALLED_LIVE.search(_first(blog, name)[:300]) for name in ("type", "title", "url"))


def _listed_posts(blog: FieldCandidates) -> Iterator[FieldCandidates]:
    # The Guardian gives an ordinary article as blocks too.
    blocks = blog["blocks"] if blog["blocks"] and _is_called_live(blog) else {}
    for listed in (blog["posts"] | blocks).values():
        for post in listed if isinstance(listed, list) else [listed]:
            if isinstance(post, Mapping) and post.get("published") is not False:
                given = {name: value for name, value in post.items() if value is not True}
                fields = candidates_in({"id": post.get("@id"), **given}, table_for(()))
                if fields["text"] or fields["title"]:
                    yield fields


def _as_parts_of(blog: FieldCandidates, posts: list[FieldCandidates]) -> Iterator[FieldCandidates]:
    """Each post, oldest first, with the blog's details and an id that a correction keeps."""
    address = urldefrag(without_tracking(_first(blog, "url")))[0]
    names = list(filter(None, dict.fromkeys((address, _first(blog, "id")))))
    whole = names[0] if names else short_hash(_first(blog, "title"))
    links = [_own_link(post, address) for post in posts]
    uses = Counter(links)
    ids = [
        without_tracking(link)
        if link and uses[link] == 1
        else f"{whole}#post-{short_hash(_first(post, 'id') or _first(post, 'published'))}"
        for post, link in zip(posts, links, strict=True)
    ]
    uses = Counter(ids)
    for post, link, id in reversed(list(zip(posts, links, ids, strict=True))):
        # As in a feed, only their words can tell apart two posts of one minute.
        hashed = f"{id}#{short_hash((_first(post, 'title'), _first(post, 'text')))}"
        own: dict[str, object] = (
            {"id": hashed} if uses[id] > 1 else {"id": id, "former_ids": [hashed]}
        )
        own |= {"url": link or address, "part_of": names}
        inherited = {name: post[name] or blog[name] for name in _INHERITED}
        yield post | inherited | {name: {name: value} for name, value in own.items() if value}


def _own_link(post: FieldCandidates, address: str) -> str:
    """The post's link or its anchor on the blog's page; empty if it has neither."""
    link = resolve_link(_first(post, "url"), address)
    if link and link not in address_spellings(address.partition("?")[0]) and link != address:
        return link
    anchor = _first(post, "id").rpartition("#")[2]
    return f"{address}#{anchor}" if address and anchor else ""


def _first(fields: FieldCandidates, name: str) -> str:
    return next((str(v).strip() for v in fields[name].values() if isinstance(v, str | int)), "")
