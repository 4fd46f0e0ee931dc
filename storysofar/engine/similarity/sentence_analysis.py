"""Scanning a sentence once, when it is filed, for all that summarising will ask of it."""

import struct
import zlib
from collections.abc import Sequence

from storysofar.engine.domain.excerpt import Sentence, SentenceAnalysis
from storysofar.engine.language import BOILERPLATE, STOP_WORDS, flaws, has_keyword, stem, terms
from storysofar.engine.similarity.copy_detection import find_copy_keys

TERM_BYTES = 4

_STOP_STEMS = frozenset(map(stem, STOP_WORDS))


def analyse(text: str) -> SentenceAnalysis:
    found = flaws(text)
    is_boilerplate = not BOILERPLATE.isdisjoint(found)
    return SentenceAnalysis(hashed(terms(text)), find_copy_keys(text), not found, is_boilerplate)


def analysis_of(sentence: Sentence) -> SentenceAnalysis:
    return sentence.analysis or analyse(sentence.text)


def hashed(terms: Sequence[str]) -> bytes:
    """Two terms of one day share a hash only very rarely, and then it barely moves a score."""
    return struct.pack(f"<{len(terms)}I", *map(zlib.crc32, map(str.encode, terms)))


class KeywordTest:
    """`has_keyword` for analysed sentences, whose terms mostly settle it without their text."""

    def __init__(self, keywords: tuple[str, ...]) -> None:
        self._keywords = [
            (each, hashed(_telling_terms(each)[:1]), each.isalpha()) for each in keywords
        ]

    def __call__(self, text: str, analysis: SentenceAnalysis) -> bool:
        for keyword, term, is_one_word in self._keywords:
            if term in analysis.terms and ((term and is_one_word) or has_keyword(text, (keyword,))):
                return True
        return False


def _telling_terms(keyword: str) -> list[str]:
    """Its terms, less those that a stop word or a number could match: "Wells", "seven"."""
    return [t for t in terms(keyword) if t.isalpha() and t not in _STOP_STEMS and terms(t) == (t,)]
