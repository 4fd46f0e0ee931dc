"""An ASCII view of an article, with the same offsets, and bounded looks around a position."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Self

from storysofar.engine.english.sentence_end_patterns import SENTENCE_END

# About twenty-five words. No rule looks further, which is what keeps tagging linear in the text.
CLAUSE_REACH = 160
# Enough for the two or three words that sit right beside an expression.
NEIGHBOUR_REACH = 24

LINE_START = re.compile(r"(?:\A|\n)\Z")

_YEAR = re.compile(r"(?<![\w$,.])(?:19|20)\d\d\b")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_STAND_INS = {"Zs": " ", "Zl": "\n", "Zp": "\n", "Pd": "-", "Pi": "'", "Pf": "'", "Sc": "$"}
_DOUBLE_QUOTES = "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"
_OPEN_QUOTATION = re.compile(r"""(?:(?<!\S)"\w|``) (?:(?!'')[^"])* \Z""", re.VERBOSE)


@dataclass(frozen=True, slots=True)
class ScannableText:
    """Patterns run on `lower`; `cased` tells "May" from "may".

    Folding to ASCII first means that lower-casing cannot move an offset, and that no pattern meets
    a foreign digit or a letter that only looks English.
    """

    cased: str
    lower: str

    @classmethod
    def fold(cls, text: str) -> Self:
        cased = text if text.isascii() else _NOT_ASCII.sub(_stand_in, text)
        return cls(cased, cased.lower())

    def follows(self, pattern: re.Pattern[str], position: int) -> bool:
        """Whether `pattern`, which ends in `\\Z`, matches just before `position`."""
        return bool(pattern.search(self.lower, max(0, position - NEIGHBOUR_REACH), position))

    def precedes(self, pattern: re.Pattern[str], position: int) -> bool:
        """Whether `pattern` matches from `position` on."""
        return bool(pattern.match(self.lower, position))

    def is_quoted(self, position: int) -> bool:
        """Whether a quotation that opened at most `CLAUSE_REACH` back is still open."""
        start = max(0, position - CLAUSE_REACH)
        return bool(_OPEN_QUOTATION.search(self.lower, start, position + 1))

    def years_in_sentence(self, start: int, end: int) -> set[int]:
        """The years round a date. Digits right after it are left out, since they are a count."""
        spans = (self.sentence_start(start), start), (end + len(", 0"), self.sentence_end(end))
        return {int(year) for span in spans for year in _YEAR.findall(self.lower, *span)}

    def sentence_start(self, position: int) -> int:
        """Where the sentence around `position` starts, at most `CLAUSE_REACH` back."""
        start = max(0, position - CLAUSE_REACH)
        ends = SENTENCE_END.finditer(self.cased, start, position + NEIGHBOUR_REACH)
        start = max((end.end() for end in ends if end.end() <= position), default=start)
        return position - len(self.cased[start:position].lstrip())

    def sentence_end(self, position: int) -> int:
        """Where the sentence around `position` ends, at most `CLAUSE_REACH` on."""
        limit = position + CLAUSE_REACH
        end = SENTENCE_END.search(self.cased, position, limit)
        return end.start() if end else limit


def _stand_in(match: re.Match[str]) -> str:
    character = match.group()
    if character in _DOUBLE_QUOTES:
        return '"'
    # An underscore is a word character that no pattern names, so "Mayïs" stays one unknown word.
    return "_" if character.isalnum() else _STAND_INS.get(unicodedata.category(character), "*")
