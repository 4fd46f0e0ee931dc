"""Sentences that are about the page or the outlet, and not about the news.

News uses the same words, so each pattern takes a whole phrase. Every repetition is bounded.
"""

import re

from storysofar.engine.cleaning.datelines import MONTH, WEEKDAY

_NAMES = r"[A-Z][\w.'’-]{0,20}(?:[ /,]{1,3}(?:[A-Z][\w.'’-]{0,20}|and|in|de|van|for|via)){0,20}"
_CREDIT_LINE = re.compile(
    r"(?:\W|LRB){0,6}(?i:(?:additional )?(?:reporting|editing|writing)|photo(?:graph)?|picture)"
    rf" (?i:by) {_NAMES} ?(?:[;)]|-RRB-|[,.] (?i:editing|writing)|\.?$)"
)
_OPENING = re.compile(
    r"(?:please|click (?:on|to|for|the)|(?:to )?sign up|(?:to )?subscribe|tune in|follow (?:us|our)"
    r"|share (?:this|your)|read more|see also|download (?:our|the|this|a|it)|send (?:us|your)"
    r"|tell us|are you|file photo|already a (?:subscriber|member)|(?:log|sign) in (?:here|to)"
    r"|this is a (?:developing|breaking)(?: news)? story"
    r"|(?:story|article) continues (?:below|after)"
    r"|this (?:web)?site uses cookies|check back for|live video (?:of|from|feed)(?!.{0,200} show)"
    r"|follow .{1,60} on (?:twitter|x|facebook|instagram)|the post .{1,300} appeared first on"
    r"|advertisement continue|copyright (?:\W{0,3}\d{4}|\(c|-lrb-|by))\b"
    r"|(?:copyright )?©|advertisement ?(?:[^\w ]|$)|image (?:source|caption|copyright) ?[,:]"
    r"|(?:related(?: \w{1,20})?|watch|listen|caption|editor ?['’]s note|our standards) ?:|file ?- "
    r"|retweet\b|(?:\W|lrb){1,6}(?:additional )?(?:reporting|editing|writing) by"
    r"|at \d\d?:\d\d.{1,60} wrote ?:|@\w{1,20} \d\d?:\d\d"  # a comment or a tweet
    r"|.{0,60}\d{4} (?:at )?\d\d?:\d\d [ap]m \|"
    # A stamp holds nothing but a date and a time.
    r"|(?:last |first )?(?:updated|published)(?: ?:|(?:[\W\d]{1,12}(?:at|on|[ap]\.?m|st|nd|rd|th"
    rf"|gmt|utc|[a-z]{{1,2}}[sd]?t|hours?|minutes?|ago|(?i:{MONTH}|{WEEKDAY}))){{0,8}}"
    r"[\W\d]{0,20}$)"
)
_PHRASE = re.compile(
    r"\b(?:our (?:\w{1,20} )?newsletters?|your inbox|all rights reserved|click here|we use cookies"
    r"|contributed (?:to this (?:report|article|story)|reporting)|enable javascript|your browser"
    r"|your (?:comments?|contact details|e-?mail address)|we welcome comments|in the comments"
    r"|discussion is now closed|this (?:article|story) was (?:amended|corrected|updated|first)"
    r"|in this (?:[\w.,]{1,12} ){0,6}(?:photo|photograph|picture|image)|this still image"
    r"|file photo|(?<=/)getty images|via getty images|watch live video|tune in to|this blog"
    r"|rush transcript|may not be in its final form"
    r"|here is a timeline|this material may not be published|(?<=, )(?:shown|seen|pictured) here"
    r"|(?<=\d{4} )retweet|(?<=\w )bbc news(?= , )"
    r"|(?:photos?|clips?|sketches|footage) courtesy|photograph is being made available)\b"
)
# A live blog's host, speaking to its readers.
_HOST = re.compile(
    r"^(?:good (?:morning|afternoon|evening)|morning|afternoon|evening|hello)"
    r"(?: ?,)?(?: all| everyone)?(?: ?,)? and (?:welcome|thanks)\b"
    r"|^(?:stay (?:tuned|with us)|thank(?:s| you) for (?:reading|following|joining)"
    r"|follow live updates)\b"
    r"|\b(?:our|this|today ?['’]s) live[ -]?(?:blog|coverage|updates)\b"
)


def is_boilerplate(sentence: str) -> bool:
    lower = sentence.lower()
    return bool(
        _OPENING.match(lower)
        or _CREDIT_LINE.match(sentence)
        or _PHRASE.search(lower)
        or _HOST.search(lower)
    )
