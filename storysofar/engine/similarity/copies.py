"""Whether a sentence is a copy of another. This alone decides credit, votes, bans and rejections.

It must match word for word. Capitals, punctuation and a plain attribution are ignored, it may lack
an opening or closing clause, and cleaning has removed any dateline. When in doubt it is no copy,
because one changed word can be the opposite news.
"""

import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from storysofar.engine.domain.edits import as_seen
from storysofar.engine.english.cleaning.datelines import AGENCY, NAME
from storysofar.engine.english.words import CACHED_SENTENCES

# What is left after a cut has at least this many words, and at least half of them.
FEWEST_WORDS = 6
# No real sentence has more places to be cut at.
MOST_CUTS = 8

# Signs that change what a figure or a sentence means count as words.
_WORD = re.compile(r"(?<!\w)(?:[-−+](?=[$£€¥₹]?\.?\d)|\.\d+)|\d+(?:[.,:]\d+)+|\w+|[$£€¥₹%?<>]")
_SILENT = re.compile(r"(?<=\d),(?=\d{3}\b)|(?<=\b[a-z])\.(?=[a-z]\b)|['’]")
# These take no side, so one may stand for another. "Russia said" is not "Ukraine said".
_SOURCE = (
    r"(?i:(?:(?:the|a|local|police|fire|rescue|emergency|news) ){0,3}"
    r"(?:police|officials?|authorities|services?|brigade|coast ?guard|spokes\w+|media|reports))"
    rf"|(?:[Tt]he )?(?:{AGENCY}|{NAME} (?:Times|Post|Journal|Gazette|Herald|Tribune|Wire))"
)
_PLAIN_ATTRIBUTION = re.compile(
    rf"^(?:(?:{_SOURCE}) (?:(?:said|says?)(?: that)?|reported that)|According to (?:{_SOURCE}) ?,) "
    rf"|,\W? (?:(?:{_SOURCE}) (?:said|says?|report(?:ed|s))|according to (?:{_SOURCE}))[ .]*$"
)
# What a copy may cut. The first takes nothing from the news itself, so that copy is still whole.
_SAID = r"(?:[\w.'’-]+ ){1,5}(?<!ly )(?:said|says)"
_ATTRIBUTION = re.compile(rf"^{_SAID}(?: that)? |,\W? {_SAID}[ .]*$")
_OPENING = re.compile(r"(?:Meanwhile|Separately|Earlier|Later|On [A-Z][a-z]+day) ?, ")
_CLOSING = re.compile(r",? (?:after|while|because|following|amid) |, (?:and|as|[a-z]+ing) ")
# Without a clause that has one of these, the rest may claim what the whole did not.
_QUALIFYING = re.compile(
    r"(?i)\b(?:no|not|nobody|never|if|unless|until|but|assuming|providing|barring|pending|according"
    r"|den[iy]\w*|disput\w+|false\w*|wrong\w*|claim\w*|alleg\w+|rumo\w+)\b|n['’]t\b|\?"
)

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
        key, _, cuts = _read(text)
        self._wholes.setdefault(key, OriginalSentence(value, True))
        for words, is_whole in cuts:
            self._cuts.setdefault(words, OriginalSentence(value, is_whole))

    def original_of(self, text: str) -> OriginalSentence[T] | None:
        """The sentence that this one adds nothing to, if there is one."""
        key, words, _ = _read(text)
        return self._wholes.get(key) or self._cuts.get(words)

    def __contains__(self, text: str) -> bool:
        """Whether it is a copy of one of the sentences, or one of them is a copy of it."""
        is_longer = any(words in self._wholes for words, _ in _read(text).cuts)
        return is_longer or bool(self.original_of(text))


def checksum(text: str) -> int:
    """The same for a sentence and its uncut copies, and small enough to store."""
    return zlib.crc32(_read(text).key.encode(errors="replace"))


class _Reading(NamedTuple):
    key: str  # its words, less any plain attribution
    words: str
    cuts: tuple[tuple[str, bool], ...]  # the words of each shorter copy, and whether that is whole


@lru_cache(maxsize=CACHED_SENTENCES)
def _read(text: str) -> _Reading:
    words = _words(text := as_seen(text))
    fewest = max(FEWEST_WORDS, len(words.split()) / 2)
    safe = (
        (_words(kept), whole) for kept, cut, whole in _cuts(text) if not _QUALIFYING.search(cut)
    )
    cuts = tuple(each for each in safe if len(each[0].split()) >= fewest)
    told, attributions = _PLAIN_ATTRIBUTION.subn("", text)
    return _Reading(_words(told) if attributions else words, words, cuts)


def _words(text: str) -> str:
    return " ".join(_WORD.findall(_SILENT.sub("", text.casefold())))


def _cuts(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each part that could be kept, the part that would be cut, and whether that is no news."""
    for found in _ATTRIBUTION.finditer(text):
        yield text[: found.start()] + text[found.end() :], found[0], True
    if opening := _OPENING.match(text):
        yield text[opening.end() :], opening[0], False
    for found in islice(_CLOSING.finditer(text), MOST_CUTS):
        yield text[: found.start()], text[found.start() :], False
