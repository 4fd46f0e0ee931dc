"""Whether a sentence counts casualties, which a day's log must never pass over."""

import re

from storysofar.engine.english.number_parsing import NUMBER
from storysofar.engine.english.prefiltered_patterns import PrefilteredPattern

# These read a sentence in which each number but a year has become "#".
_YEAR = re.compile(r"(?:19|20)\d\d")
_DEATHS = PrefilteredPattern(
    r"# (?:[a-z]+ ){0,5}(?:dead|died?|killed|deaths?|fatalities|perished|drowned|bodies|lives)\b"
    r"|\b(?:kill\w*|lives of) (?:[a-z]+ ){0,2}#|\b(?:toll|number of dead)\b[^;#]{0,90}#",
    cues="dead,die,kill,death,fatalities,perished,drowned,bodies,lives,toll",
)
_OTHER_TOLL = PrefilteredPattern(
    r"# (?:[a-z]+ ){0,5}(?:injured|wounded|hurt|ill|missing|trapped|rescued|evacuated)\b"
    r"|\b(?:injur|wound|sicken|rescu)(?:ed|ing) (?:[a-z]+ ){0,2}#",
    cues="injur,wound,hurt,ill,missing,trapped,rescu,evacuated,sicken",
)


def has_toll(text: str) -> bool:
    return has_deaths(text) or _counts(_OTHER_TOLL, text.lower())


def has_deaths(text: str) -> bool:
    return _counts(_DEATHS, text.lower())


def _counts(casualties: PrefilteredPattern, text: str) -> bool:
    return casualties.has_cue(text) and bool(casualties.pattern.search(NUMBER.sub(_masked, text)))


def _masked(number: re.Match[str]) -> str:
    return "" if _YEAR.fullmatch(number[0]) else "#"
