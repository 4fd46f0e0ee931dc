"""Splitting a live blog into its posts, since each is a report with its own time."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import urldefrag

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.timeline_types import short_hash
from storysofar.formats.input_limits import MAX_ARTICLE
from storysofar.formats.records.field_names import FieldCandidates, candidates_in, table_for
from storysofar.formats.records.stamped_posts import stamped_posts
from storysofar.formats.url_cleaning import resolve_link, without_tracking

# What holds for a whole blog holds for each post that does not say otherwise.
_INHERITED = ("source", "story", "status", "pubstatus", "embargoed")


def posts_of(blog: FieldCandidates) -> list[FieldCandidates]:
    """The fields of each post, and of any text outside them; nothing if it is no live blog."""
    rest: list[FieldCandidates] = []
    if not (posts := list(_listed_posts(blog))):
        name, body = next(iter(blog["text"].items()), ("", None))
        if isinstance(body, str) and "<time" in body and len(body) <= MAX_ARTICLE:
            with suppress(UnusableInput):  # It is refused with the reason when it is read whole.
                stamped, outside = stamped_posts(body)
                posts = [candidates_in(post, table_for(())) for post in stamped]
                rest = [blog | {"text": {name: outside}}] if posts and outside else []
    seen: Counter[str] = Counter()
    # Blogs put the newest first, so counting from the end keeps each post's id as they grow.
    return rest + [_as_part_of(blog, post, seen) for post in reversed(posts)]


def _listed_posts(blog: FieldCandidates) -> Iterator[FieldCandidates]:
    for name, listed in blog["posts"].items():
        posts = listed if isinstance(listed, list) else [listed]
        # The Guardian gives any other article as one block.
        if "." not in name or len(posts) > 1 or "liveblog" in blog["type"].values():
            for post in posts:
                if isinstance(post, Mapping) and post.get("published") is not False:
                    given = {name: value for name, value in post.items() if value is not True}
                    yield candidates_in({"id": post.get("@id"), **given}, table_for(()))


def _as_part_of(
    blog: FieldCandidates, post: FieldCandidates, seen: Counter[str]
) -> FieldCandidates:
    """The post with the blog's details, and an id that stays when its words are corrected."""
    address = urldefrag(without_tracking(_first(blog, "url")))[0]
    link = resolve_link(_first(post, "url"), address)
    if not link or link == address:
        anchor = _first(post, "id").rpartition("#")[2]
        link = f"{address}#{anchor}" if address and anchor else address
    if link == address:
        whole = address or _first(blog, "id") or short_hash(_first(blog, "title"))
        seen[key := _first(post, "id") or _first(post, "published")] += 1
        id = f"{whole}#post-{short_hash((key, seen[key]))}"
    else:
        id = without_tracking(link)
    inherited = {name: post[name] or blog[name] for name in (*_INHERITED, "published")}
    own = {"id": id, "url": link, "live_blog": address}
    return post | inherited | {name: {name: value} if value else {} for name, value in own.items()}


def _first(fields: FieldCandidates, name: str) -> str:
    return next((str(v).strip() for v in fields[name].values() if isinstance(v, str | int)), "")
