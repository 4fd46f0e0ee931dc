"""What services and scrapers put where an article's text should be. Every repetition is bounded."""

import re

from storysofar.engine.text.stops import SENTENCE_END

# A consent notice, with every purpose spelt out, runs to about this many characters.
LONGEST_FILLER = 3_000
# With fewer words than this, it is the label of a button.
SHORTEST_REPORT = 5

_PLACEHOLDER = re.compile(
    r"\[(?:removed|deleted)\]|\W{0,3}(?:(?:this |the )?(?:full )?(?:content|text|article) )?"
    r"(?:is )?(?:only available|available only) (?:in|on|for|to|with) [\w ,]{0,50}"
    r"(?:plans?|subscri\w{1,8}|tiers?|users|members|accounts?)\W{0,3}"
    r"|\W{0,3}(?:no (?:content|description|summary|text|body|title)"
    r"(?: (?:is )?(?:available|provided|found))?"
    r"|(?:content|description|summary|text|article) (?:is )?(?:not |un)available"
    r"|upgrade (?:to|your) [\w ,]{1,80}|untitled)\W{0,3}",
    re.IGNORECASE,
)
# What link aggregators say of a post.
_TALLY = re.compile(
    r"\W{0,3}(?:(?:\w{1,12} )?(?:url|link|points|score|votes|comments): ?)?"
    r"(?:https?://\S{1,2048}|\d{1,9}(?: (?:points|comments))?)|comments"
    r"|(?:submitted by\s{1,9}\S{1,40}(?:\s{1,9}to\s{1,9}\S{1,40})?)?"
    r"(?:\s{0,9}\[(?:link|\d{0,9} ?comments?)\]){0,2}",
    re.IGNORECASE,
)
_WALL = re.compile(
    r"\b(?:(?:us(?:es?|ing|e of)|accept\w{0,3}|enabl\w{1,3}|allow|set|store) [\w ,-]{0,30}cookies"
    r"|cookies? (?:polic|setting|preference|consent|notice|help|and (?:similar|other)|to \w)"
    r"|(?:value|respect|care about) your privacy|privacy (?:settings|choices|preferences)"
    r"|javascript|ad[ -]?block|captcha|not a robot|you are (?:a )?human"
    r"|(?:checking|update) your browser"
    r"|(?:subscribe|register|(?:log|sign) ?in) (?:\w{1,9} ){0,3}(?:to|for) (?:\w{1,9} ){0,2}"
    r"(?:read|continu|unlock|access|view)|(?:for|to) (?:\w{1,9} )?subscribers|free articles?)",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"(?i:\b(?:we|our|you|your|please|this (?:web)?site|this (?:article|content|page|story))\b"
    r"|^(?:subscribe|register|(?:log|sign) ?in|enable|accept|reject|manage|select|click|to \w+ "
    r"(?:reading|more))\b)"
)
_REPORTED = re.compile(r"\b(?:said|says|told|warned|announced|wrote|according to)\b|^[\"“‘]")
_BREAK = re.compile(r"(?<=[.!?])\s+|\n+")
_OUTLET_AT_END = re.compile(r" [|–—-] ")
_WORD = re.compile(r"\w+")


def why_filler(text: str, title: str = "") -> str:
    """What the text is, if it is no report; otherwise nothing."""
    if len(text := text.strip()) > LONGEST_FILLER:
        return ""
    if _PLACEHOLDER.fullmatch(text):
        return "a placeholder"
    if all(_TALLY.fullmatch(line.strip()) for line in text.splitlines() if line.strip()):
        return "links and their labels"
    if _OUTLET_AT_END.search(title) and _WORD.findall(text) == _WORD.findall(title):
        return "the title again"
    return "a notice about the site" if _WALL.search(text) and _is_wall(text) else ""


def is_torn(text: str) -> bool:
    """Whether the text trails off before its first sentence has ended."""
    text = text.rstrip()
    return text.endswith(("…", "...", "…]", "...]")) and not SENTENCE_END.search(text[:-4])


def _is_wall(text: str) -> bool:
    """A cookie notice, paywall or robot check speaks to the reader throughout, quoting nobody."""
    sentences = _BREAK.split(text)
    if any(map(_REPORTED.search, sentences)):
        return False
    return any(map(_ADDRESS.search, sentences)) and all(
        _WALL.search(each) or _ADDRESS.search(each) or _is_label(each) for each in sentences
    )


def _is_label(sentence: str) -> bool:
    return len(sentence.split()) < SHORTEST_REPORT and not re.search(r"\w\.\Z", sentence)
