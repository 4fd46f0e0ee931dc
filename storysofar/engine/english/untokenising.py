"""Setting text as it was printed, after a tokeniser has put spaces round its punctuation."""

import re

from storysofar.engine.english.dates.vocabulary import FULL_MONTHS, SHORT_MONTHS

_TOKENISED = re.compile(r"-[LR][RSC]B-| [.?!](?: '')?$|`` |\w n't\b")
_SIGNS = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": "“", "''": "”", "`": "‘", "\\/": "/", "\\*": "*"},
}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_NEEDLESS_SPACE = re.compile(
    r"(?<=[(\[{“‘$£€]) | (?=[.,;:?!%)\]}”](?!\w)|(?:n't|'(?:s|re|ve|ll|d|m)?)(?!\w))"
)
_SPACED = re.compile(r"\w [.,;%](?! \.)(?: |\Z)|\w [?!]\Z|\( \w|\d : \d\d")
_SPACED_INITIALS = re.compile(r"\b(?:[A-Za-z] \. ){1,5}[A-Za-z](?: \.|\b(?! [a-z]))")
_UNAFTER_MONTH = "".join(
    rf"(?<!{month[-3:]}\s\d)(?<!{month[-3:]}\s\d\d)" for month in (*FULL_MONTHS, *SHORT_MONTHS)
)
# Punctuation inside a number, an address or a compound. Any other spaced hyphen may be a dash.
_SPACED_JOINT = re.compile(
    rf"""(?<=\d)(?<!\d{{4}})(?i:{_UNAFTER_MONTH})[ ],[ ](?=\d{{3}}(?!\d))
      (?!(?:(?<=to\s\d\s,\s)|(?<=to\s\d\d\s,\s))\d+[ ](?:injured|hurt|wounded|missing))
    | (?<=\d)(?:[ ][./][ ]|(?<!\d{{4}})[ ]-[ ])(?=\d) | (?<=\d)[ ]:[ ](?=\d\d\b)
    | (?<=\w)[ ]\.[ ](?=(?:com|org|net|gov)\b) | (?:(?<=\b[A-Z])|(?i:(?<=covid)))[ ]-[ ](?=\d)
    | (?<=\d)[ ]-[ ](?=(?:year|month|week|day|hour|minute|point|member|store?y|mile|foot)\b)
    | (?<=[a-z])[ ]-[ ](?=[a-z]{{1,12}}[ ]-[ ][a-z])
    | (?<=[a-z])[ ]-[ ](?=(?:olds?|led|based|backed|bound|owned|run|long|up|off|law)\b)
    | (?i:(?<=\bex)|(?<=\bco)|(?<=\bre)|(?<=\bal)|(?<=\bnon)|(?<=\bpro)|(?<=\bpre)|(?<=\bmid)
        |(?<=\banti)|(?<=\bself)|(?<=\bvice))[ ]-[ ]""",
    re.VERBOSE,
)


def untokenised(text: str) -> str:
    """The text with its brackets, quotation marks and spacing put back. Other text is unchanged."""
    if not _TOKENISED.search(text):
        return text
    return _NEEDLESS_SPACE.sub("", _SIGN.sub(lambda sign: _SIGNS[sign[0]], text))


def unspaced_title(title: str, *, surely_spaced: bool = False) -> str:
    """A title without the spaces that GDELT puts round its punctuation. Others are unchanged."""
    line = " ".join(title.split())
    if not (surely_spaced or _SPACED.search(line)):
        return title
    title = _SPACED_INITIALS.sub(lambda found: found[0].replace(" ", ""), line)
    title = _SPACED_JOINT.sub(lambda found: found[0].strip(), title)
    return _NEEDLESS_SPACE.sub("", title)
