"""RSS, Atom and JSON Feed, and an identity for each item that does not rest on its guid."""

import hashlib
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from storysofar.engine.domain.article import Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.fields import Record, fields_of, table_for
from storysofar.formats.limits import MAX_FEED
from storysofar.formats.readers.source import Source
from storysofar.formats.records import WRONG_ENCODING, Found, without_tracking

_DECLARED = re.compile(r"""\s*<\?xml[^>]{0,50}encoding=["']([\w.-]{1,40})["']""")
_ITEM_END = re.compile(r"</(?:\w+:)?(?:item|entry)\s*>")
_FEED_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>")
_PROLOGUE = re.compile(r"\A(?:[^<]++|<(?!\w))*+", re.ASCII)
_FRONT_PAGE = re.compile(r"\w+://[^/?#]*/?")


def read_feed(source: Source, encoding: str | None) -> Iterator[Found | Rejection]:
    xml = source.read(MAX_FEED + 1)
    if len(xml) > MAX_FEED:
        raise UnusableInput(f"the feed is over the limit of {MAX_FEED:,} characters")
    if not encoding and (declared := _DECLARED.match(xml)):
        xml = _decoded(xml, declared[1])
    if "<!ENTITY" in xml:
        raise UnusableInput("the XML declares entities, which are never expanded; remove them")

    last_item_end = max((end.end() for end in _ITEM_END.finditer(xml)), default=len(xml))
    whole = _FEED_END.search(xml)
    feed = _parse(xml if whole else xml[:last_item_end])
    if not feed.get("version"):
        raise UnusableInput("markup, but not an RSS or Atom feed")
    items = [_item(dict(entry), feed.feed.get("title")) for entry in feed.entries]
    for number, item in enumerate(_identified(items), start=1):
        yield Found(f"{source.name}, item {number}", item)
    if not whole and not xml.rstrip().endswith("/>"):
        yield Rejection(source.name, "cannot be read to the end: the feed is cut short")


def is_json_feed(record: Record) -> bool:
    return "//jsonfeed.org/" in str(record.get("version"))


def json_feed_items(items: list[object], title: object) -> list[object]:
    records = [{"source": title, **item} for item in items if isinstance(item, dict)]
    for record in records:
        record.setdefault("date_published", record.get("date_modified"))
    return [*_identified(records), *(item for item in items if not isinstance(item, dict))]


def _decoded(xml: str, encoding: str) -> str:
    """Text that was read as UTF-8, with every other byte escaped, in the encoding it declares."""
    try:
        return xml.encode(errors="surrogateescape").decode(encoding)
    except (LookupError, ValueError):
        raise UnusableInput(f"declares {encoding} but is {WRONG_ENCODING}") from None


def _parse(xml: str) -> Any:
    import feedparser

    # Blank lines before the first element take feedparser time in the square of their number.
    xml = _PROLOGUE.sub(lambda prologue: " ".join(prologue[0].split()), xml)
    try:
        # Always a stream: feedparser takes a string, and even bytes, for a URL or a path.
        return feedparser.parse(
            io.BytesIO(xml.encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            resolve_relative_uris=False,
            sanitize_html=False,
        )
    except UnicodeEncodeError:
        raise UnusableInput(WRONG_ENCODING) from None
    except Exception as error:  # Its parser for ill-formed XML fails in ways it does not document.
        raise UnusableInput(f"not a readable feed: {error!r:.100}") from None


def _item(entry: dict[str, Any], outlet: str | None) -> dict[str, object]:
    bodies = [content["value"] for content in entry.get("content", ())]
    # feedparser offers a guid as the link of an item that has none, even if it is no address.
    link = entry.get("link", "")
    # `dc:date` arrives as `updated`, which is also the only date that Atom requires.
    published = entry.get("published") or entry.get("updated")
    return {
        "id": entry.get("id"),
        "url": link if link != entry.get("id") or "://" in link else None,
        "title": entry.get("title"),
        "text": max(bodies, key=len, default=None),
        "summary": entry.get("summary"),
        "published": published,
        # With no later time to go by, an item that is changed in place wins by arriving later.
        "updated": entry.get("updated") if entry.get("updated") != published else None,
        # An aggregator names each item's own outlet.
        "source": entry.get("source", {}).get("title") or outlet,
    }


def _identified(items: list[dict[str, object]]) -> Iterator[dict[str, object]]:
    """Feeds omit, reuse and regenerate guids, so the link is the identity wherever there is one.

    Different items that would still share an identity are told apart by what they say.
    """
    keys = list(map(_identity_and_content, items))
    contents = defaultdict(set)
    for identity, content in keys:
        contents[identity].add(content)
    for item, (identity, content) in zip(items, keys, strict=True):
        shared = identity and len(contents[identity]) > 1
        yield item | {"id": f"{identity}#{content}" if shared else identity}


def _identity_and_content(item: Record) -> tuple[str, str]:
    fields = fields_of(item, table_for(()))
    link, guid = (str(next(iter(fields[name]), "")).strip() for name in ("url", "id"))
    content = hashlib.blake2b(ascii([fields["title"], fields["text"]]).encode(), digest_size=6)
    if _FRONT_PAGE.fullmatch(link):
        return guid or f"{link}#{content.hexdigest()}", content.hexdigest()
    return without_tracking(link) or guid, content.hexdigest()
