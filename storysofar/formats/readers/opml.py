"""The feeds in an OPML file, which is how feed readers export their subscriptions."""

import html
import re

from feedparser.encodings import convert_to_utf8

from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.input_limits import MAX_OPML

# Many exports have a bare "&", which an XML parser would refuse.
_COMMENT_OR_ADDRESS = re.compile(
    r"""(?is)<!--.*?(?:-->|\Z)|\sxmlUrl\s*=\s*(?:"([^"<]*)"|'([^'<]*)')"""
)
_ENTITY = re.compile(r"&#?\w{1,8};")


def feed_addresses(opml: bytes) -> list[str]:
    if len(opml) > MAX_OPML:
        raise UnusableInput(f"the OPML file is over the limit of {MAX_OPML:,} bytes")
    text = convert_to_utf8({}, opml, {}).decode(errors="replace")
    written = ("".join(each).strip() for each in _COMMENT_OR_ADDRESS.findall(text))
    addresses = (_ENTITY.sub(lambda entity: html.unescape(entity[0]), each) for each in written)
    if not (found := list(dict.fromkeys(filter(None, addresses)))):
        raise UnusableInput("no feed is listed; an OPML file has an <outline xmlUrl=…> for each")
    return found
