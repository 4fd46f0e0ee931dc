"""Parsing a feed's bytes with feedparser, after repairing what feedparser would misread."""

import io
import re
from typing import Any

from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.input_limits import (
    MAX_ATTRIBUTES,
    MAX_FEED,
    MAX_FEED_ENTITIES,
    MAX_FEED_ITEMS,
    MAX_FEED_TAG,
    MAX_FEED_TAGS,
)
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.records.html_limits import count_attributes

# Room for the XML declaration, even at four bytes a character.
DECLARATION_BYTES = 400

# A byte that does not fit the feed's encoding was nearly always pasted from a Windows program.
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)
}
_ITEM_END = re.compile(r"</(?:\w+:)?(?:item|entry|deleted-entry)\s*>")
_ITEM = re.compile(r"<(?:\w{1,20}:)?(?:item|entry|deleted-entry)[\s/>]")
_FEED_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>")
_PROLOGUE = re.compile(r"\A(?:[^<]++|<(?!\w))*+", re.ASCII)
_DECLARED = re.compile(r"\A<\?xml\s[^>]*+>")
_CDATA = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))", re.DOTALL)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32};)")
_MEDIA_PREFIX = re.compile(r"""xmlns:(\w{1,20})=["']https?://search\.yahoo\.com/mrss""")
_PICTURE = re.compile(
    r"""<(image|enclosure|\w{1,20}(?=\s[^<>]{0,200}xmlns=["']https?://search\.yahoo\.com/mrss))"""
    r"(?:\s[^<>]*+)?(?<!/)>(?:[^<]++|<(?!/?(?:\1|item|entry)\b))*+</\1>"
)
_CATEGORY = re.compile(r"<(/?)(?:\w{1,20}:)?(?:category|subject|keywords|tags)\b")
_LONG_TAG = re.compile(rf"<[^<>]{{{2 * MAX_ATTRIBUTES},}}+")
_SURROGATES = re.compile(r"(?:&#(?:5[5-7]\d{3}|[xX][dD][89a-fA-F][0-9a-fA-F]{2});){1,2}")
_TOMBSTONE = re.compile(r"<(?:\w{1,20}:)?deleted-entry(\s[^<>]*+)>")
_TOMBSTONE_END = re.compile(r"</(?:\w{1,20}:)?deleted-entry\s*>")
_ATTRIBUTE = re.compile(r"""\b(ref|when)\s{0,9}=\s{0,9}(["'])(.{0,4096}?)\2""", re.DOTALL)


def parse_feed(data: bytes, options: ReadOptions, encoding: str | None) -> tuple[Any, bool]:
    """The parsed feed, and whether it is whole. If it is cut short, its whole items are kept."""
    xml = _decoded(data, options, encoding)
    _check_limits(xml)
    whole = bool(_FEED_END.search(xml))
    kept = len(xml) if whole else max((m.end() for m in _ITEM_END.finditer(xml)), default=len(xml))
    feed = _parse(_repaired(xml[:kept]))
    if feed.get("version"):
        return feed, whole or xml.rstrip().endswith("/>")
    if xml.lstrip().startswith("<"):
        raise UnusableInput("markup, but not an RSS or Atom feed")
    raise UnusableInput(f"not a feed, or {options.wrong_encoding_message()}")


def _decoded(data: bytes, options: ReadOptions, encoding: str | None) -> str:
    from feedparser.encodings import convert_to_utf8

    if len(data) > MAX_FEED:
        raise UnusableInput(f"the feed is over the limit of {MAX_FEED:,} bytes")
    # Only the opening: given one bad byte, feedparser would garble every accent and quotation mark.
    found: dict[str, Any] = {}
    try:
        convert_to_utf8({}, data[:DECLARATION_BYTES], found)
        encoding = encoding or ("utf-8" if found.get("bozo") else found["encoding"])
        xml = data.decode(encoding, "surrogateescape").removeprefix("\N{BYTE ORDER MARK}")
    except ValueError:
        raise UnusableInput(options.wrong_encoding_message()) from None
    return xml.translate(_STRAY_BYTES)


