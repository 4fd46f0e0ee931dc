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
    r"|Thanks?|Welcome|Here|Good \w+ing)\b"
)
_OF_THE_PAGE = re.compile(
    r"\b(?:file photo|photo(?:graph)? (?:by|courtesy)|in this .{0,40}(?:photo|picture|image)"
    r"|(?:shown|seen|pictured) here|live ?(?:blog|coverage|updates)|this (?:blog|article|story)"
    r"|rush transcript|reports (?:from|on)|news ?, |wrote ?:)|[|@]|https?:|www\."
    r"|\w ?, (?:left|right|cent(?:er|re)) ?,|\d:\d\d [ap]m\b.{0,30}\d{4}"
)
# A caption has a verb in the present tense, then a place, and ends on a day.
_SCENE = re.compile(
    r" (?:in|at|near|outside|off?) [A-Z].{0,80}(?:[a-z]day|\d ?, \d{4}|\d [A-Z]\w+) ?\.$"
)
# Where a headline or caption meets the lead, a word that is no name has a capital.
_SEAM = re.compile(
    r"(?<=[a-zA-Z0-9]{2}) (?:(?<!enza |itis |amin )An?|The|With|In|At|As|After|But|It|He"
    r"|She|They|There|This|We|When|Two|Three|Four|Five|Hundreds|Thousands)"
    r" (?!(?:of|the|and) [A-Z])(?:[a-z0-9]|U[SKN] [a-z])"
)
# Or a second clause starts with no word to join it to the first.
_CLAUSE_MARK = re.compile(
    r"(?P<join>\b(?:that|which|who|whose|and|but|or|after|as|when|where|while|because|if|since|until"
    r"|before|how|why|what|whether|than|although|once|said|says?|told|tells?|heard|claim\w*|shows?"
    r"|suggest\w*|believe\w*|warn\w*|confirm\w*|announced|insist\w*|admit\w*|ruled)\b|[,:;]| -)"
    r"|(?<!to )(?<!ld )(?<!ll )(?<!ay )(?<!ot )\b(?:has|have|is|are|was|were|will)\b"
)
_PATTERNS = {
    "label": re.compile(
        r"^(?![A-Z ]{3,25}[A-Z]: )(?:[A-Z][\w'’-]{1,20}(?: ?,)? ){0,5}[A-Z][\w'’-]{1,20} ?: "
        r"|^By (?:the )?[A-Z]\w+(?<!day) [A-Z]|^(?:\(|-LRB-)"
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
        "seam": text.endswith(" .") and _SEAM.search(own),
        "scene": _SCENE.search(text) and main_verb(text).form == "none",
        "run on": text.endswith(" .") and _runs_on(own),
        **{name: pattern.search(text) for name, pattern in _PATTERNS.items()},
    }
    return tuple(name for name, is_shown in found.items() if is_shown)


def _runs_on(text: str) -> bool:
    verb = main_verb(text)
    verb_end = None if _CLAUSE_MARK.fullmatch(verb.word) else verb.end
    for mark in _CLAUSE_MARK.finditer(text, verb.end):
        if verb_end and not mark["join"] and not text[verb_end : mark.start()].islower():
            return True
        verb_end = None if mark["join"] else mark.end()
    return False


def is_furniture(text: str) -> bool:
    return "to the reader" in signs(text) or "of the page" in signs(text)


def stands_alone(text: str) -> bool:
    return not signs(text)
