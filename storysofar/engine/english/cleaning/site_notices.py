"""Notices that are certainly about the page or the outlet. Every repetition is bounded.

A sentence that only might be one is kept, and `line_flaws.py` flags it.
"""

import re

from storysofar.engine.english.cleaning.datelines import MONTH, NAME, WEEKDAY
from storysofar.engine.english.main_verb import ATTRIBUTION, main_verb
from storysofar.engine.english.prefiltered_patterns import PrefilteredPattern

_NOTICE = PrefilteredPattern(
    r"^(?:(?:to )?(?:sign up|subscribe|log in) (?:for|to|here|now)|read more|already a subscriber"
    r"|follow .{1,60} on (?:twitter|x|facebook|instagram)"
    r"|the post .{1,300} (?:appeared first|first appeared) on"
    r"|.{1,300} was originally published (?:in|on) .{1,80} on medium"
    r"|this is a (?:developing|breaking)|(?:story|article) continues (?:below|after)"
    r"|copyright \W{0,3}\d{4}|this (?:web)?site uses cookies)\b"
    r"|^(?:copyright )?©|^advertisement\W*$|^image (?:source|caption|copyright) ?[,:]"
    r"|\b(?:all rights reserved|click here|we use cookies|this material may not be published"
    r"|contributed (?:to this (?:report|article|story)|reporting))\b",
    cues="sign up,subscribe,log in,read more,follow ,the post,originally,this is a,continues,"
    "copyright,cookies,©,advertisement,image ,reserved,click,material may,contributed",
)
# These are news too, but only in a sentence that tells of something that happened.
_PAGE_TALK = PrefilteredPattern(
    r"\b(?:our|this) (?:\w{1,20} )?(?:newsletters?|standards:|live[ -]?blog|live coverage)"
    r"|\b(?:you (?:agree|consent) to .{0,30}cookie|our (?:use of cookies|cookie [psn]))"
    r"|^please (?:enable|disable|turn o(?:n|ff)) (?:javascript|cookies|your)"
    r"|^(?:get .{1,80} your inbox|your browser (?:does|is) not|stay (?:tuned|with us)|thanks for"
    r"|(?:good )?\w{1,9}(?:ing|noon)\b.{0,15} and welcome)|\brush transcript",
    cues="newsletter,standards:,blog,coverage,cookie,please,inbox,browser,stay ,thanks,welcome,"
    "transcript",
)
_CREDIT_LINE = re.compile(
    r"(?:\W|LRB){0,6}(?i:(?:additional )?(?:reporting|editing|writing)|photo(?:graph)?|picture)"
    rf" (?i:by) {NAME}(?:(?:/| ?, | and | in ){NAME}){{0,8}} ?(?:[;)]|-RRB-|[,.] (?i:edit)|\.?$)"
)
# It holds nothing but a date and a time.
_STAMP = re.compile(
    r"(?:last |first )?(?:updated|published)(?:[\W\d]{1,12}(?:at|on|[ap]\.?m|st|nd|rd|th|gmt|utc"
    rf"|[a-z]{{1,2}}[sd]?t|hours?|minutes?|ago|{MONTH}|{WEEKDAY})){{0,8}}[\W\d]{{0,20}}$",
    re.IGNORECASE,
)


def is_notice(sentence: str) -> bool:
    """Whether it is about the page or the outlet. Reported speech never is, whatever its words."""
    lower = sentence.lower()
    found = _NOTICE.search(lower) or _CREDIT_LINE.match(sentence) or _STAMP.match(sentence)
    talk = _PAGE_TALK.search(lower) and main_verb(sentence).form not in ("past", "perfect")
    return bool(found or talk) and not ATTRIBUTION.search(sentence)
