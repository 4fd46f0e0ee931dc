"""Pictures' captions and credits. Every repetition in these patterns is bounded."""

import re

from storysofar.engine.english.cleaning.datelines import CLOSE, NAME, OPEN
from storysofar.engine.english.main_verb import main_verb

_PICTURE_AGENCY = r"(?:AP|AFP|PA|EPA|Reuters|REUTERS|Getty Images|Getty|Corbis|Alamy|Handout)\b"
_EMPLOYER = rf"(?:{_PICTURE_AGENCY}|[\w ]{{3,25}} (?:Press|Post|Times|News))"
# A credit whose end is plain, so that it can be cut from a sentence that it was run into.
CREDIT = re.compile(
    rf"{OPEN}(?:AP Photo|Photo|Image|By [A-Z]).{{0,80}}?{CLOSE} ?"
    rf"|{OPEN}(?=\w{{1,20}} [A-Z]){NAME}(?:\\?/| -{{1,2}} ){_EMPLOYER}{CLOSE} ?"
    r"|(?:Photo(?:graph)?|Picture|Image|Credit)(?: credit)? ?: "
    rf"(?:.{{0,70}}{_PICTURE_AGENCY} ?|.{{0,1500}})"
)
# With no brackets, nothing tells where the photographer's name ends. A tokeniser leaves a bare
# agency in front of the next sentence, but elsewhere "AP" starts a name.
OPEN_CREDIT = re.compile(r"(?:AP Photo|REUTERS|Getty Images)\\?/[A-Z]|AP [A-Z].{0,1500}? \.(?!\S)")
# After a name, and so not the "(c)" of a statute.
_POINTER = re.compile(rf"(?<=[^\d)] ){OPEN}(?:left|right|cent(?:er|re)|pictured|[lrcLC]){CLOSE}")


def is_caption(sentence: str, after: str) -> bool:
    """Whether it points into a picture, or is in the present tense with a credit `after` it."""
    if any(bracket in sentence for bracket in ("(", "[", "-L")) and _POINTER.search(sentence):
        return True
    credited = CREDIT.match(after) or OPEN_CREDIT.match(after)
    return bool(credited) and main_verb(sentence).form in ("present", "none")
