"""Whether a sentence is a copy of another. This alone decides credit, votes, bans and rejections.

It must match word for word. Capitals, punctuation and a neutral attribution are ignored, it may
lack an opening or closing clause, and cleaning has removed any dateline. When in doubt it is no
copy, because one changed word can be the opposite news.
"""

import re
from typing import Generic, NamedTuple, TypeVar

from storysofar.engine.domain.excerpt import CopyKeys
from storysofar.engine.domain.text_normalising import content_hash, without_invisibles
from storysofar.engine.function_cache import VOCABULARY, cached_function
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
        self._wholes: dict[int, OriginalSentence[T]] = {}
        self._cuts: dict[int, OriginalSentence[T]] = {}

    def add(self, keys: CopyKeys, value: T) -> None:
        self._wholes.setdefault(keys.key, OriginalSentence(value, True))
        for words, is_whole in keys.cuts:
            self._cuts.setdefault(words, OriginalSentence(value, is_whole))

    def remove(self, keys: CopyKeys, value: T) -> None:
        """Undo the `add` of this very value. No later sentence that shares a key may be left."""
        for table, key in ((self._wholes, keys.key), *((self._cuts, cut) for cut, _ in keys.cuts)):
            if key in table and table[key].value is value:
                del table[key]

    def original_of(self, keys: CopyKeys) -> OriginalSentence[T] | None:
        """The indexed sentence that this one is a copy of, if there is one."""
        return self._wholes.get(keys.key) or self._cuts.get(keys.words)

    def __contains__(self, keys: CopyKeys) -> bool:
        """Whether it is a copy of one of the sentences, or one of them is a copy of it."""
        is_longer = any(words in self._wholes for words, _ in keys.cuts)
        return is_longer or bool(self.original_of(keys))


def find_copy_keys(text: str) -> CopyKeys:
    words = _words(text := without_invisibles(text))
    fewest = max(FEWEST_WORDS, len(words.split()) / 2)
    shorter = ((_words(kept), is_whole) for kept, is_whole in shortened_versions(text))
    cuts = tuple(
        [(content_hash(kept), whole) for kept, whole in shorter if len(kept.split()) >= fewest]
    )
    unattributed, whole = without_neutral_attribution(text), content_hash(words)
    return CopyKeys(
        whole if unattributed == text else content_hash(_words(unattributed)), whole, cuts
    )


@cached_function(bytes_per_character=2)
def copy_keys(text: str) -> CopyKeys:
    """For a line that is looked up again and again. A filed sentence has its keys with it."""
    return find_copy_keys(text)


def _words(text: str) -> str:
    return "".join(map(_words_of_token, text.casefold().split()))


@cached_function(bytes_per_character=10, most=VOCABULARY)
def _words_of_token(token: str) -> str:
    return "".join([f"{word} " for word in _WORD.findall(_IGNORED_PUNCTUATION.sub("", token))])