def _check_limits(xml: str) -> None:
    if "<!ENTITY" in xml:
        raise UnusableInput("the XML declares entities, which are never expanded; remove them")
    if xml.count("&") + xml.count("<") > MAX_FEED_ENTITIES:
        raise UnusableInput(
            f"the feed is over the limit of {MAX_FEED_ENTITIES:,} entities and tags"
        )
    if (markup := _CDATA.sub("<", xml)).count("<") > MAX_FEED_TAGS:
        raise UnusableInput(f"the feed is over the limit of {MAX_FEED_TAGS:,} tags")
    for tag in _LONG_TAG.findall(markup):
        # The match has the tag's name, which is no attribute, and lacks its last bracket.
        if len(tag) >= MAX_FEED_TAG or count_attributes(tag) - 1 > MAX_ATTRIBUTES:
            limit = f"{MAX_ATTRIBUTES:,} attributes or {MAX_FEED_TAG:,} characters"
            raise UnusableInput(f"the feed has a tag over the limit of {limit}")
    if len(_ITEM.findall(markup)) > MAX_FEED_ITEMS:
        raise UnusableInput(f"the feed is over the limit of {MAX_FEED_ITEMS:,} items")


def _repaired(xml: str) -> str:
    # Blank lines before the first element take feedparser time in the square of their number, and
    # so does a long first line.
    xml = _PROLOGUE.sub(lambda prologue: " ".join(prologue[0].split()), xml)
    xml = '<?xml version="1.0"?>\n' + _DECLARED.sub("", xml)
    prefixes = "|".join({"media", *_MEDIA_PREFIX.findall(xml)[:5]})
    caption = re.compile(rf"<(/?)(?:{prefixes}):(description|title)\b(?:[^<>/]++|/(?!>))*+")
    parts = _CDATA.split(xml)
    for number in range(0, len(parts), 2):
        # "AT&T" would come out as "AT&T;".
        markup = _BARE_AMPERSAND.sub("&amp;", parts[number])
        # A picture's caption and title would be taken for the article's.
        markup = caption.sub(r"<\1picture_\2", markup)
        # Categories, which we do not read, take feedparser quadratic time.
        markup = _SURROGATES.sub(_joined_surrogates, _CATEGORY.sub(r"<\1unread", markup))
        # feedparser ignores Atom's deleted entries (RFC 6721), so they are rewritten as entries.
        parts[number] = _TOMBSTONE.sub(_tombstone_as_entry, _TOMBSTONE_END.sub("</entry>", markup))
    return _PICTURE.sub("", "".join(parts))


def _joined_surrogates(halves: re.Match[str]) -> str:
    """One character from two UTF-16 halves, as Java writes an emoji although XML forbids it."""
    numbers = (each.lower().replace("x", "0x") for each in re.findall(r"\w+", halves[0]))
    units = "".join(chr(int(number, 0)) for number in numbers)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _tombstone_as_entry(tombstone: re.Match[str]) -> str:
    given = {name: value for name, _, value in _ATTRIBUTE.findall(tombstone[1])}
    entry = f"<entry><id>{given.get('ref', '')}</id><deleted>{given.get('when', '')}</deleted>"
    return entry + ("</entry>" if tombstone[1].endswith("/") else "")


def _parse(xml: str) -> Any:
    import feedparser

    try:
        # Always a stream: feedparser takes a string, and even bytes, for a URL or a path.
        return feedparser.parse(
            io.BytesIO(xml.encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            resolve_relative_uris=False,
            sanitize_html=False,
        )
    except Exception as error:  # Its parser for ill-formed XML fails in ways it does not document.
        raise UnusableInput(f"not a readable feed: {error!r:.100}") from None
