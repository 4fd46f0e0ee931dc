"""Whether a sentence counts casualties, which a day's log must never pass over."""

import re

from storysofar.engine.english.number_parsing import NUMBER
from storysofar.engine.function_cache import cached_function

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
    return has_deaths(text) or bool(_OTHER_TOLL.search(_numbers_masked(text)))


def has_deaths(text: str) -> bool:
    return bool(_DEATHS.search(_numbers_masked(text)))


@cached_function(bytes_per_character=2)
def _numbers_masked(text: str) -> str:
    return NUMBER.sub(lambda number: "" if _YEAR.fullmatch(number[0]) else "#", text.lower())
