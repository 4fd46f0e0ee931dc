"""The parts of a sentence that an outlet may cut or swap when it reprints a wire report."""

import re
from collections.abc import Iterator
from itertools import islice

from storysofar.engine.english.cleaning.datelines import AGENCY, NAME

# No real sentence has more closing clauses than this.
MOST_CLAUSES = 8

# Sources that take no side, and so are interchangeable. "Russia said" is not "Ukraine said".
_SOURCE = (
    r"(?i:(?:(?:the|a|local|police|fire|rescue|emergency|news) ){0,3}"
    r"(?:police|officials?|authorities|services?|brigade|coast ?guard|spokes\w+|media|reports))"
    rf"|(?:[Tt]he )?(?:{AGENCY}|{NAME} (?:Times|Post|Journal|Gazette|Herald|Tribune|Wire))"
)
_NEUTRAL_ATTRIBUTION = re.compile(
    rf"^(?:(?:{_SOURCE}) (?:(?:said|says?)(?: that)?|reported that)|According to (?:{_SOURCE}) ?,) "
    rf"|,\W? (?:(?:{_SOURCE}) (?:said|says?|report(?:ed|s))|according to (?:{_SOURCE}))[ .]*$"
)
# What a copy may cut: an attribution, an opening phrase or a closing clause.
_SAID = r"(?:[\w.'’-]+ ){1,5}(?<!ly )(?:said|says)"
_ATTRIBUTION = re.compile(rf"^{_SAID}(?: that)? |,\W? {_SAID}[ .]*$")
_OPENING = re.compile(r"(?:Meanwhile|Separately|Earlier|Later|On [A-Z][a-z]+day) ?, ")
_CLOSING = re.compile(r",? (?:after|while|because|following|amid) |, (?:and|as|[a-z]+ing) ")
# A clause with one of these is never cut, since the rest might claim what the whole did not.
_QUALIFYING = re.compile(
    r"(?i)\b(?:no|not|nobody|never|if|unless|until|but|assuming|providing|barring|pending|according"
    r"|den[iy]\w*|disput\w+|false\w*|wrong\w*|claim\w*|alleg\w+|rumo\w+)\b|n['’]t\b|\?"
)


def without_neutral_attribution(text: str) -> str:
    """The text less "police said", "according to Reuters" and the like."""
    return _NEUTRAL_ATTRIBUTION.sub("", text)


def shortened_versions(text: str) -> Iterator[tuple[str, bool]]:
    """The text less each clause that can safely go, and whether that was only an attribution."""
    for kept, cut, is_attribution in _cuts(text):
        if not _QUALIFYING.search(cut):
            yield kept, is_attribution


def _cuts(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each way to cut the text: what is kept, what is cut, and whether that is an attribution."""
    for found in _ATTRIBUTION.finditer(text):
        yield text[: found.start()] + text[found.end() :], found[0], True
    if opening := _OPENING.match(text):
        yield text[opening.end() :], opening[0], False
    for found in islice(_CLOSING.finditer(text), MOST_CLAUSES):
        yield text[: found.start()], text[found.start() :], False
