"""Taking out the spaces that GDELT puts round the punctuation of its titles."""

import re

from storysofar.engine.english.dates.vocabulary import MONTHS
from storysofar.engine.english.untokenising import NEEDLESS_SPACE

_SPACED = re.compile(r"\w [.,;%](?! \.)(?: |\Z)|\w [?!]\Z|\( \w|\d : \d\d")
_SPACED_INITIALS = re.compile(r"\b(?:[A-Za-z] \. ){1,5}[A-Za-z](?: \.|\b(?! [a-z]))")
_UNAFTER_MONTH = "".join(rf"(?<!{month[-3:]}\s\d)(?<!{month[-3:]}\s\d\d)" for month in MONTHS)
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


def unspaced_title(title: str, *, surely_spaced: bool = False) -> str:
    """The title as it was printed. One that shows no sign of such spaces is unchanged."""
    line = " ".join(title.split())
    if not (surely_spaced or _SPACED.search(line)):
        return title
    title = _SPACED_INITIALS.sub(lambda found: found[0].replace(" ", ""), line)
    title = _SPACED_JOINT.sub(lambda found: found[0].strip(), title)
    return NEEDLESS_SPACE.sub("", title)
