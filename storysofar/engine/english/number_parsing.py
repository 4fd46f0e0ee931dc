"""Numbers as news writes them: "2,400", "1.2 million", "two hundred and fifty", "dozens"."""

import re

from storysofar.engine.english.content_words import NUMBER_WORDS
from storysofar.engine.function_cache import cached_function

_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALES |= {"mln": 1e6, "bn": 1e9}
# The least that each can mean.
_VAGUE = {"dozens": 24, "scores": 40, "hundreds": 200, "thousands": 2e3, "millions": 2e6}

_SMALL = "|".join(sorted((word for word in NUMBER_WORDS if "-" not in word), key=len, reverse=True))
_SCALE = "|".join(_SCALES)
# For text in lower case.
NUMBER = re.compile(
    rf"(?<![\w:.,/-])(?:{'|'.join(_VAGUE)}"
    rf"|(?:\d{{1,12}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,6}})?|a(?= (?:{_SCALE})\b)|{_SMALL})"
    rf"(?:(?<=ty)[- ](?:{_SMALL})\b| (?:{_SCALE})\b(?: (?:and )?(?:{_SMALL})\b)?){{0,4}})"
    r"(?![\w/]|[:.,]\d)"
)
_FIGURE = re.compile(rf"(?i)(?:\b(?:at least|about|some|over|nearly|more than) )?{NUMBER.pattern}")
# "Route 9", "March 12", "12 March" and "1987" count nothing.
_LABEL = re.compile(r"\b(?!Some|About|Over|Nearly)[A-Z]\w+ \d+|\d+(?= [A-Z])|\b(?:19|20)\d\d\b")


@cached_function(bytes_per_character=3)
def figures(text: str) -> frozenset[float]:
    """The value of each number in the text."""
    return frozenset(map(_value_of, NUMBER.findall(text.lower())))


def rise(earlier: str, later: str) -> int:
    """1 if the figure that only `later` has is the higher, -1 if it is the lower, or else 0."""
    old, new = figures(earlier) - figures(later), figures(later) - figures(earlier)
    return 0 if not (old and new) else 1 if max(new) > max(old) else -1


def without_figures(text: str) -> str:
    """The text with "#" in place of each number that counts something."""
    labels = {label.end() for label in _LABEL.finditer(text)}
    return _FIGURE.sub(lambda figure: figure[0] if figure.end() in labels else "#", text)


def _value_of(number: str) -> float:
    """The value of a number that `NUMBER` matched."""
    total = part = 0.0
    for word in re.split("[- ]", number.replace(",", "")):
        if scale := _SCALES.get(word):
            part = (part or 1) * scale
            if scale > _SCALES["hundred"]:
                total, part = total + part, 0
        elif word not in ("a", "and"):
            part += _VAGUE.get(word) or float(NUMBER_WORDS.get(word, word))
    return total + part
