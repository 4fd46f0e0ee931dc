"""Recognising placeholders, paywalls and cookie notices that stand in for an article's text.

Every repetition in these patterns is bounded, so that no text makes them slow.
"""

import re

from storysofar.engine.english.main_verb import ATTRIBUTION, main_verb
from storysofar.engine.english.prefiltered_patterns import PrefilteredPattern
from storysofar.engine.english.sentence_end_patterns import SENTENCE_END

# A consent notice, with every purpose spelt out, runs to about this many characters.
LONGEST_FILLER = 3_000
# With more characters than this before it in its sentence, a notice has been run into a report.
MAX_LEAD_IN = 50
# A notice has at most this many words in sentences that could be about anything.
MAX_OTHER_WORDS = 25

_PAID = r"(?:plans?|subscri\w{1,8}|tiers?|(?:paid|premium) \w{1,12})"
_PLACEHOLDER = re.compile(
    r"\[(?:removed|deleted)\]|\W{0,3}(?:(?:this |the )?(?:full )?(?:content|text|article) )?"
    rf"(?:is )?(?:only |not )?available (?:only )?(?:in|on|for|to|with) [\w ,]{{0,50}}{_PAID}"
    r"(?: only)?\W{0,3}|\W{0,3}(?:no (?:content|description|summary|text|title)"
    r"(?: (?:is )?(?:available|provided|found))?"
    r"|(?:content|description|summary|text|article) (?:is )?(?:not |un)available"
    r"|upgrade (?:your|to a paid) (?:plan|subscription)[\w ,]{0,60}|untitled)\W{0,3}",
    re.IGNORECASE,
)
# What link aggregators say of a post.
_AGGREGATOR_LABEL = re.compile(
    r"\W{0,3}(?:(?:\w{1,12} )?(?:url|link|points|score|votes|comments): ?)?"
    r"(?:https?://\S{1,2048}|\d{1,9}(?: (?:points|comments))?)|comments"
    r"|(?:submitted by\s{1,9}\S{1,40}(?:\s{1,9}to\s{1,9}\S{1,40})?)?"
    r"(?:\s{0,9}\[(?:link|\d{0,9} ?comments?)\]){0,2}",
    re.IGNORECASE,
)
# A site speaking of itself to its reader: a cookie notice, a paywall or a check for robots.
_NOTICE = PrefilteredPattern(
    r"\b(?:we|(?:this|our) (?:web)?site)\b[\w ,]{0,40} (?:us(?:es?|ing)|sets?|stores?)\b"
    r"[\w ,/-]{0,70}cookies|\b(?:our use of|accept(?:ing)? (?:all|our)) cookies|^cookies help us"
    r"|\bwe (?:value|respect|care about) your privacy"
    r"|(?:^|please |must |need to )(?:enable|turn on) (?:javascript|cookies)"
    r"|\bjavascript (?:is|must be) (?:disabled|required|not available|enabled|turned)"
    r"|\b(?:disable|turn off) your ad|\byou(?: are|['’]re) (?:not a robot|(?:a )?human)"
    r"|^checking your browser|^access denied\W|^premium content\W"
    r"|\b(?:subscribe|register|(?:log|sign) ?in) (?:\w{1,9} ){0,3}to (?:\w{1,9} )?"
    r"(?:read|continue|unlock)|\byour? (?:\w{1,9} ){0,6}free articles?"
    r"|^this (?:article|content|story) is (?:\w{1,12} ){0,3}(?:for|to) (?:\w{1,9} )?subscribers",
    re.IGNORECASE,
    cues="cookies,privacy,javascript,your ad,robot,human,browser,denied,premium,subscribe,"
    "register,log,sign,free article",
)
_TO_THE_READER = re.compile(r"\b(?:we|our|you|your|cookies)\b", re.IGNORECASE)
_BREAK = re.compile(r"(?<=[.!?])\s+|\n+")
_OUTLET_AT_END = re.compile(r" [|–—-] ")
_WORD = re.compile(r"\w+")


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text.strip()))


def filler_kind(text: str, title: str, source: str) -> str:
    """What kind of filler the text is, such as "a placeholder"; empty if it may be a report."""
    if len(text := text.strip()) > LONGEST_FILLER:
        return ""
    if is_placeholder(text):
        return "a placeholder"
    if text.isdecimal():
        return "a number"
    if all(_AGGREGATOR_LABEL.fullmatch(line.strip()) for line in text.splitlines() if line.strip()):
        return "links and their labels"
    credited = title if _OUTLET_AT_END.search(title) else source and f"{title} {source}"
    if title and credited and _WORD.findall(text) == _WORD.findall(credited):
        return "the title and the outlet"
    sentences = _BREAK.split(text)
    return "a notice about the site" if _is_site_notice(sentences) else ""


def is_cut_off(text: str) -> bool:
    """Whether the text trails off before its first sentence has ended."""
    text = text.rstrip()
    return text.endswith(("…", "...", "…]", "...]")) and not SENTENCE_END.search(text[:-4])


def _is_site_notice(sentences: list[str]) -> bool:
    if not any(found and found.start() < MAX_LEAD_IN for found in map(_NOTICE.search, sentences)):
        return False
    others = (
        each for each in sentences if not (_NOTICE.search(each) or _TO_THE_READER.search(each))
    )
    other_words = len(" ".join(others).split())
    return other_words <= MAX_OTHER_WORDS and not any(map(_is_reporting, sentences))


def _is_reporting(sentence: str) -> bool:
    """Whether the sentence says that something happened, or that somebody said something."""
    if ATTRIBUTION.search(sentence) or sentence.startswith(('"', "“", "‘")):
        return True
    return not _TO_THE_READER.search(sentence) and main_verb(sentence).form in ("past", "perfect")
