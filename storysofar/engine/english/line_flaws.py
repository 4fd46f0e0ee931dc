"""Signs that a sentence is no whole line of news. None is sure enough to drop it on."""

import re
from functools import lru_cache
from itertools import compress

from storysofar.engine.english.cleaning.captions import OPEN_CREDIT
from storysofar.engine.english.prefiltered_patterns import PrefilteredPattern
from storysofar.engine.english.verbs import ATTRIBUTION, main_verb
from storysofar.engine.english.words import CACHED_SENTENCES

_QUOTATION = PrefilteredPattern(r'"[^"]*"|“[^”]*”|``[^`]*?\'\'', cues='",“,``')
_QUOTATION_MARK = PrefilteredPattern(r'["“”]|``|\'\'', cues="\",“,”,``,''")
_BRACKET = PrefilteredPattern(r"(\(|-LRB-)|\)|-RRB-", cues="(,),RB-")
_YOU_OR_WE = re.compile(r"\b(?=[YyWwOouMmI])(?:[Yy]our?|[Ww]e|[Oo]ur|us|[Mm]y|me|I(?= [a-z']))\b")
_TO_THE_READER = re.compile(
    r"(?:Watch|Listen|View|See|Read|Follow|Please|Stay|Send|Tell|Get|Join|Check|Click|Tune|Share"
    r"|Thanks?|Welcome|Here|Good \w+ing)\b"
)
_OF_THE_PAGE = PrefilteredPattern(
    r"\b(?:file photo|photo(?:graph)? (?:by|courtesy)|in this .{0,40}(?:photo|picture|image)"
    r"|(?:shown|seen|pictured) here|live ?(?:blog|coverage|updates)|this (?:blog|article|story)"
    r"|rush transcript|reports (?:from|on)|news ?, |wrote ?:)|[|@]|https?:|www\."
    r"|\w ?, (?:left|right|cent(?:er|re)) ?,|\d:\d\d [ap]m\b.{0,30}\d{4}",
    cues="photo,this ,here,live,rush,reports ,news,wrote,|,@,http,www,left,right,center,centre,:",
)
# A caption has a verb in the present tense, then a place, and ends on a day.
_SCENE = re.compile(
    r" (?:in|at|near|outside|off?) [A-Z].{0,80}(?:[a-z]day|\d ?, \d{4}|\d [A-Z]\w+) ?\.$"
)
# Where a headline or caption meets the lead, a word that is no name has a capital.
_SEAM = re.compile(
    r" (?=[A-Z])(?<=[a-zA-Z0-9]{2} )(?:(?<!enza |itis |amin )An?|The|With|In|At|As|After|But|It|He"
    r"|She|They|There|This|We|When|Two|Three|Four|Five|Hundreds|Thousands)"
    r" (?!(?:of|the|and) [A-Z])(?:[a-z0-9]|U[SKN] [a-z])"
)
# Or a second clause starts with no word to join it to the first.
_CLAUSE_MARK = re.compile(
    r"[,:;]| -|\b(?=[a-w])(?:that|which|who|whose|and|but|or|after|as|when|where|while|because|if"
    r"|since|until|before|how|why|what|whether|than|although|once|said|says?|told|tells?|heard"
    r"|claim\w*|shows?|suggest\w*|believe\w*|warn\w*|confirm\w*|announced|insist\w*|admit\w*"
    r"|ruled)\b"
)
_SECOND_VERB = re.compile(
    r"\b(?=[hiaw])(?<!to )(?<!ld )(?<!ll )(?<!ay )(?<!ot )(?:has|have|is|are|was|were|will)\b"
)
_LABEL = re.compile(
    r"(?![A-Z ]{3,25}[A-Z]: )(?:[A-Z][\w'’-]{1,20}(?: ?,)? ){0,5}[A-Z][\w'’-]{1,20} ?: "
    r"|By (?:the )?[A-Z]\w+(?<!day) [A-Z]|\(|-LRB-"
)
_MISREAD = re.compile("[ÃÂ][\x80-\xbf]|â€|\ufffd")
_QUESTION = re.compile(r"\?\W*$")
_OPENS_LEANING = re.compile(
    r"(?:He|She|They|His|Her|Their|Its|But|And|Or|Yet|So|However|Also|Instead|Then|That|This"
    r"|These|Those|Such|Both|Others|It(?! (?:was|is) (?:announced|confirmed|revealed)))\b|[\"“`‘']"
)
_ENDS_LEANING = PrefilteredPattern(
    r"\b(?:s?he|they) (?:said|added|says)\W*$", cues="he sa,he add,they sa,they add"
)


@lru_cache(maxsize=CACHED_SENTENCES)
def signs(text: str) -> tuple[str, ...]:
    own = _QUOTATION.remove(text)
    opening = [bool(bracket[1]) for bracket in _BRACKET.finditer(text)]
    addresses = _TO_THE_READER.match(own) or _YOU_OR_WE.search(own)
    # Only text that went through a tokeniser has lost its line breaks.
    is_tokenised = text.endswith(" .")
    found = {
        "torn": _QUOTATION_MARK.search(own) or (opening and (not opening[0] or opening[-1])),
        "to the reader": addresses and not ATTRIBUTION.search(own),
        "of the page": _OF_THE_PAGE.search(own.lower()) or OPEN_CREDIT.match(text),
        "seam": is_tokenised and _SEAM.search(own),
        "scene": _SCENE.search(text) and main_verb(text).form == "none",
        "run on": is_tokenised and _runs_on(own),
        "label": _LABEL.match(text),
        "misread": not text.isascii() and _MISREAD.search(text),
        "question": _QUESTION.search(text),
        "leans": _OPENS_LEANING.match(text) or _ENDS_LEANING.search(text),
    }
    return tuple(compress(found, found.values()))


def _runs_on(text: str) -> bool:
    if not (seconds := list(_SECOND_VERB.finditer(text))):
        return False
    verb = main_verb(text)
    is_a_mark = _CLAUSE_MARK.fullmatch(verb.word) or _SECOND_VERB.fullmatch(verb.word)
    last = None if is_a_mark else verb.end
    for second in (each for each in seconds if each.start() >= verb.end):
        is_unjoined = last and not _CLAUSE_MARK.search(text, last, second.start())
        if is_unjoined and not text[last : second.start()].islower():
            return True
        last = second.end()
    return False


def is_furniture(text: str) -> bool:
    return "to the reader" in signs(text) or "of the page" in signs(text)


def stands_alone(text: str) -> bool:
    return not signs(text)
