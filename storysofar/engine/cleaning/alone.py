"""Whether a sentence makes sense with nothing around it."""

import re
from functools import lru_cache

from storysofar.engine.cleaning.captions import may_be_caption
from storysofar.engine.cleaning.garbled import is_garbled
from storysofar.engine.text.words import CACHED_SENTENCES

_LEANS = re.compile(
    r"(?:He|She|They|His|Her|Their|Its|But|And|Or|Yet|So|However|Also|Instead|Then|That|This|These"
    r"|Those|Such|Both|Others|I|We|Our|My|You|It(?! (?:was|is) (?:announced|confirmed|revealed)))\b"
    r"|[\"“`‘']"
)
_TRAILS_OFF = re.compile(r"(?:\b(?:s?he|they) (?:said|added|says)|\?)\W*$")
_TAIL = 24


@lru_cache(maxsize=CACHED_SENTENCES)
def stands_alone(text: str) -> bool:
    """False for a quotation, a question, a garbled line, a caption, or what leans on another."""
    quotes = sum(map(text.count, ('"', "“", "”", "``", "''")))
    leans = quotes % 2 or _LEANS.match(text) or _TRAILS_OFF.search(text[-_TAIL:])
    return not leans and not is_garbled(text) and not may_be_caption(text)
