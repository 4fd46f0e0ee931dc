"""Signs that a sentence is no whole line of news. None is sure enough to drop it on."""

import re
from functools import lru_cache

from storysofar.engine.cleaning.captions import OPEN_CREDIT
from storysofar.engine.text.verbs import ATTRIBUTION, main_verb
from storysofar.engine.text.words import CACHED_SENTENCES

_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”|``[^`]*?\'\'')
_QUOTATION_MARK = re.compile(r'["“”]|``|\'\'')
_BRACKET = re.compile(r"(\(|-LRB-)|\)|-RRB-")
_TO_THE_READER = re.compile(
    r"\b(?:[Yy]our?|[Ww]e|[Oo]ur|us|[Mm]y|me|I(?= [a-z']))\b"
    r"|^(?:Watch|Listen|View|See|Read|Follow|Please|Stay|Send|Tell|Get|Join|Check|Click|Tune|Share"
    r"|Thanks?|Welcome|Here|Help(?= [A-Z])|Good \w+ing)\b"
)
_OF_THE_PAGE = re.compile(
    r"\b(?:file photo|photo(?:graph)? (?:by|courtesy)|in this .{0,40}(?:photo|picture|image)"
    r"|(?:shown|seen|pictured) here|live ?(?:blog|coverage|updates)|this (?:blog|article|story)"
    r"|rush transcript|reports (?:from|on)|news ?, |wrote ?:)|[|@]|https?:|www\."
    r"|\w ?, (?:left|right|cent(?:er|re)) ?,|\d:\d\d [ap]m\b.{0,30}\d{4}"
)
# Where a headline or caption meets the lead, a word that is no name has a capital.
_SEAM = re.compile(
    r"(?<=[a-zA-Z0-9]{2}) (?:An?|The|With|In|At|As|After|But|It|He|She|They|There|This|We|When"
    r"|Two|Three|Four|Five|Hundreds|Thousands) (?!(?:of|the|and) [A-Z])(?:[a-z0-9]|U[SKN] [a-z])"
)
# Or a new subject and its verb start in the middle of a clause.
_RUN_ON = re.compile(
    r"(?<= )([a-z]+|'') (?=(?:[A-Z][\w'’-]* ){1,4}(?:[a-z'’]+ ){0,2}?(?:has|have|says?) )"
)
_JOINS_CLAUSES = re.compile(
    r"\b(?:that|which|who|and|but|after|as|when|where|while|because|if|since|until|before|how|why"
    r"|what|whether|said|says?|told|claims?|shows?|suggests?|believes?|warned|confirmed)\b|[,:;]| -"
)
_PATTERNS = {
    "label": re.compile(
        r"^(?:[A-Z][\w'’-]{1,20},? ){0,5}[A-Z][\w'’-]{1,20} ?: |^By (?:the )?[A-Z]\w+(?<!day) [A-Z]|^(?:\(|-LRB-)"
    ),
    "misread": re.compile("[ÃÂ][\x80-\xbf]|â€|\ufffd"),
    "question": re.compile(r"\?\W*$"),
    "leans": re.compile(
        r"^(?:He|She|They|His|Her|Their|Its|But|And|Or|Yet|So|However|Also|Instead|Then|That|This"
        r"|These|Those|Such|Both|Others|It(?! (?:was|is) (?:announced|confirmed|revealed)))\b"
        r"|^[\"“`‘']|\b(?:s?he|they) (?:said|added|says)\W*$"
    ),
}


@lru_cache(maxsize=CACHED_SENTENCES)
def signs(text: str) -> tuple[str, ...]:
    own = _QUOTATION.sub("", text)
    opening = [bool(bracket[1]) for bracket in _BRACKET.finditer(text)]
    found = {
        "torn": _QUOTATION_MARK.search(own) or (opening and (not opening[0] or opening[-1])),
        "to the reader": _TO_THE_READER.search(own) and not ATTRIBUTION.search(own),
        "of the page": _OF_THE_PAGE.search(own.lower()) or OPEN_CREDIT.match(text),
        # Only text that went through a tokeniser has lost its line breaks.
        "seam": text.endswith(" .") and (_SEAM.search(own) or _runs_on(text)),
        **{name: pattern.search(text) for name, pattern in _PATTERNS.items()},
    }
    return tuple(name for name, is_shown in found.items() if is_shown)


def _runs_on(text: str) -> bool:
    verb = main_verb(text)
    found = _RUN_ON.search(text, verb.end) if verb.end else None
    return bool(found and not _JOINS_CLAUSES.search(text, verb.end, found.end(1)))


def stands_alone(text: str) -> bool:
    return not signs(text)
