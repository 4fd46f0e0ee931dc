"""Telling a sentence that counts casualties, which a day's log must never pass over."""

import re
from functools import lru_cache

from storysofar.engine.english.numbers import NUMBER
from storysofar.engine.english.words import CACHED_SENTENCES

# These read a sentence in which each number but a year has become "#".
_YEAR = re.compile(r"(?:19|20)\d\d")
_DEATHS = re.compile(
    r"# (?:[a-z]+ ){0,5}(?:dead|died?|killed|deaths?|fatalities|perished|drowned|bodies|lives)\b"
    r"|\b(?:kill\w*|lives of) (?:[a-z]+ ){0,2}#|\b(?:toll|number of dead)\b[^;#]{0,90}#"
)
_OTHER_TOLL = re.compile(
    r"# (?:[a-z]+ ){0,5}(?:injured|wounded|hurt|ill|missing|trapped|rescued|evacuated)\b"
    r"|\b(?:injur|wound|sicken|rescu)(?:ed|ing) (?:[a-z]+ ){0,2}#"
)


def has_toll(text: str) -> bool:
    return has_deaths(text) or bool(_OTHER_TOLL.search(_marked(text)))


def has_deaths(text: str) -> bool:
    return bool(_DEATHS.search(_marked(text)))


@lru_cache(maxsize=CACHED_SENTENCES)
def _marked(text: str) -> str:
    return NUMBER.sub(lambda number: "" if _YEAR.fullmatch(number[0]) else "#", text.lower())
