"""What a ban or a rejection reaches: its sentence, and the copies of that."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from storysofar.engine.domain.edit_types import Bans
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.function_cache import cached_function
from storysofar.engine.language import sentence_spans
from storysofar.engine.similarity.copy_detection import CopyIndex, copy_keys


def is_among(text: str, sentences: frozenset[str]) -> bool:
    return bool(sentences) and copy_keys(text) in _index(sentences)


def has_any(words: str, sentences: frozenset[str]) -> bool:
    """Whether an editor's words, or any sentence of them, are among the sentences."""
    return bool(sentences) and any(is_among(each, sentences) for each in parts_of(words))


@cached_function(bytes_per_character=3)
def parts_of(words: str) -> frozenset[str]:
    """The words whole, and each of their sentences."""
    return frozenset([words, *(words[start:end] for start, end in sentence_spans(words))])


def is_banned(quote: Quote, bans: Bans) -> bool:
    return bans.bars(quote.source) or is_among(quote.text, bans.sentences)


def unbanned(excerpts: Iterable[Excerpt], bans: Bans) -> Iterator[Excerpt]:
    """The excerpts less what is banned. It comes before summarising, so that has no vote."""
    for excerpt in excerpts:
        if bans.bars(excerpt.source):
            continue
        if bans.sentences:
            kept = (s for s in excerpt.sentences if not is_among(s.text, bans.sentences))
            banned = excerpt.title and is_among(excerpt.title.text, bans.sentences)
            title = None if banned else excerpt.title
            excerpt = replace(excerpt, sentences=tuple(kept), title=title)
        yield excerpt


@lru_cache(maxsize=64)  # Without it, every line that is checked would index all the bans again.
def _index(sentences: frozenset[str]) -> CopyIndex[None]:
    index = CopyIndex[None]()
    for text in sentences:
        index.add(copy_keys(text), None)
    return index
