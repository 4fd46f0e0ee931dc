"""Signs that a scraper has torn a sentence, or run it together with something else.

They are too weak to drop a sentence on, so one that shows them only loses to one that does not.
"""

import re

from storysofar.engine.cleaning.datelines import DATE, MONTH, NAME, WEEKDAY

_BRACKET = re.compile(r"(\(|-LRB-)|\)|-RRB-")
_FURNITURE = re.compile(
    r"(?:[A-Z][A-Z'-]{2,20} ){1,3}(?:, [A-Z ,.'-]{2,60} )?: "  # a tokenised transcript's speaker
    r"|(?:Watch|Listen to|View|See|Read) (?:the|an?|how|what|why|more) "
    rf"|{NAME} ?, {NAME} News ?, "
    rf"|By (?!(?:{MONTH}|{WEEKDAY}) )[A-Z][a-z]{{1,20}} [A-Z].{{0,500}} \.$"  # a byline
    r"|Help [A-Z].{0,500} \.$"  # a video player's last button
    rf"|{DATE}\W{{0,3}}$"
)
# Where a headline or caption meets the lead, a word that is no name has a capital.
_SEAM = re.compile(
    r" (?=[A-Z])(?<=[a-zA-Z0-9]{2} )(?:An?|The|With|In|At|As|After|But|It|He|She|They|There|This"
    r"|We|When|Two|Three|Four|Five|Hundreds|Thousands) (?!(?:of|the|and) [A-Z])"
    r"(?:[a-z0-9]|(?:US|UK|UN|EU) [a-z]|[A-Z][a-z]{2,20}-[a-z])"
)
_LETTERED = re.compile(r"(?i:influenza|hepatitis|vitamin|type|class|plan|group|grade|serie) A ")


def is_garbled(sentence: str) -> bool:
    return (
        " | " in sentence
        or bool(_FURNITURE.match(sentence))
        or _is_torn(sentence)
        or _has_seam(sentence)
    )


def _is_torn(sentence: str) -> bool:
    """It starts or ends inside brackets."""
    opening = [bool(bracket[1]) for bracket in _BRACKET.finditer(sentence)]
    return bool(opening) and (not opening[0] or opening[-1])


def _has_seam(sentence: str) -> bool:
    # Only text that went through a tokeniser has lost its line breaks.
    if not sentence.endswith(" ."):
        return False
    return bool(_SEAM.search(_LETTERED.sub("", sentence) if " A " in sentence else sentence))
