"""The feeds in an OPML file, which is how feed readers export their subscriptions."""

from feedparser.encodings import convert_to_utf8
from selectolax.lexbor import LexborHTMLParser

from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.input_limits import MAX_OPML


def feed_addresses(opml: bytes) -> list[str]:
    """Many exports are not well-formed XML, so an HTML parser reads them. It expands no entity."""
    if len(opml) > MAX_OPML:
        raise UnusableInput(f"the OPML file is over the limit of {MAX_OPML:,} bytes")
    outlines = LexborHTMLParser(convert_to_utf8({}, opml, {})).css("outline[xmlurl]")
    addresses = ((each.attributes["xmlurl"] or "").strip() for each in outlines)
    if not (found := list(dict.fromkeys(filter(None, addresses)))):
        raise UnusableInput("no feed is listed; an OPML file has an <outline xmlUrl=…> for each")
    return found
