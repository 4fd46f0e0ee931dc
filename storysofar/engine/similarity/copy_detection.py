"""Whether a sentence is a copy of another. This alone decides credit, votes, bans and rejections.

It must match word for word. Capitals, punctuation and a neutral attribution are ignored, it may
lack an opening or closing clause, and cleaning has removed any dateline. When in doubt it is no
copy, because one changed word can be the opposite news.
"""

import re
import zlib
from typing import Generic, NamedTuple, TypeVar

from storysofar.engine.domain.text_normalising import without_invisibles
from storysofar.engine.function_cache import cached_function
from storysofar.engine.language import shortened_versions, without_neutral_attribution

# What is left after a cut has at least this many words, and at least half of them.
FEWEST_WORDS = 6

# Signs that change what a figure or a sentence means count as words.
_WORD = re.compile(r"(?<!\w)(?:[-−+](?=[$£€¥₹]?\.?\d)|\.\d+)|\d+(?:[.,:]\d+)+|\w+|[$£€¥₹%?<>]")
_IGNORED_PUNCTUATION = re.compile(r"(?<=\d),(?=\d{3}\b)|(?<=\b[a-z])\.(?=[a-z]\b)|['’]")

T = TypeVar("T")


class OriginalSentence(NamedTuple, Generic[T]):
    value: T
    is_whole: bool  # the copy has all of its words, so the copy's outlet may be named under them


class CopyIndex(Generic[T]):
    """Sentences, each with a value, to be found again by their copies. The first added wins."""

    def __init__(self) -> None:
        self._wholes: dict[str, OriginalSentence[T]] = {}
        self._cuts: dict[str, OriginalSentence[T]] = {}

    def add(self, text: str, value: T) -> None:
        key, _, cuts = _copy_keys(text)
        self._wholes.setdefault(key, OriginalSentence(value, True))
        for words, is_whole in cuts:
            self._cuts.setdefault(words, OriginalSentence(value, is_whole))

    def original_of(self, text: str) -> OriginalSentence[T] | None:
        """The indexed sentence that this text is a copy of, if there is one."""
        key, words, _ = _copy_keys(text)
        return self._wholes.get(key) or self._cuts.get(words)

    def __contains__(self, text: str) -> bool:
        """Whether it is a copy of one of the sentences, or one of them is a copy of it."""
        is_longer = any(words in self._wholes for words, _ in _copy_keys(text).cuts)
        return is_longer or bool(self.original_of(text))


def checksum(text: str) -> int:
    """A small number to store, which is the same for a sentence and its uncut copies."""
    return zlib.crc32(_copy_keys(text).key.encode(errors="replace"))


class _CopyKeys(NamedTuple):
    key: str  # its words, less any neutral attribution
    words: str
    cuts: tuple[tuple[str, bool], ...]  # the words of each shorter copy, and whether that is whole


@cached_function(bytes_per_character=5)
def _copy_keys(text: str) -> _CopyKeys:
    words = _words(text := without_invisibles(text))
    fewest = max(FEWEST_WORDS, len(words.split()) / 2)
    shorter = ((_words(kept), is_whole) for kept, is_whole in shortened_versions(text))
    cuts = tuple(each for each in shorter if len(each[0].split()) >= fewest)
    unattributed = without_neutral_attribution(text)
    return _CopyKeys(words if unattributed == text else _words(unattributed), words, cuts)


def _words(text: str) -> str:
    return " ".join(_WORD.findall(_IGNORED_PUNCTUATION.sub("", text.casefold())))
