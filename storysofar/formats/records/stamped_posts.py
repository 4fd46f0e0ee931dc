"""Finding the posts in a live blog's HTML, by the `<time datetime>` that each one carries."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from storysofar.engine.language import is_finished
from storysofar.formats.records.html_text import prose_of, shown_page

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_DAY_AND_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_CLOCK = re.compile(r"\d[:.]\d\d|\d ?[ap]\.?m| ago", re.IGNORECASE)
_NOT_WHEN_POSTED = re.compile(r"updated|modified|edited", re.IGNORECASE)
_INLINE = frozenset(("a", "span", "b", "strong", "em", "i", "small"))
# With more characters than this beside it, a time is part of a sentence.
_LONGEST_LABEL = 24


class _Stamp(NamedTuple):
    node: "LexborNode"  # the time, with its label if it has one
    moment: str


def stamped_posts(markup: str) -> tuple[list[dict[str, str | None]], str]:
    """Each post as a record, and the HTML outside them if it says anything. Or else no posts."""
    page = shown_page(markup)
    stamps = _stamps_of_posts(page)
    held = Counter(node.mem_id for stamp in stamps for node in _upwards(stamp.node))
    extents = [_extent(stamp.node, held) for stamp in stamps]
    posts, length = [], 0
    for stamp, nodes in zip(stamps, extents, strict=True):
        id = nodes[0].id
        html = "".join(node.html or "" for node in nodes).replace(stamp.node.html or "", "", 1)
        if prose := prose_of(html, keep_links=False):
            length += len(prose)
            posts.append({"id": id, "published": stamp.moment, "text": f"<div>{html}</div>"})
    for node in (node for nodes in extents for node in nodes):
        node.decompose()
    outside = f"<div>{page.body.inner_html}</div>" if page.body else ""
    rest = prose_of(outside, keep_links=False)
    # Stamps on the lesser part of a page are those of related articles, or of a timetable.
    return (posts, rest and outside) if length > len(rest) else ([], "")


def _stamps_of_posts(page: "LexborHTMLParser") -> list[_Stamp]:
    """The largest set of stamps that look alike, since one template makes a blog's.

    Stamps that tell of a later edit are hidden, since they are no part of a post.
    """
    alike, edits = defaultdict(list), []
    lines: set[int] = set()
    for time in page.css("time[datetime]"):
        line = next(node for node in _upwards(time.parent or time) if node.tag not in _INLINE)
        if line.mem_id in lines or not _DAY_AND_TIME.match(moment := time.attrs["datetime"] or ""):
            continue
        lines.add(line.mem_id)
        before, _, after = line.text().partition(written := time.text())
        has_paragraphs = line.css_first("p:not(:has(time))") is not None
        is_short = len(before.strip()) + len(after.strip()) <= _LONGEST_LABEL
        is_alone = is_short and not (has_paragraphs or is_finished(after))
        if _NOT_WHEN_POSTED.search(before[-_LONGEST_LABEL:] + written):
            edits += [line] if is_alone else []
        elif is_alone or has_paragraphs or (not before.strip() and _CLOCK.search(written)):
            look = line.tag, time.attributes.get("class"), any(map(_is_quotation, _upwards(line)))
            alike[look].append(_Stamp(line if is_alone else time, moment))
    for line in edits:
        line.attrs["hidden"] = ""
    return max((each for look, each in alike.items() if not look[-1]), key=len, default=[])


def _is_quotation(node: "LexborNode") -> bool:
    return node.tag in ("blockquote", "figure")


def _extent(stamp: "LexborNode", held: Counter[int]) -> list["LexborNode"]:
    """The element round a stamp that holds no other, and what follows if it is a heading."""
    own = (node for node in _upwards(stamp) if held[node.mem_id] == 1 and node.tag != "body")
    *_, post = stamp, *(node for node in own if node.tag != "html")
    nodes = [post]
    if post.mem_id == stamp.mem_id or not post.css_first("p:not(:has(time))"):
        while (following := nodes[-1].next) and not held[following.mem_id]:
            nodes.append(following)
    return nodes


def _upwards(node: "LexborNode | None") -> Iterator["LexborNode"]:
    while node and node.is_element_node:
        yield node
        node = node.parent
