"""ROUGE (Lin, 2004) on words prepared as ROUGE-1.5.5 does with stemming and a stop list."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import Stemmer
from numpy.typing import NDArray

from storysofar.engine.language import STOP_WORDS

NgramCounts = Counter[tuple[str, ...]]

_WORD = re.compile(r"[a-z0-9]+")
# ROUGE-1.5.5 leaves shorter words as they are.
_SHORTEST_STEMMED = 4


class RougeOverlap(NamedTuple):
    precision: float
    recall: float

    @classmethod
    def of(cls, shared: float, predicted: float, reference: float) -> "RougeOverlap":
        return cls(share(shared, predicted), share(shared, reference))

    @property
    def f1(self) -> float:
        return share(2 * self.precision * self.recall, self.precision + self.recall)


class RougeStemmer:
    """Gives the stems that ROUGE counts in a sentence.

    These are not the engine's terms: a measure must hold still while the engine changes.
    """

    def __init__(
        self, stop_words: Iterable[str] = STOP_WORDS, irregular: Mapping[str, str] | None = None
    ) -> None:
        self._stop_words = frozenset(stop_words)
        self._irregular = irregular or {}
        self._porter = Stemmer.Stemmer("porter")

    def __call__(self, sentence: str) -> tuple[str, ...]:
        words = _WORD.findall(sentence.lower())
        return tuple(self._stem(word) for word in words if word not in self._stop_words)

    def joined(self, sentences: Iterable[str]) -> list[str]:
        """The sentences as one text, in which an n-gram may span two of them."""
        return [stem for sentence in sentences for stem in self(sentence)]

    def _stem(self, word: str) -> str:
        if len(word) < _SHORTEST_STEMMED:
            return word
        return self._irregular.get(word) or str(self._porter.stemWord(word))


def share(matched: float, possible: float) -> float:
    return matched / possible if possible else 0.0


def ngram_counts(text: Sequence[str], n: int) -> NgramCounts:
    return Counter(tuple(text[start : start + n]) for start in range(len(text) - n + 1))


def rouge_n(predicted: Sequence[str], reference: Sequence[str], n: int) -> RougeOverlap:
    ours, theirs = ngram_counts(predicted, n), ngram_counts(reference, n)
    return RougeOverlap.of((ours & theirs).total(), ours.total(), theirs.total())


def rouge_s(predicted: Sequence[str], reference: Sequence[str]) -> RougeOverlap:
    """ROUGE-S*: every ordered pair of stems, however far apart."""
    # A long timeline has millions of pairs, but only those of stems in both texts can match.
    common = {stem: index for index, stem in enumerate(set(predicted) & set(reference))}
    shared = np.minimum(_skip_bigrams(predicted, common), _skip_bigrams(reference, common)).sum()
    return RougeOverlap.of(int(shared), math.comb(len(predicted), 2), math.comb(len(reference), 2))


def _skip_bigrams(text: Sequence[str], vocabulary: Mapping[str, int]) -> NDArray[np.int64]:
    """At [a, b], how many times stem a stands somewhere after stem b."""
    pairs = np.zeros((len(vocabulary), len(vocabulary)), np.int64)
    earlier = np.zeros(len(vocabulary), np.int64)
    for index in (vocabulary[stem] for stem in text if stem in vocabulary):
        pairs[index] += earlier
        earlier[index] += 1
    return pairs
