"""Signs that a sentence would not do as a line of a timeline. None is sure enough to drop it."""

import re
from itertools import compress

from storysofar.engine.english.cleaning.captions import OPEN_CREDIT
from storysofar.engine.english.main_verb import ATTRIBUTION, main_verb
from storysofar.engine.english.prefiltered_patterns import PrefilteredPattern
from storysofar.engine.function_cache import cached_function

# A sentence with one of these flaws is no news at all.
BOILERPLATE = frozenset(("to the reader", "about the page"))

_QUOTATION = PrefilteredPattern(r'"[^"]*"|“[^”]*”|``[^`]*?\'\'', cues='",“,``')
_QUOTATION_MARK = PrefilteredPattern(r'["“”]|``|\'\'', cues="\",“,”,``,''")
_BRACKET = PrefilteredPattern(r"(\(|-LRB-)|\)|-RRB-", cues="(,),RB-")
_YOU_OR_WE = re.compile(r"\b(?=[YyWwOouMmI])(?:[Yy]our?|[Ww]e|[Oo]ur|us|[Mm]y|me|I(?= [a-z']))\b")
_TO_THE_READER = re.compile(
    r"(?:Watch|Listen|View|See|Read|Follow|Please|Stay|Send|Tell|Get|Join|Check|Click|Tune|Share"
    r"|Thanks?|Welcome|Here|Good \w+ing)\b"
)
_ABOUT_THE_PAGE = PrefilteredPattern(
    r"\b(?:file photo|photo(?:graph)? (?:by|courtesy)|in this .{0,40}(?:photo|picture|image)"
    r"|(?:shown|seen|pictured) here|live ?(?:blog|coverage|updates)|this (?:blog|article|story)"
    r"|rush transcript|reports (?:from|on)|news ?, |wrote ?:)|[|@]|https?:|www\."
    r"|\w ?, (?:left|right|cent(?:er|re)) ?,|\d:\d\d [ap]m\b.{0,30}\d{4}",
    cues="photo,this ,here,live,rush,reports ,news,wrote,|,@,http,www,left,right,center,centre,:",
)
# A caption has a verb in the present tense, then a place, and ends on a day.
_CAPTION = re.compile(
    r" (?:in|at|near|outside|off?) [A-Z].{0,80}(?:[a-z]day|\d ?, \d{4}|\d [A-Z]\w+) ?\.$"
)
# Where a headline or caption meets the lead, a word that is no name has a capital.
_RUN_IN_HEADLINE = re.compile(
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
_WRONG_ENCODING = re.compile("[ÃÂ][\x80-\xbf]|â€|\ufffd")
_QUESTION = re.compile(r"\?\W*$")
_OPENS_REFERRING_BACK = re.compile(
    r"(?:He|She|They|His|Her|Their|Its|But|And|Or|Yet|So|However|Also|Instead|Then|That|This"
    r"|These|Those|Such|Both|Others|It(?! (?:was|is) (?:announced|confirmed|revealed)))\b|[\"“`‘']"
)
_ENDS_REFERRING_BACK = PrefilteredPattern(
    r"\b(?:s?he|they) (?:said|added|says)\W*$", cues="he sa,he add,they sa,they add"
)


def flaws(text: str) -> tuple[str, ...]:
    """The name of each flaw that the sentence shows."""
    unquoted = _QUOTATION.remove(text)
    opening = [bool(bracket[1]) for bracket in _BRACKET.finditer(text)]
    addresses = _TO_THE_READER.match(unquoted) or _YOU_OR_WE.search(unquoted)
    # Only text that went through a tokeniser has lost its line breaks.
    is_tokenised = text.endswith(" .")
    found = {
        "unbalanced": _QUOTATION_MARK.search(unquoted)
        or (opening and (not opening[0] or opening[-1])),
        "to the reader": addresses and not ATTRIBUTION.search(unquoted),
        "about the page": _ABOUT_THE_PAGE.search(unquoted.lower()) or OPEN_CREDIT.match(text),
        "run-in headline": is_tokenised and _RUN_IN_HEADLINE.search(unquoted),
        "caption": _CAPTION.search(text) and main_verb(text).form == "none",
        "run on": is_tokenised and _runs_on(unquoted),
        "label": _LABEL.match(text),
        "wrong encoding": not text.isascii() and _WRONG_ENCODING.search(text),
        "question": _QUESTION.search(text),
        "needs context": _OPENS_REFERRING_BACK.match(text) or _ENDS_REFERRING_BACK.search(text),
    }
    return tuple(compress(found, found.values()))


def _runs_on(text: str) -> bool:
    """Whether a second clause starts with no word or mark to join it to the first."""
    if not (later_verbs := list(_SECOND_VERB.finditer(text))):
        return False
    verb = main_verb(text)
    joins_clauses = _CLAUSE_MARK.fullmatch(verb.word) or _SECOND_VERB.fullmatch(verb.word)
    last = None if joins_clauses else verb.end
    for later in (each for each in later_verbs if each.start() >= verb.end):
        is_unjoined = last and not _CLAUSE_MARK.search(text, last, later.start())
        if is_unjoined and not text[last : later.start()].islower():
            return True
        last = later.end()
    return False


@cached_function(bytes_per_character=1)
def stands_alone(text: str) -> bool:
    """Whether the sentence can be printed out of its context."""
    return not flaws(text)
